import { isDeepStrictEqual } from "node:util";
import { dig, isEmpty, isObject, type Json, type JsonObject, mapValues, own, without } from "../json.js";
import { isBlank, rootSlot, scalarsIn, valueAt } from "../state/properties.js";
import { formatPath, type Path, parsePattern, type Segment } from "../state/property-path.js";
import {
  containsEncrypted,
  containsSecret,
  isEncrypted,
  isSecret,
  SIGNATURE,
  seal,
  unlessEncrypted,
  unseal,
} from "../state/secrets.js";
import type { Diff } from "./engine-log.js";

/** What a preview has in place of a value that only the update can tell. */
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** The bridge's list of the inputs that it has filled in. */
export const DEFAULTS = "__defaults";

/** One value that a step changes. */
export interface Leaf {
  path: Path;
  /** As reports name it. It ends at a secret, whose keys are secret too. */
  shownPath: string;
  /** Both are sealed if the resource has a secret here, on whichever side. */
  before: Json | undefined;
  after: Json | undefined;
  /** The program gives it, or did. */
  isInput: boolean;
  /** A secret that cannot be read, and so stands for whatever changes within it. */
  isMasked?: boolean;
}

const FORMS = ["oldInput", "newInput", "oldOutput", "newOutput"] as const;

/** One place in the four forms that a step has of a resource. Secrets that can be read are unsealed. */
interface Place extends Record<(typeof FORMS)[number], Json | undefined> {
  path: Path;
  shownPath: string;
  isSecret: boolean;
}

/**
 * What changes within the properties that a provider names. It may name only a whole block, and where it fills in a
 * default, the change is in no input but only in the outputs that it plans.
 */
export function leavesOf(diff: Diff, paths: readonly string[] = diff.paths): Leaf[] {
  return paths.flatMap((named) => {
    const visible = visibleLeavesOf(diff, named);
    if (visible.length > 0) return visible;
    const start = placeOf(diff, named);
    const masked = placesWithin(start).filter((place) => FORMS.some((form) => isEncrypted(place[form])));
    return (masked.length > 0 ? masked : [start]).map((place) => ({
      ...leafAt(place, place.newInput ?? place.newOutput),
      isMasked: masked.length > 0,
    }));
  });
}

/** Empty if the values do not show why the provider names the property. */
export function visibleLeavesOf(diff: Diff, named: string): Leaf[] {
  const start = placeOf(diff, named);
  const top = String(start.path[0]);
  const planned = own(diff.new.outputs, top);
  // A provider that does not plan answers with the inputs.
  const isPlanned = planned !== undefined && !isDeepStrictEqual(planned, own(diff.new.inputs, top));
  // A secret can change its place as it turns plain.
  const secrets = readableSecretsIn([own(diff.old.inputs, top) ?? null, own(diff.old.outputs, top) ?? null]);
  return placesWithin(start).flatMap((place) => {
    const isSecret = place.isSecret || secrets.has(place.newInput) || secrets.has(place.newOutput);
    return changeAt({ ...place, isSecret }, isPlanned) ?? [];
  });
}

/** Where two sets of properties differ. A value that is unset in both, in whatever spelling, does not. */
export function leavesBetween(before: JsonObject = {}, after: JsonObject = {}): Leaf[] {
  const diff = { urn: "", paths: [], old: { inputs: before }, new: { inputs: after } };
  return Object.keys({ ...before, ...after })
    .filter((name) => !isBookkeeping(name) && !isDeepStrictEqual(own(before, name), own(after, name)))
    .flatMap((name) => visibleLeavesOf(diff, name))
    .filter((leaf) => !isUnset(leaf.before) || !isUnset(leaf.after));
}

/** Keys that start with two underscores are the engine's and the provider's own, and come and go. */
export function isBookkeeping(name: string): boolean {
  return name.startsWith("__");
}

/** A secret that cannot be read may hold anything. */
export function isUnset(value: Json | undefined): boolean {
  return !containsEncrypted(value) && isBlank(value);
}

/** Whether the properties are known to have that value at that path. */
export function holdsAt(properties: JsonObject | undefined, path: Path, value: Json | undefined): boolean {
  const held = unlessEncrypted(() => valueAt(properties ?? {}, path));
  return isSameValue(held, value) || (isUnset(held) && isUnset(value));
}

function readableSecretsIn(value: Json): Set<Json | undefined> {
  const slots = containsSecret(value) && !containsEncrypted(value) ? scalarsIn(rootSlot(value)) : [];
  return new Set(
    slots.flatMap((slot) => (isSecret(slot.value) ? [unseal(slot.value)] : [])).filter((each) => each !== true),
  );
}

