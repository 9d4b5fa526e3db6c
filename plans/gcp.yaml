# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: gcp
packaging: pulumi
releases: [4.21.0, 5.26.0, 6.67.1, 7.38.0, 8.41.1, 9.37.0, 10.1.0]

stops:
  - id: through-7-0-0
    version: 7.0.0
    reason: It still reads the list shapes that 6.x wrote.
    source: https://github.com/pulumi/pulumi-gcp/issues/2471
    evidence: reported

patches:
  - id: forwarding-rule-registrations
    at: 7.0.0
    reason: The list became a single object, and 7.36.0 to 8.5.0 reject the list.
    source: https://github.com/pulumi/pulumi-gcp/issues/2471
    evidence: reported
    types: [gcp:compute/forwardingRule:ForwardingRule]
    detect: { path: serviceDirectoryRegistrations, is: list }
    operations:
      - convert: { path: serviceDirectoryRegistrations, using: unwrapList }
    examples:
      - before: { outputs: { serviceDirectoryRegistrations: [] } }
        after: { outputs: { serviceDirectoryRegistrations: null } }
      - before:
          inputs: { serviceDirectoryRegistrations: [{ namespace: shop, service: web }] }
          outputs: { serviceDirectoryRegistrations: [{ namespace: shop, service: web }] }
        after:
          inputs: { serviceDirectoryRegistrations: { namespace: shop, service: web } }
          outputs: { serviceDirectoryRegistrations: { namespace: shop, service: web } }

  - id: backfill-labels
    at: 7.0.0
    reason: >-
      7.x compares labels through two new outputs. Left empty on a resource that cannot be updated, they cause a
      replacement or a failed update.
    source: https://github.com/hashicorp/terraform-provider-google/issues/16424
    evidence: derived
    types:
      - gcp:compute/instanceTemplate:InstanceTemplate
      - gcp:compute/regionInstanceTemplate:RegionInstanceTemplate
      - gcp:beyondcorp/appGateway:AppGateway
      - gcp:bigquery/job:Job
      - gcp:certificatemanager/certificateIssuanceConfig:CertificateIssuanceConfig
      - gcp:dataproc/workflowTemplate:WorkflowTemplate
      - gcp:datastream/privateConnection:PrivateConnection
      - gcp:ml/engineModel:EngineModel
      - gcp:networkservices/serviceBinding:ServiceBinding
    detect:
      - { path: effectiveLabels, in: outputs, is: absent }
      - { path: labels, in: outputs, is: filled }
    operations:
      - copy: { from: labels, to: pulumiLabels, in: outputs, secret: true }
      - copy: { from: labels, to: effectiveLabels, in: outputs, secret: true }
    examples:
      - before: { outputs: { labels: { team: web } } }
        after:
          outputs:
            labels: { team: web }
            pulumiLabels: { $secret: { team: web } }
            effectiveLabels: { $secret: { team: web } }
      - before: { outputs: { labels: {} } }
        after: {}

  - id: backfill-domain-mapping-labels
    at: 7.0.0
    reason: A domain mapping cannot be updated either, and keeps the new label outputs under metadata.
    source: https://github.com/GoogleCloudPlatform/magic-modules/pull/9394
    evidence: derived
    types: [gcp:cloudrun/domainMapping:DomainMapping]
    detect:
      - { path: metadata.effectiveLabels, in: outputs, is: absent }
      - { path: metadata.labels, in: outputs, is: filled }
    operations:
      - copy: { from: metadata.labels, to: metadata.pulumiLabels, in: outputs, secret: true }
      - copy: { from: metadata.labels, to: metadata.effectiveLabels, in: outputs, secret: true }
    examples:
      - before: { outputs: { metadata: { labels: { team: web } } } }
        after:
          outputs:
            metadata:
              labels: { team: web }
              pulumiLabels: { $secret: { team: web } }
              effectiveLabels: { $secret: { team: web } }

  - id: service-account-module
    at: 7.0.0
    reason: The module's name lost its capital letter, and the 7.x plugin knows only the new tokens.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/7-0-migration/
    evidence: reported
    types: ["gcp:serviceAccount/*"]
    operations:
      - renameType: { from: "gcp:serviceAccount/*", to: "gcp:serviceaccount/*" }
    examples:
      - before: { type: gcp:serviceAccount/iAMMember:IAMMember }
        after: { type: gcp:serviceaccount/iAMMember:IAMMember }

  - id: autoscaler-spelling
    at: 7.0.0
    reason: The misspelt type is gone, and the right spelling aliases it.
    source: https://github.com/pulumi/pulumi-gcp/blob/v7.0.0/sdk/nodejs/compute/autoscaler.ts
    evidence: derived
    types: [gcp:compute/autoscalar:Autoscalar]
    operations:
      - renameType: { to: gcp:compute/autoscaler:Autoscaler }
    examples:
      - before: {}
        after: { type: gcp:compute/autoscaler:Autoscaler }

  - id: secret-replication
    at: 7.0.0
    reason: The flag replication.automatic became the block replication.auto. Before 7.7.1 the secret is replaced.
    source: https://github.com/pulumi/pulumi-gcp/issues/1488
    evidence: reported
    types: [gcp:secretmanager/secret:Secret]
    when: { path: replication.automatic, equals: true }
    operations:
      - convert: { path: replication.automatic, using: table, values: { "true": {} } }
      - move: { from: replication.automatic, to: replication.auto, when: object }
    examples:
      - before:
          inputs: { replication: { automatic: true } }
          outputs: { replication: { automatic: true, auto: null, userManaged: null } }
        after:
          inputs: { replication: { auto: {} } }
          outputs: { replication: { auto: {}, userManaged: null } }
      - before: { outputs: { replication: { automatic: false, userManaged: { replicas: [{ location: us-east1 }] } } } }
        after: {}

  # The value and the schema version move together: the provider's own step from 3 to 4 rejects a string.
  - id: bucket-retention-period
    at: 9.0.0
    reason: The retention period became a string, and the provider's own migration fails on Pulumi's state.
    source: https://github.com/pulumi/pulumi-gcp/issues/3432
    evidence: derived
    types: [gcp:storage/bucket:Bucket]
    when:
      - { schemaVersion: 3 }
      - { path: retentionPolicy.retentionPeriod, in: outputs, is: number }
    operations:
      - convert: { path: retentionPolicy.retentionPeriod, using: toString }
      - setSchemaVersion: { to: 4 }
    examples:
      - before:
          inputs: { retentionPolicy: { retentionPeriod: 3600 } }
          outputs: { __meta: '{"schema_version":"3"}', retentionPolicy: { retentionPeriod: 3600 } }
        after:
          inputs: { retentionPolicy: { retentionPeriod: "3600" } }
          outputs: { __meta: '{"schema_version":"4"}', retentionPolicy: { retentionPeriod: "3600" } }
      - before: { outputs: { __meta: '{"schema_version":"2"}', retentionPolicy: { retentionPeriod: 3600 } } }
        after: {}

  - id: security-policy-delta
    at: 9.0.0
    reason: Before 9.5.0 the provider adds a label output that the bridge's record from 8.x lacks, and then panics.
    source: https://github.com/pulumi/pulumi-terraform-bridge/issues/3225
    evidence: reported
    types: [gcp:compute/securityPolicy:SecurityPolicy]
    operations:
      - remove: { path: __pulumi_raw_state_delta, in: outputs }
    examples:
      - before: { outputs: { name: edge, __pulumi_raw_state_delta: { obj: {} } } }
        after: { outputs: { name: edge } }

  - id: disk-vss-signature
    at: 9.15.0
    reason: A new field defaults to false and forces replacement. Before 9.32.0 a disk whose state lacks it is replaced.
    source: https://github.com/pulumi/pulumi-gcp/issues/3883
    evidence: reported
    types: [gcp:compute/disk:Disk, gcp:compute/regionDisk:RegionDisk]
    operations:
      - set: { path: eraseWindowsVssSignature, in: outputs, when: absent, value: false }
    examples:
      - before: { outputs: { size: 10 } }
        after: { outputs: { size: 10, eraseWindowsVssSignature: false } }
      - before: { outputs: { eraseWindowsVssSignature: true } }
        after: {}

  - id: instance-vss-signature
    at: 9.22.0
    reason: Instances gain the field that forces replacement of disks from 9.15.0.
    source: https://github.com/pulumi/pulumi-gcp/pull/3892
    evidence: reported
    types: [gcp:compute/instance:Instance]
    operations:
      - set: { path: eraseWindowsVssSignature, in: outputs, when: absent, value: false }
    examples:
      - before: {}
        after: { outputs: { eraseWindowsVssSignature: false } }

