import semver from "semver";
import { type JsonObject, without } from "../json.js";
import {
  bridgeParameters,
  internalsOf,
  isDefaultProvider,
  packageProvidedBy,
  providerResources,
  recordedVersion,
  referenceTo,
  versionIn,
} from "./providers.js";
import { redirectReferences } from "./references.js";
import { mapResources, type Resource, resourcesOf, type State, withResources } from "./state.js";
import { changeUrn, parseUrn } from "./urn.js";

/** The name that the engine gives the default provider of a version. */
export function defaultProviderName(version: string): string {
  const { major, minor, patch, prerelease, build } = new semver.SemVer(version);
  return ["default", major, minor, patch, ...prerelease, ...build].join("_");
}

/** Whether `name` is that of the default provider of a version, with or without a download URL after it. */
export function isDefaultNameFor(name: string, version: string): boolean {
  return `${name}_`.startsWith(`${defaultProviderName(version)}_`);
}

/**
 * Records `version` on the package's provider resources, so that a refresh loads that plugin. `moves` chooses the
 * providers by their present version. Default providers are renamed to match, and merged where two then share a name.
 */
export function pinProvider(
  state: State,
  provider: string,
  version: string,
  moves: (recorded: string | undefined) => boolean = () => true,
): State {
  const pin = (resource: Resource): Resource => {
    if (!moves(recordedVersion(resource))) return resource;
    return { ...withVersion(resource, version), urn: urnOnVersion(resource, version) };
  };
  const pinned = new Map(providerResources(state, provider).map((resource) => [resource, pin(resource)]));
  const survivors = survivorsByUrn(pinned);

  const newUrns = new Map<string, string>();
  const newReferences = new Map<string, string>();
  const placed = new Set<Resource>();
  const resources = resourcesOf(state).flatMap((before) => {
    const after = pinned.get(before);
    if (!after) return [before];
    const survivor = after.delete ? after : (survivors.get(after.urn) ?? after);
    if (survivor.urn !== before.urn) newUrns.set(before.urn, survivor.urn);
    newReferences.set(referenceTo(before), referenceTo(survivor));
    // The survivor takes the place of the first merged provider, so that it comes before every resource that uses it.
    if (placed.has(survivor)) return [];
    placed.add(survivor);
    return [survivor];
  });
  return withResources(state, redirectReferences(resources, newUrns, newReferences));
}

/**
 * Chooses one of the providers that share a URN after pinning: the one that was on the newest version, because it has
 * the settings that the program last gave. `pinned` maps each provider to its pinned form.
 */
function survivorsByUrn(pinned: ReadonlyMap<Resource, Resource>): Map<string, Resource> {
  const newestLast = [...pinned].sort(([a], [b]) => semver.compare(sortableVersion(a), sortableVersion(b)));
  const survivors = new Map<string, Resource>();
  for (const [, after] of newestLast) {
    if (!after.delete) survivors.set(after.urn, after);
  }
  return survivors;
}

/**
 * Gives a `version` input to the providers that have none, so that a refresh loads the plugin that wrote the state. The
 * version comes from the provider's name, or from `stated`, or from the package's other providers if they agree.
 */
export function withVersionInputs(state: State, stated: ReadonlyMap<string, string>): State {
  return mapResources(state, (resource) => {
    const provider = packageProvidedBy(resource.type);
    if (!provider || versionIn(resource.inputs)) return resource;
    const version = recordedVersion(resource) ?? stated.get(provider) ?? soleVersionOf(state, provider);
    return version ? { ...resource, inputs: { ...resource.inputs, version } } : resource;
  });
}

function soleVersionOf(state: State, provider: string): string | undefined {
  const versions = new Set(providerResources(state, provider).flatMap((each) => recordedVersion(each) ?? []));
  return versions.size === 1 ? [...versions][0] : undefined;
}

/** Removes the `version` inputs that `withVersionInputs` has added to `original`. */
export function withoutVersionInputs(state: State, original: State): State {
  const lacksVersion = ({ type, inputs }: Resource): boolean =>
    Boolean(packageProvidedBy(type)) && inputs?.version === undefined;
  const unversioned = resourcesOf(original).filter(lacksVersion);
  if (unversioned.length === 0) return state;

  const urns = new Set(unversioned.map(({ urn }) => urn));
  const resources = resourcesOf(state).map((resource) => {
    if (!resource.inputs || !urns.has(resource.urn)) return resource;
    return { ...resource, inputs: without(resource.inputs, "version") };
  });
  return withResources(state, resources);
}

function sortableVersion(provider: Resource): string {
  return recordedVersion(provider) ?? "0.0.0";
}

/** The URN that a provider has on another version. Only the name of a default provider contains its version. */
function urnOnVersion(provider: Resource, version: string): string {
  if (!isDefaultProvider(provider.urn)) return provider.urn;
  const { name } = parseUrn(provider.urn);
  const recorded = sortableVersion(provider);
  const prefix = isDefaultNameFor(name, recorded)
    ? defaultProviderName(recorded)
    : /^default(_\d+){3}(?=_|$)/.exec(name)?.[0];
  if (!prefix) return provider.urn;
  // The rest of the name is made from the plugin's download URL, which stays the same.
  return changeUrn(provider.urn, { name: defaultProviderName(version) + name.slice(prefix.length) });
}

function withVersion(provider: Resource, version: string): Resource {
  if (versionIn(provider.inputs) === version) return provider;
  const internal = internalsOf(provider);
  const parameters = bridgeParameters(provider);
  // A YAML program gives an explicit provider the version of the bridge's plugin, and will do so after the upgrade too.
  const hasBridgeVersion =
    parameters && !isDefaultProvider(provider.urn) && provider.inputs?.version === internal?.version;
  // The checksums are dropped because they are those of the old binary.
  const stamp = (properties?: JsonObject): JsonObject => ({
    ...without(properties ?? {}, "pluginChecksums"),
    ...(!hasBridgeVersion && { version }),
  });
  const inputs = stamp(provider.inputs);
  if (parameters) {
    const json = JSON.stringify({ ...parameters, remote: { ...parameters.remote, version } });
    inputs.__internal = { ...internal, parameterization: Buffer.from(json).toString("base64") };
  } else if (internal) {
    inputs.__internal = without(internal, "pluginChecksums");
  }
  return { ...provider, inputs, ...(provider.outputs && { outputs: stamp(provider.outputs) }) };
}
