# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: azuread
packaging: pulumi
releases: [3.6.0, 4.3.0, 5.53.9, 6.9.1, 6.10.0]

stops:
  - id: ids-before-6-10
    version: 6.9.1
    required: true
    reason: >-
      6.10.0 prefixes a bare id too early and then fails to parse it. A refresh on this release migrates the id first.
    source: https://github.com/pulumi/pulumi-azuread/issues/2495
    evidence: derived
    types: [azuread:index/application:Application, azuread:index/servicePrincipal:ServicePrincipal]

# No patch rewrites the ids: the provider's migration needs the bare form, and the refresh brings the new one.
patches:
  - id: client-id
    at: 6.0.0
    reason: applicationId became clientId, which stays undefined for the program until the next read.
    source: https://github.com/pulumi/pulumi-azuread/issues/2368
    evidence: reported
    types: [azuread:index/application:Application, azuread:index/servicePrincipal:ServicePrincipal]
    detect:
      - { path: clientId, in: outputs, is: absent }
      - { path: applicationId, in: outputs, is: filled }
    operations:
      - copy: { from: applicationId, to: clientId, in: outputs }
    examples:
      - before: { outputs: { applicationId: 0f1e2d3c } }
        after: { outputs: { applicationId: 0f1e2d3c, clientId: 0f1e2d3c } }

rewrites:
  - id: object-id
    at: 6.0.0
    reason: The id is now a path, such as /groups/UUID. The bare UUID that it used to be is in objectId.
    source: https://github.com/pulumi/pulumi-azuread/issues/1551
    evidence: derived
    types:
      - azuread:index/administrativeUnit:AdministrativeUnit
      - azuread:index/customDirectoryRole:CustomDirectoryRole
      - azuread:index/directoryRole:DirectoryRole
      - azuread:index/group:Group
      - azuread:index/servicePrincipal:ServicePrincipal
      - azuread:index/user:User
      - azuread:index/getAdministrativeUnit:getAdministrativeUnit
      - azuread:index/getGroup:getGroup
      - azuread:index/getServicePrincipal:getServicePrincipal
      - azuread:index/getUser:getUser
    operations:
      - move: { from: id, to: objectId, in: outputs }
    examples:
      - before: { reads: id }
        after: { reads: objectId }

  - id: service-principal-path
    at: 6.0.0
    reason: It takes the path /servicePrincipals/UUID, and no longer the bare UUID.
    source: https://github.com/pulumi/pulumi-azuread/issues/1551
    evidence: derived
    types:
      - azuread:index/servicePrincipalCertificate:ServicePrincipalCertificate
      - azuread:index/servicePrincipalClaimsMappingPolicyAssignment:ServicePrincipalClaimsMappingPolicyAssignment
      - azuread:index/servicePrincipalPassword:ServicePrincipalPassword
      - azuread:index/servicePrincipalTokenSigningCertificate:ServicePrincipalTokenSigningCertificate
      - azuread:index/synchronizationJob:SynchronizationJob
      - azuread:index/synchronizationJobProvisionOnDemand:SynchronizationJobProvisionOnDemand
      - azuread:index/synchronizationSecret:SynchronizationSecret
    operations:
      - takesId: { path: servicePrincipalId, insteadOf: objectId }

  - id: application-path
    at: 6.0.0
    reason: applicationId takes the path /applications/UUID, which is the application's id.
    source: https://github.com/pulumi/pulumi-azuread/issues/1551
    evidence: derived
    types:
      - azuread:index/applicationCertificate:ApplicationCertificate
      - azuread:index/applicationFederatedIdentityCredential:ApplicationFederatedIdentityCredential
      - azuread:index/applicationPassword:ApplicationPassword
      - azuread:index/applicationPreAuthorized:ApplicationPreAuthorized
    operations:
      - move: { from: applicationObjectId, to: applicationId }
      - takesId: { path: applicationId, insteadOf: objectId }

  - id: client-id-in-source
    at: 6.0.0
    reason: It is the same value under a new name.
    source: https://github.com/pulumi/pulumi-azuread/issues/2368
    evidence: derived
    types:
      - azuread:index/application:Application
      - azuread:index/servicePrincipal:ServicePrincipal
      - azuread:index/getApplication:getApplication
      - azuread:index/getServicePrincipal:getServicePrincipal
    operations:
      - move: { from: applicationId, to: clientId }
    examples:
      - before:
          {
            type: "azuread:index/servicePrincipal:ServicePrincipal",
            inputs: { applicationId: a },
            reads: applicationId,
          }
        after: { inputs: { clientId: a }, reads: clientId }

  - id: client-ids
    at: 6.0.0
    reason: It is the same value under a new name.
    source: https://github.com/pulumi/pulumi-azuread/issues/2368
    evidence: derived
    types: [azuread:index/getServicePrincipals:getServicePrincipals]
    operations:
      - move: { from: applicationIds, to: clientIds }
      - move: { from: "servicePrincipals[*].applicationId", to: "servicePrincipals[*].clientId", in: outputs }

  - id: authorized-client-id
    at: 6.0.0
    reason: It is the same value under a new name.
    source: https://github.com/pulumi/pulumi-azuread/issues/2368
    evidence: derived
    types: [azuread:index/applicationPreAuthorized:ApplicationPreAuthorized]
    operations:
      - move: { from: authorizedAppId, to: authorizedClientId }

  - id: directory-scope
    at: 6.0.0
    reason: Write directoryScopeId, whose value is the object's id with a slash before it.
    source: https://github.com/pulumi/pulumi-azuread/blob/v6.0.0/sdk/nodejs/directoryRoleAssignment.ts
    evidence: derived
    types: [azuread:index/directoryRoleAssignment:DirectoryRoleAssignment]
    operations:
      - explain: { path: directoryScopeObjectId }

allowances:
  - id: service-principal-id
    at: 6.0.0
    reason: The id gains the prefix /servicePrincipals/. It is the same object.
    source: https://github.com/pulumi/pulumi-azuread/issues/1551
    evidence: reported
    type: azuread:index/servicePrincipal:ServicePrincipal
    operation: id-change

  - id: application-id
    at: 6.0.0
    reason: The id gains the prefix /applications/. It is the same object.
    source: https://github.com/pulumi/pulumi-azuread/pull/2378
    evidence: reported
    type: azuread:index/application:Application
    operation: id-change

advisories:
  - id: ids-are-paths
    at: 6.0.0
    reason: >-
      In the program, use clientId for applicationId, and objectId wherever a bare UUID is wanted, since id is now a
      path.
    source: https://github.com/pulumi/pulumi-azuread/issues/1551
    evidence: derived
    types: [azuread:index/application:Application, azuread:index/servicePrincipal:ServicePrincipal]

  - id: bare-id-on-6-10
    versions: "6.10.0"
    reason: >-
      6.10.0 fails with "uuid string is wrong length" on a service principal whose id is still a bare UUID, even one
      recorded on 6.x. Refresh on 6.9.1 first.
    source: https://github.com/pulumi/pulumi-azuread/issues/2495
    evidence: derived
    types: [azuread:index/servicePrincipal:ServicePrincipal]
    when: { id: "^[0-9a-fA-F-]{36}$" }
