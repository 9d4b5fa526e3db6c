# yaml-language-server: $schema=./plan.schema.json
formatVersion: 1
provider: fastly
packaging: pulumi
releases: [1.6.0, 2.15.0, 3.4.0, 3.13.0, 4.0.3, 4.0.4, 5.1.0, 6.1.0, 7.3.2, 8.14.0, 9.1.0, 10.1.1, 11.5.0, 12.8.1]

blocked:
  # The reports start at 3.10.0. The upstream change that they blame first shipped in 3.5.0.
  - id: service-version-lost
    versions: ">=3.5.0 <4.0.3"
    reason: >-
      Every update of a service fails with "missing required field 'ServiceVersion'", and no preview shows it in
      advance.
    source: https://github.com/pulumi/pulumi-fastly/issues/119
    evidence: derived
    types:
      - fastly:index/servicev1:Servicev1
      - fastly:index/serviceVcl:ServiceVcl
      - fastly:index/serviceCompute:ServiceCompute
    use: 4.0.3
    stranded: >-
      Earlier edits may never have reached Fastly, because a second `pulumi up` reports success without making them.
      Compare each service's active version with the program.

patches:
  - id: service-type
    at: 4.0.0
    reason: Servicev1 became ServiceVcl with no alias, so the service would be deleted and created anew.
    source: https://github.com/pulumi/pulumi-fastly/blob/v4.0.0/provider/resources.go
    evidence: derived
    types: [fastly:index/servicev1:Servicev1]
    operations:
      - renameType: { to: fastly:index/serviceVcl:ServiceVcl }
    examples:
      - before: { outputs: { activeVersion: 1, clonedVersion: 1 } }
        after: { type: fastly:index/serviceVcl:ServiceVcl }

  - id: acl-entries-type
    at: 4.0.0
    reason: The type lost its v1 suffix, with no alias.
    source: https://github.com/pulumi/pulumi-fastly/blob/v4.0.0/provider/resources.go
    evidence: derived
    types: [fastly:index/serviceACLEntriesv1:ServiceACLEntriesv1]
    operations:
      - renameType: { to: fastly:index/serviceACLEntries:ServiceACLEntries }
    examples:
      - before: {}
        after: { type: fastly:index/serviceACLEntries:ServiceACLEntries }

  - id: dictionary-items-type
    at: 4.0.0
    reason: The type lost its v1 suffix, with no alias.
    source: https://github.com/pulumi/pulumi-fastly/blob/v4.0.0/provider/resources.go
    evidence: derived
    types: [fastly:index/serviceDictionaryItemsv1:ServiceDictionaryItemsv1]
    operations:
      - renameType: { to: fastly:index/serviceDictionaryItems:ServiceDictionaryItems }
    examples:
      - before: {}
        after: { type: fastly:index/serviceDictionaryItems:ServiceDictionaryItems }

  - id: dynamic-snippet-type
    at: 4.0.0
    reason: The type lost its v1 suffix, with no alias.
    source: https://github.com/pulumi/pulumi-fastly/blob/v4.0.0/provider/resources.go
    evidence: derived
    types: [fastly:index/serviceDynamicSnippetContentv1:ServiceDynamicSnippetContentv1]
    operations:
      - renameType: { to: fastly:index/serviceDynamicSnippetContent:ServiceDynamicSnippetContent }
    examples:
      - before: {}
        after: { type: fastly:index/serviceDynamicSnippetContent:ServiceDynamicSnippetContent }

  - id: user-type
    at: 4.0.0
    reason: The type lost its v1 suffix, with no alias.
    source: https://github.com/pulumi/pulumi-fastly/blob/v4.0.0/provider/resources.go
    evidence: derived
    types: [fastly:index/userv1:Userv1]
    operations:
      - renameType: { to: fastly:index/user:User }
    examples:
      - before: {}
        after: { type: fastly:index/user:User }

  # Runs after service-type, so it names the new token.
  - id: service-properties
    at: 4.0.0
    reason: The logging blocks were renamed, and a director no longer has a capacity.
    source: https://github.com/pulumi/pulumi-fastly/blob/v4.0.3/provider/cmd/pulumi-resource-fastly/schema.json
    evidence: derived
    types: [fastly:index/serviceVcl:ServiceVcl, fastly:index/serviceCompute:ServiceCompute]
    operations:
      - move: { from: bigqueryloggings, to: loggingBigqueries }
      - move: { from: blobstorageloggings, to: loggingBlobstorages }
      - move: { from: gcsloggings, to: loggingGcs }
      - move: { from: "loggingGcs[*].email", to: "loggingGcs[*].user" }
      - move: { from: httpsloggings, to: loggingHttps }
      - move: { from: logentries, to: loggingLogentries }
      - move: { from: papertrails, to: loggingPapertrails }
      - move: { from: s3loggings, to: loggingS3s }
      - move: { from: splunks, to: loggingSplunks }
      - move: { from: sumologics, to: loggingSumologics }
      - move: { from: syslogs, to: loggingSyslogs }
      - remove: { path: "directors[*].capacity" }
    examples:
      - before:
          inputs: { s3loggings: [{ name: archive, s3SecretKey: { $secret: key } }] }
          outputs:
            gcsloggings: [{ name: audit, email: logs@example.com }]
            syslogs: []
            directors: [{ name: pool, capacity: 100 }]
        after:
          inputs: { loggingS3s: [{ name: archive, s3SecretKey: { $secret: key } }] }
          outputs:
            loggingGcs: [{ name: audit, user: logs@example.com }]
            loggingSyslogs: []
            directors: [{ name: pool }]

  - id: service-heroku-logging
    at: 4.0.0
    reason: loggingHeroku became plural on the VCL service. The Compute service keeps the old name.
    source: https://github.com/pulumi/pulumi-fastly/blob/v4.0.3/provider/cmd/pulumi-resource-fastly/schema.json
    evidence: derived
    types: [fastly:index/serviceVcl:ServiceVcl]
    operations:
      - move: { from: loggingHeroku, to: loggingHerokus }
    examples:
      - before: { outputs: { loggingHeroku: [{ name: drain }] } }
        after: { outputs: { loggingHerokus: [{ name: drain }] } }

advisories:
  - id: renames-in-program
    at: 4.0.0
    reason: >-
      Edit the program first. Servicev1 is ServiceVcl, the other types drop their v1, and each logging block starts with
      "logging": s3loggings is loggingS3s.
    source: https://github.com/pulumi/pulumi-fastly/blob/v4.0.0/provider/resources.go
    evidence: derived
    types: ["fastly:index/*v1", fastly:index/serviceCompute:ServiceCompute]
