# yaml-language-server: $schema=../../fleet.schema.json
formatVersion: 1
name: platform

projects: ["infra/*", "!infra/sandbox"]
stacks:
  exclude: ["pr-*"]

# Each project's edits come as a pull request, and its states move after the merge.
propose: true
upgrades:
  - provider: gcp
    to: latest
    minimumReleaseAge: 7d

environment:
  - variables:
      PULUMI_CONFIG_PASSPHRASE: { env: DEV_PASSPHRASE }
  - stacks: ["prod*"]
    variables:
      PULUMI_CONFIG_PASSPHRASE: { env: PROD_PASSPHRASE }

waves:
  - { name: canary, stacks: [dev], soak: 20h }
  - { name: staging, stacks: [staging], soak: 20h }
  - { name: production, approval: true }

concurrency: 4
failureBudget: 1

schedule:
  cron: "0 3 * * 1-4"
  timeZone: UTC
  window: 3h
  apply: true
  webhook: { env: SLACK_WEBHOOK_URL }
