provider: aws
major: 7
source: https://www.pulumi.com/registry/packages/aws/how-to-guides/7-0-migration/
more: [https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-6-upgrade]
items:
  - { what: Start from the last 6.x and refresh there, rules: [last-6] }
  - what: Refresh with the new provider before the first update
    rules: [queue-region, route-region, identity-group-region]
  - what: The opsworks endpoint is gone
    by: changed-property
    types: [pulumi:providers:aws]
    properties: [endpoints.opsworks]
  - what: The simpledb and sdb endpoints are gone
    by: changed-property
    types: [pulumi:providers:aws]
    properties: [endpoints.simpledb, endpoints.sdb]
  - what: The worklink endpoint is gone
    by: changed-property
    types: [pulumi:providers:aws]
    properties: [endpoints.worklink]
  - { what: Most resources gain a region, rules: [region-recorded] }
  - { what: assumeRole became a list, rules: [assume-roles, source-edits-for-7] }
  - { what: s3.Bucket has a new implementation, rules: [bucket-implementation, bucket-settings-moved] }
  - what: A bucket's loggings became the object logging
    by: changed-property
    types: [aws:s3/bucket:Bucket]
    properties: [loggings]
  - { what: A bucket's website.routingRules takes only a string, rules: [bucket-implementation] }
  - { what: A bucket's own region is in bucketRegion, rules: [bucket-implementation] }
  - { what: The V2 bucket resources have successors without the suffix, by: no-effect, why: It still works in 7.x. }
  - { what: tags no longer holds the default tags, rules: [source-edits-for-7] }
  - { what: Default tags show once as removed, rules: [default-tags-leave-tags, queue-tags-update] }
  - { what: eks.Cluster loses defaultAddonsToRemoves, rules: [default-addons] }
  - { what: ecr.getCredentials gives way to getAuthorizationToken, by: program-error }
  - { what: Elastic Transcoder is deprecated, by: no-effect, why: The types remain in 7.x. }
  - { what: CloudWatch Evidently is deprecated, by: no-effect, why: The types remain in 7.x. }
  - { what: OpsWorks is gone, by: removed-type, types: ["aws:opsworks/*"] }
  - { what: SimpleDB is gone, by: removed-type, types: [aws:simpledb/domain:Domain] }
  - { what: WorkLink is gone, by: removed-type, types: ["aws:worklink/*"] }
  - { what: The global S3 endpoint and its setting are deprecated, by: no-effect, why: It still works in 7.x. }
  - { what: getAmi with mostRecent needs an owner or a filter, rules: [image-owner] }
  - { what: batch.getComputeEnvironment takes name, by: program-error }
  - { what: ecs.getTaskDefinition loses its inference accelerators, by: program-error }
  - { what: ecs.getTaskExecution loses inferenceAcceleratorOverrides, by: program-error }
  - { what: lb.getListenerRule returns lists for its nested objects, by: program-error }
  - { what: globalaccelerator.getAccelerator no longer takes an id, by: program-error }
  - { what: identitystore.getGroup loses filter, by: program-error }
  - { what: identitystore.getUser loses filter, by: program-error }
  - { what: kms.getSecret will be removed, by: no-effect, why: It has not worked since 3.0.0. }
  - { what: getLaunchTemplate loses elasticGpuSpecifications, by: program-error }
  - { what: getLaunchTemplate loses its inference accelerators, by: program-error }
  - { what: opensearch.getDomain loses kibanaEndpoint, by: program-error }
  - { what: getServerlessSecurityConfig returns a list for samlOptions, by: program-error }
  - { what: quicksight.getDataSet loses tagsAll, by: program-error }
  - { what: servicediscovery.getService loses tagsAll, by: program-error }
  - { what: getRegion deprecates name, by: no-effect, why: It still works in 7.x. }
  - { what: s3.getBucket gives the bucket's own region in bucketRegion, rules: [bucket-lookup-region] }
  - { what: servicequotas.getTemplates deprecates region, by: no-effect, why: It still works in 7.x. }
  - { what: ssmincidents.getReplicationSet deprecates region, by: no-effect, why: It still works in 7.x. }
  - { what: getVpcEndpointService deprecates region, by: no-effect, why: It still works in 7.x. }
  - { what: getVpcPeeringConnection deprecates region, by: no-effect, why: It still works in 7.x. }
  - what: apigateway.Account loses resetOnDelete
    by: changed-property
    types: [aws:apigateway/account:Account]
    properties: [resetOnDelete]
  - { what: Deleting an apigateway.Account resets its settings, rules: [gateway-account-reset] }
  - what: A Deployment loses its stage inputs
    by: changed-property
    types: [aws:apigateway/deployment:Deployment]
    properties: [stageName, stageDescription, canarySettings]
  - what: A Deployment loses its stage outputs
    by: changed-property
    types: [aws:apigateway/deployment:Deployment]
    properties: [invokeUrl, executionArn]
  - { what: A Deployment's implicit stage must be imported, rules: [implicit-stage] }
  - { what: appflow.ConnectorProfile is imported by name, by: no-effect, why: It concerns only a later import. }
  - { what: appflow.Flow is imported by name, by: no-effect, why: It concerns only a later import. }
  - what: A compute environment's name inputs are shorter
    by: changed-property
    types: [aws:batch/computeEnvironment:ComputeEnvironment]
    properties: [computeEnvironmentName, computeEnvironmentNamePrefix]
  - what: A job queue takes computeEnvironmentOrders
    by: changed-property
    types: [aws:batch/jobQueue:JobQueue]
    properties: [computeEnvironments]
  - { what: Bedrock's loggingConfig is a list upstream, by: no-effect, why: Pulumi's SDK keeps the single object. }
  - { what: StackSetInstance deprecates region, by: no-effect, why: It still works in 7.x. }
  - { what: A KeyValueStore's id is no longer its name, rules: [key-value-store-id] }
  - what: A response headers policy's etag is only an output
    by: changed-property
    types: [aws:cloudfront/responseHeadersPolicy:ResponseHeadersPolicy]
    properties: [etag]
  - { what: UserInGroup has a new form of id, rules: [user-in-group-id] }
  - { what: AggregateAuthorization deprecates region, by: no-effect, why: It still works in 7.x. }
  - { what: rds.Instance refuses characterSetName on a replica or a restore, by: program-error }
  - { what: rds.Instance loses name, by: changed-property, types: [aws:rds/instance:Instance], properties: [name] }
  - what: dms.Endpoint loses s3Settings
    by: changed-property
    types: [aws:dms/endpoint:Endpoint]
    properties: [s3Settings]
  - what: GatewayAssociation loses vpnGatewayId
    by: changed-property
    types: [aws:directconnect/gatewayAssociation:GatewayAssociation]
    properties: [vpnGatewayId]
  - { what: HostedConnection deprecates region, by: no-effect, why: It still works in 7.x. }
  - what: A task definition loses its inference accelerators
    by: changed-property
    types: [aws:ecs/taskDefinition:TaskDefinition]
    properties: [inferenceAccelerators]
  - { what: Eip loses vpc, by: changed-property, types: [aws:ec2/eip:Eip], properties: [vpc] }
  - what: eks.Addon loses resolveConflicts
    by: changed-property
    types: [aws:eks/addon:Addon]
    properties: [resolveConflicts]
  - what: eks.Cluster keeps only certificateAuthority (the guide has it the other way round)
    by: changed-property
    types: [aws:eks/cluster:Cluster]
    properties: [certificateAuthorities]
  - { what: A replication group's authToken needs an authTokenUpdateStrategy, by: program-error }
  - { what: elasticache.ReplicationGroup deprecates an engine in upper case, by: program-error }
  - { what: elasticache.User deprecates an engine in upper case, by: program-error }
  - { what: elasticache.UserGroup deprecates an engine in upper case, by: program-error }
  - what: FlowLog loses logGroupName
    by: changed-property
    types: [aws:ec2/flowLog:FlowLog]
    properties: [logGroupName]
  - { what: guardduty.Detector deprecates datasources, by: no-effect, why: It still works in 7.x. }
  - what: GuardDuty's organization settings lose autoEnable
    by: changed-property
    types: [aws:guardduty/organizationConfiguration:OrganizationConfiguration]
    properties: [autoEnable]
  - what: GuardDuty's organization settings need autoEnableOrganizationMembers
    by: changed-property
    types: [aws:guardduty/organizationConfiguration:OrganizationConfiguration]
    properties: [autoEnableOrganizationMembers]
  - { what: GuardDuty's organization settings deprecate datasources, by: no-effect, why: It still works in 7.x. }
  - { what: An instance's userData is stored in clear, rules: [user-data-in-clear] }
  - what: An instance's CPU counts moved into cpuOptions
    by: changed-property
    types: [aws:ec2/instance:Instance]
    properties: [cpuCoreCount, cpuThreadsPerCore]
  - { what: kinesis.AnalyticsApplication is deprecated, by: no-effect, why: The type remains in 7.x. }
  - what: A launch template loses elasticGpuSpecifications
    by: changed-property
    types: [aws:ec2/launchTemplate:LaunchTemplate]
    properties: [elasticGpuSpecifications]
  - what: A launch template loses elasticInferenceAccelerator
    by: changed-property
    types: [aws:ec2/launchTemplate:LaunchTemplate]
    properties: [elasticInferenceAccelerator]
  - { what: A listener's trust store options need the mode verify, by: program-error }
  - { what: A listener in the mode verify needs a trustStoreArn, by: program-error }
  - { what: mediastore.Container is deprecated, by: no-effect, why: The type remains in 7.x. }
  - { what: mediastore.ContainerPolicy is deprecated, by: no-effect, why: The type remains in 7.x. }
  - what: CoreNetwork loses basePolicyRegion
    by: changed-property
    types: [aws:networkmanager/coreNetwork:CoreNetwork]
    properties: [basePolicyRegion]
  - what: opensearch.Domain loses kibanaEndpoint
    by: changed-property
    types: [aws:opensearch/domain:Domain]
    properties: [kibanaEndpoint]
  - what: ServerlessSecurityConfig's samlOptions is a list upstream
    by: no-effect
    why: Pulumi's SDK keeps the single object.
  - what: A payment key's attributes became lists
    by: changed-property
    types: [aws:paymentcryptography/key:Key]
    properties: [keyAttributes, keyAttributes.keyModesOfUse]
  - {
      what: Redshift clusters are encrypted by default,
      rules: [redshift-defaults],
      types: [aws:redshift/cluster:Cluster],
    }
  - {
      what: Redshift clusters are private by default,
      rules: [redshift-defaults],
      types: [aws:redshift/cluster:Cluster],
    }
  - what: A Redshift cluster loses snapshotCopy
    by: changed-property
    types: [aws:redshift/cluster:Cluster]
    properties: [snapshotCopy]
  - what: A Redshift cluster loses logging
    by: changed-property
    types: [aws:redshift/cluster:Cluster]
    properties: [logging]
  - what: Three of a Redshift cluster's inputs are now only outputs
    by: changed-property
    types: [aws:redshift/cluster:Cluster]
    properties: [clusterPublicKey, clusterRevisionNumber, endpoint]
  - { what: redshift.getServiceAccount is gone (the guide calls it a resource), by: program-error }
  - what: A stream processor's boundingBox is a list upstream
    by: no-effect
    why: Pulumi's SDK keeps the single object.
  - { what: A resiliency policy's blocks are lists upstream, by: no-effect, why: Pulumi's SDK keeps the single object. }
  - { what: ImageVersion has a new form of id, rules: [image-version-id] }
  - what: A notebook instance loses acceleratorTypes
    by: changed-property
    types: [aws:sagemaker/notebookInstance:NotebookInstance]
    properties: [acceleratorTypes]
  - { what: servicequotas.Template deprecates region, by: no-effect, why: It still works in 7.x. }
  - what: A spot request loses blockDurationMinutes
    by: changed-property
    types: [aws:ec2/spotInstanceRequest:SpotInstanceRequest]
    properties: [blockDurationMinutes]
  - what: ssm.Association loses instanceId
    by: changed-property
    types: [aws:ssm/association:Association]
    properties: [instanceId]
  - { what: ReplicationSet deprecates region, by: no-effect, why: Pulumi already calls it regions. }
  - what: A permissions schema's definition is a list upstream
    by: no-effect
    why: Pulumi's SDK keeps the single object.
  - what: A web ACL's bot control no longer uses machine learning by default
    by: preview
    types: [aws:wafv2/webAcl:WebAcl]
  - { what: The Node SDK loses the old applicationloadbalancing constants, by: program-error }
  - { what: The Node SDK loses the old rds constants, by: program-error }
  - { what: The Node SDK loses the old iam constants, by: program-error }
  - { what: The Node SDK loses the old route53 constants, by: program-error }
  - { what: The Node SDK loses the old s3 constants, by: program-error }
  - { what: The Node SDK loses the old ec2 constants, by: program-error }
  - { what: The Node SDK loses the old lambda constants, by: program-error }
  - { what: The Node SDK loses the old ssm constants, by: program-error }
  - { what: The Node SDK loses the old region constants, by: program-error }
  - { what: The rules of the Node SDK's ecr.LifecyclePolicyDocument are an input type, by: program-error }
  - { what: Ten InstanceType values are gone, by: program-error }
  - { what: Outdated ManagedPolicy values are gone, by: program-error }
