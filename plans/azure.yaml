# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: azure
packaging: pulumi
releases: [3.56.0, 4.42.0, 5.89.3, 6.40.0]

stops:
  - id: through-5-89
    version: 5.89.0
    required: true
    reason: The guide to 6.x starts from this release.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: reported

patches:
  - id: template-deployment
    at: 6.0.0
    reason: Its successor counts schema versions from 0 again, and refuses the old number as a downgrade.
    source: https://github.com/pulumi/pulumi-azure/pull/3537
    evidence: reported
    types: [azure:core/templateDeployment:TemplateDeployment]
    operations:
      - setSchemaVersion: { to: null }
      - renameType: { to: azure:core/resourceGroupTemplateDeployment:ResourceGroupTemplateDeployment }
    examples:
      - before: { outputs: { __meta: '{"schema_version":"1"}' } }
        after:
          type: azure:core/resourceGroupTemplateDeployment:ResourceGroupTemplateDeployment
          outputs: { __meta: "{}" }

rewrites:
  - id: blob-public-access
    at: 5.0.0
    reason: allowBlobPublicAccess has a new name. Its default is now true, so keep the value even if it is false.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:storage/account:Account, azure:storage/getAccount:getAccount]
    operations:
      - move: { from: allowBlobPublicAccess, to: allowNestedItemsToBePublic }
    examples:
      - before: { inputs: { allowBlobPublicAccess: false } }
        after: { inputs: { allowNestedItemsToBePublic: false } }

  - id: subnet-prefixes
    at: 5.0.0
    reason: addressPrefix became the list addressPrefixes.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:network/subnet:Subnet]
    operations:
      - convert: { path: addressPrefix, using: wrapList }
      - move: { from: addressPrefix, to: addressPrefixes }
    examples:
      - before: { inputs: { addressPrefix: "10.0.1.0/24" } }
        after: { inputs: { addressPrefixes: ["10.0.1.0/24"] } }

  - id: aks-rbac
    at: 5.0.0
    reason: >-
      roleBasedAccessControl is split. Give its enabled as roleBasedAccessControlEnabled, and its azureActiveDirectory
      as azureActiveDirectoryRoleBasedAccessControl.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - unnest: { path: roleBasedAccessControl, properties: [enabled, azureActiveDirectory] }
      - move: { from: enabled, to: roleBasedAccessControlEnabled, in: inputs }
      - move: { from: azureActiveDirectory, to: azureActiveDirectoryRoleBasedAccessControl, in: inputs }
      - explain: { path: roleBasedAccessControl }
    examples:
      - before: { inputs: { roleBasedAccessControl: { enabled: true } } }
        after: { inputs: { roleBasedAccessControlEnabled: true } }

  - id: aks-lookup-rbac
    at: 5.0.0
    reason: >-
      Read roleBasedAccessControlEnabled for its enabled, and azureActiveDirectoryRoleBasedAccessControls for its
      azureActiveDirectories.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/getKubernetesCluster:getKubernetesCluster]
    operations:
      - explain: { path: roleBasedAccessControls }

  - id: aks-zones
    at: 5.0.0
    reason: availabilityZones became zones.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:containerservice/kubernetesCluster:KubernetesCluster
      - azure:containerservice/kubernetesClusterNodePool:KubernetesClusterNodePool
      - azure:containerservice/getClusterNodePool:getClusterNodePool
    operations:
      - move: { from: availabilityZones, to: zones }
      - move: { from: defaultNodePool.availabilityZones, to: defaultNodePool.zones }
    examples:
      - before: { inputs: { defaultNodePool: { availabilityZones: ["1"] } } }
        after: { inputs: { defaultNodePool: { zones: ["1"] } } }

  - id: aks-private-cluster
    at: 5.0.0
    reason: privateLinkEnabled became privateClusterEnabled.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:containerservice/kubernetesCluster:KubernetesCluster
      - azure:containerservice/getKubernetesCluster:getKubernetesCluster
    operations:
      - move: { from: privateLinkEnabled, to: privateClusterEnabled }
    examples:
      - before: { inputs: { privateLinkEnabled: true } }
        after: { inputs: { privateClusterEnabled: true } }

  - id: aks-identity
    at: 5.0.0
    reason: userAssignedIdentityId became the list identityIds.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - convert: { path: identity.userAssignedIdentityId, in: inputs, using: wrapList }
      - move: { from: identity.userAssignedIdentityId, to: identity.identityIds, in: inputs }
    examples:
      - before: { inputs: { identity: { userAssignedIdentityId: a } } }
        after: { inputs: { identity: { identityIds: [a] } } }

  - id: aks-addons
    at: 5.0.0
    reason: >-
      Each add-on is now an input of the cluster. Give the enabled of azurePolicy, httpApplicationRouting and
      openServiceMesh as azurePolicyEnabled, httpApplicationRoutingEnabled and openServiceMeshEnabled. Move omsAgent,
      aciConnectorLinux and ingressApplicationGateway up without their enabled, and leave out any that is off. Do the
      same with azureKeyvaultSecretsProvider, as keyVaultSecretsProvider. kubeDashboard has no successor.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - explain: { path: addonProfile }

  - id: identity-ids
    at: 5.0.0
    reason: userAssignedIdentityIds became identityIds.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:mssql/server:Server, azure:network/firewallPolicy:FirewallPolicy]
    operations:
      - move: { from: identity.userAssignedIdentityIds, to: identity.identityIds }
    examples:
      - before: { inputs: { identity: { userAssignedIdentityIds: [a] } } }
        after: { inputs: { identity: { identityIds: [a] } } }

  - id: service-bus-namespace-id
    at: 5.0.0
    reason: >-
      Give the namespace's id as namespaceId. That id holds the other names, so take namespaceName and resourceGroupName
      out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:servicebus/queue:Queue
      - azure:servicebus/topic:Topic
      - azure:servicebus/namespaceAuthorizationRule:NamespaceAuthorizationRule
      - azure:servicebus/namespaceNetworkRuleSet:NamespaceNetworkRuleSet
    operations:
      - explain: { path: namespaceName }
      - explain: { path: resourceGroupName }

  - id: service-bus-topic-id
    at: 5.0.0
    reason: >-
      Give the topic's id as topicId. That id holds the other names, so take topicName, namespaceName and
      resourceGroupName out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:servicebus/subscription:Subscription, azure:servicebus/topicAuthorizationRule:TopicAuthorizationRule]
    operations:
      - explain: { path: topicName }
      - explain: { path: namespaceName }
      - explain: { path: resourceGroupName }

  - id: service-bus-queue-id
    at: 5.0.0
    reason: >-
      Give the queue's id as queueId. That id holds the other names, so take queueName, namespaceName and
      resourceGroupName out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:servicebus/queueAuthorizationRule:QueueAuthorizationRule]
    operations:
      - explain: { path: queueName }
      - explain: { path: namespaceName }
      - explain: { path: resourceGroupName }

  - id: service-bus-subscription-id
    at: 5.0.0
    reason: >-
      Give the subscription's id as subscriptionId. That id holds the other names, so take subscriptionName, topicName,
      namespaceName and resourceGroupName out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:servicebus/subscriptionRule:SubscriptionRule]
    operations:
      - explain: { path: subscriptionName }
      - explain: { path: topicName }
      - explain: { path: namespaceName }
      - explain: { path: resourceGroupName }

  - id: network-rules-account-id
    at: 5.0.0
    reason: >-
      Give the account's id as storageAccountId. That id holds the other names, so take storageAccountName and
      resourceGroupName out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:storage/accountNetworkRules:AccountNetworkRules]
    operations:
      - explain: { path: storageAccountName }
      - explain: { path: resourceGroupName }

  - id: share-quota
    at: 5.0.0
    reason: A share must name its quota, which was 5120 gigabytes for one that did not.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v2.99.0/internal/services/storage/storage_share_resource.go
    evidence: derived
    types: [azure:storage/share:Share]
    operations:
      - default: { path: quota, value: 5120 }
    examples:
      - before: { inputs: { name: files } }
        after: { inputs: { name: files, quota: 5120 } }

  - id: load-balancer-group
    at: 5.0.0
    reason: The provider takes the resource group from the load balancer's id.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:lb/backendAddressPool:BackendAddressPool
      - azure:lb/outboundRule:OutboundRule
      - azure:lb/probe:Probe
      - azure:lb/rule:Rule
    operations:
      - remove: { path: resourceGroupName, in: inputs }
    examples:
      - before: { inputs: { loadbalancerId: a, resourceGroupName: shop } }
        after: { inputs: { loadbalancerId: a } }

  - id: load-balancer-pools
    at: 5.0.0
    reason: backendAddressPoolId became the list backendAddressPoolIds.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:lb/rule:Rule]
    operations:
      - convert: { path: backendAddressPoolId, using: wrapList }
      - move: { from: backendAddressPoolId, to: backendAddressPoolIds }
    examples:
      - before: { inputs: { backendAddressPoolId: a } }
        after: { inputs: { backendAddressPoolIds: [a] } }

  - id: address-zones
    at: 5.0.0
    reason: availabilityZone became the list zones. For "Zone-Redundant", list the zones that the address has now.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v2.99.0/internal/services/network/public_ip_resource.go
    evidence: derived
    types: [azure:network/publicIp:PublicIp]
    operations:
      - convert:
          path: availabilityZone
          in: inputs
          using: table
          values: { No-Zone: null, "1": ["1"], "2": ["2"], "3": ["3"] }
      - move: { from: availabilityZone, to: zones, in: inputs }
    examples:
      - before: { inputs: { availabilityZone: "2" } }
        after: { inputs: { zones: ["2"] } }

  - id: vault-soft-delete
    at: 5.0.0
    reason: Azure keeps soft delete on for every vault.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:keyvault/keyVault:KeyVault]
    operations:
      - remove: { path: softDeleteEnabled, in: inputs }
    examples:
      - before: { inputs: { skuName: standard, softDeleteEnabled: true } }
        after: { inputs: { skuName: standard } }

  - id: database-ssl
    at: 5.0.0
    reason: sslEnforcementEnabled takes a boolean. Write true for "Enabled", and false for "Disabled".
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:postgresql/server:Server, azure:mysql/server:Server, azure:mariadb/server:Server]
    operations:
      - convert: { path: sslEnforcement, in: inputs, using: table, values: { Enabled: true, Disabled: false } }
      - move: { from: sslEnforcement, to: sslEnforcementEnabled, in: inputs }
      - explain: { path: sslEnforcement }
    examples:
      - before: { inputs: { sslEnforcement: Enabled } }
        after: { inputs: { sslEnforcementEnabled: true } }

  - id: database-storage
    at: 5.0.0
    reason: >-
      Give storageMb and backupRetentionDays to the server itself. Give it autoGrow and geoRedundantBackup as the
      booleans autoGrowEnabled and geoRedundantBackupEnabled.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:postgresql/server:Server, azure:mysql/server:Server, azure:mariadb/server:Server]
    operations:
      - unnest: { path: storageProfile, properties: [storageMb, backupRetentionDays, autoGrow, geoRedundantBackup] }
      - convert: { path: autoGrow, in: inputs, using: table, values: { Enabled: true, Disabled: false } }
      - move: { from: autoGrow, to: autoGrowEnabled, in: inputs }
      - convert: { path: geoRedundantBackup, in: inputs, using: table, values: { Enabled: true, Disabled: false } }
      - move: { from: geoRedundantBackup, to: geoRedundantBackupEnabled, in: inputs }
    examples:
      - before: { inputs: { storageProfile: { storageMb: 5120, geoRedundantBackup: Disabled } } }
        after: { inputs: { storageMb: 5120, geoRedundantBackupEnabled: false } }

  - id: cosmos-location-prefix
    at: 5.0.0
    reason: Azure no longer takes a prefix for a location.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:cosmosdb/account:Account]
    operations:
      - remove: { path: "geoLocations[*].prefix", in: inputs }
    examples:
      - before: { inputs: { geoLocations: [{ location: westus, prefix: a }] } }
        after: { inputs: { geoLocations: [{ location: westus }] } }

  - id: function-affinity
    at: 5.0.0
    reason: Azure no longer lets a function app choose its client affinity.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:appservice/functionApp:FunctionApp, azure:appservice/functionAppSlot:FunctionAppSlot]
    operations:
      - remove: { path: clientAffinityEnabled, in: inputs }
    examples:
      - before: { inputs: { version: "~3", clientAffinityEnabled: false } }
        after: { inputs: { version: "~3" } }

  - id: function-storage
    at: 5.0.0
    reason: >-
      Give the storage account's name as storageAccountName and its primaryAccessKey as storageAccountAccessKey, and
      take storageConnectionString out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:appservice/functionApp:FunctionApp]
    operations:
      - explain: { path: storageConnectionString }

  - id: cdn-host
    at: 5.0.0
    reason: An endpoint's hostName became fqdn.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:cdn/endpoint:Endpoint]
    operations:
      - move: { from: hostName, to: fqdn, in: outputs }
    examples:
      - before: { reads: hostName }
        after: { reads: fqdn }

  - id: management-group-name
    at: 5.0.0
    reason: groupId became name.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:management/group:Group, azure:management/getGroup:getGroup]
    operations:
      - move: { from: groupId, to: name }
    examples:
      - before: { inputs: { groupId: shop } }
        after: { inputs: { name: shop } }

  - id: recovery-alternate-name
    at: 5.0.0
    reason: >-
      The provider no longer supports an alternate name. It is not the configuration's name, so take it out and leave
      name as it is.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:eventhub/eventhubNamespaceDisasterRecoveryConfig:EventhubNamespaceDisasterRecoveryConfig]
    operations:
      - explain: { path: alternateName }

  - id: policy-assignment
    at: 5.0.0
    reason: >-
      There is now a type for each kind of scope: management.GroupPolicyAssignment, core.SubscriptionPolicyAssignment,
      core.ResourceGroupPolicyAssignment and core.ResourcePolicyAssignment. Declare the one that fits, import it by the
      same id, and name the old resource with --forget.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:policy/assignment:Assignment]
    operations:
      - explain: {}

  - id: traffic-manager-endpoint
    at: 5.0.0
    reason: >-
      There is now a type for each kind of endpoint: network.TrafficManagerAzureEndpoint, TrafficManagerExternalEndpoint
      and TrafficManagerNestedEndpoint. Declare the one that fits with the profile's id as profileId, import it by the
      same id, and name the old resource with --forget.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:network/trafficManagerEndpoint:TrafficManagerEndpoint, azure:trafficmanager/endpoint:Endpoint]
    operations:
      - explain: {}

  - id: exact-case
    at: 5.0.0
    reason: The provider now takes most values only in the case that it documents.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: ["azure:*"]
    operations:
      - matchCase: {}

  # Unlike matchCase, a table makes a site of a computed value. So only inputs that were often written in another case have one.
  - id: vault-permissions-case
    at: 5.0.0
    reason: Each word of a permission must now start with a capital, as in Get and UnwrapKey.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:keyvault/keyVault:KeyVault, azure:keyvault/accessPolicy:AccessPolicy]
    operations:
      - convert:
          path: "accessPolicies[*].certificatePermissions[*]"
          in: inputs
          using: table
          values:
            &permissions {
              backup: Backup,
              create: Create,
              decrypt: Decrypt,
              delete: Delete,
              deleteissuers: DeleteIssuers,
              deleteIssuers: DeleteIssuers,
              deletesas: DeleteSAS,
              encrypt: Encrypt,
              get: Get,
              getissuers: GetIssuers,
              getIssuers: GetIssuers,
              getrotationpolicy: GetRotationPolicy,
              getsas: GetSAS,
              import: Import,
              list: List,
              listissuers: ListIssuers,
              listIssuers: ListIssuers,
              listsas: ListSAS,
              managecontacts: ManageContacts,
              manageContacts: ManageContacts,
              manageissuers: ManageIssuers,
              manageIssuers: ManageIssuers,
              purge: Purge,
              recover: Recover,
              regeneratekey: RegenerateKey,
              regenerateKey: RegenerateKey,
              release: Release,
              restore: Restore,
              rotate: Rotate,
              set: Set,
              setissuers: SetIssuers,
              setIssuers: SetIssuers,
              setrotationpolicy: SetRotationPolicy,
              setsas: SetSAS,
              sign: Sign,
              unwrapkey: UnwrapKey,
              unwrapKey: UnwrapKey,
              update: Update,
              verify: Verify,
              wrapkey: WrapKey,
              wrapKey: WrapKey,
            }
      - convert: { path: "accessPolicies[*].keyPermissions[*]", in: inputs, using: table, values: *permissions }
      - convert: { path: "accessPolicies[*].secretPermissions[*]", in: inputs, using: table, values: *permissions }
      - convert: { path: "accessPolicies[*].storagePermissions[*]", in: inputs, using: table, values: *permissions }
      - convert: { path: "certificatePermissions[*]", in: inputs, using: table, values: *permissions }
      - convert: { path: "keyPermissions[*]", in: inputs, using: table, values: *permissions }
      - convert: { path: "secretPermissions[*]", in: inputs, using: table, values: *permissions }
      - convert: { path: "storagePermissions[*]", in: inputs, using: table, values: *permissions }
    examples:
      - before: { inputs: { accessPolicies: [{ keyPermissions: [unwrapKey, List] }] } }
        after: { inputs: { accessPolicies: [{ keyPermissions: [UnwrapKey, List] }] } }

  - id: namespace-sku-case
    at: 5.0.0
    reason: sku must now be written as Basic, Standard or Premium, in that case.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/servicebus/servicebus_namespace_resource.go
    evidence: derived
    types:
      - azure:servicebus/namespace:Namespace
      - azure:eventhub/namespace:Namespace
      - azure:eventhub/eventHubNamespace:EventHubNamespace
    operations:
      - convert: { path: sku, in: inputs, using: table, values: { basic: Basic, standard: Standard, premium: Premium } }
    examples:
      - before: { inputs: { sku: standard } }
        after: { inputs: { sku: Standard } }

  - id: aks-load-balancer-case
    at: 5.0.0
    reason: loadBalancerSku must now be written as basic or standard, in lower case.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/containers/kubernetes_cluster_resource.go
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - convert:
          path: networkProfile.loadBalancerSku
          in: inputs
          using: table
          values: { Basic: basic, Standard: standard }
    examples:
      - before: { inputs: { networkProfile: { loadBalancerSku: Standard } } }
        after: { inputs: { networkProfile: { loadBalancerSku: standard } } }

  - id: container-group-case
    at: 5.0.0
    reason: The value must now start with a capital, as in Linux and Public.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/containers/container_group_resource.go
    evidence: derived
    types: [azure:containerservice/group:Group]
    operations:
      - convert: { path: osType, in: inputs, using: table, values: { linux: Linux, windows: Windows } }
      - convert:
          path: ipAddressType
          in: inputs
          using: table
          values: { public: Public, private: Private, none: None }
    examples:
      - before: { inputs: { osType: linux, ipAddressType: public } }
        after: { inputs: { osType: Linux, ipAddressType: Public } }

  - id: address-allocation-case
    at: 5.0.0
    reason: privateIpAddressAllocation must now be written as Dynamic or Static, in that case.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/network/network_interface_resource.go
    evidence: derived
    types: [azure:network/networkInterface:NetworkInterface]
    operations:
      - convert:
          path: "ipConfigurations[*].privateIpAddressAllocation"
          in: inputs
          using: table
          values: { dynamic: Dynamic, static: Static }
    examples:
      - before: { inputs: { ipConfigurations: [{ privateIpAddressAllocation: dynamic }] } }
        after: { inputs: { ipConfigurations: [{ privateIpAddressAllocation: Dynamic }] } }

  - id: security-rule-case
    at: 5.0.0
    reason: A protocol's name must now have a capital only at its start, as in Tcp.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/network/network_security_rule_resource.go
    evidence: derived
    types:
      - azure:network/networkSecurityRule:NetworkSecurityRule
      - azure:network/networkSecurityGroup:NetworkSecurityGroup
    operations:
      - convert:
          path: protocol
          in: inputs
          using: table
          values:
            &protocols {
              "*": "*",
              tcp: Tcp,
              udp: Udp,
              icmp: Icmp,
              esp: Esp,
              ah: Ah,
              TCP: Tcp,
              UDP: Udp,
              ICMP: Icmp,
              ESP: Esp,
              AH: Ah,
            }
      - convert: { path: "securityRules[*].protocol", in: inputs, using: table, values: *protocols }
    examples:
      - before: { inputs: { protocol: TCP } }
        after: { inputs: { protocol: Tcp } }

  - id: load-balancer-case
    at: 5.0.0
    reason: A protocol's name must now have a capital only at its start, as in Tcp.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/loadbalancer/rule_resource.go
    evidence: derived
    types: [azure:lb/rule:Rule, azure:lb/natRule:NatRule, azure:lb/natPool:NatPool, azure:lb/probe:Probe]
    operations:
      - convert:
          path: protocol
          in: inputs
          using: table
          values:
            {
              tcp: Tcp,
              udp: Udp,
              all: All,
              http: Http,
              https: Https,
              TCP: Tcp,
              UDP: Udp,
              ALL: All,
              HTTP: Http,
              HTTPS: Https,
            }
    examples:
      - before: { inputs: { protocol: TCP } }
        after: { inputs: { protocol: Tcp } }

  - id: hdinsight-size-case
    at: 5.0.0
    reason: vmSize must now match the provider's list in case, which has a capital V, as in Standard_D12_V2.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.60.0/internal/services/hdinsight/validate/node_definition_vm_size.go
    evidence: derived
    types:
      - azure:hdinsight/sparkCluster:SparkCluster
      - azure:hdinsight/hadoopCluster:HadoopCluster
      - azure:hdinsight/hBaseCluster:HBaseCluster
      - azure:hdinsight/interactiveQueryCluster:InteractiveQueryCluster
      - azure:hdinsight/kafkaCluster:KafkaCluster
    operations:
      - convert:
          path: roles.headNode.vmSize
          in: inputs
          using: table
          values:
            &sizes {
              A10: A10,
              A11: A11,
              A5: A5,
              A6: A6,
              A7: A7,
              A8: A8,
              A9: A9,
              ExtraLarge: ExtraLarge,
              ExtraSmall: ExtraSmall,
              Large: Large,
              Medium: Medium,
              Small: Small,
              Standard_A1_v2: Standard_A1_V2,
              Standard_A2_v2: Standard_A2_V2,
              Standard_A2m_v2: Standard_A2m_V2,
              Standard_A3: Standard_A3,
              Standard_A4_v2: Standard_A4_V2,
              Standard_A4m_v2: Standard_A4m_V2,
              Standard_A8_v2: Standard_A8_V2,
              Standard_A8m_v2: Standard_A8m_V2,
              Standard_D1: Standard_D1,
              Standard_D11: Standard_D11,
              Standard_D11_v2: Standard_D11_V2,
              Standard_D12: Standard_D12,
              Standard_D12_v2: Standard_D12_V2,
              Standard_D13: Standard_D13,
              Standard_D13_v2: Standard_D13_V2,
              Standard_D14: Standard_D14,
              Standard_D14_v2: Standard_D14_V2,
              Standard_D16a_v4: Standard_D16a_V4,
              Standard_D16ads_v5: Standard_D16ads_V5,
              Standard_D1_v2: Standard_D1_V2,
              Standard_D2: Standard_D2,
              Standard_D2_v2: Standard_D2_V2,
              Standard_D2a_v4: Standard_D2a_V4,
              Standard_D2ads_v5: Standard_D2ads_V5,
              Standard_D3: Standard_D3,
              Standard_D32a_v4: Standard_D32a_V4,
              Standard_D32ads_v5: Standard_D32ads_V5,
              Standard_D3_v2: Standard_D3_V2,
              Standard_D4: Standard_D4,
              Standard_D48a_v4: Standard_D48a_V4,
              Standard_D48ads_v5: Standard_D48ads_V5,
              Standard_D4_v2: Standard_D4_V2,
              Standard_D4a_v4: Standard_D4a_V4,
              Standard_D4ads_v5: Standard_D4ads_V5,
              Standard_D5_v2: Standard_D5_V2,
              Standard_D64a_v4: Standard_D64a_V4,
              Standard_D64ads_v5: Standard_D64ads_V5,
              Standard_D8a_v4: Standard_D8a_V4,
              Standard_D8ads_v5: Standard_D8ads_V5,
              Standard_D96a_v4: Standard_D96a_V4,
              Standard_D96ads_v5: Standard_D96ads_V5,
              Standard_DS11_v2: Standard_DS11_V2,
              Standard_DS12_v2: Standard_DS12_V2,
              Standard_DS13_v2: Standard_DS13_V2,
              Standard_DS14_v2: Standard_DS14_V2,
              Standard_DS1_v2: Standard_DS1_V2,
              Standard_DS2_v2: Standard_DS2_V2,
              Standard_DS3_v2: Standard_DS3_V2,
              Standard_DS4_v2: Standard_DS4_V2,
              Standard_DS5_v2: Standard_DS5_V2,
              Standard_E16_v3: Standard_E16_V3,
              Standard_E16a_v4: Standard_E16a_V4,
              Standard_E16ads_v5: Standard_E16ads_V5,
              Standard_E16s_v3: Standard_E16s_V3,
              Standard_E20_v3: Standard_E20_V3,
              Standard_E20a_v4: Standard_E20a_V4,
              Standard_E20ads_v5: Standard_E20ads_V5,
              Standard_E20s_v3: Standard_E20s_V3,
              Standard_E2_v3: Standard_E2_V3,
              Standard_E2a_v4: Standard_E2a_V4,
              Standard_E2ads_v5: Standard_E2ads_V5,
              Standard_E2s_v3: Standard_E2s_V3,
              Standard_E32_v3: Standard_E32_V3,
              Standard_E32a_v4: Standard_E32a_V4,
              Standard_E32ads_v5: Standard_E32ads_V5,
              Standard_E32s_v3: Standard_E32s_V3,
              Standard_E48a_v4: Standard_E48a_V4,
              Standard_E48ads_v5: Standard_E48ads_V5,
              Standard_E4_v3: Standard_E4_V3,
              Standard_E4a_v4: Standard_E4a_V4,
              Standard_E4ads_v5: Standard_E4ads_V5,
              Standard_E4s_v3: Standard_E4s_V3,
              Standard_E64_v3: Standard_E64_V3,
              Standard_E64a_v4: Standard_E64a_V4,
              Standard_E64ads_v5: Standard_E64ads_V5,
              Standard_E64i_v3: Standard_E64i_V3,
              Standard_E64is_v3: Standard_E64is_V3,
              Standard_E64s_v3: Standard_E64s_V3,
              Standard_E8_v3: Standard_E8_V3,
              Standard_E8a_v4: Standard_E8a_V4,
              Standard_E8ads_v5: Standard_E8ads_V5,
              Standard_E8s_v3: Standard_E8s_V3,
              Standard_E96a_v4: Standard_E96a_V4,
              Standard_E96ads_v5: Standard_E96ads_V5,
              Standard_F16s_v2: Standard_F16s_V2,
              Standard_F2s_v2: Standard_F2s_V2,
              Standard_F32s_v2: Standard_F32s_V2,
              Standard_F4s_v2: Standard_F4s_V2,
              Standard_F64s_v2: Standard_F64s_V2,
              Standard_F72s_v2: Standard_F72s_V2,
              Standard_F8s_v2: Standard_F8s_V2,
              Standard_G1: Standard_G1,
              Standard_G2: Standard_G2,
              Standard_G3: Standard_G3,
              Standard_G4: Standard_G4,
              Standard_G5: Standard_G5,
              Standard_GS1: Standard_GS1,
              Standard_GS2: Standard_GS2,
              Standard_GS3: Standard_GS3,
              Standard_GS4: Standard_GS4,
              Standard_GS5: Standard_GS5,
              Standard_NC24: Standard_NC24,
            }
      - convert: { path: roles.workerNode.vmSize, in: inputs, using: table, values: *sizes }
      - convert: { path: roles.zookeeperNode.vmSize, in: inputs, using: table, values: *sizes }
      - convert: { path: roles.edgeNode.vmSize, in: inputs, using: table, values: *sizes }
      - convert: { path: roles.kafkaManagementNode.vmSize, in: inputs, using: table, values: *sizes }
    examples:
      - before: { inputs: { roles: { workerNode: { vmSize: Standard_D12_v2 } } } }
        after: { inputs: { roles: { workerNode: { vmSize: Standard_D12_V2 } } } }

  - id: aks-names
    at: 6.0.0
    reason: The upgrade channels and the switches of the default node pool have new names.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - move: { from: automaticChannelUpgrade, to: automaticUpgradeChannel }
      - move: { from: nodeOsChannelUpgrade, to: nodeOsUpgradeChannel }
      - move: { from: defaultNodePool.enableAutoScaling, to: defaultNodePool.autoScalingEnabled }
      - move: { from: defaultNodePool.enableHostEncryption, to: defaultNodePool.hostEncryptionEnabled }
      - move: { from: defaultNodePool.enableNodePublicIp, to: defaultNodePool.nodePublicIpEnabled }
    examples:
      - before: { inputs: { automaticChannelUpgrade: patch, defaultNodePool: { enableAutoScaling: true } } }
        after: { inputs: { automaticUpgradeChannel: patch, defaultNodePool: { autoScalingEnabled: true } } }

  - id: aks-pool-names
    at: 6.0.0
    reason: The switches of a node pool have new names, which end in Enabled.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:containerservice/kubernetesClusterNodePool:KubernetesClusterNodePool
      - azure:containerservice/getClusterNodePool:getClusterNodePool
    operations:
      - move: { from: enableAutoScaling, to: autoScalingEnabled }
      - move: { from: enableHostEncryption, to: hostEncryptionEnabled }
      - move: { from: enableNodePublicIp, to: nodePublicIpEnabled }
    examples:
      - before: { inputs: { enableAutoScaling: true, enableNodePublicIp: false } }
        after: { inputs: { autoScalingEnabled: true, nodePublicIpEnabled: false } }

  - id: aks-authorized-ranges
    at: 6.0.0
    reason: apiServerAuthorizedIpRanges became authorizedIpRanges within apiServerAccessProfile.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - move: { from: apiServerAuthorizedIpRanges, to: apiServerAccessProfile.authorizedIpRanges }
    examples:
      - before: { inputs: { apiServerAuthorizedIpRanges: [192.0.2.0/24] } }
        after: { inputs: { apiServerAccessProfile: { authorizedIpRanges: [192.0.2.0/24] } } }

  - id: aks-unused-inputs
    at: 6.0.0
    reason: Azure made no use of this input, so it can go.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - remove: { path: publicNetworkAccessEnabled, in: inputs }
      - remove: { path: networkProfile.dockerBridgeCidr, in: inputs }
    examples:
      - before: { inputs: { networkProfile: { networkPlugin: azure, dockerBridgeCidr: 172.17.0.1/16 } } }
        after: { inputs: { networkProfile: { networkPlugin: azure } } }

  - id: aks-pod-security-policy
    at: 6.0.0
    reason: AKS has no pod security policies any more. Take enablePodSecurityPolicy out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - convert: { path: enablePodSecurityPolicy, in: inputs, using: table, values: { "false": null } }
    examples:
      - before: { inputs: { dnsPrefix: shop, enablePodSecurityPolicy: false } }
        after: { inputs: { dnsPrefix: shop } }

  - id: aks-managed-entra
    at: 6.0.0
    reason: >-
      Only the managed Entra ID integration is left, and its object needs tenantId or adminGroupObjectIds. If the
      cluster has the legacy integration, run `az aks update --enable-aad` on it first. Then take out managed,
      clientAppId, serverAppId and serverAppSecret.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - convert:
          path: azureActiveDirectoryRoleBasedAccessControl.managed
          in: inputs
          using: table
          values: { "true": null }
      - explain: { path: azureActiveDirectoryRoleBasedAccessControl.clientAppId }
      - explain: { path: azureActiveDirectoryRoleBasedAccessControl.serverAppId }
      - explain: { path: azureActiveDirectoryRoleBasedAccessControl.serverAppSecret }
    examples:
      - before: { inputs: { azureActiveDirectoryRoleBasedAccessControl: { managed: true, tenantId: t } } }
        after: { inputs: { azureActiveDirectoryRoleBasedAccessControl: { tenantId: t } } }

  - id: aks-dns-zones
    at: 6.0.0
    reason: Write dnsZoneIds as a list that holds the id. If dnsZoneId was the empty string, write an empty list.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - explain: { path: webAppRouting.dnsZoneId }

  - id: aks-outbound-addresses
    at: 6.0.0
    reason: Give this list under the same name within networkProfile.loadBalancerProfile.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - explain: { path: networkProfile.outboundIpAddressIds }
      - explain: { path: networkProfile.outboundIpPrefixIds }

  - id: aks-default-pool-taints
    at: 6.0.0
    reason: >-
      The default node pool takes no taints. For CriticalAddonsOnly, set onlyCriticalAddonsEnabled to true. Put any
      other taint on a KubernetesClusterNodePool.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - explain: { path: defaultNodePool.nodeTaints }

  - id: aks-vnet-integration
    at: 6.0.0
    reason: >-
      Give the value as virtualNetworkIntegrationEnabled. The early 6.x releases lack that input, so move to a release
      that has it.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - explain: { path: apiServerAccessProfile.vnetIntegrationEnabled }

  - id: registry-trust-policy
    at: 6.0.0
    reason: trustPolicy became trustPolicyEnabled, which takes the value of its enabled.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/registry:Registry]
    operations:
      - unnest: { path: trustPolicy, properties: [enabled] }
      - move: { from: enabled, to: trustPolicyEnabled, in: inputs }
    examples:
      - before: { inputs: { trustPolicy: { enabled: true } } }
        after: { inputs: { trustPolicyEnabled: true } }

  - id: registry-retention
    at: 6.0.0
    reason: >-
      If the policy is enabled, give its days as retentionPolicyInDays, or 7 if it names none. If it is not enabled,
      take it out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/registry:Registry]
    operations:
      - explain: { path: retentionPolicy }

  - id: registry-virtual-networks
    at: 6.0.0
    reason: >-
      A registry takes no rules for virtual networks now. Give those networks a privatelink.Endpoint to the registry,
      and then take virtualNetworks out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/registry:Registry]
    operations:
      - explain: { path: networkRuleSet.virtualNetworks }

  - id: registry-encryption
    at: 6.0.0
    reason: >-
      The encryption object now turns encryption on by being there. If enabled is false, take the whole object out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/registry:Registry]
    operations:
      - convert: { path: encryption.enabled, in: inputs, using: table, values: { "true": null } }
    examples:
      - before: { inputs: { encryption: { enabled: true, keyVaultKeyId: k } } }
        after: { inputs: { encryption: { keyVaultKeyId: k } } }

  - id: container-job-lists
    at: 6.0.0
    reason: registry and secret became registries and secrets.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerapp/job:Job]
    operations:
      - move: { from: registry, to: registries }
      - move: { from: secret, to: secrets }
    examples:
      - before: { inputs: { secret: [{ name: a }] } }
        after: { inputs: { secrets: [{ name: a }] } }

  - id: container-app-domain
    at: 6.0.0
    reason: >-
      Declare the domain as a containerapp.CustomDomain, import it, and take customDomain out. To read it, use
      ingress.customDomains.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerapp/app:App]
    operations:
      - explain: { path: ingress.customDomain }

  - id: subnet-endpoint-policies
    at: 6.0.0
    reason: privateEndpointNetworkPolicies takes a word. Write "Enabled" for true, and "Disabled" for false.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/network/subnet_resource.go
    evidence: derived
    types: [azure:network/subnet:Subnet, azure:network/getSubnet:getSubnet]
    operations:
      - convert:
          path: privateEndpointNetworkPoliciesEnabled
          using: table
          values: { "true": Enabled, "false": Disabled }
      - move: { from: privateEndpointNetworkPoliciesEnabled, to: privateEndpointNetworkPolicies }
    examples:
      - before: { inputs: { privateEndpointNetworkPoliciesEnabled: true } }
        after: { inputs: { privateEndpointNetworkPolicies: Enabled } }

  - id: subnet-enforced-endpoint-policies
    at: 6.0.0
    reason: >-
      privateEndpointNetworkPolicies takes a word, and the old switch was inverted. Write "Disabled" for true, and
      "Enabled" for false.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/network/subnet_resource.go
    evidence: derived
    types: [azure:network/subnet:Subnet, azure:network/getSubnet:getSubnet]
    operations:
      - convert:
          path: enforcePrivateLinkEndpointNetworkPolicies
          using: table
          values: { "true": Disabled, "false": Enabled }
      - move: { from: enforcePrivateLinkEndpointNetworkPolicies, to: privateEndpointNetworkPolicies }
    examples:
      - before: { inputs: { enforcePrivateLinkEndpointNetworkPolicies: true } }
        after: { inputs: { privateEndpointNetworkPolicies: Disabled } }

  - id: subnet-service-policies
    at: 6.0.0
    reason: privateLinkServiceNetworkPoliciesEnabled means the opposite of the old switch, so negate the value.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/network/subnet_resource.go
    evidence: derived
    types: [azure:network/subnet:Subnet, azure:network/getSubnet:getSubnet]
    operations:
      - convert:
          path: enforcePrivateLinkServiceNetworkPolicies
          using: table
          values: { "true": false, "false": true }
      - move: { from: enforcePrivateLinkServiceNetworkPolicies, to: privateLinkServiceNetworkPoliciesEnabled }
    examples:
      - before: { inputs: { enforcePrivateLinkServiceNetworkPolicies: true } }
        after: { inputs: { privateLinkServiceNetworkPoliciesEnabled: false } }

  - id: route-propagation
    at: 6.0.0
    reason: bgpRoutePropagationEnabled means the opposite of the old switch, so negate the value.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:network/routeTable:RouteTable]
    operations:
      - convert: { path: disableBgpRoutePropagation, using: table, values: { "true": false, "false": true } }
      - move: { from: disableBgpRoutePropagation, to: bgpRoutePropagationEnabled }
    examples:
      - before: { inputs: { disableBgpRoutePropagation: true } }
        after: { inputs: { bgpRoutePropagationEnabled: false } }

  - id: nat-rule-mappings
    at: 6.0.0
    reason: >-
      Write externalMappings and internalMappings as lists with one { addressSpace } for each range. Take
      resourceGroupName out, since vpnGatewayId names the group.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:network/vnpGatewayNatRule:VnpGatewayNatRule]
    operations:
      - explain: { path: externalAddressSpaceMappings }
      - explain: { path: internalAddressSpaceMappings }
      - explain: { path: resourceGroupName }

  - id: scale-set-names
    at: 6.0.0
    reason: >-
      terminateNotification became terminationNotification, galleryApplication became galleryApplications, and
      scaleInPolicy became the rule of scaleIn.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:compute/linuxVirtualMachineScaleSet:LinuxVirtualMachineScaleSet
      - azure:compute/windowsVirtualMachineScaleSet:WindowsVirtualMachineScaleSet
    operations:
      - move: { from: terminateNotification, to: terminationNotification }
      - move: { from: galleryApplication, to: galleryApplications }
      - move: { from: scaleInPolicy, to: scaleIn.rule }
    examples:
      - before: { inputs: { scaleInPolicy: OldestVM, terminateNotification: { enabled: true } } }
        after: { inputs: { scaleIn: { rule: OldestVM }, terminationNotification: { enabled: true } } }

  - id: disk-encryption
    at: 6.0.0
    reason: encryptionSettings now turns encryption on by being there. If enabled is false, take the whole object out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:compute/managedDisk:ManagedDisk, azure:compute/snapshot:Snapshot]
    operations:
      - convert: { path: encryptionSettings.enabled, in: inputs, using: table, values: { "true": null } }
    examples:
      - before: { inputs: { encryptionSettings: { enabled: true, diskEncryptionKey: { secretUrl: u } } } }
        after: { inputs: { encryptionSettings: { diskEncryptionKey: { secretUrl: u } } } }

  - id: web-app-auto-heal
    at: 6.0.0
    reason: autoHealSetting now turns auto-heal on by being there. If autoHealEnabled is false, take both of them out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:appservice/linuxWebApp:LinuxWebApp
      - azure:appservice/linuxWebAppSlot:LinuxWebAppSlot
      - azure:appservice/windowsWebApp:WindowsWebApp
      - azure:appservice/windowsWebAppSlot:WindowsWebAppSlot
    operations:
      - convert: { path: siteConfig.autoHealEnabled, in: inputs, using: table, values: { "true": null } }
    examples:
      - before: { inputs: { siteConfig: { autoHealEnabled: true, alwaysOn: true } } }
        after: { inputs: { siteConfig: { alwaysOn: true } } }

  - id: web-app-slow-path
    at: 6.0.0
    reason: A trigger that names a path belongs in the list slowRequestWithPaths. Move the whole trigger there.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:appservice/linuxWebApp:LinuxWebApp
      - azure:appservice/linuxWebAppSlot:LinuxWebAppSlot
      - azure:appservice/windowsWebApp:WindowsWebApp
      - azure:appservice/windowsWebAppSlot:WindowsWebAppSlot
    operations:
      - explain: { path: siteConfig.autoHealSetting.trigger.slowRequest.path }

  - id: linux-web-app-image
    at: 6.0.0
    reason: >-
      Write dockerImageName as IMAGE:TAG without the registry's host, and give the host as dockerRegistryUrl, such as
      https://index.docker.io. Move any DOCKER_REGISTRY_SERVER_ app settings to dockerRegistryUrl,
      dockerRegistryUsername and dockerRegistryPassword.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:appservice/linuxWebApp:LinuxWebApp, azure:appservice/linuxWebAppSlot:LinuxWebAppSlot]
    operations:
      - explain: { path: siteConfig.applicationStack.dockerImage }
      - explain: { path: siteConfig.applicationStack.dockerImageTag }

  - id: windows-web-app-image
    at: 6.0.0
    reason: >-
      Write dockerImageName as NAME:TAG, and give the registry as dockerRegistryUrl, with https:// before it. Move any
      DOCKER_REGISTRY_SERVER_ app settings to dockerRegistryUrl, dockerRegistryUsername and dockerRegistryPassword.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:appservice/windowsWebApp:WindowsWebApp, azure:appservice/windowsWebAppSlot:WindowsWebAppSlot]
    operations:
      - explain: { path: siteConfig.applicationStack.dockerContainerName }
      - explain: { path: siteConfig.applicationStack.dockerContainerRegistry }
      - explain: { path: siteConfig.applicationStack.dockerContainerTag }

  - id: windows-web-app-python
    at: 6.0.0
    reason: >-
      Azure does not use the version. Write `python: true` in its place.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/appservice/helpers/windows_web_app_schema.go
    evidence: derived
    types: [azure:appservice/windowsWebApp:WindowsWebApp, azure:appservice/windowsWebAppSlot:WindowsWebAppSlot]
    operations:
      - explain: { path: siteConfig.applicationStack.pythonVersion }

  - id: storage-https-output
    at: 6.0.0
    reason: enableHttpsTrafficOnly became httpsTrafficOnlyEnabled.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:storage/getAccount:getAccount]
    operations:
      - move: { from: enableHttpsTrafficOnly, to: httpsTrafficOnlyEnabled, in: outputs }
    examples:
      - before: { reads: enableHttpsTrafficOnly }
        after: { reads: httpsTrafficOnlyEnabled }

  - id: storage-share-directory
    at: 6.0.0
    reason: >-
      Give the share's url as storageShareUrl, or as storageShareId on a release that lacks that input. Take shareName
      and storageAccountName out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:storage/shareDirectory:ShareDirectory]
    operations:
      - explain: { path: shareName }
      - explain: { path: storageAccountName }

  - id: storage-table-entity
    at: 6.0.0
    reason: Give the id of the storage.Table as storageTableId, and take tableName and storageAccountName out.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:storage/tableEntity:TableEntity
      - azure:storage/getTableEntity:getTableEntity
      - azure:storage/getTableEntities:getTableEntities
    operations:
      - explain: { path: tableName }
      - explain: { path: storageAccountName }

  - id: managed-hsm-id
    at: 6.0.0
    reason: Give managedHsmId the id of the ManagedHardwareSecurityModule, not its URL.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:keyvault/managedHardwareSecurityModuleRoleAssignment:ManagedHardwareSecurityModuleRoleAssignment
      - azure:keyvault/managedHardwareSecurityModuleRoleDefinition:ManagedHardwareSecurityModuleRoleDefinition
      - azure:keyvault/getManagedHardwareSecurityModuleRoleDefinition:getManagedHardwareSecurityModuleRoleDefinition
    operations:
      - explain: { path: vaultBaseUrl }

  - id: cdn-certificate-secret
    at: 6.0.0
    reason: Give keyVaultSecretId the secretId of the certificate, not its id.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:cdn/endpointCustomDomain:EndpointCustomDomain]
    operations:
      - explain: { path: userManagedHttps.keyVaultCertificateId }

  - id: sql-server-id
    at: 6.0.0
    reason: >-
      The mssql types name their server by id. Give the server's id as serverId, and take serverName and
      resourceGroupName out.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: derived
    types:
      - azure:sql/database:Database
      - azure:sql/firewallRule:FirewallRule
      - azure:sql/virtualNetworkRule:VirtualNetworkRule
    operations:
      - explain: { path: serverName }
      - explain: { path: resourceGroupName }

  - id: sql-database-objective
    at: 6.0.0
    reason: mssql.Database takes the service objective, such as S0, as skuName. Its location is the server's.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: derived
    types: [azure:sql/database:Database]
    operations:
      - move: { from: requestedServiceObjectiveName, to: skuName }
      - remove: { path: location, in: inputs }
    examples:
      - before: { inputs: { location: westus, requestedServiceObjectiveName: S0 } }
        after: { inputs: { skuName: S0 } }

  - id: sql-lookup-host
    at: 6.0.0
    reason: fqdn became fullyQualifiedDomainName.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: derived
    types: [azure:sql/getServer:getServer]
    operations:
      - move: { from: fqdn, to: fullyQualifiedDomainName, in: outputs }
    examples:
      - before: { reads: fqdn }
        after: { reads: fullyQualifiedDomainName }

  - id: sql-database-size
    at: 6.0.0
    reason: >-
      mssql.Database takes the service objective, such as S0, as skuName, which implies the edition. It takes the pool's
      id as elasticPoolId, the size in gigabytes as maxSizeGb, and the source as creationSourceDatabaseId.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: derived
    types: [azure:sql/database:Database]
    operations:
      - explain: { path: edition }
      - explain: { path: requestedServiceObjectiveId }
      - explain: { path: elasticPoolName }
      - explain: { path: maxSizeBytes }
      - explain: { path: sourceDatabaseId }

  - id: sql-threat-detection
    at: 6.0.0
    reason: Declare the policy as an mssql.ServerSecurityAlertPolicy, and take threatDetectionPolicy out.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: derived
    types: [azure:sql/sqlServer:SqlServer]
    operations:
      - explain: { path: threatDetectionPolicy }

  - id: sql-administrator
    at: 6.0.0
    reason: >-
      Give the login and objectId as the loginUsername and objectId of azureadAdministrator on the mssql.Server. Name
      the old resource with --forget, so that the administrator is not deleted.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:sql/activeDirectoryAdministrator:ActiveDirectoryAdministrator]
    operations:
      - explain: {}

  - id: mysql-single-server
    at: 6.0.0
    reason: >-
      Azure has retired MySQL Single Server. Move the data to a mysql.FlexibleServer, and use FlexibleDatabase,
      FlexibleServerConfiguration and FlexibleServerFirewallRule with it. Those are other cloud resources, so an alias
      does not help.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:mysql/server:Server
      - azure:mysql/database:Database
      - azure:mysql/configuration:Configuration
      - azure:mysql/firewallRule:FirewallRule
      - azure:mysql/getServer:getServer
    operations:
      - explain: {}

  # The table keeps a text of several ranges from being wrapped as a list of one.
  - id: cosmos-ip-ranges
    at: 6.0.0
    reason: >-
      ipRangeFilters is a list. Split the old text at its commas, and give each address or range as an item of its own.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:cosmosdb/account:Account]
    operations:
      - convert: { path: ipRangeFilter, using: table, values: { "": null } }
      - move: { from: ipRangeFilter, to: ipRangeFilters }
    examples:
      - before: { inputs: { offerType: Standard, ipRangeFilter: "" } }
        after: { inputs: { offerType: Standard } }

  - id: cosmos-connection-strings
    at: 6.0.0
    reason: >-
      Each connection string is now an output of its own. The first of the list is primarySqlConnectionString, or
      primaryMongodbConnectionString for a MongoDB account. The others start with secondary, primaryReadonly and
      secondaryReadonly.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:cosmosdb/account:Account, azure:cosmosdb/getAccount:getAccount]
    operations:
      - explain: { path: connectionStrings }

  - id: cosmos-partition-key
    at: 6.0.0
    reason: partitionKeyPath became the list partitionKeyPaths.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:cosmosdb/sqlContainer:SqlContainer]
    operations:
      - convert: { path: partitionKeyPath, using: wrapList }
      - move: { from: partitionKeyPath, to: partitionKeyPaths }
    examples:
      - before: { inputs: { partitionKeyPath: /id } }
        after: { inputs: { partitionKeyPaths: [/id] } }

  - id: namespace-zones
    at: 6.0.0
    reason: Azure now decides by itself whether a namespace is zone redundant.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:servicebus/namespace:Namespace
      - azure:eventhub/eventHubNamespace:EventHubNamespace
      - azure:eventhub/namespace:Namespace
    operations:
      - remove: { path: zoneRedundant, in: inputs }
    examples:
      - before: { inputs: { sku: Premium, zoneRedundant: true } }
        after: { inputs: { sku: Premium } }

  - id: service-bus-network-rules
    at: 6.0.0
    reason: >-
      Give these rules as networkRuleSet on the servicebus.Namespace. Name the old resource with --forget, since
      deleting it resets the rules.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:servicebus/namespaceNetworkRuleSet:NamespaceNetworkRuleSet]
    operations:
      - explain: {}

  - id: diagnostic-logs
    at: 6.0.0
    reason: List the logs that are on in enabledLogs, without their enabled. Leave out each log whose enabled is false.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types:
      - azure:monitoring/diagnosticSetting:DiagnosticSetting
      - azure:monitoring/aadDiagnosticSetting:AadDiagnosticSetting
    operations:
      - explain: { path: logs }

  - id: action-group-event-hub
    at: 6.0.0
    reason: >-
      Give the last part of the id as eventHubName, and the part after namespaces/ as eventHubNamespace. If the hub is
      in another subscription, give subscriptionId too.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:monitoring/actionGroup:ActionGroup]
    operations:
      - explain: { path: "eventHubReceivers[*].eventHubId" }

  - id: cognitive-sku
    at: 6.0.0
    reason: scale became sku, and its type became name.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:cognitive/deployment:Deployment]
    operations:
      - move: { from: scale, to: sku }
      - move: { from: sku.type, to: sku.name }
    examples:
      - before: { inputs: { scale: { type: Standard, capacity: 10 } } }
        after: { inputs: { sku: { name: Standard, capacity: 10 } } }

  - id: redis-family-case
    at: 6.0.0
    reason: family must now be written as C or P, in upper case.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:redis/cache:Cache]
    operations:
      - convert: { path: family, in: inputs, using: table, values: { c: C, p: P } }
    examples:
      - before: { inputs: { family: c } }
        after: { inputs: { family: C } }

  - id: container-probe-case
    at: 6.0.0
    reason: scheme must now be written as http or https, in lower case.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:containerservice/group:Group]
    operations:
      - convert:
          path: "containers[*].livenessProbe.httpGets[*].scheme"
          in: inputs
          using: table
          values: { Http: http, HTTP: http, Https: https, HTTPS: https }
      - convert:
          path: "containers[*].readinessProbe.httpGets[*].scheme"
          in: inputs
          using: table
          values: { Http: http, HTTP: http, Https: https, HTTPS: https }
    examples:
      - before: { inputs: { containers: [{ livenessProbe: { httpGets: [{ scheme: Http }] } }] } }
        after: { inputs: { containers: [{ livenessProbe: { httpGets: [{ scheme: http }] } }] } }

  - id: api-type
    at: 6.0.0
    reason: soapPassThrough gave way to apiType. Write "soap" for true, and leave it out for false.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:apimanagement/api:Api]
    operations:
      - convert: { path: soapPassThrough, in: inputs, using: table, values: { "true": soap, "false": null } }
      - move: { from: soapPassThrough, to: apiType, in: inputs }
    examples:
      - before: { inputs: { soapPassThrough: true } }
        after: { inputs: { apiType: soap } }

  - id: front-door-origin
    at: 6.0.0
    reason: healthProbesEnabled became enabled. Both turn the origin itself on or off.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/cdn/cdn_frontdoor_origin_resource.go
    evidence: derived
    types: [azure:cdn/frontdoorOrigin:FrontdoorOrigin]
    operations:
      - move: { from: healthProbesEnabled, to: enabled }
    examples:
      - before: { inputs: { healthProbesEnabled: true } }
        after: { inputs: { enabled: true } }

  - id: diagnostic-categories
    at: 6.0.0
    reason: logs became logCategoryTypes.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:monitoring/getDiagnosticCategories:getDiagnosticCategories]
    operations:
      - move: { from: logs, to: logCategoryTypes, in: outputs }
    examples:
      - before: { reads: logs }
        after: { reads: logCategoryTypes }

  - id: sql-pool-storage
    at: 6.0.0
    reason: A pool must name its storageAccountType, which was GRS for one that did not.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/synapse/synapse_sql_pool_resource.go
    evidence: derived
    types: [azure:synapse/sqlPool:SqlPool]
    operations:
      - default: { path: storageAccountType, value: GRS }
    examples:
      - before: { inputs: { skuName: DW100c } }
        after: { inputs: { skuName: DW100c, storageAccountType: GRS } }

  - id: firewall-disabled-rules
    at: 6.0.0
    reason: >-
      List each of these ids in rules, as { id, enabled: false }.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:waf/policy:Policy]
    operations:
      - explain: { path: "managedRules.managedRuleSets[*].ruleGroupOverrides[*].disabledRules" }

  - id: recovery-groups
    at: 6.0.0
    reason: >-
      Each kind of group is now an input of its own. By its type, move each group to bootRecoveryGroups,
      failoverRecoveryGroup or shutdownRecoveryGroup.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: derived
    types: [azure:siterecovery/replicationRecoveryPlan:ReplicationRecoveryPlan]
    operations:
      - explain: { path: recoveryGroups }

  - id: private-blobs
    at: 5.0.0
    reason: An account that does not say otherwise now allows public blobs. It used to refuse them.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v2.99.0/internal/services/storage/storage_account_resource.go
    evidence: derived
    types: [azure:storage/account:Account]
    operations:
      - default: { path: allowNestedItemsToBePublic, value: false, changed: true }
    examples:
      - before: { inputs: { accountTier: Standard } }
        after: { inputs: { accountTier: Standard, allowNestedItemsToBePublic: false } }
      - before: { inputs: { allowNestedItemsToBePublic: true } }
        after: { inputs: { allowNestedItemsToBePublic: true } }

  - id: basic-sku
    at: 6.0.0
    reason: sku now defaults to Standard, where it was Basic, and a change of sku replaces the resource.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:network/publicIp:PublicIp, azure:lb/loadBalancer:LoadBalancer]
    operations:
      - default: { path: sku, value: Basic, changed: true }
    examples:
      - before: { inputs: { allocationMethod: Dynamic } }
        after: { inputs: { allocationMethod: Dynamic, sku: Basic } }
      - before: { inputs: { sku: Standard } }
        after: { inputs: { sku: Standard } }

  - id: logic-app-runtime
    at: 6.0.0
    reason: version now defaults to ~4, where it was ~3.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:logicapps/standard:Standard]
    operations:
      - default: { path: version, value: "~3", changed: true }
    examples:
      - before: { inputs: { name: flows } }
        after: { inputs: { name: flows, version: "~3" } }

  - id: log-cluster-size
    at: 6.0.0
    reason: sizeGb now defaults to 100, where it was 1000.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:loganalytics/cluster:Cluster]
    operations:
      - default: { path: sizeGb, value: 1000, changed: true }
    examples:
      - before: { inputs: { name: logs } }
        after: { inputs: { name: logs, sizeGb: 1000 } }

  - id: autoscaler-local-storage
    at: 6.0.0
    reason: The autoscaler now removes nodes whose pods have local storage, unless it is told to skip them.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/containers/kubernetes_cluster_resource.go
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    operations:
      - default: { path: autoScalerProfile.skipNodesWithLocalStorage, value: true, changed: true }
    examples:
      - before: { inputs: { autoScalerProfile: { expander: random } } }
        after: { inputs: { autoScalerProfile: { expander: random, skipNodesWithLocalStorage: true } } }

