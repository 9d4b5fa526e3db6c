provider: kubernetes
major: 4
source: https://www.pulumi.com/registry/packages/kubernetes/how-to-guides/v4-migration/
items:
  - { what: "Outputs are no longer optional types in Go, Python and Java", by: program-error }
  - { what: A cluster must run 1.13 or later, rules: [server-side-apply] }
  - { what: helm.v2 is gone, rules: [helm-v2-removed] }
  - { what: The setting enableDryRun is gone, rules: [retired-settings] }
  - { what: The setting enableReplaceCRD is gone, rules: [retired-settings] }
  - { what: Server-side apply is the default, rules: [server-side-apply] }
  - { what: Drift shows only after a refresh, rules: [server-side-apply] }
  - { what: Diffs no longer use the last-applied-configuration annotation, by: preview }
