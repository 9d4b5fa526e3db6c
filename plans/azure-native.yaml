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
    reason: The last 2.x records each resource's Azure API version, which 3.x relies on.
    source: https://github.com/pulumi/pulumi-azure-native/issues/4116
    evidence: reported

patches:
  # Before 3.0.0 the provider compares against a copy of the inputs that it keeps in the outputs, as __inputs.
  - id: managed-cluster-inputs
    at: 2.0.0
    reason: >-
      The Basic SKU is now called Base, and assigned identities are given as a list. The old SKU replaces the cluster.
    source: https://github.com/pulumi/pulumi-azure-native/issues/2669
    evidence: derived
    types: [azure-native:containerservice:ManagedCluster]
    operations:
      - convert: { path: sku.name, using: table, values: { Basic: Base } }
      - convert: { path: __inputs.sku.name, in: outputs, using: table, values: { Basic: Base } }
      - convert: { path: identity.userAssignedIdentities, in: inputs, using: keysToList }
      - convert: { path: __inputs.identity.userAssignedIdentities, in: outputs, using: keysToList }
    examples:
      - before:
          inputs: { sku: { name: Basic }, identity: { userAssignedIdentities: { /identities/aks: {} } } }
          outputs:
            sku: { name: Basic }
            identity: { userAssignedIdentities: { /identities/aks: { clientId: c } } }
            __inputs: { $secret: { sku: { name: Basic } } }
        after:
          inputs: { sku: { name: Base }, identity: { userAssignedIdentities: [/identities/aks] } }
          outputs:
            sku: { name: Base }
            identity: { userAssignedIdentities: { /identities/aks: { clientId: c } } }
            __inputs: { $secret: { sku: { name: Base } } }

  - id: cache-to-redis
    at: 3.0.0
    reason: These types moved to redis, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:cache:AccessPolicy
      - azure-native:cache:AccessPolicyAssignment
      - azure-native:cache:FirewallRule
      - azure-native:cache:LinkedServer
      - azure-native:cache:PatchSchedule
      - azure-native:cache:PrivateEndpointConnection
      - azure-native:cache:Redis
    operations:
      - renameType: { from: "azure-native:cache:*", to: "azure-native:redis:*" }
    examples:
      - before: { type: azure-native:cache:AccessPolicy }
        after: { type: azure-native:redis:AccessPolicy }

  - id: cache-to-redisenterprise
    at: 3.0.0
    reason: These types moved to redisenterprise, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:cache:Database
      - azure-native:cache:RedisEnterprise
    operations:
      - renameType: { from: "azure-native:cache:*", to: "azure-native:redisenterprise:*" }
    examples:
      - before: { type: azure-native:cache:Database }
        after: { type: azure-native:redisenterprise:Database }

  - id: devices-to-deviceprovisioningservices
    at: 3.0.0
    reason: These types moved to deviceprovisioningservices, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:devices:DpsCertificate
      - azure-native:devices:IotDpsResource
      - azure-native:devices:IotDpsResourcePrivateEndpointConnection
    operations:
      - renameType: { from: "azure-native:devices:*", to: "azure-native:deviceprovisioningservices:*" }
    examples:
      - before: { type: azure-native:devices:DpsCertificate }
        after: { type: azure-native:deviceprovisioningservices:DpsCertificate }

  - id: devices-to-iothub
    at: 3.0.0
    reason: These types moved to iothub, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:devices:Certificate
      - azure-native:devices:IotHubResource
      - azure-native:devices:IotHubResourceEventHubConsumerGroup
      - azure-native:devices:PrivateEndpointConnection
    operations:
      - renameType: { from: "azure-native:devices:*", to: "azure-native:iothub:*" }
    examples:
      - before: { type: azure-native:devices:Certificate }
        after: { type: azure-native:iothub:Certificate }

  - id: documentdb-to-cosmosdb
    at: 3.0.0
    reason: These types moved to cosmosdb, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:documentdb:CassandraCluster
      - azure-native:documentdb:CassandraDataCenter
      - azure-native:documentdb:CassandraResourceCassandraKeyspace
      - azure-native:documentdb:CassandraResourceCassandraTable
      - azure-native:documentdb:CassandraResourceCassandraView
      - azure-native:documentdb:DatabaseAccount
      - azure-native:documentdb:GraphResourceGraph
      - azure-native:documentdb:GremlinResourceGremlinDatabase
      - azure-native:documentdb:GremlinResourceGremlinGraph
      - azure-native:documentdb:MongoDBResourceMongoDBCollection
      - azure-native:documentdb:MongoDBResourceMongoDBDatabase
      - azure-native:documentdb:MongoDBResourceMongoRoleDefinition
      - azure-native:documentdb:MongoDBResourceMongoUserDefinition
      - azure-native:documentdb:NotebookWorkspace
      - azure-native:documentdb:PrivateEndpointConnection
      - azure-native:documentdb:Service
      - azure-native:documentdb:SqlResourceSqlContainer
      - azure-native:documentdb:SqlResourceSqlDatabase
      - azure-native:documentdb:SqlResourceSqlRoleAssignment
      - azure-native:documentdb:SqlResourceSqlRoleDefinition
      - azure-native:documentdb:SqlResourceSqlStoredProcedure
      - azure-native:documentdb:SqlResourceSqlTrigger
      - azure-native:documentdb:SqlResourceSqlUserDefinedFunction
      - azure-native:documentdb:TableResourceTable
      - azure-native:documentdb:TableResourceTableRoleAssignment
      - azure-native:documentdb:TableResourceTableRoleDefinition
      - azure-native:documentdb:ThroughputPool
      - azure-native:documentdb:ThroughputPoolAccount
    operations:
      - renameType: { from: "azure-native:documentdb:*", to: "azure-native:cosmosdb:*" }
    examples:
      - before: { type: azure-native:documentdb:CassandraCluster }
        after: { type: azure-native:cosmosdb:CassandraCluster }

  - id: insights-to-applicationinsights
    at: 3.0.0
    reason: These types moved to applicationinsights, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:insights:AnalyticsItem
      - azure-native:insights:Component
      - azure-native:insights:ComponentCurrentBillingFeature
      - azure-native:insights:ComponentLinkedStorageAccount
      - azure-native:insights:ExportConfiguration
      - azure-native:insights:Favorite
      - azure-native:insights:MyWorkbook
      - azure-native:insights:ProactiveDetectionConfiguration
      - azure-native:insights:WebTest
      - azure-native:insights:Workbook
      - azure-native:insights:WorkbookTemplate
    operations:
      - renameType: { from: "azure-native:insights:*", to: "azure-native:applicationinsights:*" }
    examples:
      - before: { type: azure-native:insights:AnalyticsItem }
        after: { type: azure-native:applicationinsights:AnalyticsItem }

  - id: insights-to-monitor
    at: 3.0.0
    reason: These types moved to monitor, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:insights:ActionGroup
      - azure-native:insights:ActivityLogAlert
      - azure-native:insights:AutoscaleSetting
      - azure-native:insights:DataCollectionEndpoint
      - azure-native:insights:DataCollectionRule
      - azure-native:insights:DataCollectionRuleAssociation
      - azure-native:insights:DiagnosticSetting
      - azure-native:insights:ManagementGroupDiagnosticSetting
      - azure-native:insights:MetricAlert
      - azure-native:insights:PrivateEndpointConnection
      - azure-native:insights:PrivateLinkScope
      - azure-native:insights:PrivateLinkScopedResource
      - azure-native:insights:ScheduledQueryRule
      - azure-native:insights:SubscriptionDiagnosticSetting
      - azure-native:insights:TenantActionGroup
    operations:
      - renameType: { from: "azure-native:insights:*", to: "azure-native:monitor:*" }
    examples:
      - before: { type: azure-native:insights:ActionGroup }
        after: { type: azure-native:monitor:ActionGroup }

  - id: network-to-dns
    at: 3.0.0
    reason: These types moved to dns, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:network:DnssecConfig
      - azure-native:network:RecordSet
      - azure-native:network:Zone
    operations:
      - renameType: { from: "azure-native:network:*", to: "azure-native:dns:*" }
    examples:
      - before: { type: azure-native:network:DnssecConfig }
        after: { type: azure-native:dns:DnssecConfig }

  - id: network-to-dnsresolver
    at: 3.0.0
    reason: These types moved to dnsresolver, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:network:DnsForwardingRuleset
      - azure-native:network:DnsResolver
      - azure-native:network:DnsResolverDomainList
      - azure-native:network:DnsResolverPolicy
      - azure-native:network:DnsResolverPolicyVirtualNetworkLink
      - azure-native:network:DnsSecurityRule
      - azure-native:network:ForwardingRule
      - azure-native:network:InboundEndpoint
      - azure-native:network:OutboundEndpoint
      - azure-native:network:PrivateResolverVirtualNetworkLink
    operations:
      - renameType: { from: "azure-native:network:*", to: "azure-native:dnsresolver:*" }
    examples:
      - before: { type: azure-native:network:DnsForwardingRuleset }
        after: { type: azure-native:dnsresolver:DnsForwardingRuleset }

  - id: network-to-frontdoor
    at: 3.0.0
    reason: These types moved to frontdoor, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:network:Experiment
      - azure-native:network:FrontDoor
      - azure-native:network:NetworkExperimentProfile
      - azure-native:network:Policy
      - azure-native:network:RulesEngine
    operations:
      - renameType: { from: "azure-native:network:*", to: "azure-native:frontdoor:*" }
    examples:
      - before: { type: azure-native:network:Experiment }
        after: { type: azure-native:frontdoor:Experiment }

  - id: network-to-privatedns
    at: 3.0.0
    reason: These types moved to privatedns, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:network:PrivateRecordSet
      - azure-native:network:PrivateZone
      - azure-native:network:VirtualNetworkLink
    operations:
      - renameType: { from: "azure-native:network:*", to: "azure-native:privatedns:*" }
    examples:
      - before: { type: azure-native:network:PrivateRecordSet }
        after: { type: azure-native:privatedns:PrivateRecordSet }

  - id: network-to-trafficmanager
    at: 3.0.0
    reason: These types moved to trafficmanager, and the 3.x plugin does not know their old tokens.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
    types:
      - azure-native:network:Endpoint
      - azure-native:network:Profile
      - azure-native:network:TrafficManagerUserMetricsKey
    operations:
      - renameType: { from: "azure-native:network:*", to: "azure-native:trafficmanager:*" }
    examples:
      - before: { type: azure-native:network:Endpoint }
        after: { type: azure-native:trafficmanager:Endpoint }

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
    reason: Server now means a Flexible Server, which would replace the database. Use the old API version's module.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v1-to-v2/
    evidence: reported
    types: [azure-native:dbformysql:Server, azure-native:dbforpostgresql:Server]

  - id: source-edits-for-3
    at: 3.0.0
    reason: >-
      The SDK no longer has a module for each API version: use the default one, or generate a local SDK. Types move out
      of cache, devices, documentdb, insights and network. More changes force replacement, unless
      PULUMI_FORCE_NEW_FROM_SUBTYPES is false.
    source: https://www.pulumi.com/registry/packages/azure-native/from-v2-to-v3/
    evidence: reported
