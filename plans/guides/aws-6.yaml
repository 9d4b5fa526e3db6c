provider: aws
major: 6
source: https://www.pulumi.com/registry/packages/aws/how-to-guides/6-0-migration/
more: [https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-5-upgrade]
items:
  - what: The applicationloadbalancing resources moved to alb
    rules: [application-load-balancing-module, application-load-balancing-successor]
  - { what: The elasticloadbalancing resources moved to elb, rules: [elastic-load-balancing-module] }
  - { what: The elasticloadbalancingv2 resources moved to lb, rules: [elastic-load-balancing-v2-module] }
  - what: The transit gateway peering accepter moved to ec2transitgateway
    by: removed-type
    types: [aws:ec2/transitGatewayPeeringAttachmentAccepter:TransitGatewayPeeringAttachmentAccepter]
  - { what: The applicationloadbalancing functions moved to alb, by: program-error }
  - { what: The elasticloadbalancing functions moved to elb, by: program-error }
  - { what: The elasticloadbalancingv2 functions moved to lb, by: program-error }
  - { what: cloudtrail.getFunction moved to cloudfront, by: program-error }
  - { what: iam.getOpenidConnectProvider is spelled getOpenIdConnectProvider, rules: [oidc-provider-function] }
  - { what: getAmi moved to ec2, by: program-error }
  - { what: getAmiIds moved to ec2, by: program-error }
  - { what: getAutoscalingGroups moved to autoscaling, by: program-error }
  - { what: getCanonicalUserId moved to s3, by: program-error }
  - { what: getElasticIp moved to ec2, by: program-error }
  - { what: getPrefixList moved to ec2, by: program-error }
  - { what: aws.sdk is gone from the Node SDK, rules: [source-edits-for-6] }
  - { what: The WAFv2 statement types are recursive and have new names, by: program-error }
  - { what: Unused QuickSight types are gone, by: program-error }
  - { what: getOrganizationalUnits returns children for childrens, by: program-error }
  - { what: getBillingServiceAccount takes arguments before its options, rules: [source-edits-for-6] }
  - { what: getCallerIdentity takes arguments before its options, rules: [source-edits-for-6] }
  - { what: getPartition takes arguments before its options, rules: [source-edits-for-6] }
