import { isDeepStrictEqual } from "node:util";
import { dig, isEmpty, isObject, type Json, own } from "../json.js";
import { isBlank } from "../state/properties.js";
import { formatPath, type Path, parsePattern, type Segment } from "../state/property-path.js";
import { containsEncrypted, isEncrypted, isSecret, reveal, SIGNATURE, seal, unseal } from "../state/secrets.js";
import type { Diff } from "./engine-log.js";

/** What a preview has in place of a value that only the update can tell. */
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** One value that a step changes. */
export interface Leaf {
  path: Path;
  /** As reports and allowances name it. It ends at a secret, whose keys are secret too. */
  shownPath: string;
  /** Both are sealed if the resource has a secret here, on whichever side. */
  before: Json | undefined;
  after: Json | undefined;
  /** The program gives it, or did. */
  isInput: boolean;
}

/** One place in the four forms that a step has of a resource. */
interface Place {
  path: Path;
  shownPath: string;
  oldInput: Json | undefined;
  newInput: Json | undefined;
  oldOutput: Json | undefined;
  newOutput: Json | undefined;
}

const FORMS = ["oldInput", "newInput", "oldOutput", "newOutput"] as const;

/**
 * What changes within the properties that a provider names. It may name only a whole block, and where it fills in a
 * default, the change is in no input but only in the outputs that it plans.
 */
export function leavesOf(diff: Diff, paths: readonly string[] = diff.paths): Leaf[] {
  return paths.flatMap((named) => {
    const leaves = visibleLeavesOf(diff, named);
    if (leaves.length > 0) return leaves;
    const place = placeOf(diff, named);
    return [leafAt(place, place.newInput ?? place.newOutput)];
  });
}

/** Empty if the values do not show why the provider names the property. */
export function visibleLeavesOf(diff: Diff, named: string): Leaf[] {
  const start = placeOf(diff, named);
  const [top = ""] = start.path;
  const [given, planned] = [own(diff.new.inputs, String(top)), own(diff.new.outputs, String(top))];
  // A provider that does not plan answers with the inputs.
  const isPlanned = planned !== undefined && !isDeepStrictEqual(planned, given);
  return placesWithin(start).flatMap((place) => changeAt(place, isPlanned) ?? []);
}

function changeAt(place: Place, isPlanned: boolean): Leaf | undefined {
  const { oldInput, newInput, oldOutput, newOutput } = place;
  const isToldByPlan = isPlanned && !isUnknown(newOutput) && !isEncrypted(newOutput);
  const isLeftOut = newOutput === undefined && newInput !== undefined;
  if (isToldByPlan && !isLeftOut) {
    const isUnset = [oldOutput, newOutput].every((value) => !containsEncrypted(value) && isBlank(value));
    if (!isUnset && !isSameValue(oldOutput, newOutput)) return leafAt(place, newOutput);
    if (newInput === undefined) return undefined;
  }
  if (newInput !== undefined && oldOutput !== undefined && isSameValue(oldOutput, newInput)) return undefined;
  const isDrifted = !isToldByPlan && newInput !== undefined && oldOutput !== undefined;
  return isDrifted || !isSameValue(oldInput, newInput) ? leafAt(place, newInput) : undefined;
}

function leafAt(place: Place, after: Json | undefined): Leaf {
  const { path, shownPath, oldInput, newInput, oldOutput } = place;
  const sealed = (value: Json | undefined): Json | undefined =>
    value !== undefined && holdsSecret(place) ? seal(value) : value;
  const isInput = oldInput !== undefined || newInput !== undefined;
  return { path, shownPath, before: sealed(oldOutput ?? oldInput), after: sealed(after), isInput };
}

/** Releases differ in whether they write a number as text. Two secrets that cannot be read count as the same. */
export function isSameValue(first: Json | undefined, second: Json | undefined): boolean {
  if (containsEncrypted(first) || containsEncrypted(second)) return first !== undefined && second !== undefined;
  const [a, b] = [first, second].map((value) => {
    const plain = reveal(value ?? null);
    if (isObject(plain) && plain.hash) return plain.hash;
    return typeof plain !== "object" ? String(plain) : isEmpty(plain) ? null : plain;
  });
  return isDeepStrictEqual(a, b);
}

export function isUnknown(value: Json | undefined): boolean {
  return !isEncrypted(value) && unseal(value) === UNKNOWN;
}

/** Assets, archives and resource references. */
export function isSpecial(value: Json | undefined): boolean {
  return isObject(value) && SIGNATURE in value && !isSecret(value);
}

function placeOf({ old, new: next }: Diff, named: string): Place {
  const forms = { oldInput: old.inputs, newInput: next.inputs, oldOutput: old.outputs, newOutput: next.outputs };
  const parsed = parsePattern(named);
  // Stack outputs and some providers have names with dots in them.
  const isOneKey = !parsed || Object.values(forms).some((form) => own(form, named) !== undefined);
  const path = isOneKey ? [named] : parsed.map((segment) => (typeof segment === "symbol" ? "*" : segment));
  const place = path.reduce<Place>(placeBelow, { ...forms, path: [], shownPath: "" });
  return { ...place, shownPath: parsed ? named : formatPath(path) };
}

function placesWithin(place: Place): Place[] {
  const values = FORMS.map((form) => place[form]);
  const opened = values.map((value) => (isEncrypted(value) ? value : unseal(value)));
  const isWhole = (value: Json | undefined): boolean =>
    typeof value === "object" ? isEncrypted(value) || isSpecial(value) : !isEmpty(value) && value !== UNKNOWN;
  if (isUnknown(place.newInput) || opened.some(isWhole)) return [place];
  const segments = opened.flatMap((value): Segment[] =>
    Array.isArray(value) ? [...value.keys()] : isObject(value) ? Object.keys(value) : [],
  );
  const keys = [...new Set(segments)].filter((segment) => segment !== "__defaults");
  return keys.length > 0 ? keys.flatMap((segment) => placesWithin(placeBelow(place, segment))) : [place];
}

function placeBelow(place: Place, segment: Segment): Place {
  const below = (parent: Json | undefined): Json | undefined => {
    if (isEncrypted(parent) || isUnknown(parent)) return parent;
    const container = unseal(parent);
    const child = Array.isArray(container) ? container[segment as number] : dig(container, String(segment));
    return child !== undefined && isSecret(parent) ? seal(child) : child;
  };
  return {
    path: [...place.path, segment],
    shownPath: place.shownPath + (holdsSecret(place) ? "" : formatPath(["_", segment]).slice(1)),
    oldInput: below(place.oldInput),
    newInput: below(place.newInput),
    oldOutput: below(place.oldOutput),
    newOutput: below(place.newOutput),
  };
}

function holdsSecret(place: Place): boolean {
  return FORMS.some((form) => isSecret(place[form]));
}
