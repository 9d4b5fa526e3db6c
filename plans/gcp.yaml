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
