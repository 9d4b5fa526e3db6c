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
