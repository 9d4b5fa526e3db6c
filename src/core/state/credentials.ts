import { type JsonObject, own } from "../json.js";
import { isDefaultProvider, providerType } from "./providers.js";
import { containsSecret, isSecret, seal } from "./secrets.js";
import { mapResources, type Resource, type State } from "./state.js";

/** A stack's config as the program receives it, by full key (`gcp:region`). */
export type StackConfig = Record<string, { value: string; objectValue?: unknown; secret: boolean }>;

/**
 * The names of settings that hold credentials. Other settings are not taken from the config, because a new region or
 * project that is not deployed yet would send the refresh to the wrong place.
 */
const CREDENTIAL = /token|secret|password|credential|(api|access|private|service)_?key|profile$/i;

/** Turns settings from the stack's config into the form that this provider's version takes. Secrets stay secret. */
export type SettingsTranslation = (settings: JsonObject, provider: Resource) => JsonObject;

/** Gives default providers today's credentials from the stack config, since those in state may have expired. */
export function withCurrentCredentials(
  state: State,
  provider: string,
  config: StackConfig,
  translate: SettingsTranslation = (settings) => settings,
): State {
  const configured = settingsOf(provider, config);
  return mapResources(state, (resource) => {
    if (resource.type !== providerType(provider) || !isDefaultProvider(resource.urn)) return resource;
    const credentials = credentialsAmong(translate(configured, resource), resource);
    if (Object.keys(credentials).length === 0) return resource;
    return { ...resource, inputs: { ...resource.inputs, ...credentials } };
  });
}

/** Each credential is marked as a secret, by which it is still recognized after a patch has renamed it. */
function settingsOf(provider: string, config: StackConfig): JsonObject {
  const prefix = `${provider}:`;
  const settings: JsonObject = {};
  for (const [key, { value, secret }] of Object.entries(config)) {
    if (!key.startsWith(prefix)) continue;
    const name = key.slice(prefix.length);
    settings[name] = secret || CREDENTIAL.test(name) ? seal(value) : value;
  }
  return settings;
}

function credentialsAmong(settings: JsonObject, provider: Resource): JsonObject {
  const credentials: JsonObject = {};
  for (const [name, value] of Object.entries(settings)) {
    const isCredential = containsSecret(value) || CREDENTIAL.test(name) || isSecret(own(provider.inputs, name));
    if (isCredential) credentials[name] = seal(value);
  }
  return credentials;
}
