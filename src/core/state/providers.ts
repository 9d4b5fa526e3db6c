import semver from "semver";
import { UpgradeError } from "../errors.js";
import { isObject, type Json, type JsonObject, parseJson } from "../json.js";
import { type Resource, resourcesOf, type State } from "./state.js";
import { parseUrn, typeOf } from "./urn.js";

const PROVIDER_TYPE = "pulumi:providers:";
/** The engine's own provider and those that run dynamic resources. They have no releases. */
const BUILT_IN = ["pulumi", "pulumi-nodejs", "pulumi-python"];
export const BRIDGE_PLUGIN = "terraform-provider";

/** A Terraform provider that Pulumi's `terraform-provider` plugin, the bridge, loads from a registry. */
export interface Bridge {
  /** The version of the bridge's own plugin. */
  version: string;
  /** The provider's address, such as `registry.terraform.io/hashicorp/google`. */
  address: string;
}

/** Where a provider's binary comes from. */
export interface Plugin {
  name: string;
  server?: string;
  bridge?: Bridge;
}

/** How one stack uses one provider package. */
export interface ProviderUse {
  plugin: Plugin;
  /** The versions that its resources are recorded on, oldest first. */
  versions: string[];
}

/** `gcp` from `gcp`, `@pulumi/gcp`, `pulumi-gcp` or `pulumi_gcp`. */
export function providerName(given: string): string {
  return given
    .trim()
    .toLowerCase()
    .replace(/^@[^/]+\//, "")
    .replace(/^pulumi_.*/, (name) => name.replaceAll("_", "-"))
    .replace(/^pulumi-/, "");
}

export function isProviderName(name: string): boolean {
  return /^[a-z0-9][\w-]*$/.test(name);
}

export function providerType(provider: string): string {
  return PROVIDER_TYPE + provider;
}

/** The package of a provider resource's type. */
export function packageProvidedBy(type: string): string | undefined {
  return type.startsWith(PROVIDER_TYPE) ? type.slice(PROVIDER_TYPE.length) : undefined;
}

export function packageOf(type: string): string {
  return packageProvidedBy(type) ?? type.split(":", 1).join();
}

export function isDefaultProvider(urn: string): boolean {
  return packageProvidedBy(typeOf(urn)) !== undefined && parseUrn(urn).name.startsWith("default");
}

export function referenceTo(provider: Resource): string {
  return `${provider.urn}::${provider.id}`;
}

export function urnOfReference(reference: string): string {
  return reference.slice(0, reference.lastIndexOf("::"));
}

/**
 * The version in a provider resource's inputs. For a Terraform provider behind the bridge it is read from the
 * parameters, because the `version` input may be that of the bridge's plugin.
 */
export function versionIn(inputs: JsonObject | undefined): string | undefined {
  return cleanVersion(bridgeParameters({ inputs })?.remote.version) ?? cleanVersion(inputs?.version);
}

/** Some providers drop `version` from their inputs, but the engine has put it in a default provider's name. */
export function recordedVersion({ urn, inputs }: Resource): string | undefined {
  return versionIn(inputs) ?? versionInDefaultName(parseUrn(urn).name);
}

/** Reads `1.2.3-beta.4` from `default_1_2_3_beta_4`. */
function versionInDefaultName(name: string): string | undefined {
  const match = /^default_(\d+_\d+_\d+)(?:_((?:alpha|beta|rc)(?:_\d+)?))?(?:_|$)/.exec(name);
  if (!match) return undefined;
  const [, release, prerelease] = match;
  const version = prerelease ? `${release}-${prerelease}` : release;
  return cleanVersion(version?.replaceAll("_", "."));
}

/** The names of a provider's own settings, without those that the engine adds. */
export function settingsIn(inputs: JsonObject): string[] {
  return Object.keys(inputs).filter((name) => !/^(__.*|version|pluginDownloadURL|pluginChecksums)$/.test(name));
}

function cleanVersion(version: Json | undefined): string | undefined {
  if (typeof version !== "string") return undefined;
  return semver.clean(version) ?? undefined;
}

export function providerResources(state: State, provider: string): Resource[] {
  const type = providerType(provider);
  return resourcesOf(state).filter((resource) => resource.type === type);
}

export function providersIn(state: State): string[] {
  const names = resourcesOf(state).flatMap((resource) => packageProvidedBy(resource.type) ?? []);
  return [...new Set(names)].filter((name) => !BUILT_IN.includes(name)).sort();
}

/** Gives the version of `provider` that a resource is recorded on. For a provider resource, that is its own version. */
export function recordedVersions(state: State, provider: string): (resource: Resource) => string | undefined {
  const type = providerType(provider);
  const providers = providerResources(state, provider);
  const versions = new Map(providers.map((each) => [referenceTo(each), recordedVersion(each)]));
  return (resource) => {
    const reference = resource.type === type ? referenceTo(resource) : resource.provider;
    return versions.get(reference ?? "");
  };
}

/** Whether a refresh asks a provider about the resource. */
export function isReadable(resource: Resource): boolean {
  return Boolean(resource.custom && !resource.pendingReplacement && !packageProvidedBy(resource.type));
}

export function readableUrns(state: State): string[] {
  return resourcesOf(state)
    .filter(isReadable)
    .map(({ urn }) => urn);
}

export function resourcesOn(state: State, provider: string, version: string): Resource[] {
  const versionOf = recordedVersions(state, provider);
  return resourcesOf(state).filter((resource) => isReadable(resource) && versionOf(resource) === version);
}

/** Returns `undefined` if the stack has no such provider. `versions` is empty if the state records none. */
export function useOf(state: State, provider: string): ProviderUse | undefined {
  const all = providerResources(state, provider);
  const references = new Set(resourcesOf(state).map((resource) => resource.provider));
  // A refresh leaves unused providers behind, and their versions do not tell which version the stack is on.
  const used = all.filter((each) => references.has(referenceTo(each)));
  const counted = used.length > 0 ? used : all;
  const [first] = counted;
  if (!first) return undefined;
  const versions = new Set(counted.flatMap((each) => recordedVersion(each) ?? []));
  return { plugin: pluginOf(first, provider), versions: semver.sort([...versions]) };
}

/** Whether the state has resources of a package, and no provider for it: a library of components. */
export function hasOnlyComponents(state: State, name: string): boolean {
  return !useOf(state, name) && resourcesOf(state).some(({ type }) => packageOf(type) === name);
}

export function usesIn(state: State): ProviderUse[] {
  return providersIn(state).flatMap((provider) => useOf(state, provider) ?? []);
}

function pluginOf(resource: Resource, name: string): Plugin {
  const internal = internalsOf(resource) ?? resource.inputs;
  const server = typeof internal?.pluginDownloadURL === "string" ? internal.pluginDownloadURL : undefined;
  const address = bridgeParameters(resource)?.remote.url;
  const version = cleanVersion(internal?.version);
  const bridge = typeof address === "string" && version ? { version, address } : undefined;
  return { name, server, bridge };
}

/** The `__internal` input, in which the engine records where a provider's plugin comes from. */
export function internalsOf(provider: Pick<Resource, "inputs">): JsonObject | undefined {
  const internal = provider.inputs?.__internal;
  return isObject(internal) ? internal : undefined;
}

/** The decoded parameters that make the bridge load a provider from a registry. */
export function bridgeParameters(
  provider: Pick<Resource, "inputs">,
): (JsonObject & { remote: JsonObject }) | undefined {
  const internal = internalsOf(provider);
  if (internal?.name !== BRIDGE_PLUGIN || typeof internal.parameterization !== "string") return undefined;
  const parameters = parseJson(Buffer.from(internal.parameterization, "base64").toString());
  return isObject(parameters) && isObject(parameters.remote) ? { ...parameters, remote: parameters.remote } : undefined;
}

/** Refuses a provider whose version does not say which binary runs. */
export function requireMovable(state: State, provider: string, use: ProviderUse): void {
  const hasUnknownParameters = (resource: Resource): boolean =>
    internalsOf(resource)?.parameterization !== undefined && !bridgeParameters(resource);
  if (providerResources(state, provider).some(hasUnknownParameters)) {
    throw new UpgradeError(
      "unsafe-start",
      `${provider} is a parameterized package that does not come from a Terraform registry, so it has no releases to move between.`,
    );
  }
  if (use.versions.length === 0) {
    throw new UpgradeError(
      "unsafe-start",
      `The state does not record which version of ${provider} wrote it.`,
      `Name it with --from ${provider}@VERSION. It is the SDK's version in the lockfile, as of the last \`pulumi up\`.`,
    );
  }
}
