# Version 3 has no guide. These are the changes of 3.0.0, and the breaking changes that the changelog notes within 3.x.
provider: kubernetes
major: 3
source: https://github.com/pulumi/pulumi-kubernetes/blob/v4.0.0/CHANGELOG.md
items:
  - { what: The SDKs need Pulumi 3, by: program-error }
  - { what: Python translates the keys of dictionaries in a new way, by: preview }
  - what: Python gains argument classes, and Go's resource registrations are fixed
    by: no-effect
    why: Neither asks for a change to a program or a state.
  - what: The preview of a new resource has no id
    by: no-effect
    why: It concerns only resources that do not exist yet.
  - what: 3.6.0 drops the alpha kind EphemeralContainers
    by: removed-type
    types: [kubernetes:core/v1:EphemeralContainers]
  - { what: 3.6.0 changes the .NET type of an ingress class's parameters, by: program-error }
  - { what: 3.8.0 nests the Helm settings, rules: [helm-settings-nested] }
  - { what: 3.11.0 drops Go's providers package, by: program-error }
  - what: 3.19.0 drops the alpha CSIStorageCapacity
    by: removed-type
    types: [kubernetes:storage.k8s.io/v1alpha1:CSIStorageCapacity]
  - { what: 3.21.0 drops some fields of beta kinds from the SDKs, by: program-error }
  - { what: 3.22.0 makes server-side apply the default for one release, rules: [early-server-side-apply] }
  - what: 3.25.0 moves the beta CSIStorageCapacity to v1
    by: no-effect
    why: The SDK of 3.30.2 still has the beta kind.
  - { what: 3.25.0 moves or renames the alpha kinds of resource.k8s.io, by: program-error }
  - what: 3.28.0 drops the token and access review kinds
    by: removed-type
    types: ["kubernetes:authentication.k8s.io/*", "kubernetes:authorization.k8s.io/*"]
