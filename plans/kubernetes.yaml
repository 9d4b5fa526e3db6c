# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: kubernetes
packaging: pulumi
releases: [1.6.0, 2.9.1, 3.30.2, 4.34.2]

# The faults of early 4.x overlap, so each of them names 4.8.1, the first release that has none.
blocked:
  - id: helm-keyring-diff
    versions: 3.18.1
    reason: A Helm release records the local path of a keyring, and is updated whenever another machine deploys it.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/1959
    evidence: reported
    types: [kubernetes:helm.sh/v3:Release]
    use: 3.18.2

  - id: early-server-side-apply
    versions: 3.22.0
    reason: Server-side apply is on by default. That caused trouble for its users, and 3.22.1 turns it off again.
    source: https://github.com/pulumi/pulumi-kubernetes/blob/v4.0.0/CHANGELOG.md
    evidence: reported
    types: [pulumi:providers:kubernetes]
    when: { path: enableServerSideApply, in: inputs, is: absent }
    use: 3.22.1

  - id: helm-chart-archives
    versions: ">=3.28.0 <3.29.0"
    reason: A Helm release cannot find a chart that is a local archive.
    source: https://github.com/pulumi/pulumi-kubernetes/pull/2428
    evidence: derived
    types: [kubernetes:helm.sh/v3:Release]
    when: { path: chart, in: inputs, matches: '^(?!\w+://).*\.(tgz|tar\.gz)$' }
    use: 3.30.2

  - id: secrets-recreated
    versions: ">=4.0.0 <4.0.3"
    reason: A Secret with stringData is replaced on every run before 4.0.2, and 4.0.2 can drop a Secret's data.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2507
    evidence: reported
    types: [kubernetes:core/v1:Secret]
    use: 4.8.1

  - id: empty-rules-dropped
    versions: ">=4.0.0 <4.4.0"
    reason: Empty objects are dropped from the inputs, so a network policy loses a rule that allows all traffic.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2538
    evidence: reported
    types: [kubernetes:networking.k8s.io/v1:NetworkPolicy]
    use: 4.8.1

  - id: patch-takes-fields
    versions: ">=4.0.0 <4.5.2"
    reason: An update of a Patch resource takes over the fields that kubectl manages, and then unsets them.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2692
    evidence: reported
    types: ["kubernetes:*Patch"]
    use: 4.8.1
    stranded: A Patch resource that was updated on this release may still own those fields. Check their managedFields.

  # 4.5.0 fills in cluster from the kubeconfig, and replaces a provider whose cluster differs from the recorded one.
  - id: provider-keys-cascade
    versions: 4.5.0
    reason: A provider that does not set cluster gains that setting. It is replaced, and its resources with it.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2626
    evidence: derived
    types: [pulumi:providers:kubernetes]
    when: { path: cluster, in: inputs, is: absent }
    use: 4.8.1

  - id: helm-kube-version
    versions: ">=4.5.0 <4.5.4"
    reason: >-
      A Helm release is rendered for Kubernetes 1.20, whatever the cluster runs. A chart that needs more fails, and one
      that tests the version shows a false diff.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2631
    evidence: derived
    types: [kubernetes:helm.sh/v3:Release]
    use: 4.8.1

  - id: service-account-panic
    versions: 4.17.0
    reason: The provider panics when it updates a service account. No preview shows this.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/3166
    evidence: reported
    types: [kubernetes:core/v1:ServiceAccount]
    use: 4.17.1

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
  - id: helm-settings-nested
    at: 3.8.0
    reason: The provider's Helm settings, such as the driver, moved into helmReleaseSettings. Move any that you set.
    source: https://github.com/pulumi/pulumi-kubernetes/blob/v4.0.0/CHANGELOG.md
    evidence: reported
    types: [kubernetes:helm.sh/v3:Release]

  - id: patch-with-parent
    versions: ">=3.29.1 <4.5.6 || 4.6.0"
    reason: >-
      A Patch resource that has a parent is taken for an ordinary resource, so removing it can delete the whole object.
      4.6.1 ends this.
    source: https://github.com/pulumi/pulumi-kubernetes/pull/2719
    evidence: derived
    types: ["kubernetes:*Patch"]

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

  - id: helm-checksum-diff
    versions: ">=4.3.0 <4.6.0"
    reason: With some charts, a Helm release shows a new checksum and is updated on every run. 4.6.0 ends this.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2649
    evidence: reported
    types: [kubernetes:helm.sh/v3:Release]

  - id: unknown-secret-data
    versions: ">=4.5.6 <4.8.1"
    reason: A preview panics when a Secret's data is not yet known. 4.8.1 ends this.
    source: https://github.com/pulumi/pulumi-kubernetes/issues/2845
    evidence: derived
    types: [kubernetes:core/v1:Secret]

  - id: stale-readiness
    versions: 4.24.0
    reason: An update can judge a workload's readiness by its previous generation. 4.24.1 ends this.
    source: https://github.com/pulumi/pulumi-kubernetes/pull/3980
    evidence: derived
    types: [kubernetes:apps/v1:DaemonSet, kubernetes:apps/v1:Deployment, kubernetes:apps/v1:StatefulSet]

  - id: no-upsert
    at: 4.29.0
    reason: >-
      Creating an object that the cluster already has now fails, where it used to be taken over. Set
      upsertExistingObjects on the provider if you rely on that.
    source: https://github.com/pulumi/pulumi-kubernetes/blob/v4.32.0/CHANGELOG.md
    evidence: reported

---
formatVersion: 1
provider: kubernetes
packaging: terraform
releases: [1.13.3, 2.38.0, 3.1.0]

patches:
  - id: load-config-file
    at: 2.0.0
    reason: 2.x refuses loadConfigFile. It reads a kubeconfig only if configPath or KUBE_CONFIG_PATH names one.
    source: https://github.com/hashicorp/terraform-provider-kubernetes/blob/main/docs/guides/v2-upgrade-guide.md
    evidence: reproduced
    types: [pulumi:providers:kubernetes]
    # Without the setting, 1.x would read the default kubeconfig.
    offline: false
    operations:
      - remove: { path: loadConfigFile }
    examples:
      - before: { inputs: { host: "https://cluster.example.com", loadConfigFile: "false" } }
        after: { inputs: { host: "https://cluster.example.com" } }

advisories:
  - id: job-defaults
    at: 2.0.0
    reason: >-
      Later releases give a Job other defaults for backoffLimit, ttlSecondsAfterFinished and
      automountServiceAccountToken, and each of those replaces it. State the present values in the program.
    source: https://github.com/hashicorp/terraform-provider-kubernetes/blob/main/docs/guides/v2-upgrade-guide.md
    evidence: reproduced
    types: [kubernetes:index/job:Job]
