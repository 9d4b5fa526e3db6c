# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: cloudflare
packaging: pulumi
releases: [1.10.0, 2.15.0, 3.6.0, 4.16.0, 5.49.1, 6.16.0, 6.22.1]

blocked:
  - id: tiered-caching-migration
    versions: ">=6.13.0 <6.16.0"
    reason: >-
      The provider runs another type's migration on valid state, and fails with "tiered_caching attribute is required".
    source: https://github.com/pulumi/pulumi-cloudflare/issues/1575
    evidence: reported
    types: [cloudflare:index/argoTieredCaching:ArgoTieredCaching]
    use: 6.16.0

patches:
  - id: ruleset-action-parameters
    at: 3.6.0
    reason: A rule's action parameters, and the parts of a URI rewrite, went from one-item lists to objects.
    source: https://github.com/pulumi/pulumi-cloudflare/blob/v3.6.0/sdk/nodejs/types/output.ts
    evidence: derived
    types: [cloudflare:index/ruleset:Ruleset]
    detect: { path: "rules[*].actionParameters", is: list }
    operations:
      - convert: { path: "rules[*].actionParameters", using: unwrapList }
      - move: { from: "rules[*].actionParameters.uris", to: "rules[*].actionParameters.uri" }
      - convert: { path: "rules[*].actionParameters.uri", using: unwrapList }
      - move: { from: "rules[*].actionParameters.uri.paths", to: "rules[*].actionParameters.uri.path" }
      - convert: { path: "rules[*].actionParameters.uri.path", using: unwrapList }
      - move: { from: "rules[*].actionParameters.uri.queries", to: "rules[*].actionParameters.uri.query" }
      - convert: { path: "rules[*].actionParameters.uri.query", using: unwrapList }
    examples:
      - before:
          outputs:
            rules:
              - actionParameters: [{ uris: [{ paths: [{ value: /new }], queries: [] }] }]
              - actionParameters: []
        after:
          outputs:
            rules:
              - actionParameters: { uri: { path: { value: /new }, query: null } }
              - actionParameters: null

  - id: zone-initial-settings
    at: 4.0.0
    reason: initialSettings became a list. Its value is kept, because a destroy restores the zone to it.
    source: https://github.com/pulumi/pulumi-cloudflare/issues/185
    evidence: reported
    types: [cloudflare:index/zoneSettingsOverride:ZoneSettingsOverride]
    detect: { path: initialSettings, in: outputs, is: object }
    operations:
      - convert: { path: initialSettings, in: outputs, using: wrapList }
    examples:
      - before: { outputs: { settings: { ssl: strict }, initialSettings: { ssl: full, minify: { css: "off" } } } }
        after: { outputs: { settings: { ssl: strict }, initialSettings: [{ ssl: full, minify: { css: "off" } }] } }

  - id: record-schema-version
    at: 4.0.0
    reason: The provider's migration from schema version 1 loses all but a record's data, so every record is replaced.
    source: https://github.com/pulumi/pulumi-cloudflare/issues/186
    evidence: derived
    types: [cloudflare:index/record:Record]
    when: { schemaVersion: 1 }
    operations:
      - set: { path: data, in: outputs, when: empty, value: null }
      - setSchemaVersion: { to: 2 }
    examples:
      - before: { outputs: { __meta: '{"timeouts":{"create":30},"schema_version":"1"}', data: {} } }
        after: { outputs: { __meta: '{"timeouts":{"create":30},"schema_version":"2"}', data: null } }
      - before: { outputs: { __meta: '{"schema_version":"1"}', data: { service: _sip } } }
        after: { outputs: { __meta: '{"schema_version":"2"}', data: { service: _sip } } }

  # The next four give what later releases make of the same state themselves, so they cannot upset those migrations.
  - id: ruleset-headers
    at: 6.0.0
    reason: A rule's headers went from a list to a map by name. Releases before 6.16.0 cannot read the list.
    source: https://github.com/pulumi/pulumi-cloudflare/pull/1569
    evidence: reported
    types: [cloudflare:index/ruleset:Ruleset]
    detect: { path: "rules[*].actionParameters.headers", is: list }
    operations:
      - remove: { path: "rules[*].actionParameters.headers", when: empty }
      - convert: { path: "rules[*].actionParameters.headers", using: listToMap, key: name }
    examples:
      - before:
          outputs:
            rules:
              - actionParameters: { headers: [] }
              - actionParameters: { headers: [{ name: X-Env, operation: set, value: prod }] }
        after:
          outputs:
            rules:
              - actionParameters: {}
              - actionParameters: { headers: { X-Env: { operation: set, value: prod } } }

  - id: ruleset-skipped-rules
    at: 6.0.0
    reason: The rules to skip went from ids joined by commas to lists. Releases before 6.4.1 cannot read the strings.
    source: https://github.com/pulumi/pulumi-cloudflare/issues/1213
    evidence: reported
    types: [cloudflare:index/ruleset:Ruleset]
    detect: { path: "rules[*].actionParameters.rules.*", is: string }
    operations:
      - convert: { path: "rules[*].actionParameters.rules.*", using: split, separator: "," }
    examples:
      - before: { outputs: { rules: [{ actionParameters: { rules: { managed: "a,b" } } }] } }
        after: { outputs: { rules: [{ actionParameters: { rules: { managed: [a, b] } } }] } }

  - id: access-application-shapes
    at: 6.0.0
    reason: >-
      corsHeaders became one object, and each policy id an object. Releases before 6.16.0 cannot read the old forms.
    source: https://github.com/pulumi/pulumi-cloudflare/issues/1165
    evidence: reported
    types:
      - cloudflare:index/zeroTrustAccessApplication:ZeroTrustAccessApplication
      - cloudflare:index/accessApplication:AccessApplication
    operations:
      - convert: { path: corsHeaders, using: unwrapList }
      - convert: { path: "policies[*]", using: wrapObject, key: id }
    examples:
      - before: { outputs: { corsHeaders: [], policies: [staff] } }
        after: { outputs: { corsHeaders: null, policies: [{ id: staff }] } }
      - before: { inputs: { corsHeaders: [{ maxAge: 10 }] } }
        after: { inputs: { corsHeaders: { maxAge: 10 } } }

  - id: zone-plan
    at: 6.3.0
    reason: A zone's plan went from a name to an object. Releases before 6.6.0 cannot read the name.
    source: https://github.com/pulumi/pulumi-cloudflare/pull/1337
    evidence: reported
    types: [cloudflare:index/zone:Zone]
    detect: { path: plan, in: outputs, is: string }
    operations:
      - convert: { path: plan, in: outputs, using: wrapObject, key: id }
    examples:
      - before: { outputs: { plan: free } }
        after: { outputs: { plan: { id: free } } }

  - id: dnssec-timestamp
    at: 6.0.0
    reason: 6.x rejects a modifiedOn that is not in RFC 3339 form. It is only an output, which the refresh reads again.
    source: https://github.com/pulumi/pulumi-cloudflare/issues/1232
    evidence: derived
    types: [cloudflare:index/zoneDnssec:ZoneDnssec]
    when: { path: modifiedOn, in: outputs, matches: '^(?!\d{4}-\d\d-\d\dT)' }
    operations:
      - remove: { path: modifiedOn, in: outputs }
    examples:
      - before: { outputs: { status: active, modifiedOn: "Mon, 23 Oct 2023 11:48:02 +0000" } }
        after: { outputs: { status: active } }
      - before: { outputs: { modifiedOn: "2023-10-23T11:48:02Z" } }
        after: {}

