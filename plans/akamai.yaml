# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: akamai
packaging: pulumi
releases: [1.3.0, 2.9.1, 3.1.1, 4.5.0, 5.0.0, 6.4.0, 7.6.1, 8.1.1, 9.1.0, 10.3.1, 11.4.0, 12.1.1]

advisories:
  # All of 7.x is built on upstream 6.0.0, so 8.0.0 is the first release that can hold the fault. No fix is known.
  - id: unpreviewed-activation
    versions: ">=8.0.0"
    reason: >-
      A later edit to a property may activate a new version that the preview did not show, on production too. Guard such
      a deploy with an update plan: `pulumi preview --save-plan plan.json`, then `pulumi up --plan plan.json`, both with
      PULUMI_EXPERIMENTAL=true. The engine then stops before the activation, though after the property has changed.
      Restoring state does not undo an activation.
    source: https://github.com/akamai/terraform-provider-akamai/issues/594
    evidence: derived
    types:
      - akamai:index/propertyActivation:PropertyActivation
      - akamai:properties/propertyActivation:PropertyActivation

  - id: active-version-is-fixed
    at: 8.0.0
    reason: >-
      The contacts and the warning acknowledgement of an active version can no longer change. The refusal comes during
      the update, not in the preview.
    source: https://github.com/akamai/terraform-provider-akamai/blob/v9.2.0/CHANGELOG.md
    evidence: reported
    types:
      - akamai:index/propertyActivation:PropertyActivation
      - akamai:properties/propertyActivation:PropertyActivation

noRefresh:
  - id: zone-records
    reason: Its read creates the SOA and NS records of a primary zone that lacks them.
    source: https://github.com/akamai/terraform-provider-akamai/blob/2e604ccb9a3ac9e7ac7ddfbeb75b9d35bb29d870/pkg/providers/dns/resource_akamai_dns_zone.go
    evidence: derived
    types: [akamai:index/dnsZone:DnsZone, akamai:edgedns/dnsZone:DnsZone]
    when: { path: type, matches: "^[Pp]" }

  - id: security-configuration-clone
    reason: On some old releases, its read clones the security configuration if the latest version is active.
    source: https://github.com/akamai/terraform-provider-akamai/blob/v3.6.0/pkg/providers/appsec/config_versions.go
    evidence: derived
    types:
      - akamai:index/appsecAdvancedSettingsAttackPayloadLogging:AppsecAdvancedSettingsAttackPayloadLogging
      - akamai:index/appsecAdvancedSettingsRequestBody:AppsecAdvancedSettingsRequestBody
---
formatVersion: 1
provider: akamai
packaging: terraform
releases: [9.2.0]

noRefresh:
  - id: zone-records
    reason: Its read creates the SOA and NS records of a primary zone that lacks them.
    source: https://github.com/akamai/terraform-provider-akamai/blob/2e604ccb9a3ac9e7ac7ddfbeb75b9d35bb29d870/pkg/providers/dns/resource_akamai_dns_zone.go
    evidence: derived
    types: [akamai:index/dnsZone:DnsZone]
    when: { path: type, matches: "^[Pp]" }

  - id: security-configuration-clone
    reason: On some old releases, its read clones the security configuration if the latest version is active.
    source: https://github.com/akamai/terraform-provider-akamai/blob/v3.6.0/pkg/providers/appsec/config_versions.go
    evidence: derived
    types:
      - akamai:index/appsecAdvancedSettingsAttackPayloadLogging:AppsecAdvancedSettingsAttackPayloadLogging
      - akamai:index/appsecAdvancedSettingsRequestBody:AppsecAdvancedSettingsRequestBody
