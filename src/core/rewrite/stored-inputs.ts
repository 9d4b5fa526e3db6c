// Reads a program's inputs from the state, where there is no source to read: for an exported state, and for the provider
// settings in a stack's config.
import { isObject, type Json, type JsonObject, own } from "../json.js";
import { decodeSettings } from "../patch/provider-settings.js";
import { packageProvidedBy, settingsIn } from "../state/providers.js";
import { isEncrypted, isSecret, unseal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import type { TypeComparison } from "./type-comparison.js";

/** One object among a resource's inputs, with the type that the SDK takes it as. */
export interface StoredObject {
  comparison: TypeComparison;
  /** The target's names for the properties that lead to this object. */
  targetPath: string[];
  /** The properties that the program gives, without the provider's defaults. Values within a secret are unsealed. */
  given: JsonObject;
  /** The object lies within a secret, so its keys are secret too. */
  isSecret: boolean;
}

/** The resource's inputs, and each object within them that has a place in the target. */
export function objectsIn({ type, inputs = {} }: Resource, comparison: TypeComparison): StoredObject[] {
  const stored = packageProvidedBy(type) ? settingsOf(inputs) : inputs;
  return objectsWithin(stored, { comparison, targetPath: [], isSecret: false });
}

function settingsOf(inputs: JsonObject): JsonObject {
  const decoded = decodeSettings(inputs);
  return Object.fromEntries(settingsIn(inputs).map((name) => [name, own(decoded, name) ?? null]));
}

function objectsWithin(stored: Json, outerPlace: Omit<StoredObject, "given">, isMap = false): StoredObject[] {
  if (isEncrypted(stored)) return [];
  const value = unseal(stored);
  const place = { ...outerPlace, isSecret: outerPlace.isSecret || isSecret(stored) };
  if (Array.isArray(value)) return value.flatMap((item) => objectsWithin(item, place));
  if (!isObject(value)) return [];
  if (isMap) return Object.values(value).flatMap((item) => objectsWithin(item, place));

  const given = withoutDefaults(value);
  const nested = Object.entries(given).flatMap(([name, child]) => {
    const change = place.comparison.changeOf(name);
    if (!change.inner || change.isGone) return [];
    const childPlace = { ...place, comparison: change.inner, targetPath: [...place.targetPath, ...change.to] };
    return objectsWithin(child, childPlace, change.isMap);
  });
  return [{ ...place, given }, ...nested];
}

/** Pulumi's Terraform bridge lists the inputs that it has filled in under `__defaults`. */
function withoutDefaults(object: JsonObject): JsonObject {
  const defaults = isEncrypted(object.__defaults) ? undefined : unseal(object.__defaults);
  const filledIn = Array.isArray(defaults) ? defaults : [];
  const isGiven = (name: string, value: Json): boolean =>
    value !== null && !name.startsWith("__") && !filledIn.includes(name);
  return Object.fromEntries(Object.entries(object).filter(([name, value]) => isGiven(name, value)));
}

/** The values at a path of names, in every item of each list on the way. A secret stays sealed, and is not entered. */
export function storedValuesAt(stored: Json | undefined, names: readonly string[]): Json[] {
  const [name, ...rest] = names;
  if (stored === undefined || stored === null) return [];
  if (name === undefined) return [stored];
  if (Array.isArray(stored)) return stored.flatMap((item) => storedValuesAt(item, names));
  return isObject(stored) ? storedValuesAt(own(stored, name), rest) : [];
}
