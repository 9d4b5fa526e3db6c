provider: cloudflare
major: 5
source: https://github.com/cloudflare/terraform-provider-cloudflare/blob/main/docs/guides/version-4-upgrade.md
items:
  - { what: Start from the last release of the major before, rules: [last-4] }
  - { what: The provider loses accountId, rules: [account-id-setting-removed] }
  - { what: Zone needs accountId, by: changed-property, types: [cloudflare:index/zone:Zone], properties: [accountId] }
  - what: LoadBalancerPool needs accountId
    by: changed-property
    types: [cloudflare:index/loadBalancerPool:LoadBalancerPool]
    properties: [accountId]
  - what: LoadBalancerMonitor needs accountId
    by: changed-property
    types: [cloudflare:index/loadBalancerMonitor:LoadBalancerMonitor]
    properties: [accountId]
  - what: AccountMember needs accountId
    by: changed-property
    types: [cloudflare:index/accountMember:AccountMember]
    properties: [accountId]
  - what: WorkersKvNamespace needs accountId
    by: changed-property
    types: [cloudflare:index/workersKvNamespace:WorkersKvNamespace]
    properties: [accountId]
  - what: WorkersKv needs accountId
    by: changed-property
    types: [cloudflare:index/workersKv:WorkersKv]
    properties: [accountId]
  - what: WorkerScript needs accountId
    by: changed-property
    types: [cloudflare:index/workerScript:WorkerScript]
    properties: [accountId]
  - { what: WorkerCronTrigger needs accountId, by: no-effect, why: The last 4.x needs it already. }
  - { what: AccessRule no longer falls back to the user level, rules: [user-level-resources] }
  - { what: LoadBalancer no longer falls back to the user level, rules: [user-level-resources] }
  - { what: LoadBalancerMonitor no longer falls back to the user level, rules: [user-level-resources] }
  - { what: LoadBalancerPool no longer falls back to the user level, rules: [user-level-resources] }
  - what: The client no longer builds URLs from a global account
    by: no-effect
    why: It is internal to the provider.
  - { what: Ruleset is rewritten and may need a new import, rules: [ruleset-rewritten] }
  - what: Ruleset takes enabled in place of status
    by: changed-property
    types: [cloudflare:index/ruleset:Ruleset]
    properties:
      - rules.logging.status
      - rules.actionParameters.overrides.status
      - rules.actionParameters.overrides.categories.status
      - rules.actionParameters.overrides.rules.status
  - { what: SpectrumApplication has edgeIps as an object that needs a type, rules: [spectrum-edge-ips] }
  - what: SpectrumApplication loses edgeIpConnectivity
    by: changed-property
    types: [cloudflare:index/spectrumApplication:SpectrumApplication]
    properties: [edgeIpConnectivity]
  - { what: LoadBalancer has sessionAffinityAttributes as a list of objects, rules: [session-affinity-attributes] }
  - { what: LoadBalancer has drainDuration as a number, rules: [session-affinity-attributes] }
  - { what: ArgoTunnel became Tunnel, by: removed-type, types: [cloudflare:index/argoTunnel:ArgoTunnel] }
  - { what: AccessBookmark is gone, by: removed-type, types: [cloudflare:index/accessBookmark:AccessBookmark] }
  - { what: WafGroup is gone, by: removed-type, types: [cloudflare:index/wafGroup:WafGroup] }
  - { what: WafOverride is gone, by: removed-type, types: [cloudflare:index/wafOverride:WafOverride] }
  - { what: WafPackage is gone, by: removed-type, types: [cloudflare:index/wafPackage:WafPackage] }
  - { what: WafRule is gone, by: removed-type, types: [cloudflare:index/wafRule:WafRule] }
  - { what: IpList is gone, by: removed-type, types: [cloudflare:index/ipList:IpList] }
  - { what: getWafGroups is gone, by: program-error }
  - { what: getWafPackages is gone, by: program-error }
  - { what: getWafRules is gone, by: program-error }
