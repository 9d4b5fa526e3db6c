import { isObject, type Json, type JsonObject, mapValues, own, parseJson } from "../json.js";
import { containsSecret, isEncrypted, isSecret, reveal, seal, unseal } from "../state/secrets.js";

/**
 * SDKs send a provider's structured settings as JSON text. This lets `edit` see them as values, and writes the changed
 * ones back as text if all of the provider's settings were stored that way.
 */
export function editSettings(stored: JsonObject, edit: (settings: JsonObject) => JsonObject): JsonObject {
  const decoded = decodeSettings(stored);
  const edited = edit(decoded);
  if (edited === decoded) return stored;
  const isStoredAsText = Object.entries(stored).every(([key, value]) => key.startsWith("__") || isText(value));
  return mapValues(edited, (value, key) => {
    if (value === own(decoded, key)) return own(stored, key) ?? null;
    return isStoredAsText ? encode(value) : value;
  });
}

export function decodeSettings(stored: JsonObject): JsonObject {
  return mapValues(stored, decode);
}

function isText(value: Json): boolean {
  return isEncrypted(value) || typeof unseal(value) === "string";
}

function decode(stored: Json): Json {
  const text = isEncrypted(stored) ? undefined : unseal(stored);
  const value = typeof text === "string" ? parseJson(text) : undefined;
  if (!isObject(value) && !Array.isArray(value)) return stored;
  return isSecret(stored) ? seal(value) : value;
}

function encode(value: Json): Json {
  if (value === null || isText(value)) return value;
  const text = JSON.stringify(reveal(value));
  return containsSecret(value) ? seal(text) : text;
}
