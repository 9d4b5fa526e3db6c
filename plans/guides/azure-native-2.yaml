provider: azure-native
major: 2
source: https://www.pulumi.com/registry/packages/azure-native/from-v1-to-v2/
items:
  - { what: Start from the last 1.x, rules: [last-1] }
  - what: The modules of deprecated API versions are gone
    by: removed-type
    types: [azure-native:resources/v20210101:ResourceGroup]
  - what: The package and its Go import paths take the new major
    by: no-effect
    why: The tool makes this edit when it bumps the SDK.
  - what: Default API versions are newer
    rules: [default-api-versions-in-2, managed-cluster-inputs, basic-sku-of-old-api-versions]
  - { what: User-assigned identities are a list of ids, rules: [default-api-versions-in-2, managed-cluster-identities] }
  - what: Resource names start with a capital letter
    by: removed-type
    types:
      - azure-native:aadiam:azureADMetric
      - azure-native:aadiam:privateLinkForAzureAd
      - azure-native:databricks:vNetPeering
      - azure-native:hybridcontainerservice:agentPool
      - azure-native:hybridcontainerservice:storageSpaceRetrieve
      - azure-native:hybridcontainerservice:virtualNetworkRetrieve
      - azure-native:insights:guestDiagnosticsSetting
      - "azure-native:m365securityandcompliance:privateLinkServicesFor*"
      - "azure-native:securityandcompliance:privateLinkServicesFor*"
      - azure-native:synapse:kustoPool
      - azure-native:workloads:monitor
  - { what: Function names follow the new casing and have no aliases, by: program-error }
  - { what: The default MySQL types mean a Flexible Server, rules: [flexible-servers] }
  - { what: The default PostgreSQL types mean a Flexible Server, rules: [flexible-servers] }
