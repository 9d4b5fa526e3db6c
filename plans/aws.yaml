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

blocked:
  - id: withdrawn-6
    versions: 6.0.0
    reason: It was withdrawn for replacing RDS instances, and its plugin cannot be downloaded.
    source: https://github.com/pulumi/pulumi-aws/issues/2695
    evidence: reported
    use: 6.0.4

  - id: published-function-panic
    versions: 6.13.2
    reason: It panics on an update of a function that publishes versions.
    source: https://github.com/pulumi/pulumi-aws/issues/3118
    evidence: reported
    types: [aws:lambda/function:Function]
    when: { path: publish, equals: true }

  # A patch release reverted the cause, but one user still saw the panic on 6.22.1 to 6.23.0.
  - id: listener-panic
    versions: 6.22.0
    reason: >-
      It panics when it refreshes, creates or updates a listener or a listener rule that forwards to a target group.
    source: https://github.com/pulumi/pulumi-aws/issues/3429
    evidence: reported
    types:
      - aws:lb/listener:Listener
      - aws:alb/listener:Listener
      - aws:lb/listenerRule:ListenerRule
      - aws:alb/listenerRule:ListenerRule
    use: 6.21.0

  - id: job-definition-update
    versions: 6.33.0
    reason: >-
      An update of a job definition can fail with "Job definition name is required", and no preview shows it in advance.
    source: https://github.com/pulumi/pulumi-aws/issues/3887
    evidence: reported
    types: [aws:batch/jobDefinition:JobDefinition]
    use: 6.32.0

  # 6.49.0 has the upstream fix. An earlier release has Pulumi's own, but which is not known.
  - id: empty-retry-strategy
    versions: 6.33.1
    reason: It panics on an existing job definition whose retryStrategy is empty.
    source: https://github.com/pulumi/pulumi-aws/issues/3905
    evidence: reported
    types: [aws:batch/jobDefinition:JobDefinition]
    when:
      - { path: retryStrategy, in: inputs, is: object }
      - { path: retryStrategy.attempts, in: inputs, is: absent }
    use: 6.49.0

  - id: listener-rule-panic
    versions: 6.42.0
    reason: The panic of 6.22.0 is back for listener rules that forward to a target group.
    source: https://github.com/pulumi/pulumi-aws/pull/4131
    evidence: reported
    types:
      - aws:lb/listenerRule:ListenerRule
      - aws:alb/listenerRule:ListenerRule
    use: 6.42.1

  # The release that fixes it is not known.
  - id: user-data-replaced
    versions: 6.51.0
    reason: >-
      An unchanged userData always differs, so every deploy replaces the launch configuration, and its instances can
      follow.
    source: https://github.com/pulumi/pulumi-aws/issues/4446
    evidence: reported
    types: [aws:ec2/launchConfiguration:LaunchConfiguration]
    when: { path: userData, is: filled }
    use: 6.50.1

  - id: lifecycle-version-count
    versions: ">=6.69.0 <6.73.0"
    reason: It cannot read a newerNoncurrentVersions that an earlier release stored as a string.
    source: https://github.com/pulumi/pulumi-aws/issues/5283
    evidence: derived
    types: [aws:s3/bucketLifecycleConfigurationV2:BucketLifecycleConfigurationV2]
    when: { path: "rules[*].noncurrentVersionExpiration.newerNoncurrentVersions", in: outputs, matches: "^[0-9]+$" }
    use: 6.73.0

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
    rewrite: true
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
    rewrite: true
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
    rewrite: true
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
    offline: false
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

  - id: route-region
    at: 7.0.0
    reason: >-
      A route that records no region gets an empty update, which fails with "route target attribute not specified".
    source: https://github.com/pulumi/pulumi-aws/issues/5777
    evidence: derived
    types: [aws:ec2/route:Route]
    operations:
      - set: { path: region, in: outputs, when: absent, setting: region }
    examples:
      - settings: { region: eu-west-1 }
        before: {}
        after: { outputs: { region: eu-west-1 } }

  - id: identity-group-region
    at: 7.0.0
    reason: A group that records no region gets an empty update, which the identity store refuses.
    source: https://github.com/pulumi/pulumi-aws/issues/5689
    evidence: derived
    types: [aws:identitystore/group:Group]
    operations:
      - set: { path: region, in: outputs, when: absent, setting: region }
    examples:
      - settings: { region: eu-west-1 }
        before: {}
        after: { outputs: { region: eu-west-1 } }

