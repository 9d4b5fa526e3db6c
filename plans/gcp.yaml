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

blocked:
  - id: region-check-credentials
    versions: 7.7.1
    reason: A new check of the region fails every preview that signs in without application default credentials.
    source: https://github.com/pulumi/pulumi-gcp/issues/1641
    evidence: reported
    types: [pulumi:providers:gcp]
    when: { path: region, is: filled }
    use: 7.8.0

  - id: credentials-in-state
    versions: ">=7.10.0 <7.14.0"
    reason: >-
      An access token or key from the environment is copied into the state, at first in clear. A later destroy fails
      once that token has expired.
    source: https://github.com/pulumi/pulumi-gcp/pull/1814
    evidence: reported
    use: 7.30.2
    stranded: The state and its history may hold your Google credentials. Rotate any key that is still valid.

  # 7.14.1 has the fix, but updates of a service could panic until 7.30.1 (issue 2155).
  - id: cloud-run-label-mapping
    versions: ">=7.12.0 <7.14.1"
    reason: A refresh or an update of a Cloud Run service fails, because two label outputs map to one attribute.
    source: https://github.com/pulumi/pulumi-gcp/issues/1794
    evidence: reported
    types: [gcp:cloudrun/service:Service]
    use: 7.30.2

  - id: delete-before-replace
    versions: 8.8.0
    reason: A replacement of these types deletes the old resource before it makes the new one. 8.8.1 undoes that.
    source: https://github.com/pulumi/pulumi-gcp/pull/2595
    evidence: reported
    types:
      - gcp:compute/globalAddress:GlobalAddress
      - gcp:compute/instance:Instance
      - gcp:compute/vPNTunnel:VPNTunnel
      - gcp:projects/iAMMember:IAMMember
      - gcp:serviceaccount/iAMMember:IAMMember
    use: 8.8.1

  - id: endpoint-traffic-split
    versions: ">=8.9.0 <8.9.3"
    reason: An update removes the traffic split that was set on a Vertex AI endpoint outside Pulumi.
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/v6.50.0/CHANGELOG.md
    evidence: derived
    types: [gcp:vertex/aiEndpoint:AiEndpoint]
    use: 8.9.3

  - id: subnetwork-flow-logs
    versions: ">=8.23.0 <8.25.0"
    reason: A subnetwork's logConfig no longer turns flow logs on, unless the new enableFlowLogs is set too.
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/v6.50.0/CHANGELOG.md
    evidence: derived
    types: [gcp:compute/subnetwork:Subnetwork]
    when: { path: logConfig, in: inputs, is: present }
    use: 8.25.0

  - id: secret-versions-recreated
    versions: 8.41.0
    reason: Every secret version that does not set secretDataWoVersion is replaced.
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/v6.50.0/CHANGELOG.md
    evidence: derived
    types: [gcp:secretmanager/secretVersion:SecretVersion]
    use: 8.41.1

  - id: preset-accelerators
    versions: 9.4.0
    reason: An instance whose machine type comes with GPUs is replaced.
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/v7.11.0/CHANGELOG.md
    evidence: derived
    types: [gcp:compute/instance:Instance]
    when: { path: guestAccelerators, in: outputs, is: filled }
    use: 9.5.0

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
    rewrite: true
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
    rewrite: true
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

  - id: nat-endpoint-types
    at: 7.36.0
    reason: Before 8.27.1 a NAT gateway whose state lacks endpointTypes is replaced. Later releases fill in this value.
    source: https://github.com/pulumi/pulumi-gcp/pull/3187
    evidence: reported
    types: [gcp:compute/routerNat:RouterNat]
    detect: { path: endpointTypes, in: outputs, is: absent }
    operations:
      - set: { path: endpointTypes, in: outputs, when: absent, value: [ENDPOINT_TYPE_VM] }
    examples:
      - before: { outputs: { name: egress } }
        after: { outputs: { name: egress, endpointTypes: [ENDPOINT_TYPE_VM] } }
      - before: { outputs: { endpointTypes: [ENDPOINT_TYPE_SWG] } }
        after: {}

  # The value and the schema version move together: before 9.5.0 the provider's own step from 3 to 4 rejects a string.
  - id: bucket-retention-period
    at: 9.0.0
    reason: The retention period became a string, and before 9.5.0 the provider's own migration fails on it.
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
    reason: Instances gain the same field as disks. Before 9.32.0 an instance whose state lacks it is replaced.
    source: https://github.com/pulumi/pulumi-gcp/pull/3892
    evidence: derived
    types: [gcp:compute/instance:Instance]
    operations:
      - set: { path: eraseWindowsVssSignature, in: outputs, when: absent, value: false }
    examples:
      - before: {}
        after: { outputs: { eraseWindowsVssSignature: false } }

