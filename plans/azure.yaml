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
