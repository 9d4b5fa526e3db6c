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

permissions:
  contents: write
  pull-requests: write

env:
  BRANCH: upgrade-stack/fleet

jobs:
  fleet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Replace OWNER and COMMIT with where upgrade-stack is.
      - uses: OWNER/upgrade-stack@COMMIT
        with:
          command: setup
      - run: npm ci

      - name: Continue on the edits that are not merged yet
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git switch -c "$BRANCH"
          if git rev-parse --verify --quiet "origin/$BRANCH"; then git merge --no-edit "origin/$BRANCH"; fi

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

      - name: Propose the edits, even after a failure, since some stacks may have moved
        if: always()
        run: |
          if git diff --quiet "$GITHUB_SHA" HEAD; then exit 0; fi
          git push origin "$BRANCH"
          if [ -z "$(gh pr list --head "$BRANCH" --json number --jq '.[].number')" ]; then
            gh pr create --head "$BRANCH" --title "Follow the fleet's provider upgrades" \
              --body "These stacks' state has moved. Merge this before their next deployment."
          fi
        env:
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