advisories:
  - id: partial-migrations
    at: 4.0.0
    reason: >-
      These types have a migration as incomplete as the one that replaces records. What it does under Pulumi is not
      known, so do not allow a replacement of one.
    source: https://github.com/cloudflare/terraform-provider-cloudflare/tree/v3.1.0/cloudflare
    evidence: derived
    types:
      - cloudflare:index/accessRule:AccessRule
      - cloudflare:index/customSsl:CustomSsl
      - cloudflare:index/loadBalancer:LoadBalancer

  - id: zone-settings-override-removed
    at: 6.0.0
    reason: >-
      ZoneSettingsOverride is gone, and deleting it would reset the zone's settings. Name it with --forget, and in the
      program declare one ZoneSetting for each setting, importing it as ZONE_ID/SETTING_ID.
    source: https://github.com/pulumi/pulumi-cloudflare/blob/v6.17.0/sdk/nodejs/zoneSetting.ts
    evidence: derived
    types: [cloudflare:index/zoneSettingsOverride:ZoneSettingsOverride]

  - id: provider-settings-removed
    at: 6.0.0
    reason: >-
      The provider no longer takes apiClientLogging, minBackoff, maxBackoff, retries or rps, and baseUrl stands for
      apiHostname and apiBasePath. Take them out of the stack's config and the program.
    source: https://github.com/pulumi/pulumi-cloudflare/blob/v6.17.0/sdk/nodejs/provider.ts
    evidence: derived

  - id: early-6-migrations
    versions: ">=6.0.0 <6.16.0"
    reason: >-
      Coming from 5.x, prefer 6.16.0 or later. Earlier releases cannot read the items of a List, and those before 6.2.0
      take a record's state for a downgrade.
    source: https://github.com/pulumi/pulumi-cloudflare/releases/tag/v6.16.0
    evidence: derived
    types: [cloudflare:index/list:List, cloudflare:index/record:Record]
