import { type JsonObject, own } from "../json.js";
import { isDefaultProvider, providerType, referenceTo } from "./providers.js";
import { isSecret, seal } from "./secrets.js";
import { type Resource, resourcesOf, SIDES, type State, withResources } from "./state.js";

/** A stack's config as the program receives it, by full key (`gcp:region`). */
export type StackConfig = Record<string, { value: string; objectValue?: unknown; secret: boolean }>;

/**
 * Only these settings are taken from the config. A new region or project that is not deployed yet would send the refresh to the wrong
 * place.
 */
const CREDENTIAL = /token|secret|password|credential|(api|access|private|service)_?key|profile$/i;

export interface WithCredentials {
  state: State;
  /** Puts the stored credentials back into a later form of the state. */
  restoreStored(later: State): State;
}

/** Gives default providers today's credentials from the stack config, since those in state may have expired. */
export function withCurrentCredentials(state: State, provider: string, config: StackConfig): WithCredentials {
  const originals = new Map<string, Resource>();
  const resources = resourcesOf(state).map((resource) => {
    if (resource.type !== providerType(provider) || !isDefaultProvider(resource.urn)) return resource;
    const current: JsonObject = {};
    for (const [key, { value, secret }] of Object.entries(config)) {
      const name = key.slice(provider.length + 1);
      const isCredential = secret || CREDENTIAL.test(name) || isSecret(own(resource.inputs, name));
      if (key.startsWith(`${provider}:`) && isCredential) current[name] = seal(value);
    }
    if (Object.keys(current).length === 0) return resource;
    originals.set(referenceTo(resource), resource);
    return { ...resource, inputs: { ...resource.inputs, ...current } };
  });

  if (originals.size === 0) return { state, restoreStored: (later) => later };

  const restore = (resource: Resource): Resource => {
    const original = originals.get(referenceTo(resource));
    return original ? { ...resource, ...Object.fromEntries(SIDES.map((side) => [side, original[side]])) } : resource;
  };
  return {
    state: withResources(state, resources),
    restoreStored: (later) => withResources(later, resourcesOf(later).map(restore)),
  };
}