advisories:
  - id: storage-account-replaced
    at: 5.0.0
    reason: >-
      A storage account at schema version 2 can be planned for replacement with no visible difference. Never allow that.
      Users got past it by editing schema_version in __meta; the right number is not known.
    source: https://github.com/pulumi/pulumi-azure/issues/2134
    evidence: reported
    types: [azure:storage/account:Account]
    when: { schemaVersion: 2 }

  - id: words-match-in-case
    at: 5.0.0
    reason: >-
      The provider now checks the case of the words that this type takes, such as its SKU, tier or kind. Write each as
      the documentation does.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v2.99.0/internal/services/storage/storage_account_resource.go
    evidence: derived
    types:
      - azure:cdn/profile:Profile
      - azure:compute/dataDiskAttachment:DataDiskAttachment
      - azure:compute/scaleSet:ScaleSet
      - azure:compute/virtualMachine:VirtualMachine
      - azure:containerservice/registry:Registry
      - azure:cosmosdb/account:Account
      - azure:lb/loadBalancer:LoadBalancer
      - azure:monitoring/autoscaleSetting:AutoscaleSetting
      - azure:network/applicationGateway:ApplicationGateway
      - azure:network/networkSecurityGroup:NetworkSecurityGroup
      - azure:network/networkSecurityRule:NetworkSecurityRule
      - azure:network/publicIp:PublicIp
      - azure:network/route:Route
      - azure:network/routeTable:RouteTable
      - azure:network/virtualNetworkGateway:VirtualNetworkGateway
      - azure:operationalinsights/analyticsWorkspace:AnalyticsWorkspace
      - azure:redis/cache:Cache
      - azure:storage/account:Account

  - id: storage-defaults
    at: 5.0.0
    reason: >-
      allowNestedItemsToBePublic defaults to true, where allowBlobPublicAccess was false. Write false to keep the account
      private.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/storage/storage_account_resource.go
    evidence: derived
    types: [azure:storage/account:Account]
    when: { path: allowBlobPublicAccess, is: omitted }

  - id: storage-tls-default
    at: 5.0.0
    reason: minTlsVersion now defaults to TLS1_2. If a client needs the older protocol, write TLS1_0, as it was.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.0.0/website/docs/guides/3.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:storage/account:Account]
    when: { path: minTlsVersion, is: omitted }

  - id: address-default-zones
    at: 5.0.0
    reason: >-
      A Standard address that names no zones is no longer made zone redundant, and a change of zones replaces it. List
      the zones that it has.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v2.99.0/internal/services/network/public_ip_resource.go
    evidence: derived
    types: [azure:network/publicIp:PublicIp]
    when:
      - { path: sku, equals: Standard }
      - { path: availabilityZone, is: omitted }

  - id: source-edits-for-6
    at: 6.0.0
    reason: >-
      The provider now needs subscriptionId, and enum values must match in case. Where a type has a successor, as sql
      has in mssql, switch to it under the same resource name. Name a retired type's resources with --forget.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: reported

  - id: fewer-registrations
    at: 6.0.0
    reason: >-
      The provider registers fewer Azure resource providers, so a later `up` can fail to create a resource of a new
      kind. Set resourceProviderRegistrations to legacy to keep the old set.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: derived

  - id: api-tag-recreated
    at: 6.0.0
    reason: An API tag must be created anew, because its id now holds the revision.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: reported
    types: [azure:apimanagement/apiTag:ApiTag]

  - id: standard-sku
    at: 6.0.0
    reason: >-
      sku now defaults to Standard, where it was Basic, and a change of sku replaces the resource. If the program leaves
      sku out, write the one that the resource has.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:network/publicIp:PublicIp, azure:lb/loadBalancer:LoadBalancer]
    when: { path: sku, is: omitted }

  - id: cross-tenant-replication
    at: 6.0.0
    reason: >-
      crossTenantReplicationEnabled now defaults to false. If the account replicates to another tenant, set it to true.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:storage/account:Account]
    when: { path: crossTenantReplicationEnabled, is: omitted }

  - id: activity-alert-location
    at: 6.0.0
    reason: >-
      location no longer defaults to global, and a change of it replaces the alert. If the program leaves it out, write
      the one that the alert has.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v3.116.0/internal/services/monitor/monitor_activity_log_alert_resource.go
    evidence: derived
    types: [azure:monitoring/activityLogAlert:ActivityLogAlert]
    when: { path: location, is: omitted }

  - id: subnet-default-policies
    at: 6.0.0
    reason: >-
      privateEndpointNetworkPolicies now defaults to Disabled. If the program leaves it out, write the value that the
      subnet has.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:network/subnet:Subnet]
    when:
      - { path: privateEndpointNetworkPolicies, is: omitted }
      - { path: privateEndpointNetworkPoliciesEnabled, is: omitted }
      - { path: enforcePrivateLinkEndpointNetworkPolicies, is: omitted }

  - id: aks-node-os-channel
    at: 6.0.0
    reason: >-
      nodeOsUpgradeChannel now defaults to NodeImage, which reimages the nodes as new images appear. If the cluster has
      another channel, write it in the program.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    when: { path: nodeOsChannelUpgrade, is: omitted }

  - id: aks-entra-tenant
    at: 6.0.0
    reason: >-
      azureActiveDirectoryRoleBasedAccessControl now needs tenantId or adminGroupObjectIds. If it has neither, give it
      the tenantId that the cluster has.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/internal/services/containers/kubernetes_cluster_resource.go
    evidence: derived
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]
    when:
      - { path: azureActiveDirectoryRoleBasedAccessControl, in: inputs, is: present }
      - { path: azureActiveDirectoryRoleBasedAccessControl.tenantId, in: inputs, is: absent }
      - { path: azureActiveDirectoryRoleBasedAccessControl.adminGroupObjectIds, in: inputs, is: absent }
