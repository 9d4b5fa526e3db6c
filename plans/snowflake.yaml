# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: snowflake
packaging: pulumi
releases: [0.62.0, 1.3.0, 2.17.0]

advisories:
  - id: account-id
    at: 1.0.0
    reason: >-
      An Account's id must now be ORGANIZATION.ACCOUNT. On 1.0.0 and 1.3.0, an account with the old id has passed the
      preview and then failed in `pulumi up`, so check the ids in the state before you deploy. Leave mustChangePassword
      and isOrgAdmin as booleans there, since the provider's own migration expects them so.
    source: https://github.com/pulumi/pulumi-snowflake/issues/927
    evidence: derived
    types: [snowflake:index/account:Account]
    when: { id: "^[^.]+$" }

noRefresh:
  - id: execute-query
    reason: Its read runs the SQL statement in query, whatever that does.
    source: https://github.com/snowflakedb/terraform-provider-snowflake/blob/v0.100.0/pkg/resources/execute.go
    evidence: derived
    types: [snowflake:index/execute:Execute, snowflake:index/unsafeExecute:UnsafeExecute]
    when: { path: query, is: filled }

  - id: temporary-warehouse
    reason: Its read creates a warehouse and drops it again, if the connection has none.
    source: https://github.com/snowflakedb/terraform-provider-snowflake/blob/v0.100.0/pkg/resources/tag_masking_policy_association.go
    evidence: derived
    types: [snowflake:index/tagMaskingPolicyAssociation:TagMaskingPolicyAssociation]
---
formatVersion: 1
provider: snowflake
packaging: terraform
releases: [2.20.0]

noRefresh:
  - id: execute-query
    reason: Its read runs the SQL statement in query, whatever that does.
    source: https://github.com/snowflakedb/terraform-provider-snowflake/blob/v0.100.0/pkg/resources/execute.go
    evidence: derived
    types: [snowflake:index/execute:Execute, snowflake:index/unsafeExecute:UnsafeExecute]
    when: { path: query, is: filled }

  - id: temporary-warehouse
    reason: Its read creates a warehouse and drops it again, if the connection has none.
    source: https://github.com/snowflakedb/terraform-provider-snowflake/blob/v0.100.0/pkg/resources/tag_masking_policy_association.go
    evidence: derived
    types: [snowflake:index/tagMaskingPolicyAssociation:TagMaskingPolicyAssociation]
