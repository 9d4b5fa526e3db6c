# In each job, replace OWNER and COMMIT with where upgrade-stack is. docs/ci.md explains the jobs.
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
    # A rehearsal writes nothing, so a newer commit may cancel it.
    concurrency:
      group: infrastructure-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The bot has bumped the program, so the target is whatever the program is ahead of the state on.
      - uses: OWNER/upgrade-stack@COMMIT
        with:
          command: rehearse
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}

  deploy:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: production
    # Jobs that write the stack take turns. Without `queue: max`, a new job would cancel the one that is waiting.
    concurrency:
      group: infrastructure-production
      queue: max
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # This moves any provider that is ahead of the state, and fails if `pulumi up` could do harm.
      - uses: OWNER/upgrade-stack@COMMIT
        with:
          command: upgrade
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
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
    concurrency:
      group: infrastructure-production
      queue: max
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: OWNER/upgrade-stack@COMMIT
        with:
          command: rollback
          run-id: ${{ inputs.run-id }}
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
