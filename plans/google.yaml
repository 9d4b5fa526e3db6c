# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: google
packaging: terraform
releases: [4.84.0, 5.42.0, 6.4.0]

stops:
  - id: through-5-0-0
    version: 5.0.0
    reason: The release that brings the new label outputs, and the first to read them back.
    source: https://github.com/hashicorp/terraform-provider-google/issues/16424
    evidence: derived

patches:
  # The provider does not mark these outputs sensitive, so each copy is as secret as the labels are.
  - id: backfill-labels
    at: 5.0.0
    reason: >-
      5.x compares labels through two new outputs. Left empty on a resource that cannot be updated, they cause a
      replacement or a failed update.
    source: https://github.com/hashicorp/terraform-provider-google/issues/16424
    evidence: reproduced
    types: [google:index/computeInstanceTemplate:ComputeInstanceTemplate]
    detect:
      - { path: effectiveLabels, in: outputs, is: absent }
      - { path: labels, in: outputs, is: filled }
    operations:
      - copy: { from: labels, to: terraformLabels, in: outputs }
      - copy: { from: labels, to: effectiveLabels, in: outputs }
    examples:
      - before: { outputs: { labels: { team: web }, __pulumi_raw_state_delta: { obj: {} } } }
        after: { outputs: { labels: { team: web }, terraformLabels: { team: web }, effectiveLabels: { team: web } } }
      - before: { outputs: { labels: { $secret: { team: web } } } }
        after:
          outputs:
            labels: { $secret: { team: web } }
            terraformLabels: { $secret: { team: web } }
            effectiveLabels: { $secret: { team: web } }

  - id: backfill-other-labels
    at: 5.0.0
    reason: Like an instance template, these types cannot be updated, and need the new label outputs filled.
    source: https://github.com/GoogleCloudPlatform/magic-modules/pull/9394
    evidence: derived
    types:
      - google:index/beyondcorpAppGateway:BeyondcorpAppGateway
      - google:index/bigqueryJob:BigqueryJob
      - google:index/certificateManagerCertificateIssuanceConfig:CertificateManagerCertificateIssuanceConfig
      - google:index/computeRegionInstanceTemplate:ComputeRegionInstanceTemplate
      - google:index/dataprocWorkflowTemplate:DataprocWorkflowTemplate
      - google:index/datastreamPrivateConnection:DatastreamPrivateConnection
      - google:index/mlEngineModel:MlEngineModel
    detect:
      - { path: effectiveLabels, in: outputs, is: absent }
      - { path: labels, in: outputs, is: filled }
    operations:
      - copy: { from: labels, to: terraformLabels, in: outputs }
      - copy: { from: labels, to: effectiveLabels, in: outputs }
    examples:
      - before: { outputs: { labels: { team: web } } }
        after: { outputs: { labels: { team: web }, terraformLabels: { team: web }, effectiveLabels: { team: web } } }

  - id: backfill-domain-mapping-labels
    at: 5.0.0
    reason: A domain mapping cannot be updated either, and keeps the new label outputs under metadata.
    source: https://github.com/GoogleCloudPlatform/magic-modules/pull/9394
    evidence: derived
    types: [google:index/cloudRunDomainMapping:CloudRunDomainMapping]
    detect:
      - { path: metadata.effectiveLabels, in: outputs, is: absent }
      - { path: metadata.labels, in: outputs, is: filled }
    operations:
      - copy: { from: metadata.labels, to: metadata.terraformLabels, in: outputs }
      - copy: { from: metadata.labels, to: metadata.effectiveLabels, in: outputs }
    examples:
      - before: { outputs: { metadata: { labels: { team: web } } } }
        after:
          outputs:
            metadata: { labels: { team: web }, terraformLabels: { team: web }, effectiveLabels: { team: web } }

noRefresh:
  - id: failed-cluster-deletion
    reason: On old releases, its read waits for an interrupted creation, and deletes the cluster if that has failed.
    source: https://github.com/hashicorp/terraform-provider-google/blob/v4.84.0/google/services/container/resource_container_cluster.go
    evidence: derived
    types: [google:index/containerCluster:ContainerCluster]
    when: { path: operation, in: outputs, is: filled }