rewrites:
  - id: bucket-region-source
    at: 3.0.0
    reason: A bucket is in its provider's region, and no longer takes one.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-3-upgrade.html.markdown
    evidence: derived
    types: [aws:s3/bucket:Bucket]
    operations:
      - remove: { path: region, in: inputs }
    examples:
      - before: { inputs: { acl: private, region: eu-west-1 }, reads: region }
        after: { inputs: { acl: private }, reads: region }

  - id: instance-profile-role-source
    at: 3.0.0
    reason: An instance profile has one role, and no longer a list of them.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-3-upgrade.html.markdown
    evidence: derived
    types: [aws:iam/instanceProfile:InstanceProfile]
    operations:
      - convert: { path: roles, in: inputs, using: unwrapList }
      - move: { from: roles, to: role, in: inputs }
    examples:
      - before: { inputs: { roles: [web] } }
        after: { inputs: { role: web } }

  - id: rds-name-source
    at: 6.0.0
    reason: name became dbName.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: [aws:rds/instance:Instance]
    operations:
      - move: { from: name, to: dbName }
    examples:
      - before: { inputs: { name: x } }
        after: { inputs: { dbName: x } }

  - id: path-style-setting
    at: 6.0.0
    reason: The provider's s3ForcePathStyle became s3UsePathStyle.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: [pulumi:providers:aws]
    operations:
      - move: { from: s3ForcePathStyle, to: s3UsePathStyle }
    examples:
      - before: { inputs: { s3ForcePathStyle: true } }
        after: { inputs: { s3UsePathStyle: true } }

  - id: classic-link
    at: 6.0.0
    reason: AWS has retired EC2-Classic, and with it ClassicLink.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types:
      - aws:ec2/vpc:Vpc
      - aws:ec2/defaultVpc:DefaultVpc
      - aws:ec2/vpcPeeringConnection:VpcPeeringConnection
      - aws:ec2/vpcPeeringConnectionAccepter:VpcPeeringConnectionAccepter
      - aws:ec2/peeringConnectionOptions:PeeringConnectionOptions
    operations:
      - remove: { path: enableClassiclink, in: inputs }
      - remove: { path: enableClassiclinkDnsSupport, in: inputs }
      - remove: { path: accepter.allowClassicLinkToRemoteVpc, in: inputs }
      - remove: { path: accepter.allowVpcToRemoteClassicLink, in: inputs }
      - remove: { path: requester.allowClassicLinkToRemoteVpc, in: inputs }
      - remove: { path: requester.allowVpcToRemoteClassicLink, in: inputs }
    examples:
      - before: { inputs: { cidrBlock: 10.0.0.0/16, enableClassiclink: false } }
        after: { inputs: { cidrBlock: 10.0.0.0/16 } }

  - id: root-functions
    at: 6.0.0
    reason: These functions are now only in their own modules.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types:
      - aws:index/getAmi:getAmi
      - aws:index/getAmiIds:getAmiIds
      - aws:index/getElasticIp:getElasticIp
      - aws:index/getPrefixList:getPrefixList
      - aws:index/getAutoscalingGroups:getAutoscalingGroups
      - aws:index/getCanonicalUserId:getCanonicalUserId
    operations:
      - renameType:
          from: aws:index/getAmi:getAmi
          to: aws:ec2/getAmi:getAmi
      - renameType:
          from: aws:index/getAmiIds:getAmiIds
          to: aws:ec2/getAmiIds:getAmiIds
      - renameType:
          from: aws:index/getElasticIp:getElasticIp
          to: aws:ec2/getElasticIp:getElasticIp
      - renameType:
          from: aws:index/getPrefixList:getPrefixList
          to: aws:ec2/getPrefixList:getPrefixList
      - renameType:
          from: aws:index/getAutoscalingGroups:getAutoscalingGroups
          to: aws:autoscaling/getAmiIds:getAmiIds
      - renameType:
          from: aws:index/getCanonicalUserId:getCanonicalUserId
          to: aws:s3/getCanonicalUserId:getCanonicalUserId
    examples:
      - before: {}
        after: { type: aws:ec2/getAmi:getAmi }

  - id: attachment-target-group
    at: 6.0.0
    reason: albTargetGroupArn became lbTargetGroupArn.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: [aws:autoscaling/attachment:Attachment]
    operations:
      - move: { from: albTargetGroupArn, to: lbTargetGroupArn }
    examples:
      - before: { inputs: { albTargetGroupArn: x } }
        after: { inputs: { lbTargetGroupArn: x } }

  - id: replication-group-names
    at: 6.0.0
    reason: >-
      replicationGroupDescription became description, and numberCacheClusters became numCacheClusters, and
      availabilityZones became preferredCacheClusterAzs.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: [aws:elasticache/replicationGroup:ReplicationGroup]
    operations:
      - move: { from: replicationGroupDescription, to: description }
      - move: { from: numberCacheClusters, to: numCacheClusters }
      - move: { from: availabilityZones, to: preferredCacheClusterAzs }
    examples:
      - before: { inputs: { replicationGroupDescription: x } }
        after: { inputs: { description: x } }

  - id: cluster-engine
    at: 6.0.0
    reason: A cluster must name its engine, which was aurora for one that did not.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: [aws:rds/cluster:Cluster]
    operations:
      - default: { path: engine, value: aurora }
    examples:
      - before: { inputs: { port: 3306 } }
        after: { inputs: { port: 3306, engine: aurora } }

  - id: firehose-buffering
    at: 6.0.0
    reason: bufferSize became bufferingSize, and bufferInterval became bufferingInterval.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: [aws:kinesis/firehoseDeliveryStream:FirehoseDeliveryStream]
    operations:
      - move: { from: extendedS3Configuration.bufferSize, to: extendedS3Configuration.bufferingSize }
      - move: { from: extendedS3Configuration.bufferInterval, to: extendedS3Configuration.bufferingInterval }
    examples:
      - before: { inputs: { extendedS3Configuration: { bufferSize: 5 } } }
        after: { inputs: { extendedS3Configuration: { bufferingSize: 5 } } }

  - id: cluster-capacity-providers
    at: 6.0.0
    reason: >-
      These are split off into an ecs.ClusterCapacityProviders, which takes the cluster's name. Creating it only writes
      the same values again.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: [aws:ecs/cluster:Cluster]
    operations:
      - splitOff:
          type: aws:ecs/clusterCapacityProviders:ClusterCapacityProviders
          reads: { clusterName: name }
          moves:
            capacityProviders: capacityProviders
            defaultCapacityProviderStrategies: defaultCapacityProviderStrategies
      - explain: { path: capacityProviders }
      - explain: { path: defaultCapacityProviderStrategies }

  - id: subnet-ids
    at: 6.0.0
    reason: >-
      ec2.getSubnets takes its place, and names the VPC in a filter, as { name: "vpc-id", values: [VPC_ID] }. Its result
      has the same ids, though perhaps in another order.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:ec2/getSubnetIds:getSubnetIds]
    operations:
      - renameType: { to: aws:ec2/getSubnets:getSubnets }
      - convert: { path: vpcId, in: inputs, using: wrapList }
      - convert: { path: vpcId, in: inputs, using: wrapObject, key: values, with: { name: vpc-id } }
      - convert: { path: vpcId, in: inputs, using: wrapList }
      - move: { from: vpcId, to: filters, in: inputs }
    examples:
      - before: { inputs: { vpcId: vpc-1 } }
        after: { type: aws:ec2/getSubnets:getSubnets, inputs: { filters: [{ name: vpc-id, values: [vpc-1] }] } }

  - id: rds-identifier
    at: 6.0.0
    reason: >-
      An instance's id is now its resource id, such as db-ABC123. The name that the id used to be is in identifier.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:rds/instance:Instance]
    operations:
      - move: { from: id, to: identifier, in: outputs }
    examples:
      - before: { reads: id }
        after: { reads: identifier }

  - id: cluster-instance-engine
    at: 6.0.0
    reason: A cluster's instance must name its engine, which was aurora for one that did not.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:rds/clusterInstance:ClusterInstance]
    operations:
      - default: { path: engine, value: aurora }
    examples:
      - before: { inputs: { clusterIdentifier: shop } }
        after: { inputs: { clusterIdentifier: shop, engine: aurora } }

  - id: policy-document-lists
    at: 6.0.0
    reason: >-
      sourceJson and overrideJson may still compile, but are no longer supported. Their documents belong in the lists
      sourcePolicyDocuments and overridePolicyDocuments. An overrideJson goes last in its list.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:iam/getPolicyDocument:getPolicyDocument]
    operations:
      - convert: { path: sourceJson, in: inputs, using: wrapList }
      - move: { from: sourceJson, to: sourcePolicyDocuments, in: inputs }
      - convert: { path: overrideJson, in: inputs, using: wrapList }
      - move: { from: overrideJson, to: overridePolicyDocuments, in: inputs }
    examples:
      - before: { inputs: { sourceJson: a, overrideJson: b } }
        after: { inputs: { sourcePolicyDocuments: [a], overridePolicyDocuments: [b] } }

  - id: oidc-provider-function
    at: 6.0.0
    reason: The function is now spelled getOpenIdConnectProvider.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: [aws:iam/getOpenidConnectProvider:getOpenidConnectProvider]
    operations:
      - renameType: { to: aws:iam/getOpenIdConnectProvider:getOpenIdConnectProvider }
    examples:
      - before: {}
        after: { type: aws:iam/getOpenIdConnectProvider:getOpenIdConnectProvider }

  - id: credentials-files
    at: 6.0.0
    reason: The provider's sharedCredentialsFile became the list sharedCredentialsFiles.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [pulumi:providers:aws]
    operations:
      - convert: { path: sharedCredentialsFile, in: inputs, using: wrapList }
      - move: { from: sharedCredentialsFile, to: sharedCredentialsFiles, in: inputs }
    examples:
      - before: { inputs: { sharedCredentialsFile: /etc/aws } }
        after: { inputs: { sharedCredentialsFiles: [/etc/aws] } }

  - id: classic-platforms
    at: 6.0.0
    reason: The provider no longer asks whether the account has EC2-Classic.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [pulumi:providers:aws]
    operations:
      - remove: { path: skipGetEc2Platforms, in: inputs }
    examples:
      - before: { inputs: { region: eu-west-1, skipGetEc2Platforms: true } }
        after: { inputs: { region: eu-west-1 } }

  - id: role-duration
    at: 6.0.0
    reason: Give duration the same time as text with a unit, such as "3600s".
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [pulumi:providers:aws]
    operations:
      - explain: { path: assumeRole.durationSeconds }

  - id: classic-link-launch
    at: 6.0.0
    reason: AWS has retired EC2-Classic, and with it ClassicLink.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:ec2/launchConfiguration:LaunchConfiguration]
    operations:
      - remove: { path: vpcClassicLinkId, in: inputs }
      - remove: { path: vpcClassicLinkSecurityGroups, in: inputs }
    examples:
      - before: { inputs: { imageId: ami-1, vpcClassicLinkSecurityGroups: [] } }
        after: { inputs: { imageId: ami-1 } }

  - id: route-instance
    at: 6.0.0
    reason: Give the instance's primaryNetworkInterfaceId as networkInterfaceId, and take instanceId out.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:ec2/route:Route, aws:ec2/routeTable:RouteTable]
    operations:
      - explain: { path: instanceId }
      - explain: { path: "routes[*].instanceId" }

  # A table makes a site of any value that it lacks, so this one also lists the triggers that stay.
  - id: refresh-trigger
    at: 6.0.0
    reason: The trigger "tags" is now refused, and "tag" takes its place. Every other trigger stays as it is.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:autoscaling/group:Group]
    operations:
      - convert:
          { path: "instanceRefresh.triggers[*]", in: inputs, using: table, values: { tags: tag }, keepsOthers: true }
    examples:
      - before: { inputs: { instanceRefresh: { triggers: [tags, max_size] } } }
        after: { inputs: { instanceRefresh: { triggers: [tag, max_size] } } }

  - id: group-tags
    at: 6.0.0
    reason: Add these items to tags, each with its key, its value and a boolean propagateAtLaunch.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:autoscaling/group:Group]
    operations:
      - explain: { path: tagsCollection }

  - id: firehose-backup-buffering
    at: 6.0.0
    reason: A backup's bufferSize became bufferingSize, and its bufferInterval became bufferingInterval.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:kinesis/firehoseDeliveryStream:FirehoseDeliveryStream]
    operations:
      - move:
          from: extendedS3Configuration.s3BackupConfiguration.bufferSize
          to: extendedS3Configuration.s3BackupConfiguration.bufferingSize
      - move:
          from: extendedS3Configuration.s3BackupConfiguration.bufferInterval
          to: extendedS3Configuration.s3BackupConfiguration.bufferingInterval
      - move:
          from: redshiftConfiguration.s3BackupConfiguration.bufferSize
          to: redshiftConfiguration.s3BackupConfiguration.bufferingSize
      - move:
          from: redshiftConfiguration.s3BackupConfiguration.bufferInterval
          to: redshiftConfiguration.s3BackupConfiguration.bufferingInterval
    examples:
      - before: { inputs: { redshiftConfiguration: { s3BackupConfiguration: { bufferSize: 5 } } } }
        after: { inputs: { redshiftConfiguration: { s3BackupConfiguration: { bufferingSize: 5 } } } }

  - id: firehose-bucket
    at: 6.0.0
    reason: >-
      If destination is "s3", make it "extended_s3" and rename this object to extendedS3Configuration. Otherwise move it
      into the object of the destination, such as splunkConfiguration. In either case, write bufferingSize for
      bufferSize and bufferingInterval for bufferInterval.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:kinesis/firehoseDeliveryStream:FirehoseDeliveryStream]
    operations:
      - explain: { path: s3Configuration }

  - id: broker-volume
    at: 6.0.0
    reason: A broker's ebsVolumeSize became storageInfo.ebsStorageInfo.volumeSize.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:msk/cluster:Cluster]
    operations:
      - move: { from: brokerNodeGroupInfo.ebsVolumeSize, to: brokerNodeGroupInfo.storageInfo.ebsStorageInfo.volumeSize }
    examples:
      - before: { inputs: { brokerNodeGroupInfo: { ebsVolumeSize: 100 } } }
        after: { inputs: { brokerNodeGroupInfo: { storageInfo: { ebsStorageInfo: { volumeSize: 100 } } } } }

  - id: topic-rule-streams
    at: 6.0.0
    reason: kinesis became the list kineses.
    source: https://github.com/pulumi/pulumi-aws/blob/v6.83.4/sdk/nodejs/iot/topicRule.ts
    evidence: derived
    types: [aws:iot/topicRule:TopicRule]
    operations:
      - convert: { path: kinesis, using: wrapList }
      - move: { from: kinesis, to: kineses }
    examples:
      - before: { inputs: { kinesis: { streamName: a } } }
        after: { inputs: { kineses: [{ streamName: a }] } }

  - id: excluded-rules
    at: 6.0.0
    reason: >-
      An excluded rule was one whose matches are only counted. List it in ruleActionOverrides, with count as its
      actionToUse.
    source: https://github.com/hashicorp/terraform-provider-aws/pull/27954
    evidence: derived
    types: [aws:wafv2/webAcl:WebAcl]
    operations:
      - append:
          from: "rules[*].statement.managedRuleGroupStatement.excludedRules"
          to: "rules[*].statement.managedRuleGroupStatement.ruleActionOverrides"
          with: { actionToUse: { count: {} } }
      - append:
          from: "rules[*].statement.ruleGroupReferenceStatement.excludedRules"
          to: "rules[*].statement.ruleGroupReferenceStatement.ruleActionOverrides"
          with: { actionToUse: { count: {} } }
    examples:
      - before: { inputs: { rules: [{ statement: { managedRuleGroupStatement: { excludedRules: [{ name: a }] } } }] } }
        after:
          inputs:
            rules:
              - statement:
                  managedRuleGroupStatement: { ruleActionOverrides: [{ name: a, actionToUse: { count: {} } }] }

  - id: secret-rotation
    at: 6.0.0
    reason: >-
      Rotation is split off. Declare a secretsmanager.SecretRotation with these values, and import it by the secret's
      ARN. To read them, call secretsmanager.getSecretRotation.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:secretsmanager/secret:Secret, aws:secretsmanager/getSecret:getSecret]
    operations:
      - explain: { path: rotationLambdaArn }
      - explain: { path: rotationRules }
      - explain: { path: rotationEnabled }

  - id: bundled-aws-sdk
    at: 6.0.0
    reason: >-
      The package no longer brings the AWS SDK. Depend on the clients that you use, such as @aws-sdk/client-s3, and
      import them.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    operations:
      - explain: { name: sdk }

  - id: anomaly-threshold
    at: 6.0.0
    reason: threshold became a thresholdExpression on the dimension ANOMALY_TOTAL_IMPACT_ABSOLUTE.
    source: https://docs.aws.amazon.com/aws-cost-management/latest/APIReference/API_AnomalySubscription.html
    evidence: derived
    types: [aws:costexplorer/anomalySubscription:AnomalySubscription]
    operations:
      - convert: { path: threshold, in: inputs, using: toString }
      - convert: { path: threshold, in: inputs, using: wrapList }
      - convert:
          path: threshold
          in: inputs
          using: wrapObject
          key: values
          with: { key: ANOMALY_TOTAL_IMPACT_ABSOLUTE, matchOptions: [GREATER_THAN_OR_EQUAL] }
      - move: { from: threshold, to: thresholdExpression.dimension, in: inputs }
    examples:
      - before: { inputs: { threshold: 100 } }
        after:
          inputs:
            thresholdExpression:
              dimension: { key: ANOMALY_TOTAL_IMPACT_ABSOLUTE, matchOptions: [GREATER_THAN_OR_EQUAL], values: ["100"] }

  - id: rds-name-removed
    at: 7.0.0
    reason: name, which the later 6.x releases still took, became dbName.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:rds/instance:Instance]
    operations:
      - move: { from: name, to: dbName }
    examples:
      - before: { inputs: { name: shop } }
        after: { inputs: { dbName: shop } }

  - id: managed-policies
    at: 7.0.0
    reason: ManagedPolicies gave way to the enum ManagedPolicy.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    operations:
      - rename: { from: iam.ManagedPolicies, to: iam.ManagedPolicy }
    examples:
      - before: { name: iam.ManagedPolicies.ReadOnlyAccess }
        after: { name: iam.ManagedPolicy.ReadOnlyAccess }

  - id: region-constants
    at: 7.0.0
    reason: The constant for each region gave way to the enum Region.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    operations:
      - rename: { from: "*Region", to: "Region.*" }
    examples:
      - before: { name: USEast1Region }
        after: { name: Region.USEast1 }

  - id: arn-type
    at: 7.0.0
    reason: ARN was another name for string.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    operations:
      - rename: { from: ARN, to: string }
    examples:
      - before: { name: ARN }
        after: { name: string }

  - id: address-domain
    at: 7.0.0
    reason: An address says that it is in a VPC with its domain.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:ec2/eip:Eip]
    operations:
      - convert: { path: vpc, in: inputs, using: table, values: { "true": vpc, "false": null } }
      - move: { from: vpc, to: domain, in: inputs }
    examples:
      - before: { inputs: { vpc: true } }
        after: { inputs: { domain: vpc } }

  - id: instance-cpu-options
    at: 7.0.0
    reason: cpuCoreCount became cpuOptions.coreCount, and cpuThreadsPerCore became cpuOptions.threadsPerCore.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:ec2/instance:Instance, aws:ec2/spotInstanceRequest:SpotInstanceRequest]
    operations:
      - move: { from: cpuCoreCount, to: cpuOptions.coreCount }
      - move: { from: cpuThreadsPerCore, to: cpuOptions.threadsPerCore }
    examples:
      - before: { inputs: { cpuCoreCount: x } }
        after: { inputs: { cpuOptions: { coreCount: x } } }

  - id: compute-environment-name
    at: 7.0.0
    reason: computeEnvironmentName became name, and computeEnvironmentNamePrefix became namePrefix.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:batch/computeEnvironment:ComputeEnvironment, aws:batch/getComputeEnvironment:getComputeEnvironment]
    operations:
      - move: { from: computeEnvironmentName, to: name }
      - move: { from: computeEnvironmentNamePrefix, to: namePrefix }
    examples:
      - before: { inputs: { computeEnvironmentName: x } }
        after: { inputs: { name: x } }

  - id: deployment-stage
    at: 7.0.0
    reason: >-
      A deployment no longer makes a stage. Declare an apigateway.Stage with this name, import it as
      REST_API_ID/STAGE_NAME, and read invokeUrl and executionArn from it.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:apigateway/deployment:Deployment]
    operations:
      - convert: { path: stageName, in: inputs, using: table, values: { "": null } }
      - explain: { path: stageName }
      - explain: { path: stageDescription }
      - explain: { path: canarySettings }
      - explain: { path: invokeUrl }
      - explain: { path: executionArn }
    examples:
      - before: { inputs: { restApi: a1, stageName: "" } }
        after: { inputs: { restApi: a1 } }

  - id: flow-log-source
    at: 7.0.0
    reason: Give logDestination the log group's ARN.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:ec2/flowLog:FlowLog]
    operations:
      - explain: { path: logGroupName }

  - id: addon-conflicts
    at: 7.0.0
    reason: >-
      resolveConflicts became resolveConflictsOnUpdate and resolveConflictsOnCreate. The latter cannot be PRESERVE, and
      is then left out.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:eks/addon:Addon]
    operations:
      - copy:
          from: resolveConflicts
          to: resolveConflictsOnCreate
          values: { OVERWRITE: OVERWRITE, NONE: NONE, PRESERVE: null }
      - move: { from: resolveConflicts, to: resolveConflictsOnUpdate }
    examples:
      - before: { inputs: { resolveConflicts: OVERWRITE } }
        after: { inputs: { resolveConflictsOnUpdate: OVERWRITE, resolveConflictsOnCreate: OVERWRITE } }
      - before: { inputs: { resolveConflicts: PRESERVE } }
        after: { inputs: { resolveConflictsOnUpdate: PRESERVE } }

  - id: auth-token-strategy-source
    at: 7.0.0
    reason: A group that has an authToken must give authTokenUpdateStrategy. Write ROTATE, which was the default.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-6-upgrade.html.markdown
    evidence: derived
    types: [aws:elasticache/replicationGroup:ReplicationGroup]
    operations:
      - default: { path: authTokenUpdateStrategy, value: ROTATE, beside: authToken }
    examples:
      - before: { inputs: { authToken: t } }
        after: { inputs: { authToken: t, authTokenUpdateStrategy: ROTATE } }
      - before: { inputs: { engine: redis } }
        after: { inputs: { engine: redis } }

  - id: ipam-functions
    at: 7.0.0
    reason: The functions for IPAM pools keep only their right spelling.
    source: https://github.com/pulumi/pulumi-aws/tree/v7.12.0/sdk/nodejs/ec2
    evidence: derived
    types:
      - aws:ec2/getVpcIamPool:getVpcIamPool
      - aws:ec2/getVpcIamPools:getVpcIamPools
      - aws:ec2/getVpcIamPoolCidrs:getVpcIamPoolCidrs
    operations:
      - renameType:
          from: aws:ec2/getVpcIamPool:getVpcIamPool
          to: aws:ec2/getVpcIpamPool:getVpcIpamPool
      - renameType:
          from: aws:ec2/getVpcIamPools:getVpcIamPools
          to: aws:ec2/getVpcIpamPools:getVpcIpamPools
      - renameType:
          from: aws:ec2/getVpcIamPoolCidrs:getVpcIamPoolCidrs
          to: aws:ec2/getVpcIpamPoolCidrs:getVpcIpamPoolCidrs

  - id: cluster-authority
    at: 7.0.0
    reason: The list certificateAuthorities is gone. Its one item is in certificateAuthority.
    source: https://github.com/pulumi/pulumi-aws/blob/v7.0.0/sdk/nodejs/eks/cluster.ts
    evidence: derived
    types: [aws:eks/cluster:Cluster]
    operations:
      - convert: { path: certificateAuthorities, in: outputs, using: unwrapList }
      - move: { from: certificateAuthorities, to: certificateAuthority, in: outputs }
    examples:
      - before: { reads: "certificateAuthorities[0].data" }
        after: { reads: certificateAuthority.data }

  - id: default-addons-source
    at: 7.0.0
    reason: >-
      Move to a later 7.x release, such as 7.48.0, which has this input again. Do not set bootstrapSelfManagedAddons in
      its place on a cluster that exists, because that replaces the cluster.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:eks/cluster:Cluster]
    operations:
      - explain: { path: defaultAddonsToRemoves }

  - id: bucket-computed-inputs
    at: 7.0.0
    reason: AWS decides this value, so it is now only an output.
    source: https://github.com/pulumi/pulumi-aws/blob/v7.0.0/sdk/nodejs/s3/bucket.ts
    evidence: derived
    types: [aws:s3/bucket:Bucket]
    operations:
      - remove: { path: arn, in: inputs }
      - remove: { path: hostedZoneId, in: inputs }
      - remove: { path: websiteDomain, in: inputs }
      - remove: { path: websiteEndpoint, in: inputs }
    examples:
      - before: { inputs: { bucket: shop, hostedZoneId: Z1 } }
        after: { inputs: { bucket: shop } }

  - id: routing-rules
    at: 7.0.0
    reason: A website's routingRules are JSON text.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:s3/bucket:Bucket]
    operations:
      - convert: { path: website.routingRules, in: inputs, using: jsonEncode }
    examples:
      - before: { inputs: { website: { routingRules: [{ Redirect: { HostName: a } }] } } }
        after: { inputs: { website: { routingRules: { "fn::toJSON": [{ Redirect: { HostName: a } }] } } } }

  - id: bucket-lookup-region
    at: 7.0.0
    reason: region is now the region that was asked. The bucket's own is in bucketRegion.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:s3/getBucket:getBucket]
    operations:
      - move: { from: region, to: bucketRegion, in: outputs }
    examples:
      - before: { reads: region }
        after: { reads: bucketRegion }

  - id: peering-lookup-region
    at: 7.0.0
    reason: region is now the region that was asked. The requester's is in requesterRegion.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:ec2/getVpcPeeringConnection:getVpcPeeringConnection]
    operations:
      - move: { from: region, to: requesterRegion, in: outputs }
    examples:
      - before: { reads: region }
        after: { reads: requesterRegion }

  - id: registry-credentials
    at: 7.0.0
    reason: Call ecr.getAuthorizationToken, whose result has the same authorizationToken and proxyEndpoint.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:ecr/getCredentials:getCredentials]
    operations:
      - renameType: { to: aws:ecr/getAuthorizationToken:getAuthorizationToken }

  - id: identity-filter
    at: 7.0.0
    reason: filter became the uniqueAttribute of alternateIdentifier.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:identitystore/getGroup:getGroup, aws:identitystore/getUser:getUser]
    operations:
      - move: { from: filter, to: alternateIdentifier.uniqueAttribute, in: inputs }
    examples:
      - before: { inputs: { filter: { attributePath: DisplayName } } }
        after: { inputs: { alternateIdentifier: { uniqueAttribute: { attributePath: DisplayName } } } }

  - id: retired-endpoints
    at: 7.0.0
    reason: The provider no longer supports OpsWorks, SimpleDB or WorkLink.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [pulumi:providers:aws]
    operations:
      - remove: { path: "endpoints[*].opsworks", in: inputs }
      - remove: { path: "endpoints[*].sdb", in: inputs }
      - remove: { path: "endpoints[*].simpledb", in: inputs }
      - remove: { path: "endpoints[*].worklink", in: inputs }
    examples:
      - before: { inputs: { endpoints: [{ s3: a, sdb: a }] } }
        after: { inputs: { endpoints: [{ s3: a }] } }

  - id: retired-accelerators
    at: 7.0.0
    reason: AWS has retired Elastic Graphics and Elastic Inference.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:ec2/launchTemplate:LaunchTemplate, aws:ecs/taskDefinition:TaskDefinition]
    operations:
      - remove: { path: elasticGpuSpecifications, in: inputs }
      - remove: { path: elasticInferenceAccelerator, in: inputs }
      - remove: { path: inferenceAccelerators, in: inputs }
    examples:
      - before: { inputs: { imageId: ami-1, elasticGpuSpecifications: [] } }
        after: { inputs: { imageId: ami-1 } }

  - id: gateway-account-source
    at: 7.0.0
    reason: >-
      Deleting the resource now always resets the account's settings. If resetOnDelete is false, take it out and give
      the resource the option retainOnDelete.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:apigateway/account:Account]
    operations:
      - convert: { path: resetOnDelete, in: inputs, using: table, values: { "true": null } }
    examples:
      - before: { inputs: { cloudwatchRoleArn: a, resetOnDelete: true } }
        after: { inputs: { cloudwatchRoleArn: a } }

  - id: guardduty-members
    at: 7.0.0
    reason: autoEnableOrganizationMembers takes a word. Write "NEW" for true, and "NONE" for false.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:guardduty/organizationConfiguration:OrganizationConfiguration]
    operations:
      - convert: { path: autoEnable, in: inputs, using: table, values: { "true": NEW, "false": NONE } }
      - move: { from: autoEnable, to: autoEnableOrganizationMembers, in: inputs }
    examples:
      - before: { inputs: { autoEnable: true } }
        after: { inputs: { autoEnableOrganizationMembers: NEW } }

  - id: associated-gateway
    at: 7.0.0
    reason: vpnGatewayId became associatedGatewayId.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:directconnect/gatewayAssociation:GatewayAssociation]
    operations:
      - move: { from: vpnGatewayId, to: associatedGatewayId }
    examples:
      - before: { inputs: { vpnGatewayId: vgw-1 } }
        after: { inputs: { associatedGatewayId: vgw-1 } }

  - id: job-queue-order
    at: 7.0.0
    reason: >-
      Write computeEnvironmentOrders, with one { computeEnvironment, order } for each ARN. Number them from 0, in the
      order of the old list.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:batch/jobQueue:JobQueue]
    operations:
      - explain: { path: computeEnvironments }

  - id: association-instance
    at: 7.0.0
    reason: >-
      The instance is named in targets, as { key: "InstanceIds", values: [INSTANCE_ID] }.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:ssm/association:Association]
    operations:
      - convert: { path: instanceId, in: inputs, using: wrapList }
      - convert: { path: instanceId, in: inputs, using: wrapObject, key: values, with: { key: InstanceIds } }
      - convert: { path: instanceId, in: inputs, using: wrapList }
      - move: { from: instanceId, to: targets, in: inputs }
    examples:
      - before: { inputs: { instanceId: i-1 } }
        after: { inputs: { targets: [{ key: InstanceIds, values: [i-1] }] } }

