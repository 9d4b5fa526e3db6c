provider: azure-native
major: 3
source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
items:
  - { what: Start from the last 2.x, rules: [last-2] }
  - { what: The SDK has no modules for explicit API versions, rules: [source-edits-for-3] }
  - what: The package and its Go import paths take the new major
    by: no-effect
    why: The tool makes this edit when it bumps the SDK.
  - { what: Default API versions are newer, by: preview, types: ["azure-native:*"] }
  - { what: The cache module is split, rules: [cache-to-redis, cache-to-redisenterprise] }
  - { what: The devices module is split, rules: [devices-to-deviceprovisioningservices, devices-to-iothub] }
  - { what: The documentdb module is renamed, rules: [documentdb-to-cosmosdb] }
  - { what: The insights module is split, rules: [insights-to-applicationinsights, insights-to-monitor] }
  - what: The network module is split
    rules:
      - network-to-dns
      - network-to-dnsresolver
      - network-to-frontdoor
      - network-to-privatedns
      - network-to-trafficmanager
  - what: The firewall rule of a Mongo cluster has its own name
    by: removed-type
    types: [azure-native:documentdb:FirewallRule]
  - what: The HDInsight cluster of a pool has its own name
    by: removed-type
    types: [azure-native:hdinsight/v20230601preview:Cluster]
  - what: HybridIdentityMetadatum is split
    by: removed-type
    types: [azure-native:hybridcontainerservice/v20240101:HybridIdentityMetadatum]
  - what: NetApp types of a capacity pool gain a prefix
    by: removed-type
    types:
      - azure-native:netapp:Pool
      - azure-native:netapp:Snapshot
      - azure-native:netapp:Subvolume
      - azure-native:netapp:Volume
      - azure-native:netapp:VolumeQuotaRule
  - { what: The NetApp Backup is split, rules: [capacity-pool-backups] }
  - { what: Nested properties can force a replacement, rules: [source-edits-for-3] }
  - what: NetworkVirtualApplianceConnection is no longer flattened
    by: changed-property
    types: [azure-native:network:NetworkVirtualApplianceConnection]
    properties: [asn, bgpPeerAddress, enableInternetSecurity, routingConfiguration, tunnelIdentifier]
  - what: AccessReviewHistoryDefinitionById is no longer flattened
    by: changed-property
    types: [azure-native:authorization:AccessReviewHistoryDefinitionById]
    properties: [endDate, numberOfOccurrences, startDate]
  - what: AccessReviewScheduleDefinitionById is no longer flattened
    by: changed-property
    types: [azure-native:authorization:AccessReviewScheduleDefinitionById]
    properties: [endDate, numberOfOccurrences, startDate]
  - what: ScopeAccessReviewHistoryDefinitionById is no longer flattened
    by: changed-property
    types: [azure-native:authorization:ScopeAccessReviewHistoryDefinitionById]
    properties: [endDate, numberOfOccurrences, startDate]
  - what: ScopeAccessReviewScheduleDefinitionById is no longer flattened
    by: changed-property
    types: [azure-native:authorization:ScopeAccessReviewScheduleDefinitionById]
    properties: [endDate, numberOfOccurrences, startDate]
  - what: Workflow is no longer flattened
    by: changed-property
    types: [azure-native:devhub:Workflow]
    properties: [acr, aksResourceId, branchName, repositoryName, repositoryOwner]
  - { what: Lab is no longer flattened, by: no-effect, why: It only gains the output totalBudget. }
  - what: P2sVpnServerConfiguration is no longer flattened
    by: changed-property
    types: [azure-native:network:P2sVpnServerConfiguration]
    properties: [radiusServerAddress, radiusServerSecret, vpnClientIpsecPolicies, vpnProtocols]
  - what: VpnServerConfiguration is no longer flattened
    by: changed-property
    types: [azure-native:network:VpnServerConfiguration]
    properties: [aadAuthenticationParameters, radiusServers, vpnAuthenticationTypes, vpnProtocols]
  - what: DedicatedCloudNode is no longer flattened
    by: changed-property
    types: [azure-native:vmwarecloudsimple:DedicatedCloudNode]
    properties: [availabilityZoneName, placementGroupName, privateCloudId, status]
  - { what: DefenderForStorage is no longer flattened, by: no-effect, why: The last 2.x already has the nested shape. }
  - { what: Single Server types gain a prefix, rules: [single-servers] }
  - { what: The types of Cosmos DB for PostgreSQL gain a prefix, rules: [server-groups] }
  - what: The state no longer holds __inputs
    by: no-effect
    why: The engine gives the provider the old inputs instead.
