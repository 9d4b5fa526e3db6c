# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: azure-native
packaging: pulumi
releases: [1.104.0, 2.92.3, 3.28.0]

stops:
  - id: last-1
    version: 1.104.0
    required: true
    reason: The guide to 2.x starts from the last 1.x.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v1-to-v2/
    evidence: reported

  - id: last-2
    version: 2.92.3
    required: true
    reason: The last 2.x records each resource's Azure API version, so that 3.x can tell which ones change.
    source: https://github.com/pulumi/pulumi-azure-native/issues/4116
    evidence: reported

blocked:
  - id: resource-groups-hang
    versions: ">=2.63.0 <=2.64.2"
    reason: >-
      Previews and updates hang or cannot find existing resource groups. 2.62.0 is the last good release before these,
      and the first one with the whole fix is not known.
    source: https://github.com/pulumi/pulumi-azure-native/issues/3603
    evidence: reported
    use: 2.92.3

patches:
  # Before 3.0.0 the provider compares against a copy of the inputs that it keeps in the outputs, as __inputs.
  - id: managed-cluster-inputs
    at: 2.0.0
    reason: >-
      From API version 2023-02-01, the Basic SKU is Base, the Paid tier is Standard, and dockerBridgeCidr is gone. The
      old SKU replaces the cluster. Disable this patch if the program moves to the module of an earlier API version.
    source: https://github.com/pulumi/pulumi-azure-native/issues/2669
    evidence: derived
    types:
      - azure-native:containerservice:ManagedCluster
      - "azure-native:containerservice/v202302*:ManagedCluster"
      - "azure-native:containerservice/v202303*:ManagedCluster"
      - "azure-native:containerservice/v202304*:ManagedCluster"
      - "azure-native:containerservice/v202305*:ManagedCluster"
      - "azure-native:containerservice/v202306*:ManagedCluster"
      - "azure-native:containerservice/v202307*:ManagedCluster"
      - "azure-native:containerservice/v202308*:ManagedCluster"
      - "azure-native:containerservice/v202309*:ManagedCluster"
      - "azure-native:containerservice/v20231*:ManagedCluster"
      - "azure-native:containerservice/v2024*:ManagedCluster"
      - "azure-native:containerservice/v2025*:ManagedCluster"
    operations:
      - convert: { path: sku.name, using: table, values: { Basic: Base } }
      - convert: { path: __inputs.sku.name, in: outputs, using: table, values: { Basic: Base } }
      - convert: { path: sku.tier, using: table, values: { Paid: Standard } }
      - convert: { path: __inputs.sku.tier, in: outputs, using: table, values: { Paid: Standard } }
      - remove: { path: networkProfile.dockerBridgeCidr, in: inputs }
      - remove: { path: __inputs.networkProfile.dockerBridgeCidr, in: outputs }
    examples:
      - before:
          inputs: { sku: { name: Basic, tier: Paid } }
          outputs: { sku: { name: Basic, tier: Paid }, __inputs: { $secret: { sku: { name: Basic, tier: Paid } } } }
        after:
          inputs: { sku: { name: Base, tier: Standard } }
          outputs:
            sku: { name: Base, tier: Standard }
            __inputs: { $secret: { sku: { name: Base, tier: Standard } } }
      - before:
          type: azure-native:containerservice/v20230401:ManagedCluster
          inputs: { networkProfile: { networkPlugin: azure, dockerBridgeCidr: 192.0.2.1/24 } }
          outputs: { __inputs: { networkProfile: { networkPlugin: azure, dockerBridgeCidr: 192.0.2.1/24 } } }
        after:
          inputs: { networkProfile: { networkPlugin: azure } }
          outputs: { __inputs: { networkProfile: { networkPlugin: azure } } }

  - id: managed-cluster-identities
    at: 2.0.0
    reason: A cluster's assigned identities are given as a list, whatever its API version.
    source: https://github.com/pulumi/pulumi-azure-native/issues/2669
    evidence: derived
    types: ["azure-native:containerservice*:ManagedCluster"]
    operations:
      - convert: { path: identity.userAssignedIdentities, in: inputs, using: keysToList }
      - convert: { path: __inputs.identity.userAssignedIdentities, in: outputs, using: keysToList }
    examples:
      - before:
          type: azure-native:containerservice/v20210501:ManagedCluster
          inputs: { identity: { userAssignedIdentities: { /identities/aks: {} } } }
          outputs:
            identity: { userAssignedIdentities: { /identities/aks: { clientId: c } } }
            __inputs: { $secret: { identity: { userAssignedIdentities: { /identities/aks: {} } } } }
        after:
          inputs: { identity: { userAssignedIdentities: [/identities/aks] } }
          outputs:
            identity: { userAssignedIdentities: { /identities/aks: { clientId: c } } }
            __inputs: { $secret: { identity: { userAssignedIdentities: [/identities/aks] } } }

  # The * stands for an API version, or for none. Where two services share a name, the id tells them apart.
  - id: cache-to-redisenterprise
    at: 3.0.0
    reason: These types moved to redisenterprise, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:cache*:Database"
      - "azure-native:cache*:RedisEnterprise"
      - azure-native:cache/v20240901preview:AccessPolicyAssignment
      - azure-native:cache/v20250401:AccessPolicyAssignment
    rewrite: true
    operations:
      - renameType: { from: "azure-native:cache*:Database", to: azure-native:redisenterprise:Database }
      - renameType: { from: "azure-native:cache*:RedisEnterprise", to: azure-native:redisenterprise:RedisEnterprise }
      - renameType:
          from: "azure-native:cache*:AccessPolicyAssignment"
          to: azure-native:redisenterprise:AccessPolicyAssignment
    examples:
      - before: { type: azure-native:cache:Database }
        after: { type: azure-native:redisenterprise:Database }
      - before: { type: azure-native:cache/v20230301preview:Database }
        after: { type: azure-native:redisenterprise:Database }

  - id: cache-to-redis
    at: 3.0.0
    reason: These types moved to redis, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:cache*:AccessPolicy"
      - "azure-native:cache*:AccessPolicyAssignment"
      - "azure-native:cache*:FirewallRule"
      - "azure-native:cache*:LinkedServer"
      - "azure-native:cache*:PatchSchedule"
      - "azure-native:cache*:PrivateEndpointConnection"
      - "azure-native:cache*:Redis"
    when: { id: "^(?!.*/[Rr]edis[Ee]nterprise/)" }
    operations:
      - renameType: { from: "azure-native:cache*:AccessPolicy", to: azure-native:redis:AccessPolicy }
      - renameType:
          from: "azure-native:cache*:AccessPolicyAssignment"
          to: azure-native:redis:AccessPolicyAssignment
      - renameType: { from: "azure-native:cache*:FirewallRule", to: azure-native:redis:FirewallRule }
      - renameType: { from: "azure-native:cache*:LinkedServer", to: azure-native:redis:LinkedServer }
      - renameType: { from: "azure-native:cache*:PatchSchedule", to: azure-native:redis:PatchSchedule }
      - renameType:
          from: "azure-native:cache*:PrivateEndpointConnection"
          to: azure-native:redis:PrivateEndpointConnection
      - renameType: { from: "azure-native:cache*:Redis", to: azure-native:redis:Redis }
    examples:
      - before: { type: azure-native:cache:AccessPolicy }
        after: { type: azure-native:redis:AccessPolicy }
      - before: { type: azure-native:cache/v20230501preview:AccessPolicy }
        after: { type: azure-native:redis:AccessPolicy }
      - before:
          type: azure-native:cache:PrivateEndpointConnection
          id: /providers/Microsoft.Cache/redisEnterprise/main/privateEndpointConnections/link
        after: {}

  - id: devices-to-deviceprovisioningservices
    at: 3.0.0
    reason: These types moved to deviceprovisioningservices, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:devices*:DpsCertificate"
      - "azure-native:devices*:IotDpsResource"
      - "azure-native:devices*:IotDpsResourcePrivateEndpointConnection"
    rewrite: true
    operations:
      - renameType:
          from: "azure-native:devices*:DpsCertificate"
          to: azure-native:deviceprovisioningservices:DpsCertificate
      - renameType:
          from: "azure-native:devices*:IotDpsResource"
          to: azure-native:deviceprovisioningservices:IotDpsResource
      - renameType:
          from: "azure-native:devices*:IotDpsResourcePrivateEndpointConnection"
          to: azure-native:deviceprovisioningservices:IotDpsResourcePrivateEndpointConnection
    examples:
      - before: { type: azure-native:devices:DpsCertificate }
        after: { type: azure-native:deviceprovisioningservices:DpsCertificate }
      - before: { type: azure-native:devices/v20211015:DpsCertificate }
        after: { type: azure-native:deviceprovisioningservices:DpsCertificate }

  - id: devices-to-iothub
    at: 3.0.0
    reason: These types moved to iothub, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:devices*:Certificate"
      - "azure-native:devices*:IotHubResource"
      - "azure-native:devices*:IotHubResourceEventHubConsumerGroup"
      - "azure-native:devices*:PrivateEndpointConnection"
    rewrite: true
    operations:
      - renameType: { from: "azure-native:devices*:Certificate", to: azure-native:iothub:Certificate }
      - renameType: { from: "azure-native:devices*:IotHubResource", to: azure-native:iothub:IotHubResource }
      - renameType:
          from: "azure-native:devices*:IotHubResourceEventHubConsumerGroup"
          to: azure-native:iothub:IotHubResourceEventHubConsumerGroup
      - renameType:
          from: "azure-native:devices*:PrivateEndpointConnection"
          to: azure-native:iothub:PrivateEndpointConnection
    examples:
      - before: { type: azure-native:devices:Certificate }
        after: { type: azure-native:iothub:Certificate }
      - before: { type: azure-native:devices/v20200401:Certificate }
        after: { type: azure-native:iothub:Certificate }

  - id: documentdb-to-cosmosdb
    at: 3.0.0
    reason: These types moved to cosmosdb, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:documentdb*:CassandraCluster"
      - "azure-native:documentdb*:CassandraDataCenter"
      - "azure-native:documentdb*:CassandraResourceCassandraKeyspace"
      - "azure-native:documentdb*:CassandraResourceCassandraTable"
      - "azure-native:documentdb*:CassandraResourceCassandraView"
      - "azure-native:documentdb*:DatabaseAccount"
      - "azure-native:documentdb*:GraphResourceGraph"
      - "azure-native:documentdb*:GremlinResourceGremlinDatabase"
      - "azure-native:documentdb*:GremlinResourceGremlinGraph"
      - "azure-native:documentdb*:MongoDBResourceMongoDBCollection"
      - "azure-native:documentdb*:MongoDBResourceMongoDBDatabase"
      - "azure-native:documentdb*:MongoDBResourceMongoRoleDefinition"
      - "azure-native:documentdb*:MongoDBResourceMongoUserDefinition"
      - "azure-native:documentdb*:NotebookWorkspace"
      - "azure-native:documentdb*:PrivateEndpointConnection"
      - "azure-native:documentdb*:Service"
      - "azure-native:documentdb*:SqlResourceSqlContainer"
      - "azure-native:documentdb*:SqlResourceSqlDatabase"
      - "azure-native:documentdb*:SqlResourceSqlRoleAssignment"
      - "azure-native:documentdb*:SqlResourceSqlRoleDefinition"
      - "azure-native:documentdb*:SqlResourceSqlStoredProcedure"
      - "azure-native:documentdb*:SqlResourceSqlTrigger"
      - "azure-native:documentdb*:SqlResourceSqlUserDefinedFunction"
      - "azure-native:documentdb*:TableResourceTable"
      - "azure-native:documentdb*:TableResourceTableRoleAssignment"
      - "azure-native:documentdb*:TableResourceTableRoleDefinition"
      - "azure-native:documentdb*:ThroughputPool"
      - "azure-native:documentdb*:ThroughputPoolAccount"
    when: { id: "^(?!.*/mongo[Cc]lusters/)" }
    operations:
      - renameType: { from: "azure-native:documentdb*:CassandraCluster", to: azure-native:cosmosdb:CassandraCluster }
      - renameType:
          from: "azure-native:documentdb*:CassandraDataCenter"
          to: azure-native:cosmosdb:CassandraDataCenter
      - renameType:
          from: "azure-native:documentdb*:CassandraResourceCassandraKeyspace"
          to: azure-native:cosmosdb:CassandraResourceCassandraKeyspace
      - renameType:
          from: "azure-native:documentdb*:CassandraResourceCassandraTable"
          to: azure-native:cosmosdb:CassandraResourceCassandraTable
      - renameType:
          from: "azure-native:documentdb*:CassandraResourceCassandraView"
          to: azure-native:cosmosdb:CassandraResourceCassandraView
      - renameType: { from: "azure-native:documentdb*:DatabaseAccount", to: azure-native:cosmosdb:DatabaseAccount }
      - renameType:
          from: "azure-native:documentdb*:GraphResourceGraph"
          to: azure-native:cosmosdb:GraphResourceGraph
      - renameType:
          from: "azure-native:documentdb*:GremlinResourceGremlinDatabase"
          to: azure-native:cosmosdb:GremlinResourceGremlinDatabase
      - renameType:
          from: "azure-native:documentdb*:GremlinResourceGremlinGraph"
          to: azure-native:cosmosdb:GremlinResourceGremlinGraph
      - renameType:
          from: "azure-native:documentdb*:MongoDBResourceMongoDBCollection"
          to: azure-native:cosmosdb:MongoDBResourceMongoDBCollection
      - renameType:
          from: "azure-native:documentdb*:MongoDBResourceMongoDBDatabase"
          to: azure-native:cosmosdb:MongoDBResourceMongoDBDatabase
      - renameType:
          from: "azure-native:documentdb*:MongoDBResourceMongoRoleDefinition"
          to: azure-native:cosmosdb:MongoDBResourceMongoRoleDefinition
      - renameType:
          from: "azure-native:documentdb*:MongoDBResourceMongoUserDefinition"
          to: azure-native:cosmosdb:MongoDBResourceMongoUserDefinition
      - renameType: { from: "azure-native:documentdb*:NotebookWorkspace", to: azure-native:cosmosdb:NotebookWorkspace }
      - renameType:
          from: "azure-native:documentdb*:PrivateEndpointConnection"
          to: azure-native:cosmosdb:PrivateEndpointConnection
      - renameType: { from: "azure-native:documentdb*:Service", to: azure-native:cosmosdb:Service }
      - renameType:
          from: "azure-native:documentdb*:SqlResourceSqlContainer"
          to: azure-native:cosmosdb:SqlResourceSqlContainer
      - renameType:
          from: "azure-native:documentdb*:SqlResourceSqlDatabase"
          to: azure-native:cosmosdb:SqlResourceSqlDatabase
      - renameType:
          from: "azure-native:documentdb*:SqlResourceSqlRoleAssignment"
          to: azure-native:cosmosdb:SqlResourceSqlRoleAssignment
      - renameType:
          from: "azure-native:documentdb*:SqlResourceSqlRoleDefinition"
          to: azure-native:cosmosdb:SqlResourceSqlRoleDefinition
      - renameType:
          from: "azure-native:documentdb*:SqlResourceSqlStoredProcedure"
          to: azure-native:cosmosdb:SqlResourceSqlStoredProcedure
      - renameType:
          from: "azure-native:documentdb*:SqlResourceSqlTrigger"
          to: azure-native:cosmosdb:SqlResourceSqlTrigger
      - renameType:
          from: "azure-native:documentdb*:SqlResourceSqlUserDefinedFunction"
          to: azure-native:cosmosdb:SqlResourceSqlUserDefinedFunction
      - renameType:
          from: "azure-native:documentdb*:TableResourceTable"
          to: azure-native:cosmosdb:TableResourceTable
      - renameType:
          from: "azure-native:documentdb*:TableResourceTableRoleAssignment"
          to: azure-native:cosmosdb:TableResourceTableRoleAssignment
      - renameType:
          from: "azure-native:documentdb*:TableResourceTableRoleDefinition"
          to: azure-native:cosmosdb:TableResourceTableRoleDefinition
      - renameType: { from: "azure-native:documentdb*:ThroughputPool", to: azure-native:cosmosdb:ThroughputPool }
      - renameType:
          from: "azure-native:documentdb*:ThroughputPoolAccount"
          to: azure-native:cosmosdb:ThroughputPoolAccount
    examples:
      - before: { type: azure-native:documentdb:CassandraCluster }
        after: { type: azure-native:cosmosdb:CassandraCluster }
      - before: { type: azure-native:documentdb/v20210701preview:CassandraCluster }
        after: { type: azure-native:cosmosdb:CassandraCluster }
      - before:
          type: azure-native:documentdb/v20240701:PrivateEndpointConnection
          id: /providers/Microsoft.DocumentDB/mongoClusters/main/privateEndpointConnections/link
        after: {}

  - id: insights-to-applicationinsights
    at: 3.0.0
    reason: These types moved to applicationinsights, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:insights*:AnalyticsItem"
      - "azure-native:insights*:Component"
      - "azure-native:insights*:ComponentCurrentBillingFeature"
      - "azure-native:insights*:ComponentLinkedStorageAccount"
      - "azure-native:insights*:ExportConfiguration"
      - "azure-native:insights*:Favorite"
      - "azure-native:insights*:MyWorkbook"
      - "azure-native:insights*:ProactiveDetectionConfiguration"
      - "azure-native:insights*:WebTest"
      - "azure-native:insights*:Workbook"
      - "azure-native:insights*:WorkbookTemplate"
    rewrite: true
    operations:
      - renameType: { from: "azure-native:insights*:AnalyticsItem", to: azure-native:applicationinsights:AnalyticsItem }
      - renameType: { from: "azure-native:insights*:Component", to: azure-native:applicationinsights:Component }
      - renameType:
          from: "azure-native:insights*:ComponentCurrentBillingFeature"
          to: azure-native:applicationinsights:ComponentCurrentBillingFeature
      - renameType:
          from: "azure-native:insights*:ComponentLinkedStorageAccount"
          to: azure-native:applicationinsights:ComponentLinkedStorageAccount
      - renameType:
          from: "azure-native:insights*:ExportConfiguration"
          to: azure-native:applicationinsights:ExportConfiguration
      - renameType: { from: "azure-native:insights*:Favorite", to: azure-native:applicationinsights:Favorite }
      - renameType: { from: "azure-native:insights*:MyWorkbook", to: azure-native:applicationinsights:MyWorkbook }
      - renameType:
          from: "azure-native:insights*:ProactiveDetectionConfiguration"
          to: azure-native:applicationinsights:ProactiveDetectionConfiguration
      - renameType: { from: "azure-native:insights*:WebTest", to: azure-native:applicationinsights:WebTest }
      - renameType: { from: "azure-native:insights*:Workbook", to: azure-native:applicationinsights:Workbook }
      - renameType:
          from: "azure-native:insights*:WorkbookTemplate"
          to: azure-native:applicationinsights:WorkbookTemplate
    examples:
      - before: { type: azure-native:insights:AnalyticsItem }
        after: { type: azure-native:applicationinsights:AnalyticsItem }
      - before: { type: azure-native:insights/v20150501:AnalyticsItem }
        after: { type: azure-native:applicationinsights:AnalyticsItem }

  - id: insights-to-monitor
    at: 3.0.0
    reason: These types moved to monitor, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:insights*:ActionGroup"
      - "azure-native:insights*:ActivityLogAlert"
      - "azure-native:insights*:AutoscaleSetting"
      - "azure-native:insights*:DataCollectionEndpoint"
      - "azure-native:insights*:DataCollectionRule"
      - "azure-native:insights*:DataCollectionRuleAssociation"
      - "azure-native:insights*:DiagnosticSetting"
      - "azure-native:insights*:ManagementGroupDiagnosticSetting"
      - "azure-native:insights*:MetricAlert"
      - "azure-native:insights*:PrivateEndpointConnection"
      - "azure-native:insights*:PrivateLinkScope"
      - "azure-native:insights*:PrivateLinkScopedResource"
      - "azure-native:insights*:ScheduledQueryRule"
      - "azure-native:insights*:SubscriptionDiagnosticSetting"
      - "azure-native:insights*:TenantActionGroup"
    rewrite: true
    operations:
      - renameType: { from: "azure-native:insights*:ActionGroup", to: azure-native:monitor:ActionGroup }
      - renameType: { from: "azure-native:insights*:ActivityLogAlert", to: azure-native:monitor:ActivityLogAlert }
      - renameType: { from: "azure-native:insights*:AutoscaleSetting", to: azure-native:monitor:AutoscaleSetting }
      - renameType:
          from: "azure-native:insights*:DataCollectionEndpoint"
          to: azure-native:monitor:DataCollectionEndpoint
      - renameType: { from: "azure-native:insights*:DataCollectionRule", to: azure-native:monitor:DataCollectionRule }
      - renameType:
          from: "azure-native:insights*:DataCollectionRuleAssociation"
          to: azure-native:monitor:DataCollectionRuleAssociation
      - renameType: { from: "azure-native:insights*:DiagnosticSetting", to: azure-native:monitor:DiagnosticSetting }
      - renameType:
          from: "azure-native:insights*:ManagementGroupDiagnosticSetting"
          to: azure-native:monitor:ManagementGroupDiagnosticSetting
      - renameType: { from: "azure-native:insights*:MetricAlert", to: azure-native:monitor:MetricAlert }
      - renameType:
          from: "azure-native:insights*:PrivateEndpointConnection"
          to: azure-native:monitor:PrivateEndpointConnection
      - renameType: { from: "azure-native:insights*:PrivateLinkScope", to: azure-native:monitor:PrivateLinkScope }
      - renameType:
          from: "azure-native:insights*:PrivateLinkScopedResource"
          to: azure-native:monitor:PrivateLinkScopedResource
      - renameType: { from: "azure-native:insights*:ScheduledQueryRule", to: azure-native:monitor:ScheduledQueryRule }
      - renameType:
          from: "azure-native:insights*:SubscriptionDiagnosticSetting"
          to: azure-native:monitor:SubscriptionDiagnosticSetting
      - renameType: { from: "azure-native:insights*:TenantActionGroup", to: azure-native:monitor:TenantActionGroup }
    examples:
      - before: { type: azure-native:insights:ActionGroup }
        after: { type: azure-native:monitor:ActionGroup }
      - before: { type: azure-native:insights/v20230101:ActionGroup }
        after: { type: azure-native:monitor:ActionGroup }

  - id: network-to-dns
    at: 3.0.0
    reason: These types moved to dns, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types: ["azure-native:network*:DnssecConfig", "azure-native:network*:RecordSet", "azure-native:network*:Zone"]
    rewrite: true
    operations:
      - renameType: { from: "azure-native:network*:DnssecConfig", to: azure-native:dns:DnssecConfig }
      - renameType: { from: "azure-native:network*:RecordSet", to: azure-native:dns:RecordSet }
      - renameType: { from: "azure-native:network*:Zone", to: azure-native:dns:Zone }
    examples:
      - before: { type: azure-native:network:DnssecConfig }
        after: { type: azure-native:dns:DnssecConfig }
      - before: { type: azure-native:network/v20230701preview:DnssecConfig }
        after: { type: azure-native:dns:DnssecConfig }

  - id: network-to-dnsresolver
    at: 3.0.0
    reason: These types moved to dnsresolver, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:network*:DnsForwardingRuleset"
      - "azure-native:network*:DnsResolver"
      - "azure-native:network*:DnsResolverDomainList"
      - "azure-native:network*:DnsResolverPolicy"
      - "azure-native:network*:DnsResolverPolicyVirtualNetworkLink"
      - "azure-native:network*:DnsSecurityRule"
      - "azure-native:network*:ForwardingRule"
      - "azure-native:network*:InboundEndpoint"
      - "azure-native:network*:OutboundEndpoint"
      - "azure-native:network*:PrivateResolverVirtualNetworkLink"
    rewrite: true
    operations:
      - renameType:
          from: "azure-native:network*:DnsForwardingRuleset"
          to: azure-native:dnsresolver:DnsForwardingRuleset
      - renameType: { from: "azure-native:network*:DnsResolver", to: azure-native:dnsresolver:DnsResolver }
      - renameType:
          from: "azure-native:network*:DnsResolverDomainList"
          to: azure-native:dnsresolver:DnsResolverDomainList
      - renameType: { from: "azure-native:network*:DnsResolverPolicy", to: azure-native:dnsresolver:DnsResolverPolicy }
      - renameType:
          from: "azure-native:network*:DnsResolverPolicyVirtualNetworkLink"
          to: azure-native:dnsresolver:DnsResolverPolicyVirtualNetworkLink
      - renameType: { from: "azure-native:network*:DnsSecurityRule", to: azure-native:dnsresolver:DnsSecurityRule }
      - renameType: { from: "azure-native:network*:ForwardingRule", to: azure-native:dnsresolver:ForwardingRule }
      - renameType: { from: "azure-native:network*:InboundEndpoint", to: azure-native:dnsresolver:InboundEndpoint }
      - renameType: { from: "azure-native:network*:OutboundEndpoint", to: azure-native:dnsresolver:OutboundEndpoint }
      - renameType:
          from: "azure-native:network*:PrivateResolverVirtualNetworkLink"
          to: azure-native:dnsresolver:PrivateResolverVirtualNetworkLink
    examples:
      - before: { type: azure-native:network:DnsForwardingRuleset }
        after: { type: azure-native:dnsresolver:DnsForwardingRuleset }
      - before: { type: azure-native:network/v20200401preview:DnsForwardingRuleset }
        after: { type: azure-native:dnsresolver:DnsForwardingRuleset }

  - id: network-to-frontdoor
    at: 3.0.0
    reason: These types moved to frontdoor, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:network*:Experiment"
      - "azure-native:network*:FrontDoor"
      - "azure-native:network*:NetworkExperimentProfile"
      - "azure-native:network*:Policy"
      - "azure-native:network*:RulesEngine"
    rewrite: true
    operations:
      - renameType: { from: "azure-native:network*:Experiment", to: azure-native:frontdoor:Experiment }
      - renameType: { from: "azure-native:network*:FrontDoor", to: azure-native:frontdoor:FrontDoor }
      - renameType:
          from: "azure-native:network*:NetworkExperimentProfile"
          to: azure-native:frontdoor:NetworkExperimentProfile
      - renameType: { from: "azure-native:network*:Policy", to: azure-native:frontdoor:Policy }
      - renameType: { from: "azure-native:network*:RulesEngine", to: azure-native:frontdoor:RulesEngine }
    examples:
      - before: { type: azure-native:network:Experiment }
        after: { type: azure-native:frontdoor:Experiment }
      - before: { type: azure-native:network/v20191101:Experiment }
        after: { type: azure-native:frontdoor:Experiment }

  - id: network-to-privatedns
    at: 3.0.0
    reason: These types moved to privatedns, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:network*:PrivateRecordSet"
      - "azure-native:network*:PrivateZone"
      - "azure-native:network*:VirtualNetworkLink"
    when: { id: "^(?!.*/dns[Ff]orwarding[Rr]ulesets/)" }
    operations:
      - renameType: { from: "azure-native:network*:PrivateRecordSet", to: azure-native:privatedns:PrivateRecordSet }
      - renameType: { from: "azure-native:network*:PrivateZone", to: azure-native:privatedns:PrivateZone }
      - renameType: { from: "azure-native:network*:VirtualNetworkLink", to: azure-native:privatedns:VirtualNetworkLink }
    examples:
      - before: { type: azure-native:network:PrivateRecordSet }
        after: { type: azure-native:privatedns:PrivateRecordSet }
      - before: { type: azure-native:network/v20200601:PrivateRecordSet }
        after: { type: azure-native:privatedns:PrivateRecordSet }
      - before:
          type: azure-native:network/v20220701:VirtualNetworkLink
          id: /providers/Microsoft.Network/dnsForwardingRulesets/main/virtualNetworkLinks/link
        after: {}

  - id: network-to-trafficmanager
    at: 3.0.0
    reason: These types moved to trafficmanager, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - "azure-native:network*:Endpoint"
      - "azure-native:network*:Profile"
      - "azure-native:network*:TrafficManagerUserMetricsKey"
    rewrite: true
    operations:
      - renameType: { from: "azure-native:network*:Endpoint", to: azure-native:trafficmanager:Endpoint }
      - renameType: { from: "azure-native:network*:Profile", to: azure-native:trafficmanager:Profile }
      - renameType:
          from: "azure-native:network*:TrafficManagerUserMetricsKey"
          to: azure-native:trafficmanager:TrafficManagerUserMetricsKey
    examples:
      - before: { type: azure-native:network:Endpoint }
        after: { type: azure-native:trafficmanager:Endpoint }
      - before: { type: azure-native:network/v20220401:Endpoint }
        after: { type: azure-native:trafficmanager:Endpoint }

