# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: eks
packaging: pulumi
releases: [0.42.7, 1.0.4, 2.8.1, 3.9.1, 4.3.0]

patches:
  - id: vpc-cni-removed
    at: 3.0.0
    reason: 3.x can neither read nor delete this type. Deleting it never touched the cluster, so nothing is left undone.
    source: https://github.com/pulumi/pulumi-eks/issues/1547
    evidence: derived
    types: [eks:index:VpcCni]
    operations:
      - forget: {}
    examples:
      - before: {}
        after: null

advisories:
  - id: vpc-cni-addon
    at: 3.0.0
    reason: >-
      The next deploy creates an EKS add-on, which adopts the cluster's VPC CNI and updates it. That is a real change,
      so it needs an allowance.
    source: https://github.com/pulumi/pulumi-eks/blob/master/docs/eks-v3-migration.md
    evidence: reported
    types: [eks:index:VpcCni]

  - id: needs-aws-7
    at: 4.0.0
    reason: >-
      eks 4 is built on aws 7. Move aws in the same run, with a second --provider, so that one copy of it is installed.
    source: https://github.com/pulumi/pulumi-eks/blob/v4.0.0/sdk/nodejs/package.json
    evidence: derived