allowances:
  # A label that changes in the cloud shows in labels or effectiveLabels too, and those still block.
  - id: pulumi-labels-bookkeeping
    at: 7.0.0
    reason: The first update records the program's labels in the new pulumiLabels output. No label changes.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/7-0-migration/
    evidence: reported
    type: "gcp:*"
    operation: update
    paths: [pulumiLabels]

advisories:
  - id: secret-replication-in-program
    at: 7.0.0
    reason: "In the program, replace `replication: { automatic: true }` with `replication: { auto: {} }`."
    source: https://github.com/pulumi/pulumi-gcp/issues/1488
    evidence: reported
    types: [gcp:secretmanager/secret:Secret]

  - id: default-labels-later
    at: 7.0.0
    reason: >-
      Add gcp:defaultLabels only after the upgrade. It changes the labels of every resource, which replaces an instance
      template.
    source: https://github.com/hashicorp/terraform-provider-google/issues/16424
    evidence: derived
    types: [gcp:compute/instanceTemplate:InstanceTemplate, gcp:compute/regionInstanceTemplate:RegionInstanceTemplate]

  - id: attribution-label
    at: 8.0.0
    reason: >-
      New resources get the label goog-pulumi-provisioned, unless gcp:addPulumiAttributionLabel is false. The PROACTIVE
      strategy adds it to existing ones too, and replaces those that cannot be updated.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/8-0-migration/
    evidence: derived

  - id: deletion-protection
    at: 8.0.0
    reason: These types are now protected from deletion by default. Turn that off in a deploy before you remove one.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/8-0-migration/
    evidence: reported
    types:
      - gcp:activedirectory/domain:Domain
      - gcp:cloudrunv2/job:Job
      - gcp:cloudrunv2/service:Service
      - gcp:organizations/folder:Folder
      - gcp:organizations/project:Project
      - gcp:redis/cluster:Cluster

  - id: cloud-run-ports
    at: 8.0.0
    reason: In the program, give a container's ports as one object, not a list. The provider converts the state itself.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/8-0-migration/
    evidence: reported
    types: [gcp:cloudrunv2/service:Service]

  - id: bucket-outside-labels
    versions: 8.x
    reason: >-
      On a bucket that was created before 8.0.0, a refresh and an update can remove labels that were set outside Pulumi.
      9.0.0 ends this.
    source: https://github.com/pulumi/pulumi-gcp/issues/3337
    evidence: reported
    types: [gcp:storage/bucket:Bucket]

  - id: bigtable-instance-name
    at: 9.0.0
    reason: In the program, rename instance to instanceName on a Bigtable table's IAM resources.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/9-0-migration/
    evidence: reported
    types: ["gcp:bigtable/tableIam*"]

  - id: defaults-dropped
    at: 9.0.0
    reason: >-
      A project service's disableOnDestroy and a BigQuery view's useLegacySql no longer default to true. Set them in the
      program if you rely on that.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/9-0-migration/
    evidence: reported
    types: [gcp:projects/service:Service, gcp:bigquery/table:Table]

  - id: types-removed-in-9
    at: 9.0.0
    reason: >-
      tpu.Node, notebooks.Location and beyondcorp.Application with its IAM types are gone. Take them out of the program
      and name each with --forget, which leaves the cloud resource alone.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/9-0-migration/
    evidence: reported
    types: [gcp:tpu/node:Node, gcp:notebooks/location:Location, "gcp:beyondcorp/application*"]

  - id: types-removed-in-10
    at: 10.0.0
    reason: >-
      iap.Brand, iap.Client and the notebooks module are gone. If you only remove their code, the 9.x plugin deletes the
      real resources: name each with --forget as well. A migrated notebook can be imported as a Workbench instance.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:iap/brand:Brand, gcp:iap/client:Client, "gcp:notebooks/*"]

  - id: zero-accelerators
    at: 10.0.0
    reason: A guestAccelerators entry with a count of 0 can now replace the instance. Leave the property out instead.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:compute/instance:Instance]

  - id: load-balancing-scheme
    at: 10.0.0
    reason: >-
      loadBalancingScheme now defaults to EXTERNAL_MANAGED. Set EXTERNAL in the program to keep a classic balancer.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:compute/backendService:BackendService, gcp:compute/globalForwardingRule:GlobalForwardingRule]

  - id: dataset-collation
    at: 10.0.0
    reason: A dataset's defaultCollation is now cleared unless the program declares it.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:bigquery/dataset:Dataset]

  - id: stricter-inputs-in-10
    at: 10.0.0
    reason: >-
      In the program, give secretDataWo a secretDataWoVersion, which is now a string; give a workflow its
      sourceContents; and give an uptime check only one of its two password fields.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types:
      - gcp:secretmanager/secretVersion:SecretVersion
      - gcp:workflows/workflow:Workflow
      - gcp:monitoring/uptimeCheckConfig:UptimeCheckConfig
