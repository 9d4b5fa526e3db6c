provider: gcp
major: 10
source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/10-0-migration/
items:
  - { what: Refresh before and after the bump to clear false diffs, by: preview }
  - { what: Go programs import the v10 module, by: program-error }
  - { what: An accelerator count of 0 replaces an instance, rules: [zero-accelerators] }
  - { what: The IAP brand is gone, rules: [types-removed-in-10] }
  - { what: The IAP client is gone, rules: [types-removed-in-10] }
  - { what: iap.getClient is gone, by: program-error }
  - { what: The resources of the notebooks module are gone, rules: [types-removed-in-10] }
  - { what: The functions of the notebooks module are gone, by: program-error }
  - { what: A backend service defaults to EXTERNAL_MANAGED, rules: [load-balancing-scheme] }
  - { what: A global forwarding rule defaults to EXTERNAL_MANAGED, rules: [load-balancing-scheme] }
  - { what: A dataset's undeclared defaultCollation is cleared, rules: [dataset-collation] }
  - { what: A dataset's defaultCollation output can be absent, by: program-error }
  - { what: secretDataWo needs a secretDataWoVersion, rules: [secret-write-only-version] }
  - { what: secretDataWoVersion is a string, rules: [secret-write-only-version] }
  - { what: An uptime check takes exactly one password field, rules: [stricter-inputs-in-10] }
  - what: A node pool's namePrefix may be longer
    by: no-effect
    why: Every prefix that 9.x accepted gives the same names as before.
  - what: The namePrefix of a cluster's inline node pools may be longer
    by: no-effect
    why: Every prefix that 9.x accepted gives the same names as before.
  - what: A workflow needs its sourceContents
    by: changed-property
    types: [gcp:workflows/workflow:Workflow]
    properties: [sourceContents]
  - what: A worker pool's probes take a list of headers
    by: changed-property
    types: [gcp:cloudrunv2/workerPool:WorkerPool]
    properties:
      - template.containers.livenessProbe.httpGet.httpHeaders
      - template.containers.startupProbe.httpGet.httpHeaders
  - what: A worker pool's probe header needs a name and loses its port
    by: changed-property
    types: [gcp:cloudrunv2/workerPool:WorkerPool]
    properties:
      - template.containers.livenessProbe.httpGet.httpHeaders.name
      - template.containers.livenessProbe.httpGet.httpHeaders.port
      - template.containers.startupProbe.httpGet.httpHeaders.name
      - template.containers.startupProbe.httpGet.httpHeaders.port
  - what: A worker pool loses customAudiences
    by: changed-property
    types: [gcp:cloudrunv2/workerPool:WorkerPool]
    properties: [customAudiences]
  - { what: getWorkerPool loses customAudiences, by: program-error }
  - { what: A service attachment's subnets and rejected consumers are sets, rules: [attachment-outputs] }
  - { what: A cluster's enableComponents are sets, rules: [cluster-component-order] }
  - { what: A reservation loses reservationBlockCount, rules: [reservation-block-count] }
  - { what: getReservation loses reservationBlockCount, by: program-error }
  - what: A container declaration in an instance's metadata is deprecated
    by: no-effect
    why: It gives a warning, and the instance deploys as before.
  - { what: The BeyondCorp app connection is gone, rules: [types-removed-in-10] }
  - { what: The BeyondCorp app connector is gone, rules: [types-removed-in-10] }
  - { what: The BeyondCorp app gateway is gone, rules: [types-removed-in-10] }
  - { what: The ML Engine model is gone, rules: [types-removed-in-10] }
  - { what: The Vertex AI schedule is gone, rules: [types-removed-in-10] }
  - { what: beyondcorp.getAppConnection is gone, by: program-error }
  - { what: beyondcorp.getAppConnector is gone, by: program-error }
  - { what: beyondcorp.getAppGateway is gone, by: program-error }
  - what: An Application Integration client loses runAsServiceAccount
    by: changed-property
    types: [gcp:applicationintegration/client:Client]
    properties: [runAsServiceAccount]
  - { what: A data transfer takes exactly one secret access key field, by: program-error }
  - what: A data transfer's secretAccessKeyWoVersion is a string
    by: changed-property
    types: [gcp:bigquery/dataTransferConfig:DataTransferConfig]
    properties: [sensitiveParams.secretAccessKeyWoVersion]
  - { what: A compliance framework's controls are a set, rules: [framework-control-order] }
  - { what: A service attachment's accepted consumers have empty strings for unset fields, rules: [attachment-outputs] }
  - what: An interconnect attachment group's zones lose attachment
    by: changed-property
    types: [gcp:compute/interconnectAttachmentGroup:InterconnectAttachmentGroup]
    properties: [logicalStructures.regions.metros.facilities.zones.attachment]
  - what: A job trigger no longer publishes findings to Data Catalog
    by: changed-property
    types: [gcp:dataloss/preventionJobTrigger:PreventionJobTrigger]
    properties: [inspectJob.actions.publishFindingsToCloudDataCatalog]
  - what: A SCIM tenant needs its claimMapping
    by: changed-property
    types: [gcp:iam/workforcePoolProviderScimTenant:WorkforcePoolProviderScimTenant]
    properties: [claimMapping]
  - what: A NetApp storage pool loses scaleTier
    by: changed-property
    types: [gcp:netapp/storagePool:StoragePool]
    properties: [scaleTier]
  - { what: getBackupPlanAssociations loses resourceType, by: program-error }
  - { what: getDataSourceReferences loses resourceType, by: program-error }
