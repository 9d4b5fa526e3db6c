import { type Json, type JsonObject, objectOr, without } from "../json.js";
import { RAW_STATE_DELTA } from "../patch/bridge-metadata.js";
import { childSlots, isBlank, rootSlot, type Slot, scalarsIn, valueAt } from "../state/properties.js";
import { formatPath, type Segment } from "../state/property-path.js";
import {
  containsSecret,
  isEncrypted,
  isSecret,
  MASK,
  replaceSecrets,
  seal,
  textsIn,
  unseal,
} from "../state/secrets.js";
import { SIDES } from "../state/state.js";
import type { Properties } from "./engine-log.js";
import { DEFAULTS, isSameValue, UNKNOWN } from "./leaves.js";

/** Where a resource has in plain text what was a secret. */
export interface Exposure {
  urn: string;
  paths: string[];
}

/** Shorter secrets turn up in plain values by chance. */
const SHORTEST_TRACED_SECRET = 8;

/** Tells whether `known` shows a text outside its secrets: as a value, or, if it is long enough, within one. */
export function clearTextOf(known: Json): (text: string) => boolean {
  let plain: Set<string> | undefined;
  return (text) => {
    plain ??= textsIn(known).plain;
    return plain.has(text) || (text.length >= SHORTEST_TRACED_SECRET && [...plain].some((each) => each.includes(text)));
  };
}

/** Where `after` has in plain text a secret of `before`. What was in clear already is not exposed. */
export function exposedPaths(before: Properties, after: Properties, wasInClear: (text: string) => boolean): string[] {
  const held = { inputs: readable(before.inputs), outputs: withoutSealedDelta(readable(before.outputs)) };
  if (!containsSecret(held)) return [];
  const fresh = { inputs: readable(after.inputs), outputs: readable(after.outputs) };
  // The engine's events have the mask in place of a config secret that lies within plain text.
  const secrets = textsIn(held).secret.add(MASK);
  const stillSecret = textsIn(fresh).secret;

  const isNews = (value: Json | undefined): boolean =>
    typeof value !== "string" || (value !== UNKNOWN && !wasInClear(value));
  const isUnsealed = (properties: JsonObject, { path, value: secret }: Slot): boolean => {
    const now = valueAt(properties, path);
    // Items of a list can change places, so there only the secret's own text counts.
    const isItsOwn = secrets.has(now as string) || isSameValue(secret, now);
    const isSamePlace = path.every((segment) => typeof segment === "string") || isItsOwn;
    return isSamePlace && !containsSecret(now) && scalarsIn(rootSlot(now)).some(({ value }) => isNews(value));
  };
  // A short secret counts too if a plain value is just that, and has its name or has taken its place.
  const named = (name: Segment | undefined, value: Json | undefined): string => JSON.stringify([name, value]);
  const sealed = scalarsIn(rootSlot(held)).filter(({ value }) => isSecret(value));
  const names = new Set(sealed.map(({ path, value }) => named(path.at(-1), unseal(value))));
  const shows = (name: Segment | undefined, value: string, secret: string): boolean =>
    secret.length >= SHORTEST_TRACED_SECRET
      ? value.includes(secret) || value.includes(JSON.stringify(secret).slice(1, -1))
      : value === secret && (!stillSecret.has(secret) || (typeof name === "string" && names.has(named(name, value))));
  const holdsSecret = ({ path, value }: Slot): boolean =>
    typeof value === "string" &&
    value !== UNKNOWN &&
    // This lists the names of properties, and a weak secret can be one.
    path.at(-2) !== DEFAULTS &&
    [...secrets].some((secret) => shows(path.at(-1), value, secret) && !wasInClear(secret));

  const exposed = SIDES.flatMap((side) => [
    ...wholeValues(rootSlot(held[side])).filter((slot) => isSecret(slot.value) && isUnsealed(fresh[side], slot)),
    ...wholeValues(rootSlot(fresh[side])).filter((slot) => !isBlank(slot.value) && holdsSecret(slot)),
  ]);
  return [...new Set(exposed.map(({ path }) => formatPath(path)))];
}

/** A secret that cannot be read still shows where one is. */
function readable(properties: JsonObject = {}): JsonObject {
  if (!containsSecret(properties)) return properties;
  return objectOr(replaceSecrets(properties, (secret) => (isEncrypted(secret) ? seal(MASK) : secret)));
}

/** The bridge seals this description of shapes whole, property names and all, if any of it is secret. */
function withoutSealedDelta(outputs: JsonObject): JsonObject {
  return isSecret(outputs[RAW_STATE_DELTA]) ? without(outputs, RAW_STATE_DELTA) : outputs;
}

/** The secrets of a value, each whole, and its plain scalars. */
function wholeValues(slot: Slot): Slot[] {
  const isWhole = isSecret(slot.value) || typeof slot.value !== "object" || slot.value === null;
  return isWhole ? [slot] : childSlots(slot).flatMap(wholeValues);
}
