# For a Node project with upgrade-stack in its devDependencies. docs/ci.md explains each job.
name: Infrastructure

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      run-id:
        description: The workflow run whose upgrade is to be rolled back (the number in its address)
        required: true

permissions:
  contents: read

# Rehearsals of one pull request queue behind each other; so does everything that writes the stack.
# Nothing is cancelled: a runner does not wait for a restore.
concurrency:
  group: infrastructure-${{ github.event.pull_request.number || 'production' }}
  cancel-in-progress: false

# Add the cloud's credentials, and PULUMI_CONFIG_PASSPHRASE if the stack has one, beside each PULUMI_ACCESS_TOKEN.
env:
  UPGRADE_STACK_STACK: my-org/my-project/prod

jobs:
  rehearse:
    if: contains(fromJSON('["renovate[bot]", "dependabot[bot]"]'), github.event.pull_request.user.login)
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - name: Check for credentials
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          if [ -z "$PULUMI_ACCESS_TOKEN" ]; then
            echo "::error::There is no PULUMI_ACCESS_TOKEN. Dependabot's runs get Dependabot secrets, not Actions secrets."
            exit 1
          fi
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: pulumi/actions@v6
      - name: Install
        run: npm ci && echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
      # The bot has bumped the program, so the target is whatever the program is ahead of the state on.
      - name: Rehearse
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: exec upgrade-stack --dry-run --markdown upgrade-report.md
      - name: Comment
        if: ${{ !cancelled() && hashFiles('upgrade-report.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: gh pr comment "$PULL_REQUEST" --body-file upgrade-report.md --edit-last --create-if-none

  deploy:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: production
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: pulumi/actions@v6
      - name: Install
        run: npm ci && echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
      # It does nothing unless a provider is ahead of the state. With `exec`, a cancellation reaches it.
      - name: Upgrade
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: exec upgrade-stack --yes
      - name: Keep the backup
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: upgrade-stack-${{ github.run_attempt }}
          path: .upgrade-stack
          include-hidden-files: true
          if-no-files-found: ignore
          retention-days: 30
      - name: Check that program and state agree
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: upgrade-stack status --check
      - name: Deploy
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: exec pulumi up --yes --stack "$UPGRADE_STACK_STACK"

  rollback:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    environment: production
    permissions:
      contents: read
      actions: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: pulumi/actions@v6
      - name: Install
        run: npm ci && echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Fetch the backup
        uses: actions/download-artifact@v5
        with:
          run-id: ${{ inputs.run-id }}
          github-token: ${{ github.token }}
          pattern: upgrade-stack-*
          merge-multiple: true
          path: .upgrade-stack
      - name: Roll back
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          if [ ! -d .upgrade-stack ]; then
            echo "::error::That workflow run has no backup."
            exit 1
          fi
          exec upgrade-stack rollback --yes
