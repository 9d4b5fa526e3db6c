# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: tls
packaging: pulumi
releases: [4.11.4, 5.6.1]

rewrites:
  - id: key-algorithm
    at: 5.0.0
    reason: The provider works out the algorithm from the private key.
    source: https://github.com/hashicorp/terraform-provider-tls/blob/v4.0.0/CHANGELOG.md
    evidence: derived
    types:
      - tls:index/selfSignedCert:SelfSignedCert
      - tls:index/certRequest:CertRequest
      - tls:index/locallySignedCert:LocallySignedCert
    operations:
      - remove: { path: keyAlgorithm, in: inputs }
      - remove: { path: caKeyAlgorithm, in: inputs }
    examples:
      - before: { inputs: { keyAlgorithm: RSA, privateKeyPem: k } }
        after: { inputs: { privateKeyPem: k } }
