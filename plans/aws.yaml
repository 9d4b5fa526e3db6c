# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: aws
packaging: pulumi
releases: [3.38.1, 4.38.1, 5.43.0, 6.83.4, 7.48.0]

stops:
  - id: last-6
    version: 6.83.4
    required: true
    reason: The guide to 7.x starts from state that the last 6.x has refreshed.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported

patches:
  - id: rds-name
    at: 6.0.0
    reason: The deprecated name, left in the state, reads as being cleared, and that replaces the database.
    source: https://github.com/pulumi/pulumi-aws/pull/4027
    evidence: reported
    types: [aws:rds/instance:Instance]
    operations:
      - move: { from: name, to: dbName, in: outputs, when: filled }
    examples:
      - before: { outputs: { name: shop, dbName: shop } }
        after: { outputs: { dbName: shop } }

  - id: application-load-balancing-module
    at: 6.0.0
    reason: The module is retired, and alb aliases each of its types.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: reported
    types: ["aws:applicationloadbalancing/*"]
    operations:
      - renameType: { from: "aws:applicationloadbalancing/*", to: "aws:alb/*" }
    examples:
      - before: { type: aws:applicationloadbalancing/listener:Listener }
        after: { type: aws:alb/listener:Listener }

  - id: elastic-load-balancing-module
    at: 6.0.0
    reason: The module is retired, and elb aliases each of its types.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: reported
    types: ["aws:elasticloadbalancing/*"]
    operations:
      - renameType: { from: "aws:elasticloadbalancing/*", to: "aws:elb/*" }
    examples:
      - before: { type: aws:elasticloadbalancing/loadBalancer:LoadBalancer }
        after: { type: aws:elb/loadBalancer:LoadBalancer }

  - id: elastic-load-balancing-v2-module
    at: 6.0.0
    reason: The module is retired, and lb aliases each of its types.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: reported
    types: ["aws:elasticloadbalancingv2/*"]
    operations:
      - renameType: { from: "aws:elasticloadbalancingv2/*", to: "aws:lb/*" }
    examples:
      - before: { type: aws:elasticloadbalancingv2/targetGroup:TargetGroup }
        after: { type: aws:lb/targetGroup:TargetGroup }

  # Filled values are left to the provider, whose own migration expects strings.
  - id: lifecycle-empty-numbers
    at: 6.69.0
    reason: These fields went from strings to numbers, and an empty string cannot be read as one.
    source: https://github.com/pulumi/pulumi-aws/issues/5222
    evidence: derived
    types: [aws:s3/bucketLifecycleConfigurationV2:BucketLifecycleConfigurationV2]
    operations:
      - remove: { path: "rules[*].filter.objectSizeGreaterThan", in: outputs, when: empty }
      - remove: { path: "rules[*].filter.objectSizeLessThan", in: outputs, when: empty }
      - remove: { path: "rules[*].noncurrentVersionExpiration.newerNoncurrentVersions", in: outputs, when: empty }
      - remove: { path: "rules[*].noncurrentVersionTransitions[*].newerNoncurrentVersions", in: outputs, when: empty }
    examples:
      - before: { outputs: { rules: [{ filter: { objectSizeGreaterThan: "", objectSizeLessThan: "1" } }] } }
        after: { outputs: { rules: [{ filter: { objectSizeLessThan: "1" } }] } }

  - id: assume-roles
    at: 7.0.0
    reason: The provider's assumeRole setting became the list assumeRoles.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [pulumi:providers:aws]
    operations:
      - convert: { path: assumeRole, using: jsonDecode }
      - convert: { path: assumeRole, using: wrapList, when: object }
      - move: { from: assumeRole, to: assumeRoles, when: list }
    examples:
      - before: { inputs: { version: 6.83.4, assumeRole: '{"roleArn":"arn:aws:iam::123456789012:role/deploy"}' } }
        after: { inputs: { version: 6.83.4, assumeRoles: '[{"roleArn":"arn:aws:iam::123456789012:role/deploy"}]' } }

  - id: queue-region
    at: 7.0.0
    reason: Resources now record their region. A queue without one gets an empty update, which SQS refuses.
    source: https://github.com/pulumi/pulumi-aws/issues/5677
    evidence: derived
    types: [aws:sqs/queue:Queue]
    operations:
      - set: { path: region, in: outputs, when: absent, setting: region }
    examples:
      - settings: { region: eu-west-1 }
        before: {}
        after: { outputs: { region: eu-west-1 } }
      - before: {}
        after: {}

allowances:
  # A tag that changes in the cloud shows in tagsAll too, and another region is a replacement. Both still block.
  - id: default-tags-leave-tags
    at: 7.0.0
    reason: Default tags leave each resource's tags input, and its region is recorded. The tags in the cloud stay.
    source: https://github.com/pulumi/pulumi-aws/issues/5740
    evidence: reported
    type: "aws:*"
    operation: update
    paths: [tags, region]

advisories:
  - id: source-edits-for-6
    at: 6.0.0
    reason: >-
      The program may need edits: aws.sdk and the long names of the load balancing modules are gone, and WAFv2 and
      QuickSight types and three functions changed.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: reported

  - id: lifecycle-numbers
    versions: ">=6.69.0 <6.73.0"
    reason: These releases cannot read a number that earlier ones stored as a string. Take 6.73.0 or later.
    source: https://github.com/pulumi/pulumi-aws/issues/5283
    evidence: reported
    types: [aws:s3/bucketLifecycleConfigurationV2:BucketLifecycleConfigurationV2]

  - id: source-edits-for-7
    at: 7.0.0
    reason: >-
      An explicit provider takes assumeRoles, a list, for assumeRole, and no opsworks, simpledb, sdb or worklink
      endpoint. Code that reads aws:assumeRole from config must follow. Read tagsAll for tags that include the defaults.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported

  - id: bucket-implementation
    at: 7.0.0
    reason: >-
      s3.Bucket has a new implementation: loggings is the single object logging, and website.routingRules is a string.
      If a deploy moves a bucket's settings into resources of their own, run `pulumi refresh` after it.
    source: https://github.com/pulumi/pulumi-aws/issues/5921
    evidence: reported
    types: [aws:s3/bucket:Bucket]

  - id: components-pin-aws
    at: 7.0.0
    reason: >-
      eks before 4.0.0 and awsx before 3.0.0 bring their own aws 6. Move them in the same run, with a second --provider.
    source: https://github.com/pulumi/pulumi-eks/issues/1752
    evidence: derived
    types: ["eks:*", "awsx:*"]
