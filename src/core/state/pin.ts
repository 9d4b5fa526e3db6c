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
import { type Resource, resourcesOf, type State, withResources } from "./state.js";
import { changeUrn, parseUrn } from "./urn.js";

/** The name that the engine gives the default provider of a version. */
export function defaultProviderName(version: string): string {
  const { major, minor, patch, prerelease, build } = new semver.SemVer(version);
  return ["default", major, minor, patch, ...prerelease, ...build].join("_");
}

/**
 * Records `version` on the package's provider resources, so that a refresh loads that plugin.
 * Default providers are renamed to match, and merged where two then share a name.
 */
export function pinProvider(
  state: State,
  provider: string,
  version: string,
  moves: (recorded: string | undefined) => boolean = () => true,
): State {
  const pinned = new Map(
    providerResources(state, provider).map((each) => [
      each,
      moves(recordedVersion(each)) ? { ...withVersion(each, version), urn: renamed(each, version) } : each,
    ]),
  );

  // Of those that share a name, the newest has the settings that the program last gave.
  const survivors = new Map<string, Resource>();
  const newestLast = [...pinned].sort(([a], [b]) => semver.compare(sortableVersion(a), sortableVersion(b)));
  for (const [, after] of newestLast) if (!after.delete) survivors.set(after.urn, after);

  const urns = new Map<string, string>();
  const providers = new Map<string, string>();
  const placed = new Set<Resource>();
  const resources = resourcesOf(state).flatMap((before) => {
    const after = pinned.get(before);
    if (!after) return [before];
    const survivor = (!after.delete && survivors.get(after.urn)) || after;
    if (survivor.urn !== before.urn) urns.set(before.urn, survivor.urn);
    providers.set(referenceTo(before), referenceTo(survivor));
    // The survivor takes the earliest place, ahead of everything that used any of them.
    if (placed.has(survivor)) return [];
    placed.add(survivor);
    return [survivor];
  });
  return withResources(state, redirectReferences(resources, urns, providers));
}

/**
 * Gives a `version` input to the providers that have none, so that a refresh loads the plugin that wrote the state. It
 * comes from the provider's name, or from `stated`, or from the package's other providers if they agree.
 */
export function withVersionInputs(state: State, stated: ReadonlyMap<string, string>): State {
  const completed = resourcesOf(state).map((resource) => {
    const provider = packageProvidedBy(resource.type);
    if (!provider || versionIn(resource.inputs)) return resource;
    const [agreed, other] = new Set(providerResources(state, provider).flatMap((each) => recordedVersion(each) ?? []));
    const version = recordedVersion(resource) ?? stated.get(provider) ?? (other ? undefined : agreed);
    return version ? { ...resource, inputs: { ...resource.inputs, version } } : resource;
  });
  return completed.some((each, index) => each !== resourcesOf(state)[index]) ? withResources(state, completed) : state;
}

/** Takes out again what `withVersionInputs` has added to `original`. */
export function withoutVersionInputs(state: State, original: State): State {
  const lacking = resourcesOf(original).filter(
    ({ type, inputs }) => packageProvidedBy(type) && inputs?.version === undefined,
  );
  const stripped = (resource: Resource): Resource =>
    resource.inputs && lacking.some(({ urn }) => urn === resource.urn)
      ? { ...resource, inputs: without(resource.inputs, "version") }
      : resource;
  return lacking.length > 0 ? withResources(state, resourcesOf(state).map(stripped)) : state;
}

function sortableVersion(provider: Resource): string {
  return recordedVersion(provider) ?? "0.0.0";
}

function renamed(provider: Resource, version: string): string {
  if (!isDefaultProvider(provider.urn)) return provider.urn;
  const { name } = parseUrn(provider.urn);
  const recorded = defaultProviderName(sortableVersion(provider));
  // What follows the version is a mangled download URL, which stays.
  const prefix = `${name}_`.startsWith(`${recorded}_`) ? recorded : /^default(_\d+){3}(?=_|$)/.exec(name)?.[0];
  return prefix
    ? changeUrn(provider.urn, { name: defaultProviderName(version) + name.slice(prefix.length) })
    : provider.urn;
}

function withVersion(provider: Resource, version: string): Resource {
  if (versionIn(provider.inputs) === version) return provider;
  const internal = internalsOf(provider);
  const parameters = bridgeParameters(provider);
  // YAML gives an explicit provider the bridge's version, and would give it that again.
  const namesBridge = parameters && !isDefaultProvider(provider.urn) && provider.inputs?.version === internal?.version;
  // Checksums are those of the old binary.
  const stamp = (properties?: JsonObject): JsonObject => ({
    ...without(properties ?? {}, "pluginChecksums"),
    ...(!namesBridge && { version }),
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
