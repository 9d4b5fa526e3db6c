# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: random
packaging: pulumi
releases: [1.7.0, 2.5.0, 3.2.0, 4.21.6]

blocked:
  - id: passwords-regenerated
    versions: 4.9.0
    reason: It replaces existing passwords, and so changes their values. Its plugin has been withdrawn.
    source: https://github.com/pulumi/pulumi-random/issues/258
    evidence: reported
    use: 4.10.0
    stranded: The move to this release may have changed passwords. Check whatever holds a copy of one.

  - id: keepers-panic
    versions: 4.11.1
    reason: It panics on earlier state of a resource that has keepers.
    source: https://github.com/pulumi/pulumi-random/issues/266
    evidence: reported
    types: ["random:*"]
    when: { path: keepers, is: filled }
    use: 4.11.3

  - id: unversioned-strings
    versions: 4.11.2
    reason: It fails on a RandomString whose state records no schema version.
    source: https://github.com/pulumi/pulumi-random/issues/272
    evidence: reported
    types: [random:index/randomString:RandomString]
    when: { schemaVersion: null }
    use: 4.11.3

  - id: number-refused
    versions: 4.13.3
    reason: It refuses the deprecated input number, where other releases only warn.
    source: https://github.com/pulumi/pulumi-random/issues/415
    evidence: reported
    types: [random:index/randomString:RandomString]
    when: { path: number, in: inputs, is: present }
    use: 4.13.4