function changeAt(place: Place, isPlanned: boolean): Leaf | undefined {
  const { oldInput, newInput, newOutput } = place;
  const canReadOld = !isEncrypted(place.oldOutput);
  const oldOutput = canReadOld ? place.oldOutput : undefined;
  const isToldByPlan = isPlanned && canReadOld && newOutput !== UNKNOWN && !isEncrypted(newOutput);
  const isLeftOut = newOutput === undefined && newInput !== undefined;
  if (isToldByPlan && !isLeftOut) {
    if (![oldOutput, newOutput].every(isUnset) && !isSameValue(oldOutput, newOutput)) return leafAt(place, newOutput);
    if (newInput === undefined) return undefined;
  }
  const hasBoth = newInput !== undefined && oldOutput !== undefined;
  if (hasBoth && isSameValue(oldOutput, newInput)) return undefined;
  const isDrifted = hasBoth && !isToldByPlan;
  return isDrifted || !isSameValue(oldInput, newInput) ? leafAt(place, newInput) : undefined;
}

function leafAt(place: Place, after: Json | undefined): Leaf {
  const { path, shownPath, oldInput, newInput, oldOutput } = place;
  const sealed = (value: Json | undefined): Json | undefined =>
    value !== undefined && place.isSecret ? seal(value) : value;
  return {
    path,
    shownPath,
    before: sealed(oldOutput ?? oldInput),
    after: sealed(after),
    isInput: oldInput !== undefined || newInput !== undefined,
    isMasked: isEncrypted(oldInput) || isEncrypted(newInput),
  };
}

/** Releases differ in whether they write a number as text. A secret that cannot be read may be any value. */
export function isSameValue(first: Json | undefined, second: Json | undefined): boolean {
  if (containsEncrypted(first) || containsEncrypted(second)) return first !== undefined && second !== undefined;
  return isDeepStrictEqual(essenceOf(first), essenceOf(second));
}

function essenceOf(stored: Json | undefined): Json {
  const value = unseal(stored ?? null);
  if (typeof value !== "object") return String(value);
  if (isEmpty(value)) return null;
  if (!isObject(value)) return value?.map(essenceOf) ?? null;
  return (isSpecial(value) && value.hash) || mapValues(without(value, DEFAULTS), essenceOf);
}

export function isUnknown(value: Json | undefined): boolean {
  return opened(value) === UNKNOWN;
}

/** Assets, archives and resource references. */
export function isSpecial(value: Json | undefined): boolean {
  return isObject(value) && SIGNATURE in value && !isSecret(value);
}

function opened(value: Json | undefined): Json | undefined {
  return isEncrypted(value) ? value : unseal(value);
}

function placeOf({ old, new: next }: Diff, named: string): Place {
  const forms = { oldInput: old.inputs, newInput: next.inputs, oldOutput: old.outputs, newOutput: next.outputs };
  const parsed = parsePattern(named);
  // Stack outputs and some providers have names with dots in them.
  const isOneKey = !parsed || Object.values(forms).some((form) => own(form, named) !== undefined);
  const path = isOneKey ? [named] : parsed.map((segment) => (typeof segment === "symbol" ? "*" : segment));
  const place = path.reduce<Place>(placeBelow, { ...forms, path: [], shownPath: "", isSecret: false });
  return parsed && (isOneKey || !place.isSecret) ? { ...place, shownPath: named } : place;
}

function placesWithin(place: Place): Place[] {
  const values = FORMS.map((form) => place[form]).filter((value) => !isEncrypted(value));
  const isWhole = (value: Json | undefined): boolean =>
    typeof value === "object" ? isSpecial(value) : !isEmpty(value) && value !== UNKNOWN;
  if (place.newInput === UNKNOWN || [place.oldInput, place.newInput].some(isEncrypted) || values.some(isWhole))
    return [place];
  const segments = values.flatMap((value): Segment[] =>
    Array.isArray(value) ? [...value.keys()] : isObject(value) ? Object.keys(value) : [],
  );
  const keys = [...new Set(segments)].filter((segment) => segment !== DEFAULTS);
  return keys.length > 0 ? keys.flatMap((segment) => placesWithin(placeBelow(place, segment))) : [place];
}

function placeBelow(place: Place, segment: Segment): Place {
  const [oldInput, newInput, oldOutput, newOutput] = FORMS.map((form) => {
    const parent = place[form];
    if (isEncrypted(parent) || parent === UNKNOWN) return parent;
    return Array.isArray(parent) ? parent[segment as number] : dig(parent, String(segment));
  });
  const step = place.path.length > 0 ? formatPath(["_", segment]).slice(1) : formatPath([segment]);
  return {
    path: [...place.path, segment],
    shownPath: place.shownPath + (place.isSecret ? "" : step),
    isSecret: place.isSecret || [oldInput, newInput, oldOutput, newOutput].some(isSecret),
    oldInput: opened(oldInput),
    newInput: opened(newInput),
    oldOutput: opened(oldOutput),
    newOutput: opened(newOutput),
  };
}
