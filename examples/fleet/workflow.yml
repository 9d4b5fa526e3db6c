# The job of fleet.yaml on GitHub. Copy it to .github/workflows/, and add your cloud's and backend's credentials.
name: Fleet

on:
  schedule:
    - cron: "0 3 * * 1-4"
  workflow_dispatch:
    inputs:
      approve:
        description: A wave to approve. It goes ahead in the maintenance window.

# Without `queue: max`, the scheduled job would cancel an approval that is waiting for its turn.
concurrency:
  group: fleet
  queue: max

# The repository's settings must let Actions create pull requests. Those that this token opens start no other workflow.
# To have your checks run on them, give the checkout and GH_TOKEN the token of a GitHub App.
permissions:
  contents: write
  pull-requests: write

jobs:
  fleet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # After a merge, the baseline can be the commit that a stack was deployed from.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Replace OWNER and COMMIT with where upgrade-stack is.
      - uses: OWNER/upgrade-stack@COMMIT
        with:
          command: setup
      - run: npm ci

      - name: Name the author of the proposals
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"

      # The rollout's progress and the backups. Whoever can run workflows here can read them, so keep this private.
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/runs
          key: fleet-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fleet-

      - if: inputs.approve
        run: upgrade-stack fleet approve "$WAVE" --runs-dir "$RUNNER_TEMP/runs"
        env:
          WAVE: ${{ inputs.approve }}

      - run: upgrade-stack fleet schedule --once --runs-dir "$RUNNER_TEMP/runs" --html "$RUNNER_TEMP/fleet.html"
        env:
          DEV_PASSPHRASE: ${{ secrets.DEV_PASSPHRASE }}
          PROD_PASSPHRASE: ${{ secrets.PROD_PASSPHRASE }}
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}
          GH_TOKEN: ${{ github.token }}

      - uses: actions/cache/save@v4
        if: always()
        with:
          path: ${{ runner.temp }}/runs
          key: fleet-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: fleet-report
          path: ${{ runner.temp }}/fleet.html
