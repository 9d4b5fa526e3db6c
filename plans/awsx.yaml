# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: awsx
packaging: pulumi
releases: [0.40.1, 1.0.6, 2.22.0, 3.9.0]

advisories:
  - id: classic-vpc
    at: 1.0.0
    reason: >-
      awsx.ec2.Vpc is now another component with another subnet layout, and would rebuild the network. Import the old
      one from @pulumi/awsx/classic.
    source: https://github.com/pulumi/pulumi-awsx/issues/1152
    evidence: reported
    types: [awsx:x:ec2:Vpc]

  - id: subnet-ranges
    versions: 2.x
    reason: >-
      An upgrade has been seen to compute other subnet ranges, which replaces the subnets; between which releases is not
      known. Give each subnet's mask in the program.
    source: https://github.com/pulumi/pulumi-awsx/issues/1204
    evidence: derived
    types: [awsx:ec2:Vpc]

  - id: needs-aws-7
    at: 3.0.0
    reason: awsx 3 is built on aws 7. Move aws in the same run, with a second --provider.
    source: https://github.com/pulumi/pulumi-awsx/blob/v3.0.0/sdk/nodejs/package.json
    evidence: derived
