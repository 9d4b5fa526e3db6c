# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: vault
packaging: pulumi
releases: [1.11.0, 2.4.0, 3.6.0, 4.6.0, 5.20.0, 6.7.5, 7.10.0, 7.11.0]

# One fault, with a rule for each login setting. It is fixed after 7.11.0, but in which release is not known.
blocked:
  - id: auth-login
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLogin, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLogin, is: present }
    use: 7.10.0

  - id: auth-login-aws
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLoginAws, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: reported
    types: [pulumi:providers:vault]
    when: { path: authLoginAws, is: present }
    use: 7.10.0

  - id: auth-login-azure
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLoginAzure, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginAzure, is: present }
    use: 7.10.0

  - id: auth-login-cert
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLoginCert, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginCert, is: present }
    use: 7.10.0

  - id: auth-login-gcp
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLoginGcp, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginGcp, is: present }
    use: 7.10.0

  - id: auth-login-jwt
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLoginJwt, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginJwt, is: present }
    use: 7.10.0

  - id: auth-login-kerberos
    versions: 7.11.0
    reason: >-
      It wrongly wants a list for the setting authLoginKerberos, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginKerberos, is: present }
    use: 7.10.0

  - id: auth-login-oci
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLoginOci, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginOci, is: present }
    use: 7.10.0

  - id: auth-login-oidc
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLoginOidc, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginOidc, is: present }
    use: 7.10.0

  - id: auth-login-radius
    versions: 7.11.0
    reason: It wrongly wants a list for the setting authLoginRadius, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginRadius, is: present }
    use: 7.10.0

  - id: auth-login-token-file
    versions: 7.11.0
    reason: >-
      It wrongly wants a list for the setting authLoginTokenFile, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginTokenFile, is: present }
    use: 7.10.0

  - id: auth-login-userpass
    versions: 7.11.0
    reason: >-
      It wrongly wants a list for the setting authLoginUserpass, and refuses the object. Leave the setting as it is.
    source: https://github.com/pulumi/pulumi-vault/pull/1089
    evidence: derived
    types: [pulumi:providers:vault]
    when: { path: authLoginUserpass, is: present }
    use: 7.10.0

rewrites:
  - id: certificate-serial
    at: 6.0.0
    reason: serial became serialNumber.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types:
      - vault:pkiSecret/secretBackendRootCert:SecretBackendRootCert
      - vault:pkiSecret/secretBackendRootSignIntermediate:SecretBackendRootSignIntermediate
      - vault:pkiSecret/secretBackendSign:SecretBackendSign
    operations:
      - move: { from: serial, to: serialNumber, in: outputs }
    examples:
      - before: { reads: serial }
        after: { reads: serialNumber }

  - id: key-rotation-period
    at: 6.0.0
    reason: autoRotateInterval became autoRotatePeriod.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/main/website/docs/guides/version_4_upgrade.html.markdown
    evidence: derived
    types: [vault:transit/secretBackendKey:SecretBackendKey]
    operations:
      - move: { from: autoRotateInterval, to: autoRotatePeriod }
    examples:
      - before: { inputs: { autoRotateInterval: 3600 } }
        after: { inputs: { autoRotatePeriod: 3600 } }

  - id: okta-lifetimes
    at: 7.0.0
    reason: Give ttl as tokenTtl and maxTtl as tokenMaxTtl, each as a number of seconds.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/main/website/docs/guides/version_5_upgrade.html.markdown
    evidence: derived
    types: [vault:okta/authBackend:AuthBackend]
    operations:
      - explain: { path: ttl }
      - explain: { path: maxTtl }

  - id: azure-graph
    at: 7.0.0
    reason: The provider no longer has this switch.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/main/website/docs/guides/version_5_upgrade.html.markdown
    evidence: derived
    types: [vault:azure/backend:Backend]
    operations:
      - convert: { path: useMicrosoftGraphApi, in: inputs, using: table, values: { "true": null } }
    examples:
      - before: { inputs: { path: azure, useMicrosoftGraphApi: true } }
        after: { inputs: { path: azure } }

advisories:
  - id: secret-data
    at: 7.0.0
    reason: >-
      The provider no longer fills the output data, and no longer sees a change to the secret that is made outside
      Pulumi. Where the program reads data, use the value that it gives as dataJson.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/main/website/docs/guides/version_5_upgrade.html.markdown
    evidence: reported
    types: [vault:kv/secretV2:SecretV2]

noRefresh:
  - id: token-renewal
    reason: Its read renews the token when less than renewMinLease is left of the lease.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_token.go
    evidence: derived
    types: [vault:index/token:Token]
    when: { path: renewMinLease, is: present }

  - id: approle-login-renewal
    reason: Its read renews the login's token when the lease is near its end.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_approle_auth_backend_login.go
    evidence: derived
    types: [vault:appRole/authBackendLogin:AuthBackendLogin]

  - id: aws-login
    reason: Its read logs in again, which issues a new token each time.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_aws_auth_backend_login.go
    evidence: derived
    types: [vault:aws/authBackendLogin:AuthBackendLogin]

  - id: acme-binding
    reason: Its read creates a new ACME account binding key each time.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_pki_secret_backend_acme_eab.go
    evidence: derived
    types: [vault:pkiSecret/backendAcmeEab:BackendAcmeEab]

  - id: terraform-cloud-token
    reason: Without a lease, its read asks Vault for the credentials again, as its creation does.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_terraform_cloud_secret_creds.go
    evidence: derived
    types: [vault:terraformcloud/secretCreds:SecretCreds]
    when: { path: leaseId, in: outputs, is: empty }

  - id: generic-endpoint
    reason: Its read requests whatever path the program names, and some paths issue credentials when they are read.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_generic_endpoint.go
    evidence: derived
    types: [vault:generic/endpoint:Endpoint]
---
formatVersion: 1
provider: vault
packaging: terraform
releases: [5.8.0, 5.9.0]

noRefresh:
  - id: token-renewal
    reason: Its read renews the token when less than renewMinLease is left of the lease.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_token.go
    evidence: reproduced
    types: [vault:index/token:Token]
    when: { path: renewMinLease, is: present }

  - id: approle-login-renewal
    reason: Its read renews the login's token when the lease is near its end.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_approle_auth_backend_login.go
    evidence: derived
    types: [vault:index/approleAuthBackendLogin:ApproleAuthBackendLogin]

  - id: aws-login
    reason: Its read logs in again, which issues a new token each time.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_aws_auth_backend_login.go
    evidence: derived
    types: [vault:index/awsAuthBackendLogin:AwsAuthBackendLogin]

  - id: acme-binding
    reason: Its read creates a new ACME account binding key each time.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_pki_secret_backend_acme_eab.go
    evidence: derived
    types: [vault:index/pkiSecretBackendAcmeEab:PkiSecretBackendAcmeEab]

  - id: terraform-cloud-token
    reason: Without a lease, its read asks Vault for the credentials again, as its creation does.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_terraform_cloud_secret_creds.go
    evidence: derived
    types: [vault:index/terraformCloudSecretCreds:TerraformCloudSecretCreds]
    when: { path: leaseId, in: outputs, is: empty }

  - id: generic-endpoint
    reason: Its read requests whatever path the program names, and some paths issue credentials when they are read.
    source: https://github.com/hashicorp/terraform-provider-vault/blob/31447510c5c6ab0e1bd60435ff5b4a838b3f2f69/vault/resource_generic_endpoint.go
    evidence: derived
    types: [vault:index/genericEndpoint:GenericEndpoint]
