# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: auth0
packaging: pulumi
releases: [2.24.3, 3.49.0]

rewrites:
  - id: client-secret
    at: 3.0.0
    reason: >-
      A client no longer gives its secret. Call getClientOutput with the client's clientId, and read clientSecret from
      the result.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/client:Client]
    operations:
      - explain: { path: clientSecret }

  - id: client-authentication
    at: 3.0.0
    reason: >-
      Declare a ClientCredentials for the client, give it this value as authenticationMethod, and take
      tokenEndpointAuthMethod out.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/client:Client]
    operations:
      - explain: { path: tokenEndpointAuthMethod }

  - id: server-scopes
    at: 3.0.0
    reason: >-
      Declare a ResourceServerScopes with these scopes, and import it by the server's id. Each scope's value is its name
      there.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/resourceServer:ResourceServer]
    operations:
      - explain: { path: scopes }

  - id: scope-name
    at: 3.0.0
    reason: A scope's value became its name.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/getResourceServer:getResourceServer]
    operations:
      - move: { from: "scopes[*].value", to: "scopes[*].name", in: outputs }

  - id: role-permissions
    at: 3.0.0
    reason: Declare a RolePermissions with these permissions, and import it by the role's id.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/role:Role]
    operations:
      - explain: { path: permissions }

  - id: member-roles
    at: 3.0.0
    reason: Give these roles to a UserRoles for a user, or to an OrganizationMemberRoles for a member, and import it.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/user:User, auth0:index/organizationMember:OrganizationMember]
    operations:
      - explain: { path: roles }

  - id: tenant-pages
    at: 3.0.0
    reason: The pages are split off. Declare a Pages, and give it this value as changePassword, guardianMfa or error.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/tenant:Tenant]
    operations:
      - explain: { path: changePassword }
      - explain: { path: guardianMfaPage }
      - explain: { path: errorPage }

  - id: tenant-colours
    at: 3.0.0
    reason: Give these colours to a Branding, and take universalLogin out.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/tenant:Tenant]
    operations:
      - explain: { path: universalLogin }

  - id: renamed-types
    at: 3.0.0
    reason: >-
      Email became EmailProvider, and TriggerBinding became TriggerActions. Declare the new type, import it, and name
      the old resource with --forget.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: derived
    types: [auth0:index/email:Email, auth0:index/triggerBinding:TriggerBinding]
    operations:
      - explain: {}

advisories:
  - id: action-runtime
    at: 3.0.0
    reason: The runtime node18 now means the released Node 18, and no longer its beta. Write node18 for node18-actions.
    source: https://github.com/auth0/terraform-provider-auth0/blob/v1.0.0/MIGRATION_GUIDE.md
    evidence: reported
    types: [auth0:index/action:Action]
