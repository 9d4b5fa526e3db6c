provider: gcp
major: 9
source: https://www.pulumi.com/registry/packages/gcp/how-to-guides/9-0-migration/
more:
  - https://github.com/hashicorp/terraform-provider-google-beta/blob/v7.2.0/website/docs/guides/version_7_upgrade.html.markdown
items:
  - { what: An AlloyDB cluster is protected from deletion, rules: [deletion-protection-in-9] }
  - what: An Apigee key and certificate alias takes no certsInfo
    by: changed-property
    types: [gcp:apigee/keystoresAliasesKeyCertFile:KeystoresAliasesKeyCertFile]
    properties: [certsInfo]
  - { what: An Artifact Registry repository loses its defaults, rules: [public-repository-default] }
  - { what: The BeyondCorp application and its IAM types are gone, rules: [types-removed-in-9] }
  - what: A BigQuery view's useLegacySql has no default
    by: no-effect
    why: An existing view shows no diff, and the API takes a missing value as true, which was the default.
  - { what: A Bigtable table's IAM binding takes instanceName, rules: [bigtable-instance-name] }
  - { what: A Bigtable table's IAM member takes instanceName, rules: [bigtable-instance-name] }
  - { what: A Bigtable table's IAM policy takes instanceName, rules: [bigtable-instance-name] }
  - what: A function's event trigger needs its eventType
    by: changed-property
    types: [gcp:cloudfunctionsv2/function:Function]
    properties: [eventTrigger.eventType]
  - { what: A function's serviceConfig.service can no longer be set, by: program-error }
  - what: A worker pool's containers lose dependsOns
    by: changed-property
    types: [gcp:cloudrunv2/workerPool:WorkerPool]
    properties: [template.containers.dependsOns]
  - what: A Colab runtime template loses postStartupScriptConfig
    by: changed-property
    types: [gcp:colab/runtimeTemplate:RuntimeTemplate]
    properties: [softwareConfig.postStartupScriptConfig]
  - what: The API chooses the type, mode and interface of an instance template's disks
    by: preview
    types: [gcp:compute/instanceTemplate:InstanceTemplate]
  - what: The API chooses the type, mode and interface of a regional instance template's disks
    by: preview
    types: [gcp:compute/regionInstanceTemplate:RegionInstanceTemplate]
  - what: A subnetwork loses enableFlowLogs
    by: changed-property
    types: [gcp:compute/subnetwork:Subnetwork]
    properties: [enableFlowLogs]
  - what: A GKE Hub membership loses its description
    by: changed-property
    types: [gcp:gkehub/membership:Membership]
    properties: [description]
  - what: A GKE Hub feature membership loses binauthz
    by: changed-property
    types: [gcp:gkehub/featureMembership:FeatureMembership]
    properties: [configmanagement.binauthz]
  - what: A Memorystore instance loses allowFewerZonesDeployment
    by: changed-property
    types: [gcp:memorystore/instance:Instance]
    properties: [allowFewerZonesDeployment]
  - what: A traffic extension needs its loadBalancingScheme
    by: changed-property
    types: [gcp:networkservices/lbTrafficExtension:LbTrafficExtension]
    properties: [loadBalancingScheme]
  - { what: The notebooks location is gone, rules: [types-removed-in-9] }
  - { what: Deleting a project service leaves its API on, rules: [defaults-dropped] }
  - what: A Redis cluster loses allowFewerZonesDeployment
    by: changed-property
    types: [gcp:redis/cluster:Cluster]
    properties: [allowFewerZonesDeployment]
  - { what: A Secure Source Manager instance is protected from deletion, rules: [deletion-protection-in-9] }
  - { what: A transfer job's paths may not start with a slash, by: program-error }
  - { what: A bucket's retention period is a string, rules: [bucket-retention-period] }
  - { what: A bucket notification takes only one form of topic name, by: program-error }
  - { what: The TPU node is gone, rules: [types-removed-in-9] }
  - what: A Vertex AI index needs metadata and its config
    by: changed-property
    types: [gcp:vertex/aiIndex:AiIndex]
    properties: [metadata, metadata.config]
  - what: An imported bucket's labels go only to effectiveLabels
    by: no-effect
    why: It concerns only a later import.
