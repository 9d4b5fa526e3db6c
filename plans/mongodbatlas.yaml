# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: mongodbatlas
packaging: pulumi
releases: [3.20.3, 4.16.0]

rewrites:
  - id: shard-count
    at: 4.0.0
    reason: Each item of replicationSpecs is now one shard. Repeat the item once for each shard, and take numShards out.
    source: https://github.com/mongodb/terraform-provider-mongodbatlas/blob/master/docs/guides/migrate-to-advanced-cluster-2.0.md
    evidence: derived
    types: [mongodbatlas:index/advancedCluster:AdvancedCluster]
    operations:
      - convert: { path: "replicationSpecs[*].numShards", in: inputs, using: table, values: { "1": null } }
    examples:
      - before: { inputs: { replicationSpecs: [{ zoneName: a, numShards: 1 }] } }
        after: { inputs: { replicationSpecs: [{ zoneName: a }] } }

  - id: disk-size
    at: 4.0.0
    reason: >-
      Give diskSizeGb within the electableSpecs of each item of regionConfigs, and within any readOnlySpecs and
      analyticsSpecs.
    source: https://github.com/mongodb/terraform-provider-mongodbatlas/blob/master/docs/guides/migrate-to-advanced-cluster-2.0.md
    evidence: derived
    types: [mongodbatlas:index/advancedCluster:AdvancedCluster]
    operations:
      - explain: { path: diskSizeGb }

  - id: cluster-tags
    at: 4.0.0
    reason: This is now a map. Write each item's key as a key of the map, with the item's value.
    source: https://github.com/mongodb/terraform-provider-mongodbatlas/blob/master/docs/guides/migrate-to-advanced-cluster-2.0.md
    evidence: derived
    types: [mongodbatlas:index/advancedCluster:AdvancedCluster]
    operations:
      - explain: { path: tags }
      - explain: { path: labels }

  - id: copy-zone
    at: 4.0.0
    reason: Give the zoneId of the same item of replicationSpecs as zoneId, and take replicationSpecId out.
    source: https://github.com/mongodb/terraform-provider-mongodbatlas/blob/master/docs/guides/2.0.0-upgrade-guide.md
    evidence: derived
    types: [mongodbatlas:index/cloudBackupSchedule:CloudBackupSchedule]
    operations:
      - explain: { path: "copySettings[*].replicationSpecId" }
