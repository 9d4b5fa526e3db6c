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

  - id: sql-database-size
    at: 6.0.0
    reason: >-
      mssql.Database takes the service objective, such as S0, as skuName, which implies the edition. It takes the pool's
      id as elasticPoolId, the size in gigabytes as maxSizeGb, and the source as creationSourceDatabaseId. Its location
      is the server's, so take location out.
    source: https://www.pulumi.com/registry/packages/azure/v6-migration/
    evidence: derived
    types: [azure:sql/database:Database]
    operations:
      - explain: { path: edition }
      - explain: { path: requestedServiceObjectiveName }
      - explain: { path: requestedServiceObjectiveId }
      - explain: { path: elasticPoolName }
      - explain: { path: maxSizeBytes }
      - explain: { path: sourceDatabaseId }
      - explain: { path: location }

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

  - id: aks-node-os-channel
    at: 6.0.0
    reason: >-
      nodeOsUpgradeChannel now defaults to NodeImage, which reimages the nodes as new images appear. If the cluster has
      another channel, write it in the program.
    source: https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.0.0/website/docs/guides/4.0-upgrade-guide.html.markdown
    evidence: reported
    types: [azure:containerservice/kubernetesCluster:KubernetesCluster]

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
