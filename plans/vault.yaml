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
