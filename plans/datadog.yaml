# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: datadog
packaging: pulumi
releases: [2.18.0, 3.3.0, 4.68.0, 5.11.0]

blocked:
  # 4.18.1 takes the bridge release in which that mismatch is no longer an error.
  - id: configured-keys-rejected
    versions: 4.18.0
    reason: It rejects an apiKey from the stack's config with "mismatch between servers".
    source: https://github.com/pulumi/pulumi-datadog/issues/276
    evidence: reported
    types: [pulumi:providers:datadog]
    when: { path: apiKey, is: present }
    use: 4.18.1
    stranded: Until you move on, pass the keys as environment variables.

  - id: configured-app-key-rejected
    versions: 4.18.0
    reason: It rejects an appKey from the stack's config with "mismatch between servers".
    source: https://github.com/pulumi/pulumi-datadog/issues/276
    evidence: reported
    types: [pulumi:providers:datadog]
    when: { path: appKey, is: present }
    use: 4.18.1
    stranded: Until you move on, pass the keys as environment variables.

rewrites:
  - id: monitor-locked
    at: 5.0.0
    reason: >-
      A monitor can no longer be locked. If locked is true, name the roles that may edit the monitor in a
      RestrictionPolicy, and then take locked out.
    source: https://github.com/DataDog/terraform-provider-datadog/blob/master/docs/guides/v4-upgrade-guide.md
    evidence: derived
    types: [datadog:index/monitor:Monitor]
    operations:
      - convert: { path: locked, in: inputs, using: table, values: { "false": null } }
    examples:
      - before: { inputs: { name: cpu, locked: false } }
        after: { inputs: { name: cpu } }

  - id: aws-integration
    at: 5.0.0
    reason: >-
      One aws.IntegrationAccount now holds an account's integration, tag filters and log collection. Declare it, import
      it by the id that Datadog gives the account's configuration, and name the old resources with --forget.
    source: https://github.com/DataDog/terraform-provider-datadog/blob/master/docs/guides/v4-upgrade-guide.md
    evidence: derived
    types:
      - datadog:aws/integration:Integration
      - datadog:aws/integrationLambdaArn:IntegrationLambdaArn
      - datadog:aws/integrationLogCollection:IntegrationLogCollection
      - datadog:aws/integrationTagFilter:IntegrationTagFilter
    operations:
      - explain: {}

  - id: application-key-lookup
    at: 5.0.0
    reason: >-
      An application key can no longer be looked up. Keep its value as a secret in config, or make a new ApplicationKey.
    source: https://github.com/DataDog/terraform-provider-datadog/blob/master/docs/guides/v4-upgrade-guide.md
    evidence: derived
    types: [datadog:index/getApplicationKey:getApplicationKey]
    operations:
      - explain: {}
