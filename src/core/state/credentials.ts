import { type JsonObject, own } from "../json.js";
import { isDefaultProvider, providerType } from "./providers.js";
import { isSecret, seal } from "./secrets.js";
import { mapResources, type Resource, type State } from "./state.js";

/** A stack's config as the program receives it, by full key (`gcp:region`). */
export type StackConfig = Record<string, { value: string; objectValue?: unknown; secret: boolean }>;

/**
 * The names of settings that hold credentials. Other settings are not taken from the config, because a new region or
 * project that is not deployed yet would send the refresh to the wrong place.
 */
const CREDENTIAL = /token|secret|password|credential|(api|access|private|service)_?key|profile$/i;

/** Gives default providers today's credentials from the stack config, since those in state may have expired. */
export function withCurrentCredentials(state: State, provider: string, config: StackConfig): State {
  return mapResources(state, (resource) => {
    if (resource.type !== providerType(provider) || !isDefaultProvider(resource.urn)) return resource;
    const credentials = credentialsFor(resource, provider, config);
    if (Object.keys(credentials).length === 0) return resource;
    return { ...resource, inputs: { ...resource.inputs, ...credentials } };
  });
}

function credentialsFor(resource: Resource, provider: string, config: StackConfig): JsonObject {
  const prefix = `${provider}:`;
  const credentials: JsonObject = {};
  for (const [key, { value, secret }] of Object.entries(config)) {
    if (!key.startsWith(prefix)) continue;
    const name = key.slice(prefix.length);
    const isCredential = secret || CREDENTIAL.test(name) || isSecret(own(resource.inputs, name));
    if (isCredential) credentials[name] = seal(value);
  }
  return credentials;
}
