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
