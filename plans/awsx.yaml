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
    versions: ">=2.1.0 <2.5.0"
    reason: >-
      For a VPC with three or more subnet specs, these releases compute other ranges than those before and after them,
      which replaces the subnets. Give each subnet's mask in the program.
    source: https://github.com/pulumi/pulumi-awsx/pull/1210
    evidence: derived
    types: [awsx:ec2:Vpc]

  - id: needs-aws-7
    at: 3.0.0
    reason: awsx 3 is built on aws 7. Move aws in the same run, with a second --provider.
    source: https://github.com/pulumi/pulumi-awsx/blob/v3.0.0/sdk/nodejs/package.json
    evidence: derived

  - id: auto-adds-subnets
    versions: ">=3.2.0 <3.3.1"
    reason: >-
      With the subnet strategy Auto, these releases add the public or private subnets that subnetSpecs leaves out. 3.3.1
      no longer does.
    source: https://github.com/pulumi/pulumi-awsx/issues/1913
    evidence: reported
    types: [awsx:ec2:Vpc]
