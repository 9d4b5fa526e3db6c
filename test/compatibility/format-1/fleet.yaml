formatVersion: 1
name: shop
projects: ["infra/*", "!infra/sandbox"]
stacks: { include: ["*"], exclude: ["web/pr-*"] }
upgrades: [{ provider: acme, to: latest, minimumReleaseAge: 7d }]
plans: [plan.yaml]
environment:
  - projects: [web]
    stacks: ["prod*"]
    variables: { TOKEN: { env: PROD_TOKEN }, KEY: { file: key.txt } }
waves:
  - { name: canary, stacks: [dev], soak: 20h }
  - { name: live, approval: true }
concurrency: 4
failureBudget: 1
schedule: { cron: "0 3 * * 1-4", timeZone: Europe/Paris, window: 3h, apply: true, webhook: { env: HOOK } }
