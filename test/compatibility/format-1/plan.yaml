formatVersion: 1
provider: acme
packaging: pulumi
releases: [1.0.0, 2.0.0]
disable: [earlier]
stops:
  - { id: stop, reason: Why., source: a book, evidence: derived, version: 1.5.0, required: true, types: ["acme:*"] }
blocked:
  - { id: block, reason: Why., versions: ">=2.1.0 <2.2.0", use: 2.2.0, stranded: Leave., types: ["acme:*"] }
allowances:
  - { id: by-type, reason: Why., at: 2.0.0, type: "acme:*", operation: update, paths: ["tags.*"] }
  - { id: by-urn, reason: Why., at: 2.0.0, urn: "urn:pulumi:dev::web::acme:index:Widget::a", operation: replace }
advisories:
  - { id: on-the-way, reason: Why., at: 2.0.0 }
  - { id: on-arrival, reason: Why., versions: 2.x, types: ["acme:*"] }
patches:
  - id: patch
    reason: Why.
    at: 2.0.0
    from: 1.x
    types: [acme:index:Widget]
    when: [{ path: a, equals: 1, in: inputs }, { path: b, matches: ^b }, { id: ^w }, { schemaVersion: null }]
    detect: [{ path: "c[*]", is: list }]
    operations:
      - remove: { path: a, when: empty, in: outputs }
      - set: { path: a, value: [1], secret: true }
      - set: { path: a, setting: region }
      - move: { from: a, to: b }
      - copy: { from: a, to: b, secret: true }
      - convert: { path: a, using: wrapList }
      - convert: { path: a, using: unwrapList }
      - convert: { path: a, using: keysToList }
      - convert: { path: a, using: toString }
      - convert: { path: a, using: toNumber }
      - convert: { path: a, using: toBoolean }
      - convert: { path: a, using: jsonEncode }
      - convert: { path: a, using: jsonDecode }
      - convert: { path: a, using: wrapObject, key: k }
      - convert: { path: a, using: listToMap, key: k, value: v }
      - convert: { path: a, using: split, separator: "," }
      - convert: { path: a, using: table, values: { "on": true } }
      - convert: { path: a, using: replace, pattern: a, with: b }
      - setSchemaVersion: { to: 1 }
      - rewriteId: { pattern: a, with: b, copies: [{ path: owner, in: inputs, types: ["acme:*"] }] }
      - renameType: { from: "acme:index:*", to: "acme:main:*" }
      - retargetProvider: { version: 2.0.0 }
      - forget: {}
    examples:
      - before: { type: acme:index:Widget, id: w, inputs: { a: { $secret: 1 } }, outputs: {} }
        after: null
        settings: { region: north }
