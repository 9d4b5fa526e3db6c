import { type Json, type JsonObject, objectOr, without } from "../json.js";
import { DEFAULTS, RAW_STATE_DELTA } from "../patch/bridge-metadata.js";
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
import { SIDES, type Side } from "../state/state.js";
import type { ResourceProperties } from "./engine-log.js";
import { isSameValue, UNKNOWN } from "./leaves.js";

/** The properties in which a resource has in plain text a value that was secret. */
export interface Exposure {
  urn: string;
  paths: string[];
  /** Some of them are inputs, which `additionalSecretOutputs` does not cover. */
  hasInputs?: boolean;
}

/** A shorter secret is not searched for within plain values, because it would turn up there by chance. */
const SHORTEST_TRACED_SECRET = 8;

/**
 * Returns a test of whether `value` shows a text outside its secrets: as a string or, if it is long enough, within one.
 */
export function clearTextOf(value: Json): (text: string) => boolean {
  let plainTexts: Set<string> | undefined;
  return (text) => {
    plainTexts ??= textsIn(value).plain;
    if (plainTexts.has(text)) return true;
    return text.length >= SHORTEST_TRACED_SECRET && [...plainTexts].some((plain) => plain.includes(text));
  };
}

/** The secrets of a resource's earlier form, to look for in its later form. */
interface EarlierSecrets {
  texts: ReadonlySet<string>;
  /** Each secret scalar together with the key that it was under, as `keyedValue` writes them. */
  keyedValues: ReadonlySet<string>;
  /** The texts that are secret in the later form. */
  stillSecret: ReadonlySet<string>;
  wasInClear(text: string): boolean;
}

export function exposuresOf(
  urn: string,
  before: ResourceProperties,
  after: ResourceProperties,
  wasInClear: (text: string) => boolean,
): Exposure[] {
  const paths = exposedPaths(before, after, wasInClear);
  if (paths.length === 0) return [];
  const hasInputs = exposedPaths(before, { inputs: after.inputs }, wasInClear).length > 0;
  return [{ urn, paths, ...(hasInputs && { hasInputs }) }];
}

/**
 * The paths at which `after` has a secret of `before` in plain text. A text that was in clear already does not count.
 */
function exposedPaths(
  before: ResourceProperties,
  after: ResourceProperties,
  wasInClear: (text: string) => boolean,
): string[] {
  const earlier = { inputs: readable(before.inputs), outputs: withoutSealedDelta(readable(before.outputs)) };
  if (!containsSecret(earlier)) return [];
  const later = { inputs: readable(after.inputs), outputs: readable(after.outputs) };
  const secretScalars = scalarsIn(rootSlot(earlier)).filter(({ value }) => isSecret(value));
  const secrets: EarlierSecrets = {
    // The mask counts as a secret, because the engine's events have it in place of a config secret within plain text.
    texts: textsIn(earlier).secret.add(MASK),
    keyedValues: new Set(secretScalars.map(({ path, value }) => keyedValue(path.at(-1), unseal(value)))),
    stillSecret: textsIn(later).secret,
    wasInClear,
  };

  const exposedIn = (side: Side): Slot[] => {
    const oldSecrets = wholeValues(rootSlot(earlier[side])).filter(({ value }) => isSecret(value));
    const unwrapped = oldSecrets.filter((slot) => isUnwrappedIn(later[side], slot, secrets));
    const repeated = wholeValues(rootSlot(later[side])).filter((slot) => repeatsSecret(slot, secrets));
    return [...unwrapped, ...repeated];
  };
  return [...new Set(SIDES.flatMap(exposedIn).map(({ path }) => formatPath(path)))];
}

/** Whether the properties have plain text at the path of an earlier secret. */
function isUnwrappedIn(properties: JsonObject, secret: Slot, secrets: EarlierSecrets): boolean {
  const now = valueAt(properties, secret.path);
  // The items of a list can change places, so within a list only the value of a secret counts, and not its path.
  const isInList = secret.path.some((segment) => typeof segment === "number");
  const hasSecretValue = secrets.texts.has(now as string) || isSameValue(secret.value, now);
  if (isInList && !hasSecretValue) return false;
  if (containsSecret(now)) return false;
  const isNewlyVisible = ({ value }: Slot): boolean =>
    typeof value !== "string" || (value !== UNKNOWN && !secrets.wasInClear(value));
  return scalarsIn(rootSlot(now)).some(isNewlyVisible);
}

/** Whether a plain value, at whatever path, shows the text of an earlier secret. */
function repeatsSecret({ path, value }: Slot, secrets: EarlierSecrets): boolean {
  if (isBlank(value) || typeof value !== "string" || value === UNKNOWN) return false;
  // The bridge's list of defaults holds the names of properties, and a weak secret can be equal to one.
  if (path.at(-2) === DEFAULTS) return false;
  const key = path.at(-1);
  const shows = (secret: string): boolean => {
    if (secret.length >= SHORTEST_TRACED_SECRET) {
      const escaped = JSON.stringify(secret).slice(1, -1);
      return value.includes(secret) || value.includes(escaped);
    }
    // A short secret counts only as the whole value, and only if it is no longer a secret or has the same key as
    // before.
    if (value !== secret) return false;
    if (!secrets.stillSecret.has(secret)) return true;
    return typeof key === "string" && secrets.keyedValues.has(keyedValue(key, value));
  };
  return [...secrets.texts].some((secret) => shows(secret) && !secrets.wasInClear(secret));
}

function keyedValue(key: Segment | undefined, value: Json | undefined): string {
  return JSON.stringify([key, value]);
}

/** Gives each encrypted secret the mask as its value, so that its path can still be checked. */
function readable(properties: JsonObject = {}): JsonObject {
  if (!containsSecret(properties)) return properties;
  return objectOr(replaceSecrets(properties, (secret) => (isEncrypted(secret) ? seal(MASK) : secret)));
}

/**
 * The bridge makes its whole raw state delta secret if any part is. The delta is left out, because the property names
 * in it would otherwise count as secrets.
 */
function withoutSealedDelta(outputs: JsonObject): JsonObject {
  return isSecret(outputs[RAW_STATE_DELTA]) ? without(outputs, RAW_STATE_DELTA) : outputs;
}

/** The secrets of a value, each whole, and its plain scalars. */
function wholeValues(slot: Slot): Slot[] {
  const isWhole = isSecret(slot.value) || typeof slot.value !== "object" || slot.value === null;
  return isWhole ? [slot] : childSlots(slot).flatMap(wholeValues);
}