allowances:
  - id: capacity-providers-declared
    at: 6.0.0
    reason: A cluster's capacity providers become a resource of their own. Creating it writes the same values again.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    type: aws:ecs/clusterCapacityProviders:ClusterCapacityProviders
    operation: create

  # A tag that changes in the cloud shows in tagsAll too, and still blocks. So does any tag of a type without tagsAll.
  - id: default-tags-leave-tags
    at: 7.0.0
    reason: Default tags leave each resource's tags input. They stay in tagsAll and in the cloud.
    source: https://github.com/pulumi/pulumi-aws/issues/5740
    evidence: reported
    type: "aws:*"
    when: { path: tagsAll, in: outputs, is: filled }
    operation: update
    paths: [tags]

  # Another region is a replacement, and an update that first records one can fail. Both still block.
  - id: region-recorded
    at: 7.0.0
    reason: The region that the state already records becomes an input too. The resource stays where it is.
    source: https://github.com/pulumi/pulumi-aws/issues/5740
    evidence: derived
    type: "aws:*"
    when:
      - { path: region, in: inputs, is: absent }
      - { path: region, in: outputs, is: filled }
    operation: update
    paths: [region]

advisories:
  - id: auth-token-strategy
    at: 7.0.0
    reason: >-
      authTokenUpdateStrategy no longer defaults to ROTATE, and a group that has an authToken must give it. Write ROTATE to
      keep such a group as it is.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-6-upgrade.html.markdown
    evidence: derived
    types: [aws:elasticache/replicationGroup:ReplicationGroup]
    when:
      - { path: authToken, in: inputs, is: present }
      - { path: authTokenUpdateStrategy, is: omitted }

  - id: source-edits-for-6
    at: 6.0.0
    reason: >-
      The program may need edits: aws.sdk and the long names of the load balancing modules are gone, and WAFv2 and
      QuickSight types and three functions changed.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: reported

  - id: application-load-balancing-successor
    at: 6.0.0
    reason: >-
      Write aws.alb for aws.applicationloadbalancing. The guide's example has aws.lb, which has no alias for these types
      and would create them anew.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
    evidence: derived
    types: ["aws:applicationloadbalancing/*"]

  - id: subnet-order
    at: 6.0.0
    reason: >-
      ec2.getSubnets may list the ids in another order than ec2.getSubnetIds did, and gives an empty list where that
      failed. If the program picks a subnet by its position, check that the preview keeps it.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-5-upgrade.html.markdown
    evidence: derived
    types: [aws:ec2/getSubnetIds:getSubnetIds]

  # The range ends at the last release known to be bad.
  - id: inline-policies-kept
    versions: ">=6.25.1 <=6.38.1"
    reason: >-
      These releases ignore the empty block in inlinePolicies that removes all of a role's inline policies. The policies
      stay in force.
    source: https://github.com/pulumi/pulumi-aws/issues/4031
    evidence: reported
    types: [aws:iam/role:Role]
    when: { path: inlinePolicies, is: filled }

  - id: lifecycle-numbers
    versions: ">=6.69.0 <6.73.0"
    reason: These releases cannot read a number that earlier ones stored as a string. Take 6.73.0 or later.
    source: https://github.com/pulumi/pulumi-aws/issues/5283
    evidence: derived
    types: [aws:s3/bucketLifecycleConfigurationV2:BucketLifecycleConfigurationV2]

  - id: source-edits-for-7
    at: 7.0.0
    reason: >-
      An explicit provider takes assumeRoles, a list, for assumeRole, and no opsworks, simpledb, sdb or worklink
      endpoint. Code that reads aws:assumeRole from config must follow. Read tagsAll for tags that include the defaults.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported

  - id: image-owner
    at: 7.0.0
    reason: >-
      ec2.getAmi now fails if mostRecent is true and nothing says whose image it is. Give such a call owners, or a
      filter on owner-id or image-id.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:ec2/getAmi:getAmi]

  - id: redshift-defaults
    at: 7.0.0
    reason: >-
      encrypted now defaults to true, and publiclyAccessible to false. If the program leaves either out, write the value
      that the cluster has.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:redshift/cluster:Cluster]

  - id: bucket-implementation
    at: 7.0.0
    reason: >-
      s3.Bucket has a new implementation: loggings is the single object logging, and website.routingRules is a string.
      Read bucketRegion, not region, for where a bucket lies.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:s3/bucket:Bucket]

  - id: bucket-settings-moved
    at: 7.0.0
    reason: >-
      If a deploy moves a bucket's settings into resources of their own, run `pulumi refresh` after it. Until then, the
      bucket's state holds the old values.
    source: https://github.com/pulumi/pulumi-aws/issues/5921
    evidence: reported
    types: [aws:s3/bucket:Bucket]

  - id: queue-tags-update
    at: 7.0.0
    reason: >-
      An update of a queue that changes only its default tags has been seen to fail with "must contain the parameter
      Attribute.Name". No preview shows it, and no fix is known.
    source: https://github.com/hashicorp/terraform-provider-aws/issues/47998
    evidence: reported
    types: [aws:sqs/queue:Queue]
    when: { path: tagsAll, in: outputs, is: filled }

  - id: user-data-in-clear
    at: 7.0.0
    reason: >-
      The state now holds an instance's userData itself, where it held a hash. Take any password or key out of it first.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:ec2/instance:Instance]
    when: { path: userData, is: filled }

  - id: gateway-account-reset
    at: 7.0.0
    reason: >-
      Deleting an apigateway.Account now always resets the account's API Gateway settings. To keep them, give it the
      option retainOnDelete.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:apigateway/account:Account]

  - id: implicit-stage
    at: 7.0.0
    reason: >-
      A Deployment no longer manages the stage that its stageName made. Declare an apigateway.Stage, import it as
      REST_API_ID/STAGE_NAME, and read invokeUrl and executionArn from it.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:apigateway/deployment:Deployment]
    when: { path: stageName, is: filled }

  - id: default-addons
    at: 7.0.0
    reason: >-
      The first releases of 7.x lack defaultAddonsToRemoves, and 7.48.0 has it again. The guide offers
      bootstrapSelfManagedAddons in its place, but a change of that replaces the cluster.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: derived
    types: [aws:eks/cluster:Cluster]
    when: { path: defaultAddonsToRemoves, is: filled }

  - id: key-value-store-id
    at: 7.0.0
    reason: >-
      A key value store's id is now the one that AWS gives it. Code and other stacks that want its name must read name.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:cloudfront/keyValueStore:KeyValueStore]

  - id: user-in-group-id
    at: 7.0.0
    reason: >-
      The id is now the pool's id, the group's name and the user's name, joined by commas. Check whatever reads it.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:cognito/userInGroup:UserInGroup]

  - id: image-version-id
    at: 7.0.0
    reason: The id is now the image's name and version, joined by a comma. Code that wants the name must read imageName.
    source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
    evidence: reported
    types: [aws:sagemaker/imageVersion:ImageVersion]

  - id: components-pin-aws
    at: 7.0.0
    reason: >-
      eks before 4.0.0 and awsx before 3.0.0 bring their own aws 6. Move them in the same run, with a second --provider.
    source: https://github.com/pulumi/pulumi-eks/blob/v3.9.1/sdk/nodejs/package.json
    evidence: derived
    types: ["eks:*", "awsx:*"]

