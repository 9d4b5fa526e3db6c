import { type JsonObject, own } from "../json.js";
import { isDefaultProvider, providerType } from "./providers.js";
import { isSecret, seal } from "./secrets.js";
import { resourcesOf, type State, withResources } from "./state.js";

/** A stack's config as the program receives it, by full key (`gcp:region`). */
export type StackConfig = Record<string, { value: string; objectValue?: unknown; secret: boolean }>;

/**
 * Only these settings are taken from the config. A new region or project that is not deployed yet would send the refresh to the wrong
 * place.
 */
const CREDENTIAL = /token|secret|password|credential|(api|access|private|service)_?key|profile$/i;

/** Gives default providers today's credentials from the stack config, since those in state may have expired. */
export function withCurrentCredentials(state: State, provider: string, config: StackConfig): State {
  const resources = resourcesOf(state).map((resource) => {
    if (resource.type !== providerType(provider) || !isDefaultProvider(resource.urn)) return resource;
    const current: JsonObject = {};
    for (const [key, { value, secret }] of Object.entries(config)) {
      const name = key.slice(provider.length + 1);
      const isCredential = secret || CREDENTIAL.test(name) || isSecret(own(resource.inputs, name));
      if (key.startsWith(`${provider}:`) && isCredential) current[name] = seal(value);
    }
    return Object.keys(current).length > 0 ? { ...resource, inputs: { ...resource.inputs, ...current } } : resource;
  });
  return resources.some((each, index) => each !== resourcesOf(state)[index]) ? withResources(state, resources) : state;
}