rewrites:
  - id: bucket-location
    at: 6.0.0
    reason: A bucket needs a location. One that had none is in US.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types: [gcp:storage/bucket:Bucket]
    operations:
      - default: { path: location, value: US }
    examples:
      - before: { inputs: { forceDestroy: true } }
        after: { inputs: { forceDestroy: true, location: US } }

  - id: iam-project
    at: 6.0.0
    reason: A project's IAM resources no longer fall back on the provider's project.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types:
      - gcp:projects/iAMMember:IAMMember
      - gcp:projects/iAMBinding:IAMBinding
      - gcp:projects/iAMAuditConfig:IAMAuditConfig
    operations:
      - fromSetting: { path: project, setting: project }

  - id: workload-pool
    at: 6.0.0
    reason: identityNamespace became workloadPool.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types: [gcp:container/cluster:Cluster]
    operations:
      - move: { from: workloadIdentityConfig.identityNamespace, to: workloadIdentityConfig.workloadPool }
    examples:
      - before: { inputs: { workloadIdentityConfig: { identityNamespace: shop.svc.id.goog } } }
        after: { inputs: { workloadIdentityConfig: { workloadPool: shop.svc.id.goog } } }

  - id: node-metadata-mode
    at: 6.0.0
    reason: nodeMetadata gave way to mode, which is GKE_METADATA or GCE_METADATA.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types: [gcp:container/cluster:Cluster, gcp:container/nodePool:NodePool]
    operations:
      - convert:
          path: nodeConfig.workloadMetadataConfig.nodeMetadata
          in: inputs
          using: table
          values: { EXPOSE: GCE_METADATA, GKE_METADATA_SERVER: GKE_METADATA }
      - move:
          from: nodeConfig.workloadMetadataConfig.nodeMetadata
          to: nodeConfig.workloadMetadataConfig.mode
          in: inputs
      - convert:
          path: nodePools[*].nodeConfig.workloadMetadataConfig.nodeMetadata
          in: inputs
          using: table
          values: { EXPOSE: GCE_METADATA, GKE_METADATA_SERVER: GKE_METADATA }
      - move:
          from: nodePools[*].nodeConfig.workloadMetadataConfig.nodeMetadata
          to: nodePools[*].nodeConfig.workloadMetadataConfig.mode
          in: inputs
    examples:
      - before: { inputs: { nodeConfig: { workloadMetadataConfig: { nodeMetadata: GKE_METADATA_SERVER } } } }
        after: { inputs: { nodeConfig: { workloadMetadataConfig: { mode: GKE_METADATA } } } }

  - id: basic-authentication
    at: 6.0.0
    reason: GKE has retired basic authentication. An empty username and password only turned it off.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types: [gcp:container/cluster:Cluster]
    operations:
      - convert: { path: masterAuth.username, in: inputs, using: table, values: { "": null } }
      - convert: { path: masterAuth.password, in: inputs, using: table, values: { "": null } }
    examples:
      - before: { inputs: { masterAuth: { username: "", clientCertificateConfig: {} } } }
        after: { inputs: { masterAuth: { clientCertificateConfig: {} } } }

  - id: same-as-id
    at: 6.0.0
    reason: This output had the same value as id.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types:
      - gcp:kms/cryptoKey:CryptoKey
      - gcp:kms/keyRing:KeyRing
      - gcp:kms/getKMSCryptoKey:getKMSCryptoKey
      - gcp:kms/getKMSKeyRing:getKMSKeyRing
    operations:
      - move: { from: selfLink, to: id, in: outputs }
    examples:
      - before: { reads: selfLink }
        after: { reads: id }

  - id: subscription-path
    at: 6.0.0
    reason: A subscription's path had the same value as its id.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types: [gcp:pubsub/subscription:Subscription]
    operations:
      - move: { from: path, to: id, in: outputs }
    examples:
      - before: { reads: path }
        after: { reads: id }

  - id: sql-first-generation
    at: 6.0.0
    reason: These settings acted only on first-generation instances, which Google has retired.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types: [gcp:sql/databaseInstance:DatabaseInstance]
    operations:
      - remove: { path: settings.authorizedGaeApplications, in: inputs }
      - remove: { path: settings.crashSafeReplication, in: inputs }
      - remove: { path: settings.replicationType, in: inputs }
    examples:
      - before: { inputs: { settings: { tier: db-f1-micro, replicationType: SYNCHRONOUS } } }
        after: { inputs: { settings: { tier: db-f1-micro } } }

  - id: secret-replication-source
    at: 7.0.0
    reason: The flag replication.automatic became the block replication.auto.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/7-0-migration/
    evidence: derived
    types: [gcp:secretmanager/secret:Secret]
    operations:
      - convert: { path: replication.automatic, in: inputs, using: table, values: { "true": {}, "false": null } }
      - move: { from: replication.automatic, to: replication.auto, in: inputs }
    examples:
      - before: { inputs: { replication: { automatic: true } } }
        after: { inputs: { replication: { auto: {} } } }

  - id: binary-authorization
    at: 7.0.0
    reason: The flag enableBinaryAuthorization gave way to the evaluation mode in binaryAuthorization.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/7-0-migration/
    evidence: derived
    types: [gcp:container/cluster:Cluster]
    operations:
      - convert:
          path: enableBinaryAuthorization
          using: table
          values: { "true": PROJECT_SINGLETON_POLICY_ENFORCE, "false": null }
      - move: { from: enableBinaryAuthorization, to: binaryAuthorization.evaluationMode }
    examples:
      - before: { inputs: { enableBinaryAuthorization: true } }
        after: { inputs: { binaryAuthorization: { evaluationMode: PROJECT_SINGLETON_POLICY_ENFORCE } } }

  - id: node-group-size
    at: 7.0.0
    reason: A node group is given its initialSize, and size only says what it has now.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/7-0-migration/
    evidence: derived
    types: [gcp:compute/nodeGroup:NodeGroup]
    operations:
      - move: { from: size, to: initialSize, in: inputs }
    examples:
      - before: { inputs: { size: 2 } }
        after: { inputs: { initialSize: 2 } }

  - id: alloydb-network
    at: 8.0.0
    reason: network moved into networkConfig.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/8-0-migration/
    evidence: derived
    types: [gcp:alloydb/cluster:Cluster]
    operations:
      - move: { from: network, to: networkConfig.network }
    examples:
      - before: { inputs: { network: default } }
        after: { inputs: { networkConfig: { network: default } } }

  - id: project-skip-delete
    at: 8.0.0
    reason: skipDelete gave way to deletionPolicy.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/8-0-migration/
    evidence: derived
    types: [gcp:organizations/project:Project]
    operations:
      - convert: { path: skipDelete, using: table, values: { "true": ABANDON, "false": DELETE } }
      - move: { from: skipDelete, to: deletionPolicy }
    examples:
      - before: { inputs: { skipDelete: true } }
        after: { inputs: { deletionPolicy: ABANDON } }

  - id: sql-require-ssl
    at: 8.0.0
    reason: >-
      requireSsl gave way to sslMode. For true, write TRUSTED_CLIENT_CERTIFICATE_REQUIRED, or ENCRYPTED_ONLY on SQL
      Server.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/8-0-migration/
    evidence: derived
    types: [gcp:sql/databaseInstance:DatabaseInstance]
    operations:
      - convert: { path: settings.ipConfiguration.requireSsl, in: inputs, using: table, values: { "false": null } }
      - explain: { path: settings.ipConfiguration.requireSsl }
    examples:
      - before: { inputs: { settings: { ipConfiguration: { ipv4Enabled: true, requireSsl: false } } } }
        after: { inputs: { settings: { ipConfiguration: { ipv4Enabled: true } } } }

  - id: lifecycle-no-age
    at: 8.0.0
    reason: >-
      A condition without an age no longer gets the age 0, so noAge can go if it is true. For false, give age as 0 and
      set sendAgeIfZero.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_6_upgrade.html.markdown
    evidence: derived
    types: [gcp:storage/bucket:Bucket]
    operations:
      - convert: { path: "lifecycleRules[*].condition.noAge", in: inputs, using: table, values: { "true": null } }
    examples:
      - before: { inputs: { lifecycleRules: [{ condition: { numNewerVersions: 3, noAge: true } }] } }
        after: { inputs: { lifecycleRules: [{ condition: { numNewerVersions: 3 } }] } }

  - id: identity-aware-proxy
    at: 8.0.0
    reason: An iap block must say that it is enabled, which its presence used to mean.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/8-0-migration/
    evidence: derived
    types: [gcp:compute/backendService:BackendService, gcp:compute/regionBackendService:RegionBackendService]
    operations:
      - default: { path: iap.enabled, value: true }
    examples:
      - before: { inputs: { iap: { oauth2ClientId: web } } }
        after: { inputs: { iap: { oauth2ClientId: web, enabled: true } } }

  - id: bigtable-instance-source
    at: 9.0.0
    reason: instance became instanceName.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/9-0-migration/
    evidence: derived
    types: ["gcp:bigtable/tableIam*", gcp:bigtable/getTableIamPolicy:getTableIamPolicy]
    operations:
      - move: { from: instance, to: instanceName }
    examples:
      - before: { type: gcp:bigtable/tableIamMember:TableIamMember, inputs: { instance: main } }
        after: { inputs: { instanceName: main } }

  - id: shared-sink-writer
    at: 7.0.0
    reason: A sink now gets a writer identity of its own by default, which lacks the roles of the shared one.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_5_upgrade.html.markdown
    evidence: reported
    types: [gcp:logging/projectSink:ProjectSink]
    operations:
      - default: { path: uniqueWriterIdentity, value: false, changed: true }
    examples:
      - before: { inputs: { name: audit } }
        after: { inputs: { name: audit, uniqueWriterIdentity: false } }

  - id: node-management
    at: 7.0.0
    reason: Within management, autoRepair and autoUpgrade now default to true.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_5_upgrade.html.markdown
    evidence: reported
    types: [gcp:container/nodePool:NodePool]
    operations:
      - default: { path: management.autoRepair, value: false, changed: true }
      - default: { path: management.autoUpgrade, value: false, changed: true }
    examples:
      - before: { inputs: { management: { autoRepair: true } } }
        after: { inputs: { management: { autoRepair: true, autoUpgrade: false } } }
      - before: { inputs: { nodeCount: 1 } }
        after: { inputs: { nodeCount: 1 } }

  - id: regional-backend-defaults
    at: 8.0.0
    reason: A backend's balancingMode now defaults to UTILIZATION, and connections drain for 300 seconds.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_6_upgrade.html.markdown
    evidence: reported
    types: [gcp:compute/regionBackendService:RegionBackendService]
    operations:
      - default: { path: "backends[*].balancingMode", value: CONNECTION, changed: true }
      - default: { path: connectionDrainingTimeoutSec, value: 0, changed: true }
    examples:
      - before: { inputs: { backends: [{ group: g }] } }
        after: { inputs: { backends: [{ group: g, balancingMode: CONNECTION }], connectionDrainingTimeoutSec: 0 } }

  - id: classic-load-balancer
    at: 10.0.0
    reason: loadBalancingScheme now defaults to EXTERNAL_MANAGED, which is another kind of balancer than EXTERNAL.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:compute/backendService:BackendService, gcp:compute/globalForwardingRule:GlobalForwardingRule]
    operations:
      - default: { path: loadBalancingScheme, value: EXTERNAL, changed: true }
    examples:
      - before: { inputs: { protocol: HTTP } }
        after: { inputs: { protocol: HTTP, loadBalancingScheme: EXTERNAL } }
      - before: { inputs: { loadBalancingScheme: "" } }
        after: { inputs: { loadBalancingScheme: "" } }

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
    when: { path: replication.automatic, equals: true }

  - id: default-labels-later
    at: 7.0.0
    reason: >-
      Add gcp:defaultLabels only after the upgrade. It changes the labels of every resource, which replaces an instance
      template.
    source: https://github.com/hashicorp/terraform-provider-google/issues/16424
    evidence: derived
    types: [gcp:compute/instanceTemplate:InstanceTemplate, gcp:compute/regionInstanceTemplate:RegionInstanceTemplate]

  - id: cluster-deletion-protection
    at: 7.0.0
    reason: A cluster now refuses to be deleted or replaced. First deploy it with deletionProtection set to false.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_5_upgrade.html.markdown
    evidence: reported
    types: [gcp:container/cluster:Cluster]

  - id: cluster-networking-default
    at: 7.0.0
    reason: A new cluster is now VPC-native by default. To have one with routes, as before, set networkingMode to ROUTES.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_5_upgrade.html.markdown
    evidence: reported
    types: [gcp:container/cluster:Cluster]
    when:
      - { path: networkingMode, is: omitted }
      - { path: ipAllocationPolicy, is: omitted }
      - { path: enableAutopilot, is: omitted }

  - id: nat-mapping-default
    at: 7.0.0
    reason: A new NAT no longer has enableEndpointIndependentMapping by default. Set it if you rely on that mapping.
    source: https://github.com/hashicorp/terraform-provider-google/blob/main/website/docs/guides/version_5_upgrade.html.markdown
    evidence: reported
    types: [gcp:compute/routerNat:RouterNat]
    when: { path: enableEndpointIndependentMapping, is: omitted }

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
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/v6.0.1/website/docs/guides/version_6_upgrade.html.markdown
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
    when: { path: "template.containers[*].ports", in: inputs, is: list }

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
    when: { path: instance, is: present }

  - id: defaults-dropped
    at: 9.0.0
    reason: >-
      disableOnDestroy no longer defaults to true, so deleting a project service leaves its API on. Set it in the
      program if you rely on that.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/9-0-migration/
    evidence: reported
    types: [gcp:projects/service:Service]
    when: { path: disableOnDestroy, is: omitted }

  - id: deletion-protection-in-9
    at: 9.0.0
    reason: >-
      These types now refuse to be deleted or replaced. Before you remove one, deploy it with deletionProtection set to
      false (AlloyDB) or deletionPolicy set to DELETE (Secure Source Manager).
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/v7.2.0/website/docs/guides/version_7_upgrade.html.markdown
    evidence: reported
    types:
      - gcp:alloydb/cluster:Cluster
      - gcp:securesourcemanager/instance:Instance
      - gcp:securesourcemanager/repository:Repository

  - id: public-repository-default
    at: 9.0.0
    reason: >-
      A remote Docker, Maven, npm or Python repository has no default publicRepository any more. Unless it has a
      customRepository, name the present one in the program, because a change of it replaces the repository.
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/v7.2.0/website/docs/guides/version_7_upgrade.html.markdown
    evidence: derived
    types: [gcp:artifactregistry/repository:Repository]
    when: { path: "remoteRepositoryConfig.*.publicRepository", is: omitted }

  - id: types-removed-in-9
    at: 9.0.0
    reason: >-
      tpu.Node, notebooks.Location and beyondcorp.Application with its IAM types are gone. Take them out of the program
      and name each with --forget, which leaves the cloud resource alone. tpu.V2Vm and
      beyondcorp.SecurityGatewayApplication take their place for new resources.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/9-0-migration/
    evidence: reported
    types: [gcp:tpu/node:Node, gcp:notebooks/location:Location, "gcp:beyondcorp/application*"]

  - id: types-removed-in-10
    at: 10.0.0
    reason: >-
      These types are gone. If you only remove their code, the 9.x plugin deletes the real resources: name each with
      --forget as well. A migrated notebook can be imported as a Workbench instance.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types:
      - gcp:beyondcorp/appConnection:AppConnection
      - gcp:beyondcorp/appConnector:AppConnector
      - gcp:beyondcorp/appGateway:AppGateway
      - gcp:iap/brand:Brand
      - gcp:iap/client:Client
      - gcp:ml/engineModel:EngineModel
      - "gcp:notebooks/*"
      - gcp:vertex/aiSchedule:AiSchedule

  - id: zero-accelerators
    at: 10.0.0
    reason: >-
      A guestAccelerators entry with a count of 0 can now replace the instance. Leave the property out instead; an empty
      list replaces it too if a card is attached.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:compute/instance:Instance]
    when: { path: "guestAccelerators[*].count", in: inputs, equals: 0 }

  - id: load-balancing-scheme
    at: 10.0.0
    reason: >-
      loadBalancingScheme now defaults to EXTERNAL_MANAGED. The preview mostly hides this until a resource is replaced
      or added. Set EXTERNAL in the program to keep a classic balancer.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:compute/backendService:BackendService, gcp:compute/globalForwardingRule:GlobalForwardingRule]
    when: { path: loadBalancingScheme, is: omitted }

  - id: dataset-collation
    at: 10.0.0
    reason: A dataset's defaultCollation is now cleared unless the program declares it.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:bigquery/dataset:Dataset]
    when:
      - { path: defaultCollation, in: outputs, is: filled }
      - { path: defaultCollation, in: inputs, is: empty }

  - id: stricter-inputs-in-10
    at: 10.0.0
    reason: >-
      An uptime check's authInfo needs exactly one of password and passwordWo. If it has both, keep password, which is
      the one in use. If it has neither, set password to the empty string.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:monitoring/uptimeCheckConfig:UptimeCheckConfig]
    when: { path: httpCheck.authInfo, in: inputs, is: present }

  - id: secret-write-only-version
    at: 10.0.0
    reason: >-
      secretDataWo now needs a secretDataWoVersion, as a string. Quote the number that you have. If you have none, use
      the empty string, because any other value, even "0", replaces the secret version.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:secretmanager/secretVersion:SecretVersion]
    when: { path: secretDataWo, in: inputs, is: present }

  - id: attachment-outputs
    at: 10.0.0
    reason: >-
      A service attachment's natSubnets and consumerRejectLists come back in another order, and the unset fields of
      consumerAcceptLists as empty strings. Check any code that reads them.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:compute/serviceAttachment:ServiceAttachment]

  - id: cluster-component-order
    at: 10.0.0
    reason: >-
      The enableComponents of a cluster's loggingConfig and monitoringConfig come back sorted. Check any code that reads
      them by position.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:container/cluster:Cluster]

  - id: framework-control-order
    at: 10.0.0
    reason: >-
      A framework's cloudControlDetails lose their order, and may not hold an entry twice. Check any code that reads
      them by position.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:cloudsecuritycompliance/framework:Framework]

  - id: reservation-block-count
    at: 10.0.0
    reason: >-
      reservationBlockCount is gone, and untyped code that reads it silently gets nothing. Read it from the first of
      resourceStatuses, and take 0 where that list is empty.
    source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
    evidence: reported
    types: [gcp:compute/reservation:Reservation]

noRefresh:
  - id: failed-cluster-deletion
    reason: On old releases, its read waits for an interrupted creation, and deletes the cluster if that has failed.
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/v4.84.0/google-beta/services/container/resource_container_cluster.go
    evidence: derived
    types: [gcp:container/cluster:Cluster]
    when: { path: operation, in: outputs, is: filled }

  - id: subscription-refresh
    reason: Its read has Google refresh the subscription, unless refreshPolicy forbids that.
    source: https://github.com/hashicorp/terraform-provider-google-beta/blob/93c65b2d60fea598528f2769b5b09de856f8cb8c/google-beta/services/bigqueryanalyticshub/resource_bigquery_analytics_hub_data_exchange_subscription.go
    evidence: derived
    types: [gcp:bigqueryanalyticshub/dataExchangeSubscription:DataExchangeSubscription]