noRefresh:
  - id: instance-profile-role
    reason: Its read takes the role out of the instance profile, if IAM says that the role no longer exists.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/01c08000ddb14181b5bd19201d8fca311dc570e4/internal/service/iam/instance_profile.go
    evidence: derived
    types: [aws:iam/instanceProfile:InstanceProfile]
---
formatVersion: 1
provider: aws
packaging: terraform
releases: [4.67.0, 5.100.0, 6.14.1]

advisories:
  - id: eip-domain
    at: 6.0.0
    reason: 'An Eip no longer takes vpc. In the program, write domain: "vpc" in its place.'
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-6-upgrade.html.markdown
    evidence: reproduced
    types: [aws:index/eip:Eip]
    when: { path: vpc, in: inputs, equals: true }

  - id: flow-log-destination-arn
    at: 6.0.0
    reason: >-
      A FlowLog no longer takes logGroupName. In the program, give the log group's ARN as logDestination. Do not rename
      it in the state: the provider's own migration crashes without the old property.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-6-upgrade.html.markdown
    evidence: reproduced
    types: [aws:index/flowLog:FlowLog]
    when: { path: logGroupName, in: inputs, is: filled }

  - id: lifecycle-blocks-are-lists
    at: 6.0.0
    reason: >-
      A lifecycle rule's filter, expiration and noncurrentVersionExpiration are now the lists filters, expirations and
      noncurrentVersionExpirations. Edit the program; the provider migrates the state by itself.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-6-upgrade.html.markdown
    evidence: reproduced
    types: [aws:index/s3BucketLifecycleConfiguration:S3BucketLifecycleConfiguration]

rewrites:
  - id: address-domain
    at: 6.0.0
    reason: An address says that it is in a VPC with its domain.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-6-upgrade.html.markdown
    evidence: reproduced
    types: [aws:index/eip:Eip]
    operations:
      - convert: { path: vpc, in: inputs, using: table, values: { "true": vpc, "false": null } }
      - move: { from: vpc, to: domain, in: inputs }
    examples:
      - before: { inputs: { vpc: true } }
        after: { inputs: { domain: vpc } }

  - id: flow-log-source
    at: 6.0.0
    reason: >-
      Give logDestination the log group's ARN, not its name. If a replacement then shows, the flow log has no destination
      on record: list logDestination in its ignoreChanges.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/guides/version-6-upgrade.html.markdown
    evidence: reproduced
    types: [aws:index/flowLog:FlowLog]
    operations:
      - explain: { path: logGroupName }

noRefresh:
  - id: instance-profile-role
    reason: Its read takes the role out of the instance profile, if IAM says that the role no longer exists.
    source: https://github.com/hashicorp/terraform-provider-aws/blob/01c08000ddb14181b5bd19201d8fca311dc570e4/internal/service/iam/instance_profile.go
    evidence: derived
    types: [aws:index/iamInstanceProfile:IamInstanceProfile]
