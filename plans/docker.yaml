# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: docker
packaging: pulumi
releases: [3.6.1, 4.11.2, 5.2.0]

rewrites:
  - id: build-context
    at: 4.0.0
    reason: build no longer takes a path by itself. Give it an object, with the path as its context.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    types: [docker:index/image:Image]
    operations:
      - convert: { path: build, in: inputs, using: wrapObject, key: context }
    examples:
      - before: { inputs: { build: ./app } }
        after: { inputs: { build: { context: ./app } } }

  - id: build-type
    at: 4.0.0
    reason: >-
      DockerBuild became types.input.DockerBuild, which is DockerBuildArgs in Python. It has no extraOptions or env, and
      its cacheFrom takes { images }.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    operations:
      - explain: { name: DockerBuild }

  - id: registry-type
    at: 4.0.0
    reason: >-
      ImageRegistry became types.input.Registry, which is RegistryArgs in Python. There, give server, username and
      password by keyword.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    operations:
      - explain: { name: ImageRegistry }

  - id: build-options
    at: 4.0.0
    reason: >-
      The build takes no command-line options. Give --platform as platform, --network as network, --add-host as
      addHosts, --build-arg as args and --target as target. For any other option, use the Image of the docker-build
      package.
    source: https://github.com/pulumi/pulumi-docker/issues/436
    evidence: derived
    types: [docker:index/image:Image]
    operations:
      - convert:
          path: build.extraOptions
          in: inputs
          using: table
          values:
            '["--platform","linux/amd64"]': linux/amd64
            '["--platform=linux/amd64"]': linux/amd64
            '["--platform","linux/arm64"]': linux/arm64
            '["--platform=linux/arm64"]': linux/arm64
            "[]": null
      - move: { from: build.extraOptions, to: build.platform, in: inputs }
    examples:
      - before: { inputs: { build: { extraOptions: [--platform, linux/amd64] } } }
        after: { inputs: { build: { platform: linux/amd64 } } }

  - id: build-environment
    at: 4.0.0
    reason: >-
      The build takes no environment. BuildKit is the default, so DOCKER_BUILDKIT=1 can go. For DOCKER_BUILDKIT=0, set
      builderVersion to BuilderV1. Give DOCKER_DEFAULT_PLATFORM as platform, and a build's variables as args.
    source: https://github.com/pulumi/pulumi-docker/issues/436
    evidence: derived
    types: [docker:index/image:Image]
    operations:
      - convert: { path: build.env, in: inputs, using: table, values: { "{}": null }, keepsOthers: true }
      - unnest: { path: build.env, properties: [DOCKER_BUILDKIT, DOCKER_DEFAULT_PLATFORM] }
      - convert: { path: build.DOCKER_BUILDKIT, in: inputs, using: table, values: { "1": null, "0": BuilderV1 } }
      - move: { from: build.DOCKER_BUILDKIT, to: build.builderVersion, in: inputs }
      - move: { from: build.DOCKER_DEFAULT_PLATFORM, to: build.platform, in: inputs }
    examples:
      - before: { inputs: { build: { env: { DOCKER_BUILDKIT: "0", DOCKER_DEFAULT_PLATFORM: linux/arm/v7 } } } }
        after: { inputs: { build: { builderVersion: BuilderV1, platform: linux/arm/v7 } } }
      - before: { inputs: { build: { context: ., env: {} } } }
        after: { inputs: { build: { context: . } } }
      - before: { inputs: { build: { context: ., env: { DOCKER_BUILDKIT: "1" } } } }
        after: { inputs: { build: { context: . } } }
      - before: { inputs: { build: { env: { DOCKER_DEFAULT_PLATFORM: linux/amd64 } } } }
        after: { inputs: { build: { platform: linux/amd64 } } }

  - id: build-cache
    at: 4.0.0
    reason: cacheFrom now takes { images }, a list of the full names of images that are pushed already.
    source: https://github.com/pulumi/pulumi-docker/issues/436
    evidence: derived
    types: [docker:index/image:Image]
    operations:
      - explain: { path: build.cacheFrom.stages }
      - explain: { name: CacheFrom }

  - id: local-image-name
    at: 4.0.0
    reason: >-
      An image has one name now. Keep imageName, add the tag of localImageName to it if it has none, and take
      localImageName out.
    source: https://github.com/pulumi/pulumi-docker/issues/436
    evidence: derived
    types: [docker:index/image:Image]
    operations:
      - explain: { path: localImageName }

  - id: image-digest
    at: 4.0.0
    reason: Read repoDigest, which names the very image that was built.
    source: https://github.com/pulumi/pulumi-docker/issues/436
    evidence: derived
    types: [docker:index/image:Image]
    operations:
      - explain: { path: digest }

  - id: build-functions
    at: 4.0.0
    reason: >-
      Declare an Image with the same build and registry, and use its repoDigest where this function's result was used.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    operations:
      - explain: { name: buildAndPushImage }
      - explain: { name: buildAndPushImageAsync }

  - id: remote-image-build
    at: 4.0.0
    reason: In a build, path became context, and buildArg became buildArgs.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    types: [docker:index/remoteImage:RemoteImage]
    operations:
      - move: { from: build.path, to: build.context }
      - move: { from: build.buildArg, to: build.buildArgs }
    examples:
      - before: { inputs: { build: { path: ./app, buildArg: { MODE: fast } } } }
        after: { inputs: { build: { context: ./app, buildArgs: { MODE: fast } } } }

  - id: pull-trigger
    at: 4.0.0
    reason: pullTrigger became the list pullTriggers.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    types: [docker:index/remoteImage:RemoteImage]
    operations:
      - convert: { path: pullTrigger, using: wrapList }
      - move: { from: pullTrigger, to: pullTriggers }
    examples:
      - before: { inputs: { pullTrigger: a } }
        after: { inputs: { pullTriggers: [a] } }

  - id: remote-image-id
    at: 4.0.0
    reason: latest held the id of the image, which is now only in imageId. repoDigest is another value.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    types: [docker:index/remoteImage:RemoteImage]
    operations:
      - move: { from: latest, to: imageId, in: outputs }
    examples:
      - before: { reads: latest }
        after: { reads: imageId }

  - id: container-networks
    at: 4.0.0
    reason: >-
      Write networksAdvanced, with one { name, aliases } for each network. Give each the old networkAliases as its
      aliases.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    types: [docker:index/container:Container]
    operations:
      - explain: { path: networks }
      - explain: { path: networkAliases }

  - id: container-links
    at: 4.0.0
    reason: >-
      Links are gone. Put both containers on one Network with networksAdvanced, and give the linked container the link's
      name among its aliases.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    types: [docker:index/container:Container]
    operations:
      - explain: { path: links }

  - id: container-address
    at: 4.0.0
    reason: >-
      Read the property of the same name in networkDatas, which has one item for each network. For a container on one
      network, that is networkDatas[0].
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    types: [docker:index/container:Container]
    operations:
      - explain: { path: ipAddress }
      - explain: { path: ipPrefixLength }
      - explain: { path: gateway }

  - id: service-networks
    at: 4.0.0
    reason: networks became networksAdvanceds, in which each network is an object with a name.
    source: https://github.com/pulumi/pulumi-docker/tree/v4.11.2/sdk/nodejs
    evidence: derived
    types: [docker:index/service:Service]
    operations:
      - convert: { path: "taskSpec.networks[*]", using: wrapObject, key: name }
      - move: { from: taskSpec.networks, to: taskSpec.networksAdvanceds }
    examples:
      - before: { inputs: { taskSpec: { networks: [back] } } }
        after: { inputs: { taskSpec: { networksAdvanceds: [{ name: back }] } } }

  - id: duplicate-networks
    at: 5.0.0
    reason: Docker always checks for a network of the same name, so checkDuplicate can go.
    source: https://github.com/pulumi/pulumi-docker/tree/v5.0.0/sdk/nodejs
    evidence: derived
    types: [docker:index/network:Network]
    operations:
      - remove: { path: checkDuplicate, in: inputs }
    examples:
      - before: { inputs: { name: back, checkDuplicate: true } }
        after: { inputs: { name: back } }

advisories:
  - id: image-name-not-unique
    at: 4.0.0
    reason: >-
      The output imageName no longer changes with each build, so whatever runs the image is not updated. Pass it
      repoDigest. The output id no longer names the image either, and cacheFrom takes { images } in place of true.
    source: https://github.com/pulumi/pulumi-docker/issues/436
    evidence: derived
    types: [docker:image:Image, docker:index/image:Image]
