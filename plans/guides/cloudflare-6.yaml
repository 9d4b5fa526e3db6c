provider: cloudflare
major: 6
source: https://github.com/cloudflare/terraform-provider-cloudflare/blob/main/docs/guides/version-5-upgrade.md
items:
  - { what: Start from the last release of the major before, rules: [last-5] }
  - { what: State from Terraform 0.11 cannot be read, by: no-effect, why: Pulumi does not store that format. }
  - { what: The tool tf-migrate rewrites configuration, by: no-effect, why: It reads only Terraform files. }
  - { what: The provider loses its retry and logging settings, rules: [provider-settings-removed] }
  - what: AccessApplication has other properties and is now ZeroTrustAccessApplication
    by: changed-property
    types: [cloudflare:index/accessApplication:AccessApplication]
    properties:
      - corsHeaders
      - domainType
      - policies
      - saasApp.customAttributes.source.nameByIdp
      - saasApp.refreshTokenOptions
      - targetCriterias.targetAttributes
  - { what: AccessApplication has new shapes for corsHeaders and policies, rules: [access-application-shapes] }
  - { what: AccessApplication gets a new aud if it is replaced, rules: [application-audience] }
  - what: AccessCaCertificate has other properties and is now ZeroTrustAccessShortLivedCertificate
    by: changed-property
    types: [cloudflare:index/accessCaCertificate:AccessCaCertificate]
    properties: [applicationId, appId]
  - what: AccessCustomPage has other properties and is now ZeroTrustAccessCustomPage
    by: changed-property
    types: [cloudflare:index/accessCustomPage:AccessCustomPage]
    properties: [appCount, zoneId, accountId, customHtml]
  - what: AccessGroup has other properties and is now ZeroTrustAccessGroup
    by: changed-property
    types: [cloudflare:index/accessGroup:AccessGroup]
    properties:
      - includes.anyValidServiceToken
      - includes.authContexts
      - includes.authMethod
      - includes.azures
      - includes.certificate
      - includes.commonName
      - includes.commonNames
      - includes.devicePostures
      - includes.emailDomains
      - includes.emailLists
      - includes.emails
      - includes.everyone
      - includes.geos
      - includes.githubs
      - includes.groups
      - includes.gsuites
      - includes.ipLists
      - includes.ips
      - includes.loginMethods
      - includes.oktas
      - includes.samls
      - includes.serviceTokens
  - { what: AccessGroup has its conditions as objects, rules: [access-conditions] }
  - what: AccessIdentityProvider has other properties and is now ZeroTrustAccessIdentityProvider
    by: changed-property
    types: [cloudflare:index/accessIdentityProvider:AccessIdentityProvider]
    properties: [configs, scimConfigs, config]
  - what: AccessKeysConfiguration has other properties and is now ZeroTrustAccessKeyConfiguration
    by: changed-property
    types: [cloudflare:index/accessKeysConfiguration:AccessKeysConfiguration]
    properties: [keyRotationIntervalDays]
  - what: AccessMutualTlsCertificate has other properties and is now ZeroTrustAccessMtlsCertificate
    by: changed-property
    types: [cloudflare:index/accessMutualTlsCertificate:AccessMutualTlsCertificate]
    properties: [certificate]
  - what: AccessMutualTlsHostnameSettings has other properties and is now ZeroTrustAccessMtlsHostnameSettings
    by: changed-property
    types: [cloudflare:index/accessMutualTlsHostnameSettings:AccessMutualTlsHostnameSettings]
    properties: [settings]
  - what: AccessOrganization has other properties and is now ZeroTrustOrganization
    by: changed-property
    types: [cloudflare:index/accessOrganization:AccessOrganization]
    properties: [customPages, loginDesigns]
  - what: AccessPolicy has other properties and is now ZeroTrustAccessPolicy
    by: changed-property
    types: [cloudflare:index/accessPolicy:AccessPolicy]
    properties:
      - applicationId
      - connectionRules.ssh
      - includes.anyValidServiceToken
      - includes.authContexts
      - includes.authMethod
      - includes.azures
      - includes.certificate
      - includes.commonName
      - includes.commonNames
      - includes.devicePostures
      - includes.emailDomains
      - includes.emailLists
      - includes.emails
      - includes.everyone
      - includes.geos
      - includes.githubs
      - includes.groups
      - includes.gsuites
      - includes.ipLists
      - includes.ips
      - includes.loginMethods
      - includes.oktas
      - includes.samls
      - includes.serviceTokens
      - precedence
      - zoneId
      - accountId
  - { what: AccessPolicy no longer belongs to one application, rules: [application-policies] }
  - { what: AccessPolicy has a default sessionDuration, rules: [policy-session-duration] }
  - { what: AccessPolicy has its conditions as objects, rules: [access-policy-includes, access-conditions] }
  - what: AccessRule has attributes in place of blocks
    by: no-effect
    why: Its properties keep their shapes in Pulumi.
  - what: AccessServiceToken has other properties and is now ZeroTrustAccessServiceToken
    by: changed-property
    types: [cloudflare:index/accessServiceToken:AccessServiceToken]
    properties: [minDaysForRenewal]
  - { what: AccessServiceToken is no longer renewed early, rules: [no-early-renewal] }
  - what: AccessTag has other properties and is now ZeroTrustAccessTag
    by: changed-property
    types: [cloudflare:index/accessTag:AccessTag]
    properties: [appCount, zoneId, accountId]
  - what: Account has other properties
    by: changed-property
    types: [cloudflare:index/account:Account]
    properties: [enforceTwofactor]
  - what: AccountMember has other properties
    by: changed-property
    types: [cloudflare:index/accountMember:AccountMember]
    properties: [emailAddress, roleIds, email]
  - what: AddressMap has other properties
    by: changed-property
    types: [cloudflare:index/addressMap:AddressMap]
    properties: [ips, memberships.canDelete]
  - { what: AddressMap holds values of a new shape, rules: [reshaped-values] }
  - what: ApiShield has other properties
    by: changed-property
    types: [cloudflare:index/apiShield:ApiShield]
    properties: [authIdCharacteristics]
  - what: ApiShieldSchema has other properties
    by: changed-property
    types: [cloudflare:index/apiShieldSchema:ApiShieldSchema]
    properties: [validationEnabled, file, kind]
  - what: ApiToken has other properties
    by: changed-property
    types: [cloudflare:index/apiToken:ApiToken]
    properties: [policies.permissionGroups, policies.resources]
  - { what: ApiToken has a new shape for policies, rules: [api-token-policies] }
  - { what: Argo is gone, by: removed-type, types: [cloudflare:index/argo:Argo] }
  - what: AuthenticatedOriginPulls has other properties
    by: changed-property
    types: [cloudflare:index/authenticatedOriginPulls:AuthenticatedOriginPulls]
    properties: [authenticatedOriginPullsCertificate, configs]
  - { what: AuthenticatedOriginPulls is split by zone and hostname, rules: [origin-pulls-split] }
  - what: AuthenticatedOriginPullsCertificate has other properties
    by: changed-property
    types: [cloudflare:index/authenticatedOriginPullsCertificate:AuthenticatedOriginPullsCertificate]
    properties: [type]
  - { what: AuthenticatedOriginPullsCertificate is split by zone and hostname, rules: [hostname-certificates] }
  - what: ByoIpPrefix has other properties
    by: changed-property
    types: [cloudflare:index/byoIpPrefix:ByoIpPrefix]
    properties: [advertisement, prefixId, asn, cidr]
  - what: CertificatePack has other properties
    by: changed-property
    types: [cloudflare:index/certificatePack:CertificatePack]
    properties: [validationRecords.cnameName, waitForActiveStatus]
  - what: CloudConnectorRules has other properties
    by: changed-property
    types: [cloudflare:index/cloudConnectorRules:CloudConnectorRules]
    properties: [rules.provider, rules]
  - what: ContentScanning has other properties
    by: changed-property
    types: [cloudflare:index/contentScanning:ContentScanning]
    properties: [enabled, value]
  - what: ContentScanningExpression has other properties
    by: changed-property
    types: [cloudflare:index/contentScanningExpression:ContentScanningExpression]
    properties: [bodies]
  - what: CustomHostname has other properties
    by: changed-property
    types: [cloudflare:index/customHostname:CustomHostname]
    properties: [ownershipVerification, ownershipVerificationHttp, ssls, waitForSslPendingValidation]
  - { what: CustomHostname no longer waits for validation, rules: [no-wait-for-validation] }
  - what: CustomPages has other properties
    by: changed-property
    types: [cloudflare:index/customPages:CustomPages]
    properties: [type, identifier, state]
  - what: CustomSsl has other properties
    by: changed-property
    types: [cloudflare:index/customSsl:CustomSsl]
    properties: [customSslOptions, customSslPriorities, certificate]
  - { what: DeviceDexTest is gone, by: removed-type, types: [cloudflare:index/deviceDexTest:DeviceDexTest] }
  - what: DeviceManagedNetworks has a new name
    by: no-effect
    why: The old name still works, and the new one is its alias.
  - what: DevicePolicyCertificates is gone
    by: removed-type
    types: [cloudflare:index/devicePolicyCertificates:DevicePolicyCertificates]
  - what: DevicePostureIntegration has other properties and is now ZeroTrustDevicePostureIntegration
    by: changed-property
    types: [cloudflare:index/devicePostureIntegration:DevicePostureIntegration]
    properties: [configs, identifier, config, interval]
  - what: DevicePostureRule has other properties and is now ZeroTrustDevicePostureRule
    by: changed-property
    types: [cloudflare:index/devicePostureRule:DevicePostureRule]
    properties: [inputs]
  - what: DeviceSettingsPolicy has two successors
    by: removed-type
    types: [cloudflare:index/deviceSettingsPolicy:DeviceSettingsPolicy]
  - { what: DlpProfile is gone, by: removed-type, types: [cloudflare:index/dlpProfile:DlpProfile] }
  - what: EmailRoutingCatchAll has attributes in place of blocks
    by: no-effect
    why: Its properties keep their shapes in Pulumi.
  - what: EmailRoutingRule has other properties
    by: changed-property
    types: [cloudflare:index/emailRoutingRule:EmailRoutingRule]
    properties: [actions, matchers]
  - what: FallbackDomain became ZeroTrustLocalFallbackDomain
    by: removed-type
    types: [cloudflare:index/fallbackDomain:FallbackDomain]
  - what: Filter has other properties
    by: changed-property
    types: [cloudflare:index/filter:Filter]
    properties: [bodies]
  - what: FirewallRule has other properties
    by: changed-property
    types: [cloudflare:index/firewallRule:FirewallRule]
    properties: [action, filterId, filter]
  - { what: FirewallRule holds values of a new shape, rules: [reshaped-values] }
  - { what: GreTunnel became MagicWanGreTunnel, by: removed-type, types: [cloudflare:index/greTunnel:GreTunnel] }
  - what: Healthcheck has other properties
    by: changed-property
    types: [cloudflare:index/healthcheck:Healthcheck]
    properties: [allowInsecure, expectedBody, expectedCodes, followRedirects, headers, method, path, port]
  - what: HostnameTlsSetting has other properties
    by: changed-property
    types: [cloudflare:index/hostnameTlsSetting:HostnameTlsSetting]
    properties: [setting, value, settingId]
  - what: HostnameTlsSettingCiphers is gone
    by: removed-type
    types: [cloudflare:index/hostnameTlsSettingCiphers:HostnameTlsSettingCiphers]
  - what: HyperdriveConfig has other properties
    by: changed-property
    types: [cloudflare:index/hyperdriveConfig:HyperdriveConfig]
    properties: [resourceId]
  - what: InfrastructureAccessTarget is gone
    by: removed-type
    types: [cloudflare:index/infrastructureAccessTarget:InfrastructureAccessTarget]
  - what: IpsecTunnel became MagicWanIpsecTunnel
    by: removed-type
    types: [cloudflare:index/ipsecTunnel:IpsecTunnel]
  - what: List has other properties
    by: changed-property
    types: [cloudflare:index/list:List]
    properties: [items.value]
  - { what: List has a new shape for items, rules: [list-item-values, early-6-migrations] }
  - what: ListItem has attributes in place of blocks
    by: no-effect
    why: Its properties keep their shapes in Pulumi.
  - what: LoadBalancer has other properties
    by: changed-property
    types: [cloudflare:index/loadBalancer:LoadBalancer]
    properties:
      - adaptiveRoutings
      - countryPools
      - defaultPoolIds
      - fallbackPoolId
      - locationStrategies
      - popPools
      - randomSteerings
      - regionPools
      - rules.overrides
      - sessionAffinityAttributes
      - defaultPools
      - fallbackPool
  - { what: LoadBalancer holds values of a new shape, rules: [reshaped-values] }
  - what: LoadBalancerMonitor has other properties
    by: changed-property
    types: [cloudflare:index/loadBalancerMonitor:LoadBalancerMonitor]
    properties: [headers]
  - what: LoadBalancerPool has other properties
    by: changed-property
    types: [cloudflare:index/loadBalancerPool:LoadBalancerPool]
    properties: [loadSheddings, originSteerings, origins.headers]
  - what: LogpullRetention has other properties
    by: changed-property
    types: [cloudflare:index/logpullRetention:LogpullRetention]
    properties: [enabled]
  - what: LogpushJob has other properties
    by: changed-property
    types: [cloudflare:index/logpushJob:LogpushJob]
    properties: [outputOptions.cve20214428]
  - what: LogpushOwnershipChallenge has other properties
    by: changed-property
    types: [cloudflare:index/logpushOwnershipChallenge:LogpushOwnershipChallenge]
    properties: [ownershipChallengeFilename]
  - what: MagicFirewallRuleset is gone
    by: removed-type
    types: [cloudflare:index/magicFirewallRuleset:MagicFirewallRuleset]
  - what: MagicWanGreTunnel has other properties
    by: changed-property
    types: [cloudflare:index/magicWanGreTunnel:MagicWanGreTunnel]
    properties: [healthCheckEnabled, healthCheckTarget, healthCheckType, accountId]
  - what: MagicWanIpsecTunnel has other properties
    by: changed-property
    types: [cloudflare:index/magicWanIpsecTunnel:MagicWanIpsecTunnel]
    properties:
      - fqdnId
      - healthCheckDirection
      - healthCheckEnabled
      - healthCheckRate
      - healthCheckTarget
      - healthCheckType
      - hexId
      - remoteId
      - userId
      - accountId
  - what: MagicWanStaticRoute has other properties
    by: changed-property
    types: [cloudflare:index/magicWanStaticRoute:MagicWanStaticRoute]
    properties: [coloNames, coloRegions, accountId]
  - what: ManagedHeaders has a new name
    by: no-effect
    why: The old name still works, and the new one is its alias.
  - what: NotificationPolicy has other properties
    by: changed-property
    types: [cloudflare:index/notificationPolicy:NotificationPolicy]
    properties: [emailIntegrations, pagerdutyIntegrations, webhooksIntegrations, mechanisms]
  - what: NotificationPolicyWebhooks has other properties
    by: changed-property
    types: [cloudflare:index/notificationPolicyWebhooks:NotificationPolicyWebhooks]
    properties: [url]
  - what: OriginCaCertificate has other properties
    by: changed-property
    types: [cloudflare:index/originCaCertificate:OriginCaCertificate]
    properties: [minDaysForRenewal]
  - { what: OriginCaCertificate is no longer renewed early, rules: [no-early-renewal] }
  - what: PageRule has other properties
    by: changed-property
    types: [cloudflare:index/pageRule:PageRule]
    properties:
      - actions.browserCacheTtl
      - actions.cacheKeyFields.queryString.ignore
      - actions.cacheTtlByStatuses
      - actions.disableRailgun
      - actions.minifies
      - actions.serverSideExclude
  - what: PagesDomain has other properties
    by: changed-property
    types: [cloudflare:index/pagesDomain:PagesDomain]
    properties: [domain, name]
  - what: PagesProject has other properties
    by: changed-property
    types: [cloudflare:index/pagesProject:PagesProject]
    properties:
      - deploymentConfigs.production.d1Databases
      - deploymentConfigs.production.durableObjectNamespaces
      - deploymentConfigs.production.environmentVariables
      - deploymentConfigs.production.kvNamespaces
      - deploymentConfigs.production.r2Buckets
      - deploymentConfigs.production.secrets
      - deploymentConfigs.production.serviceBindings
      - source.config.productionDeploymentEnabled
  - { what: PagesProject holds values of a new shape, rules: [reshaped-values] }
  - what: Queue has other properties
    by: changed-property
    types: [cloudflare:index/queue:Queue]
    properties: [name, queueName]
  - { what: R2Bucket takes location for its hint, by: no-effect, why: The last 5.x uses that name already. }
  - what: RateLimit has other properties
    by: changed-property
    types: [cloudflare:index/rateLimit:RateLimit]
    properties:
      - bypassUrlPatterns
      - correlate
      - description
      - disabled
      - match.request.urlPattern
      - match.response.headers
      - match.response.statuses
      - match
  - what: Record has other properties and is now DnsRecord
    by: changed-property
    types: [cloudflare:index/record:Record]
    properties: [allowOverwrite, data.content, data.flags, data.name, data.proto, hostname, metadata, value, ttl]
  - { what: Record needs its full name, by: preview, types: [cloudflare:index/record:Record] }
  - { what: RegionalHostname loses its timeouts block, by: no-effect, why: Pulumi never had it as a property. }
  - what: RiskBehavior has other properties and is now ZeroTrustRiskBehavior
    by: changed-property
    types: [cloudflare:index/riskBehavior:RiskBehavior]
    properties: [behaviors]
  - { what: RiskBehavior holds values of a new shape, rules: [reshaped-values] }
  - what: Ruleset has other properties
    by: changed-property
    types: [cloudflare:index/ruleset:Ruleset]
    properties:
      - rules.actionParameters.autominifies
      - rules.actionParameters.cacheKey.customKey.queryString.excludes
      - rules.actionParameters.cacheKey.customKey.queryString.includes
      - rules.actionParameters.cookieFields
      - rules.actionParameters.disableRailgun
      - rules.actionParameters.edgeTtl.statusCodeTtls.statusCodeRanges
      - rules.actionParameters.headers
      - rules.actionParameters.requestFields
      - rules.actionParameters.responseFields
      - rules.actionParameters.responses
      - rules.actionParameters.rules
      - rules.actionParameters.uri.origin
  - { what: Ruleset has headers and skipped rules as maps, rules: [ruleset-headers, ruleset-skipped-rules] }
  - what: Snippet has other properties
    by: changed-property
    types: [cloudflare:index/snippet:Snippet]
    properties: [mainModule, name, files, metadata, snippetName]
  - what: SnippetRules has other properties
    by: changed-property
    types: [cloudflare:index/snippetRules:SnippetRules]
    properties: [rules]
  - what: SpectrumApplication has other properties
    by: changed-property
    types: [cloudflare:index/spectrumApplication:SpectrumApplication]
    properties: [originPort, originPortRange]
  - { what: SplitTunnel has two successors, by: removed-type, types: [cloudflare:index/splitTunnel:SplitTunnel] }
  - what: StaticRoute has other properties and is now MagicWanStaticRoute
    by: changed-property
    types: [cloudflare:index/staticRoute:StaticRoute]
    properties: [coloNames, coloRegions, accountId]
  - what: TeamsAccount has other properties and is now ZeroTrustGatewaySettings
    by: changed-property
    types: [cloudflare:index/teamsAccount:TeamsAccount]
    properties:
      - activityLogEnabled
      - antivirus
      - blockPage
      - bodyScanning
      - certificate
      - customCertificate
      - extendedEmailMatching
      - fips
      - logging
      - nonIdentityBrowserIsolationEnabled
      - payloadLog
      - protocolDetectionEnabled
      - proxy
      - sshSessionLog
      - tlsDecryptEnabled
      - urlBrowserIsolationEnabled
  - what: TeamsList has other properties and is now ZeroTrustList
    by: changed-property
    types: [cloudflare:index/teamsList:TeamsList]
    properties: [items, itemsWithDescriptions]
  - { what: TeamsList holds values of a new shape, rules: [reshaped-values] }
  - what: TeamsLocation has other properties and is now ZeroTrustDnsLocation
    by: changed-property
    types: [cloudflare:index/teamsLocation:TeamsLocation]
    properties:
      - anonymizedLogsEnabled
      - endpoints.doh.authenticationEnabled
      - endpoints.dot.authenticationEnabled
      - endpoints.dot.requireToken
      - endpoints.ipv4.authenticationEnabled
      - endpoints.ipv6.authenticationEnabled
  - what: TeamsProxyEndpoint has a new name
    by: no-effect
    why: The old name still works, and the new one is its alias.
  - what: TeamsRule has other properties and is now ZeroTrustGatewayPolicy
    by: changed-property
    types: [cloudflare:index/teamsRule:TeamsRule]
    properties:
      - ruleSettings.addHeaders
      - ruleSettings.bisoAdminControls.disableClipboardRedirection
      - ruleSettings.bisoAdminControls.disableCopyPaste
      - ruleSettings.bisoAdminControls.disableDownload
      - ruleSettings.bisoAdminControls.disableKeyboard
      - ruleSettings.bisoAdminControls.disablePrinting
      - ruleSettings.bisoAdminControls.disableUpload
      - ruleSettings.blockPageReason
      - ruleSettings.notificationSettings.message
  - { what: TeamsRule holds values of a new shape, rules: [reshaped-values] }
  - what: TieredCache has other properties
    by: changed-property
    types: [cloudflare:index/tieredCache:TieredCache]
    properties: [cacheType, value]
  - what: Tunnel has other properties and is now ZeroTrustTunnelCloudflared
    by: changed-property
    types: [cloudflare:index/tunnel:Tunnel]
    properties: [cname, secret, tunnelToken]
  - what: TunnelConfig has other properties and is now ZeroTrustTunnelCloudflaredConfig
    by: changed-property
    types: [cloudflare:index/tunnelConfig:TunnelConfig]
    properties:
      - config.ingressRules
      - config.originRequest.bastionMode
      - config.originRequest.connectTimeout
      - config.originRequest.ipRules
      - config.originRequest.keepAliveTimeout
      - config.originRequest.proxyAddress
      - config.originRequest.proxyPort
      - config.originRequest.tcpKeepAlive
      - config.originRequest.tlsTimeout
      - config.warpRouting
  - { what: TunnelConfig holds values of a new shape, rules: [reshaped-values] }
  - { what: TunnelRoute has a new name, by: no-effect, why: "The old name still works, and the new one is its alias." }
  - what: TunnelVirtualNetwork has a new name
    by: no-effect
    why: The old name still works, and the new one is its alias.
  - what: TurnstileWidget needs its domains in alphabetical order
    by: preview
    types: [cloudflare:index/turnstileWidget:TurnstileWidget]
  - what: WaitingRoom has attributes in place of blocks
    by: no-effect
    why: Its properties keep their shapes in Pulumi.
  - what: WaitingRoomRules has other properties
    by: changed-property
    types: [cloudflare:index/waitingRoomRules:WaitingRoomRules]
    properties: [rules.id, rules.status, rules.version, rules]
  - what: WebAnalyticsSite has other properties
    by: changed-property
    types: [cloudflare:index/webAnalyticsSite:WebAnalyticsSite]
    properties: [rulesetId]
  - what: WorkerCronTrigger has other properties and is now WorkersCronTrigger
    by: changed-property
    types: [cloudflare:index/workerCronTrigger:WorkerCronTrigger]
    properties: [schedules]
  - { what: WorkerCronTrigger holds values of a new shape, rules: [reshaped-values] }
  - { what: WorkerDomain has a new name, by: no-effect, why: "The old name still works, and the new one is its alias." }
  - { what: WorkerRoute is gone, by: removed-type, types: [cloudflare:index/workerRoute:WorkerRoute] }
  - what: WorkerScript has other properties and is now WorkersScript
    by: changed-property
    types: [cloudflare:index/workerScript:WorkerScript]
    properties:
      - analyticsEngineBindings
      - d1DatabaseBindings
      - dispatchNamespace
      - hyperdriveConfigBindings
      - kvNamespaceBindings
      - module
      - name
      - placements
      - plainTextBindings
      - queueBindings
      - r2BucketBindings
      - secretTextBindings
      - serviceBindings
      - tags
      - webassemblyBindings
      - scriptName
  - { what: WorkerScript has one list of bindings, rules: [worker-bindings] }
  - { what: WorkerSecret gives way to bindings, rules: [worker-secrets-removed] }
  - what: WorkersCronTrigger has other properties
    by: changed-property
    types: [cloudflare:index/workersCronTrigger:WorkersCronTrigger]
    properties: [schedules]
  - { what: WorkersCronTrigger holds values of a new shape, rules: [reshaped-values] }
  - { what: WorkersDomain is gone, by: removed-type, types: [cloudflare:index/workersDomain:WorkersDomain] }
  - what: WorkersForPlatformsNamespace has a new name
    by: no-effect
    why: The old name still works, and the new one is its alias.
  - what: WorkersKv has other properties
    by: changed-property
    types: [cloudflare:index/workersKv:WorkersKv]
    properties: [key, keyName]
  - what: WorkersRoute has other properties
    by: changed-property
    types: [cloudflare:index/workersRoute:WorkersRoute]
    properties: [scriptName]
  - what: WorkersScript has other properties
    by: changed-property
    types: [cloudflare:index/workersScript:WorkersScript]
    properties:
      - analyticsEngineBindings
      - d1DatabaseBindings
      - dispatchNamespace
      - hyperdriveConfigBindings
      - kvNamespaceBindings
      - module
      - name
      - placements
      - plainTextBindings
      - queueBindings
      - r2BucketBindings
      - secretTextBindings
      - serviceBindings
      - tags
      - webassemblyBindings
      - scriptName
  - { what: WorkersScript has one list of bindings, rules: [worker-bindings] }
  - { what: WorkersSecret gives way to bindings, rules: [worker-secrets-removed] }
  - what: ZeroTrustAccessApplication has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessApplication:ZeroTrustAccessApplication]
    properties:
      - corsHeaders
      - domainType
      - policies
      - saasApp.customAttributes.source.nameByIdp
      - saasApp.refreshTokenOptions
      - targetCriterias.targetAttributes
  - { what: ZeroTrustAccessApplication has new shapes for corsHeaders and policies, rules: [access-application-shapes] }
  - { what: ZeroTrustAccessApplication gets a new aud if it is replaced, rules: [application-audience] }
  - what: ZeroTrustAccessCustomPage has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessCustomPage:ZeroTrustAccessCustomPage]
    properties: [appCount, zoneId, accountId, customHtml]
  - what: ZeroTrustAccessGroup has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessGroup:ZeroTrustAccessGroup]
    properties:
      - includes.anyValidServiceToken
      - includes.authContexts
      - includes.authMethod
      - includes.azures
      - includes.certificate
      - includes.commonName
      - includes.commonNames
      - includes.devicePostures
      - includes.emailDomains
      - includes.emailLists
      - includes.emails
      - includes.everyone
      - includes.externalEvaluations
      - includes.geos
      - includes.githubs
      - includes.groups
      - includes.gsuites
      - includes.ipLists
      - includes.ips
      - includes.loginMethods
      - includes.oktas
      - includes.samls
      - includes.serviceTokens
  - { what: ZeroTrustAccessGroup has its conditions as objects, rules: [access-conditions] }
  - what: ZeroTrustAccessIdentityProvider has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessIdentityProvider:ZeroTrustAccessIdentityProvider]
    properties: [configs, scimConfigs, config]
  - what: ZeroTrustAccessMtlsCertificate has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessMtlsCertificate:ZeroTrustAccessMtlsCertificate]
    properties: [certificate]
  - what: ZeroTrustAccessMtlsHostnameSettings has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessMtlsHostnameSettings:ZeroTrustAccessMtlsHostnameSettings]
    properties: [settings]
  - what: ZeroTrustAccessOrganization is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustAccessOrganization:ZeroTrustAccessOrganization]
  - what: ZeroTrustAccessPolicy has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessPolicy:ZeroTrustAccessPolicy]
    properties:
      - applicationId
      - connectionRules.ssh
      - includes.anyValidServiceToken
      - includes.authContexts
      - includes.authMethod
      - includes.azures
      - includes.certificate
      - includes.commonName
      - includes.commonNames
      - includes.devicePostures
      - includes.emailDomains
      - includes.emailLists
      - includes.emails
      - includes.everyone
      - includes.externalEvaluations
      - includes.geos
      - includes.githubs
      - includes.groups
      - includes.gsuites
      - includes.ipLists
      - includes.ips
      - includes.loginMethods
      - includes.oktas
      - includes.samls
      - includes.serviceTokens
      - precedence
      - zoneId
      - accountId
  - { what: ZeroTrustAccessPolicy no longer belongs to one application, rules: [application-policies] }
  - { what: ZeroTrustAccessPolicy has a default sessionDuration, rules: [policy-session-duration] }
  - { what: ZeroTrustAccessPolicy has its conditions as objects, rules: [access-policy-includes, access-conditions] }
  - what: ZeroTrustAccessServiceToken has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessServiceToken:ZeroTrustAccessServiceToken]
    properties: [minDaysForRenewal]
  - { what: ZeroTrustAccessServiceToken is no longer renewed early, rules: [no-early-renewal] }
  - what: ZeroTrustAccessShortLivedCertificate has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessShortLivedCertificate:ZeroTrustAccessShortLivedCertificate]
    properties: [applicationId, appId]
  - what: ZeroTrustAccessTag has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustAccessTag:ZeroTrustAccessTag]
    properties: [appCount, zoneId, accountId]
  - what: ZeroTrustDeviceCertificates is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustDeviceCertificates:ZeroTrustDeviceCertificates]
  - what: ZeroTrustDeviceManagedNetworks has attributes in place of blocks
    by: no-effect
    why: Its properties keep their shapes in Pulumi.
  - what: ZeroTrustDevicePostureIntegration has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustDevicePostureIntegration:ZeroTrustDevicePostureIntegration]
    properties: [configs, identifier, config, interval]
  - what: ZeroTrustDevicePostureRule has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustDevicePostureRule:ZeroTrustDevicePostureRule]
    properties: [inputs]
  - what: ZeroTrustDeviceProfiles is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustDeviceProfiles:ZeroTrustDeviceProfiles]
  - what: ZeroTrustDexTest has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustDexTest:ZeroTrustDexTest]
    properties: [created, updated]
  - what: ZeroTrustDlpProfile is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustDlpProfile:ZeroTrustDlpProfile]
  - what: ZeroTrustDnsLocation has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustDnsLocation:ZeroTrustDnsLocation]
    properties:
      - anonymizedLogsEnabled
      - endpoints.doh.authenticationEnabled
      - endpoints.dot.authenticationEnabled
      - endpoints.dot.requireToken
      - endpoints.ipv4.authenticationEnabled
      - endpoints.ipv6.authenticationEnabled
  - what: ZeroTrustGatewayCertificate has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustGatewayCertificate:ZeroTrustGatewayCertificate]
    properties: [custom, gatewayManaged, qsPackId]
  - what: ZeroTrustGatewayPolicy has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustGatewayPolicy:ZeroTrustGatewayPolicy]
    properties:
      - ruleSettings.addHeaders
      - ruleSettings.bisoAdminControls.disableClipboardRedirection
      - ruleSettings.bisoAdminControls.disableCopyPaste
      - ruleSettings.bisoAdminControls.disableDownload
      - ruleSettings.bisoAdminControls.disableKeyboard
      - ruleSettings.bisoAdminControls.disablePrinting
      - ruleSettings.bisoAdminControls.disableUpload
      - ruleSettings.blockPageReason
      - ruleSettings.notificationSettings.message
  - { what: ZeroTrustGatewayPolicy holds values of a new shape, rules: [reshaped-values] }
  - what: ZeroTrustGatewaySettings has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustGatewaySettings:ZeroTrustGatewaySettings]
    properties:
      - activityLogEnabled
      - antivirus
      - blockPage
      - bodyScanning
      - certificate
      - customCertificate
      - extendedEmailMatching
      - fips
      - logging
      - nonIdentityBrowserIsolationEnabled
      - payloadLog
      - protocolDetectionEnabled
      - proxy
      - sshSessionLog
      - tlsDecryptEnabled
      - urlBrowserIsolationEnabled
  - what: ZeroTrustInfrastructureAccessTarget is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustInfrastructureAccessTarget:ZeroTrustInfrastructureAccessTarget]
  - what: ZeroTrustKeyAccessKeyConfiguration is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustKeyAccessKeyConfiguration:ZeroTrustKeyAccessKeyConfiguration]
  - what: ZeroTrustList has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustList:ZeroTrustList]
    properties: [items, itemsWithDescriptions]
  - { what: ZeroTrustList holds values of a new shape, rules: [reshaped-values] }
  - what: ZeroTrustLocalFallbackDomain has other properties and is now ZeroTrustDeviceCustomProfileLocalDomainFallback
    by: changed-property
    types: [cloudflare:index/zeroTrustLocalFallbackDomain:ZeroTrustLocalFallbackDomain]
    properties: [policyId]
  - what: ZeroTrustRiskBehavior has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustRiskBehavior:ZeroTrustRiskBehavior]
    properties: [behaviors]
  - { what: ZeroTrustRiskBehavior holds values of a new shape, rules: [reshaped-values] }
  - what: ZeroTrustRiskScoreIntegration is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustRiskScoreIntegration:ZeroTrustRiskScoreIntegration]
  - what: ZeroTrustSplitTunnel is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustSplitTunnel:ZeroTrustSplitTunnel]
  - what: ZeroTrustTunnelCloudflared has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustTunnelCloudflared:ZeroTrustTunnelCloudflared]
    properties: [cname, secret, tunnelToken]
  - what: ZeroTrustTunnelCloudflaredConfig has other properties
    by: changed-property
    types: [cloudflare:index/zeroTrustTunnelCloudflaredConfig:ZeroTrustTunnelCloudflaredConfig]
    properties:
      - config.ingressRules
      - config.originRequest.bastionMode
      - config.originRequest.connectTimeout
      - config.originRequest.ipRules
      - config.originRequest.keepAliveTimeout
      - config.originRequest.proxyAddress
      - config.originRequest.proxyPort
      - config.originRequest.tcpKeepAlive
      - config.originRequest.tlsTimeout
      - config.warpRouting
  - { what: ZeroTrustTunnelCloudflaredConfig holds values of a new shape, rules: [reshaped-values] }
  - what: ZeroTrustTunnelRoute is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustTunnelRoute:ZeroTrustTunnelRoute]
  - what: ZeroTrustTunnelVirtualNetwork is gone
    by: removed-type
    types: [cloudflare:index/zeroTrustTunnelVirtualNetwork:ZeroTrustTunnelVirtualNetwork]
  - what: Zone has other properties
    by: changed-property
    types: [cloudflare:index/zone:Zone]
    properties: [accountId, jumpStart, meta, plan, zone, account, name]
  - { what: Zone leaves its plan to ZoneSubscription, rules: [zone-plan] }
  - what: ZoneCacheReserve has other properties
    by: changed-property
    types: [cloudflare:index/zoneCacheReserve:ZoneCacheReserve]
    properties: [enabled]
  - what: ZoneCacheVariants has other properties
    by: changed-property
    types: [cloudflare:index/zoneCacheVariants:ZoneCacheVariants]
    properties: [avifs, bmps, gifs, jp2s, jpegs, jpg2s, jpgs, pngs, tiffs, tifs, webps, value]
  - what: ZoneSettingsOverride gives way to one ZoneSetting for each setting
    rules: [zone-settings-override-removed]
  - { what: getGatewayAppTypes has a new name, by: program-error }
  - what: The DLP profile types for custom and predefined profiles have new names
    by: no-effect
    why: 5.x has only DlpProfile and ZeroTrustDlpProfile.
