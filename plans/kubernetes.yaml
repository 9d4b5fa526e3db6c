# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: kubernetes
packaging: pulumi
releases: [1.6.0, 2.9.1, 3.30.2, 4.34.2]

blocked:
  - id: secrets-recreated
    versions: ">=4.0.0 <4.0.3"
    reason: A Secret with stringData is replaced on every run before 4.0.2, and 4.0.2 can drop a Secret's data.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2507
    evidence: reported
    types: [kubernetes:core/v1:Secret]
    use: 4.0.3

  - id: provider-keys-cascade
    versions: 4.5.0
    reason: New keys enter the provider's diff and replace it, and every resource with it.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2626
    evidence: reported
    use: 4.5.1

patches:
  - id: retired-settings
    at: 4.0.0
    reason: The provider no longer has the settings enableDryRun and enableReplaceCRD.
    source: https://www.pulumi.com/registry/packages/kubernetes/how-to-guides/v4-migration/
    evidence: reported
    types: [pulumi:providers:kubernetes]
    operations:
      - remove: { path: enableDryRun }
      - remove: { path: enableReplaceCRD }
    examples:
      - before: { inputs: { version: 3.30.2, context: prod, enableDryRun: "true", enableReplaceCRD: "true" } }
        after: { inputs: { version: 3.30.2, context: prod } }

advisories:
  - id: server-side-apply
    at: 4.0.0
    reason: >-
      Server-side apply is now the default, unless enableServerSideApply is false. Drift shows only after a refresh, and
      the cluster must run 1.13 or later.
    source: https://www.pulumi.com/registry/packages/kubernetes/how-to-guides/v4-migration/
    evidence: reported

  - id: helm-v2-removed
    at: 4.0.0
    reason: helm.v2 is gone. In the program, switch to helm.v3.Chart, which aliases the old type.
    source: https://www.pulumi.com/registry/packages/kubernetes/how-to-guides/v4-migration/
    evidence: reported
    types: [kubernetes:helm.sh/v2:Chart]