rewrites:
  - id: managed-cluster-sku
    at: 2.0.0
    reason: From API version 2023-02-01, the Basic SKU is Base, the Paid tier is Standard, and dockerBridgeCidr is gone.
    source: https://github.com/pulumi/pulumi-azure-native/issues/2669
    evidence: derived
    types: [azure-native:containerservice:ManagedCluster]
    operations:
      - convert: { path: sku.name, in: inputs, using: table, values: { Basic: Base }, keepsOthers: true }
      - convert: { path: sku.tier, in: inputs, using: table, values: { Paid: Standard }, keepsOthers: true }
      - remove: { path: networkProfile.dockerBridgeCidr, in: inputs }
    examples:
      - before:
          inputs:
            sku: { name: Basic, tier: Paid }
            networkProfile: { networkPlugin: azure, dockerBridgeCidr: 192.0.2.1/24 }
        after: { inputs: { sku: { name: Base, tier: Standard }, networkProfile: { networkPlugin: azure } } }

  - id: assigned-identities
    at: 2.0.0
    reason: User-assigned identities are given as a list of their ids.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v1-to-v2/
    evidence: reported
    types: ["azure-native:*"]
    operations:
      - convert: { path: identity.userAssignedIdentities, in: inputs, using: keysToList }
    examples:
      - before: { type: azure-native:web:WebApp, inputs: { identity: { userAssignedIdentities: { /ids/web: {} } } } }
        after: { inputs: { identity: { userAssignedIdentities: [/ids/web] } } }

  - id: route-caching
    at: 2.0.0
    reason: A route's caching and compression moved into cacheConfiguration, which a route without a cache leaves out.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/cdn/route/
    evidence: derived
    types: [azure-native:cdn:Route]
    operations:
      - convert:
          { path: queryStringCachingBehavior, in: inputs, using: table, values: { NotSet: null }, keepsOthers: true }
      - move: { from: queryStringCachingBehavior, to: cacheConfiguration.queryStringCachingBehavior }
      - move: { from: compressionSettings, to: cacheConfiguration.compressionSettings }
    examples:
      - before: { inputs: { queryStringCachingBehavior: UseQueryString } }
        after: { inputs: { cacheConfiguration: { queryStringCachingBehavior: UseQueryString } } }
      - before: { inputs: { routeName: api, queryStringCachingBehavior: NotSet } }
        after: { inputs: { routeName: api } }

  - id: endpoint-timeout
    at: 2.0.0
    reason: Give originResponseTimeoutSeconds to the Profile, where it holds for all endpoints.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/cdn/profile/
    evidence: derived
    types: [azure-native:cdn:AFDEndpoint]
    operations:
      - explain: { path: originResponseTimeoutSeconds }

  - id: data-encryption-state
    at: 2.0.0
    reason: status became state, and transparentDataEncryptionName became tdeName.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/sql/transparentdataencryption/
    evidence: derived
    types: [azure-native:sql:TransparentDataEncryption, azure-native:sql:getTransparentDataEncryption]
    operations:
      - move: { from: status, to: state }
      - move: { from: transparentDataEncryptionName, to: tdeName, in: inputs }
    examples:
      - before: { inputs: { status: Enabled, transparentDataEncryptionName: current } }
        after: { inputs: { state: Enabled, tdeName: current } }

  - id: backup-redundancy
    at: 2.0.0
    reason: storageAccountType became requestedBackupStorageRedundancy, which is Local, Zone or Geo.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/sql/managedinstance/
    evidence: derived
    types: [azure-native:sql:ManagedInstance]
    operations:
      - convert: { path: storageAccountType, in: inputs, using: table, values: { LRS: Local, ZRS: Zone, GRS: Geo } }
      - move: { from: storageAccountType, to: requestedBackupStorageRedundancy, in: inputs }
    examples:
      - before: { inputs: { storageAccountType: ZRS } }
        after: { inputs: { requestedBackupStorageRedundancy: Zone } }

  - id: computed-vault-inputs
    at: 2.0.0
    reason: Azure computes this value, and the target no longer takes it. Take it out.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/keyvault/vault/
    evidence: derived
    types: [azure-native:keyvault:Vault]
    operations:
      - remove: { path: properties.provisioningState, in: inputs }
      - remove: { path: properties.vaultUri, in: inputs }
    examples:
      - before: { inputs: { properties: { tenantId: t, provisioningState: Succeeded } } }
        after: { inputs: { properties: { tenantId: t } } }

  - id: computed-workspace-inputs
    at: 2.0.0
    reason: Azure computes this value, and the target no longer takes it. Take it out.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/operationalinsights/workspace/
    evidence: derived
    types: [azure-native:operationalinsights:Workspace]
    operations:
      - remove: { path: provisioningState, in: inputs }
    examples:
      - before: { inputs: { retentionInDays: 30, provisioningState: Succeeded } }
        after: { inputs: { retentionInDays: 30 } }

  - id: computed-route-inputs
    at: 2.0.0
    reason: Azure computes this value, and the target no longer takes it. Take it out.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/network/routetable/
    evidence: derived
    types: [azure-native:network:RouteTable, azure-native:network:Route]
    operations:
      - remove: { path: "routes[*].hasBgpOverride", in: inputs }
      - remove: { path: hasBgpOverride, in: inputs }
    examples:
      - before: { inputs: { routes: [{ name: out, hasBgpOverride: false }] } }
        after: { inputs: { routes: [{ name: out }] } }

  - id: computed-machine-inputs
    at: 3.0.0
    reason: Azure computes this value, and the target no longer takes it. Take it out.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/compute/virtualmachine/
    evidence: derived
    types:
      - azure-native:compute:VirtualMachine
      - azure-native:compute:VirtualMachineScaleSetVM
      - azure-native:compute:VirtualMachineScaleSet
    operations:
      - remove: { path: osProfile.windowsConfiguration.enableVMAgentPlatformUpdates, in: inputs }
      - remove: { path: virtualMachineProfile.osProfile.windowsConfiguration.enableVMAgentPlatformUpdates, in: inputs }
    examples:
      - before:
          { inputs: { osProfile: { windowsConfiguration: { timeZone: UTC, enableVMAgentPlatformUpdates: false } } } }
        after: { inputs: { osProfile: { windowsConfiguration: { timeZone: UTC } } } }

  - id: computed-cluster-inputs
    at: 3.0.0
    reason: Azure computes this value, and the target no longer takes it. Take it out.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/containerservice/managedcluster/
    evidence: derived
    types: [azure-native:containerservice:ManagedCluster]
    operations:
      - remove: { path: networkProfile.loadBalancerProfile.effectiveOutboundIPs, in: inputs }
      - remove: { path: networkProfile.natGatewayProfile.effectiveOutboundIPs, in: inputs }
    examples:
      - before:
          { inputs: { networkProfile: { natGatewayProfile: { idleTimeoutInMinutes: 4, effectiveOutboundIPs: [] } } } }
        after: { inputs: { networkProfile: { natGatewayProfile: { idleTimeoutInMinutes: 4 } } } }

  - id: environment-sku
    at: 3.0.0
    reason: An environment has no SKU. One without workload profiles is for consumption only.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: derived
    types: [azure-native:app:ManagedEnvironment]
    operations:
      - convert: { path: sku, in: inputs, using: table, values: { '{"name":"Consumption"}': null } }
    examples:
      - before: { inputs: { location: westeurope, sku: { name: Consumption } } }
        after: { inputs: { location: westeurope } }

  # These two changes came in a minor release after 3.10.1. For a target before 3.28.0, they are left as sites.
  - id: pod-security-policy
    at: 3.28.0
    reason: Kubernetes no longer has pod security policies. Take enablePodSecurityPolicy out.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/containerservice/managedcluster/
    evidence: derived
    types: [azure-native:containerservice:ManagedCluster]
    operations:
      - convert: { path: enablePodSecurityPolicy, in: inputs, using: table, values: { "false": null } }
    examples:
      - before: { inputs: { dnsPrefix: aks, enablePodSecurityPolicy: false } }
        after: { inputs: { dnsPrefix: aks } }

  - id: outbound-routing
    at: 3.28.0
    reason: The flags that send traffic through the virtual network moved into outboundVnetRouting.
    source: https://www.pulumi.com/registry/packages/azure-native/api-docs/web/webapp/
    evidence: derived
    types: [azure-native:web:WebApp, azure-native:web:WebAppSlot]
    operations:
      - move: { from: vnetRouteAllEnabled, to: outboundVnetRouting.applicationTraffic }
      - move: { from: vnetContentShareEnabled, to: outboundVnetRouting.contentShareTraffic }
      - move: { from: vnetImagePullEnabled, to: outboundVnetRouting.imagePullTraffic }
    examples:
      - before: { inputs: { vnetRouteAllEnabled: true, vnetImagePullEnabled: false } }
        after: { inputs: { outboundVnetRouting: { applicationTraffic: true, imagePullTraffic: false } } }

