# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: awsx
packaging: pulumi
releases: [0.40.1, 1.0.6, 2.22.0, 3.9.0]

rewrites:
  - id: load-balancing-module
    at: 1.0.0
    reason: elasticloadbalancingv2 was another name for lb, and only that is left.
    source: https://github.com/pulumi/pulumi-awsx/tree/v1.0.6/sdk/nodejs/classic
    evidence: derived
    operations:
      - rename: { from: elasticloadbalancingv2, to: classic.lb }
    examples:
      - before: { name: elasticloadbalancingv2.ApplicationListener }
        after: { name: classic.lb.ApplicationListener }

  - id: image-context
    at: 2.0.0
    reason: The folder that an image is built from is now its context.
    source: https://github.com/pulumi/pulumi-awsx/blob/v2.0.0/sdk/nodejs/ecr/image.ts
    evidence: derived
    types: [awsx:ecr:Image]
    operations:
      - move: { from: path, to: context }
    examples:
      - before: { inputs: { path: ./app } }
        after: { inputs: { context: ./app } }

  - id: image-build-options
    at: 2.0.0
    reason: >-
      The build no longer runs the docker command, and so takes neither its options nor its environment. Give --platform
      or DOCKER_DEFAULT_PLATFORM as platform, DOCKER_BUILDKIT as builderVersion, --target as target, and values that the
      Dockerfile reads as args.
    source: https://github.com/pulumi/pulumi-awsx/blob/v2.0.0/sdk/nodejs/ecr/image.ts
    evidence: derived
    types: [awsx:ecr:Image]
    operations:
      - convert: { path: env, in: inputs, using: table, values: { "{}": null }, keepsOthers: true }
      - unnest: { path: env, properties: [DOCKER_BUILDKIT, DOCKER_DEFAULT_PLATFORM] }
      - convert: { path: DOCKER_BUILDKIT, in: inputs, using: table, values: { "1": null, "0": BuilderV1 } }
      - move: { from: DOCKER_BUILDKIT, to: builderVersion, in: inputs }
      - move: { from: DOCKER_DEFAULT_PLATFORM, to: platform, in: inputs }
      - convert:
          path: extraOptions
          in: inputs
          using: table
          values:
            '["--platform","linux/amd64"]': linux/amd64
            '["--platform=linux/amd64"]': linux/amd64
            '["--platform","linux/arm64"]': linux/arm64
            '["--platform=linux/arm64"]': linux/arm64
            "[]": null
      - move: { from: extraOptions, to: platform, in: inputs }
    examples:
      - before: { inputs: { extraOptions: [--platform=linux/arm64], env: { DOCKER_BUILDKIT: "1" } } }
        after: { inputs: { platform: linux/arm64 } }

  - id: container-name
    at: 2.0.0
    reason: >-
      A container needs a name. One that had none was called container, or had its key in containers as its name.
    source: https://github.com/pulumi/pulumi-awsx/pull/1043
    evidence: derived
    types: [awsx:ecs:EC2TaskDefinition, awsx:ecs:FargateTaskDefinition]
    operations:
      - default: { path: container.name, value: container }
      - fromKey: { path: containers.*.name }
    examples:
      - before: { inputs: { container: { image: nginx } } }
        after: { inputs: { container: { image: nginx, name: container } } }

  - id: service-container-name
    at: 2.0.0
    reason: >-
      A container needs a name. One that had none was called container, or had its key in containers as its name.
    source: https://github.com/pulumi/pulumi-awsx/pull/1043
    evidence: derived
    types: [awsx:ecs:EC2Service, awsx:ecs:FargateService]
    operations:
      - default: { path: taskDefinitionArgs.container.name, value: container }
      - fromKey: { path: taskDefinitionArgs.containers.*.name }
    examples:
      - before: { inputs: { taskDefinitionArgs: { container: { image: nginx } } } }
        after: { inputs: { taskDefinitionArgs: { container: { image: nginx, name: container } } } }

  - id: classic-link
    at: 2.0.0
    reason: AWS has retired EC2-Classic, so the setting has no effect.
    source: https://github.com/pulumi/pulumi-awsx/blob/v2.0.0/sdk/nodejs/ec2/vpc.ts
    evidence: derived
    types: [awsx:ec2:Vpc]
    operations:
      - remove: { path: enableClassiclink, in: inputs }
      - remove: { path: enableClassiclinkDnsSupport, in: inputs }
    examples:
      - before: { inputs: { enableClassiclink: false, cidrBlock: 10.0.0.0/16 } }
        after: { inputs: { cidrBlock: 10.0.0.0/16 } }

  - id: inference-accelerators
    at: 3.0.0
    reason: AWS has retired Elastic Inference. Move the workload to instances with a GPU, and take the setting out.
    source: https://github.com/pulumi/pulumi-awsx/blob/v3.0.0/sdk/nodejs/ecs/ec2taskDefinition.ts
    evidence: derived
    types: [awsx:ecs:EC2TaskDefinition, awsx:ecs:FargateTaskDefinition, awsx:ecs:EC2Service, awsx:ecs:FargateService]
    operations:
      - explain: { path: inferenceAccelerators }
      - explain: { path: taskDefinitionArgs.inferenceAccelerators }

advisories:
  - id: classic-vpc
    at: 1.0.0
    reason: >-
      awsx.ec2.Vpc is now another component with another subnet layout, and would rebuild the network. The program
      must take the old one from @pulumi/awsx/classic, and a rewrite moves its imports there.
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