advisories:
  - id: default-api-versions-in-2
    at: 2.0.0
    reason: >-
      Resources default to newer Azure API versions, and user-assigned identities are a list of ids. For each
      difference, edit the program, allow the change, or use the old API version's module.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v1-to-v2/
    evidence: reported

  - id: flexible-servers
    at: 2.0.0
    reason: >-
      These types now belong to a Flexible Server, which would replace the database. To keep a Single Server, use the
      module v20171201.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v1-to-v2/
    evidence: reported
    types:
      - azure-native:dbformysql:Configuration
      - azure-native:dbformysql:Database
      - azure-native:dbformysql:FirewallRule
      - azure-native:dbformysql:PrivateEndpointConnection
      - azure-native:dbformysql:Server
      - azure-native:dbforpostgresql:Configuration
      - azure-native:dbforpostgresql:Database
      - azure-native:dbforpostgresql:FirewallRule
      - azure-native:dbforpostgresql:PrivateEndpointConnection
      - azure-native:dbforpostgresql:Server

  - id: basic-sku-of-old-api-versions
    at: 2.0.0
    reason: >-
      Azure refuses the Basic SKU from API version 2023-02-01, and only the `up` shows it. If the program moves the
      cluster to such a version, write Base there and patch sku.name in the state. Never allow a replacement for it.
    source: https://github.com/pulumi/pulumi-azure-native/issues/2600
    evidence: derived
    types:
      - "azure-native:containerservice/v201*:ManagedCluster"
      - "azure-native:containerservice/v2020*:ManagedCluster"
      - "azure-native:containerservice/v2021*:ManagedCluster"
      - "azure-native:containerservice/v2022*:ManagedCluster"
      - "azure-native:containerservice/v202301*:ManagedCluster"
    when: { path: sku.name, in: inputs, equals: Basic }

  - id: source-edits-for-3
    at: 3.0.0
    reason: >-
      The SDK no longer has a module for each API version: use the default one, or generate a local SDK. Types move out
      of cache, devices, documentdb, insights and network. More changes force replacement, unless
      PULUMI_FORCE_NEW_FROM_SUBTYPES is false.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported

  - id: backend-pool-type
    at: 3.0.0
    reason: >-
      The SDK fills in networkProfile.loadBalancerProfile.backendPoolType as NodeIPConfiguration. Up to 3.20.0 at least,
      any change within networkProfile replaces the cluster. List that property in ignoreChanges, and never allow the
      replacement.
    source: https://github.com/pulumi/pulumi-azure-native/issues/4505
    evidence: derived
    types: ["azure-native:containerservice*:ManagedCluster"]
    when:
      - { path: networkProfile.loadBalancerProfile, in: inputs, is: present }
      - { path: networkProfile.loadBalancerProfile.backendPoolType, in: inputs, is: absent }

  - id: single-servers
    at: 3.0.0
    reason: >-
      Single Server resources now have names that start with SingleServer, such as SingleServerDatabase. Switch to
      those. The plain names accept the same old tokens, but they mean a Flexible Server.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: derived
    types:
      - "azure-native:dbformysql/v20171201:*"
      - azure-native:dbformysql/v20180601privatepreview:Server
      - "azure-native:dbforpostgresql/v20171201:*"
      - "azure-native:dbforpostgresql/v20171201preview:*"

  - id: server-groups
    at: 3.0.0
    reason: >-
      Resources of Cosmos DB for PostgreSQL now have names that start with ServerGroup. Switch to those. FirewallRule
      and PrivateEndpointConnection still exist, but they belong to a Flexible Server.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: derived
    types: ["azure-native:dbforpostgresql*"]
    when: { id: "/server[Gg]roupsv2/" }

  - id: capacity-pool-backups
    at: 3.0.0
    reason: >-
      The backup of a volume in a capacity pool is now CapacityPoolBackup. Switch to that. Backup still exists, but it
      is another resource.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: derived
    types: [azure-native:netapp:Backup, azure-native:netapp/v20221101:Backup]
