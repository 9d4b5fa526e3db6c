import { isDeepStrictEqual } from "node:util";
import { dig, isEmpty, isObject, type Json, type JsonObject, mapValues, own, without } from "../json.js";
import { DEFAULTS } from "../patch/bridge-metadata.js";
import { isBlank, rootSlot, scalarsIn, valueAt } from "../state/properties.js";
import { formatSegment, type Path, parsePattern, type Segment } from "../state/property-path.js";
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

/** The engine's placeholder, in a preview, for a value that only the update can tell. */
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** The text that reports show in place of such a value. */
export const UNKNOWN_MARKER = "[unknown]";

/** One changed value, at the deepest path to which the change can be traced. */
export interface ValueLeaf {
  path: Path;
  /** The path as reports show it. It ends at a secret, because the keys within a secret are secret too. */
  shownPath: string;
  /** Both values are wrapped as secrets if any of the resource's inputs or outputs, old or new, has a secret here. */
  before: Json | undefined;
  after: Json | undefined;
  /** The old or the new inputs have a value here. */
  isInput: boolean;
  /** The value is a secret that cannot be read, so this leaf stands for any change within it. */
  isMasked?: boolean;
}

const FORMS = ["oldInput", "newInput", "oldOutput", "newOutput"] as const;

/** The values at one path in a step's old and new inputs and outputs. Secrets that can be read are unwrapped. */
interface PropertyForms extends Record<(typeof FORMS)[number], Json | undefined> {
  path: Path;
  shownPath: string;
  isSecret: boolean;
}

/**
 * The values that change within the properties that a provider names. A provider may name only a whole block. Where it
 * fills in a default, the change is in no input, and shows only in the outputs that it plans.
 */
export function leavesOf(diff: Diff, paths: readonly string[] = diff.paths): ValueLeaf[] {
  return paths.flatMap((property) => {
    const visible = visibleLeavesOf(diff, property);
    return visible.length > 0 ? visible : presumedLeavesOf(diff, property);
  });
}

/** If no value is seen to change, the change is put down to the property's masked secrets, or else to all of it. */
function presumedLeavesOf(diff: Diff, property: string): ValueLeaf[] {
  const whole = formsAt(diff, property);
  const masked = deepestForms(whole).filter((forms) => FORMS.some((form) => isEncrypted(forms[form])));
  const isMasked = masked.length > 0;
  const suspects = isMasked ? masked : [whole];
  return suspects.map((forms) => ({ ...toLeaf(forms, forms.newInput ?? forms.newOutput), isMasked }));
}

/** The values that are seen to change. Empty if the values do not show why the provider names the property. */
export function visibleLeavesOf(diff: Diff, property: string): ValueLeaf[] {
  const whole = formsAt(diff, property);
  const name = String(whole.path[0]);
  const plannedOutput = own(diff.new.outputs, name);
  // A provider that does not plan its outputs returns the inputs in their place.
  const isPlanned = plannedOutput !== undefined && !isDeepStrictEqual(plannedOutput, own(diff.new.inputs, name));
  // An old secret can turn up in plain text at another path of the property, where it must still be masked.
  const oldSecrets = readableSecretsIn([own(diff.old.inputs, name) ?? null, own(diff.old.outputs, name) ?? null]);
  return deepestForms(whole).flatMap((forms) => {
    const isSecret = forms.isSecret || oldSecrets.has(forms.newInput) || oldSecrets.has(forms.newOutput);
    return changeIn({ ...forms, isSecret }, isPlanned) ?? [];
  });
}

/**
 * The values in which two sets of properties differ. Two ways to leave a value unset, such as null and "", are equal.
 */
export function leavesBetween(before: JsonObject = {}, after: JsonObject = {}): ValueLeaf[] {
  const diff = { urn: "", paths: [], old: { inputs: before }, new: { inputs: after } };
  const names = Object.keys({ ...before, ...after }).filter((name) => !isBookkeeping(name));
  const changedNames = names.filter((name) => !isDeepStrictEqual(own(before, name), own(after, name)));
  const leaves = changedNames.flatMap((name) => visibleLeavesOf(diff, name));
  return leaves.filter((leaf) => !isUnset(leaf.before) || !isUnset(leaf.after));
}

/** The engine and providers keep their own data under keys that start with two underscores, and change it freely. */
export function isBookkeeping(name: string): boolean {
  return name.startsWith("__");
}

/** Whether a value is known to be blank. A secret that cannot be read may hold anything, so it counts as set. */
export function isUnset(value: Json | undefined): boolean {
  return !containsEncrypted(value) && isBlank(value);
}

/** Whether the properties are known to have that value at that path. */
export function holdsAt(properties: JsonObject | undefined, path: Path, value: Json | undefined): boolean {
  const actual = unlessEncrypted(() => valueAt(properties ?? {}, path));
  return isSameValue(actual, value) || (isUnset(actual) && isUnset(value));
}

/** The scalars within the value's secrets, apart from `true`, which is too common to be recognized elsewhere. */
function readableSecretsIn(value: Json): Set<Json | undefined> {
  if (!containsSecret(value) || containsEncrypted(value)) return new Set();
  const secrets = scalarsIn(rootSlot(value)).filter((slot) => isSecret(slot.value));
  return new Set(secrets.map((slot) => unseal(slot.value)).filter((scalar) => scalar !== true));
}

/** The change at one path, if there is one. The provider's planned output is trusted first, and then the inputs. */
function changeIn(forms: PropertyForms, isPlanned: boolean): ValueLeaf | undefined {
  const { oldInput, newInput, newOutput } = forms;
  const canReadOldOutput = !isEncrypted(forms.oldOutput);
  const oldOutput = canReadOldOutput ? forms.oldOutput : undefined;
  const canCompareOutputs = isPlanned && canReadOldOutput && newOutput !== UNKNOWN && !isEncrypted(newOutput);
  const isLeftOutOfPlan = newOutput === undefined && newInput !== undefined;
  if (canCompareOutputs && !isLeftOutOfPlan) {
    const staysUnset = isUnset(oldOutput) && isUnset(newOutput);
    if (!staysUnset && !isSameValue(oldOutput, newOutput)) return toLeaf(forms, newOutput);
    if (newInput === undefined) return undefined;
  }

  if (newInput !== undefined && oldOutput !== undefined) {
    // The resource already has the value that the program gives.
    if (isSameValue(oldOutput, newInput)) return undefined;
    // The resource has another value, so the input changes it even if the program has always given this one.
    if (!canCompareOutputs) return toLeaf(forms, newInput);
  }
  return isSameValue(oldInput, newInput) ? undefined : toLeaf(forms, newInput);
}

function toLeaf(forms: PropertyForms, after: Json | undefined): ValueLeaf {
  const { path, shownPath, oldInput, newInput, oldOutput } = forms;
  const sealedIfSecret = (value: Json | undefined): Json | undefined =>
    value !== undefined && forms.isSecret ? seal(value) : value;
  return {
    path,
    shownPath,
    before: sealedIfSecret(oldOutput ?? oldInput),
    after: sealedIfSecret(after),
    isInput: oldInput !== undefined || newInput !== undefined,
    isMasked: isEncrypted(oldInput) || isEncrypted(newInput),
  };
}

/**
 * Compares loosely, because releases differ in whether they write a number as text. A secret that cannot be read counts
 * as equal to any value that is present.
 */
export function isSameValue(first: Json | undefined, second: Json | undefined): boolean {
  if (containsEncrypted(first) || containsEncrypted(second)) return first !== undefined && second !== undefined;
  return isDeepStrictEqual(normalized(first), normalized(second));
}

/** Turns scalars into text, empty lists and objects into null, and an asset or archive into its hash. */
function normalized(stored: Json | undefined): Json {
  const value = unseal(stored ?? null);
  if (typeof value !== "object") return String(value);
  if (value === null || isEmpty(value)) return null;
  if (Array.isArray(value)) return value.map(normalized);
  if (isSpecial(value) && value.hash) return value.hash;
  return mapValues(without(value, DEFAULTS), normalized);
}

export function isUnknown(value: Json | undefined): boolean {
  return unsealIfReadable(value) === UNKNOWN;
}

/** Whether the value is an asset, an archive or a resource reference. */
export function isSpecial(value: Json | undefined): boolean {
  return isObject(value) && SIGNATURE in value && !isSecret(value);
}

function unsealIfReadable(value: Json | undefined): Json | undefined {
  return isEncrypted(value) ? value : unseal(value);
}

/** `property` is a path as the provider wrote it. */
function formsAt({ old, new: next }: Diff, property: string): PropertyForms {
  const roots = { oldInput: old.inputs, newInput: next.inputs, oldOutput: old.outputs, newOutput: next.outputs };
  const root: PropertyForms = { ...roots, path: [], shownPath: "", isSecret: false };
  const pattern = parsePattern(property);
  if (!pattern) return childForms(root, property);
  // The name of a stack output, or of some providers' properties, can have dots in it and still be one key.
  const isOneKey = Object.values(roots).some((properties) => own(properties, property) !== undefined);
  if (isOneKey) return { ...childForms(root, property), shownPath: property };

  const path = pattern.map((segment) => (typeof segment === "symbol" ? "*" : segment));
  const forms = path.reduce<PropertyForms>(childForms, root);
  return forms.isSecret ? forms : { ...forms, shownPath: property };
}

/** Descends into lists and objects for as long as all four forms can be compared part by part. */
function deepestForms(forms: PropertyForms): PropertyForms[] {
  const { oldInput, newInput } = forms;
  if (newInput === UNKNOWN || isEncrypted(oldInput) || isEncrypted(newInput)) return [forms];
  const values = FORMS.map((form) => forms[form]).filter((value) => !isEncrypted(value));
  if (values.some(isIndivisible)) return [forms];
  const keys = [...new Set(values.flatMap(keysOf))].filter((key) => key !== DEFAULTS);
  if (keys.length === 0) return [forms];
  return keys.flatMap((key) => deepestForms(childForms(forms, key)));
}

function isIndivisible(value: Json | undefined): boolean {
  return typeof value === "object" ? isSpecial(value) : !isEmpty(value) && value !== UNKNOWN;
}

function keysOf(value: Json | undefined): Segment[] {
  if (Array.isArray(value)) return [...value.keys()];
  return isObject(value) ? Object.keys(value) : [];
}

function childForms(parent: PropertyForms, key: Segment): PropertyForms {
  const children = FORMS.map((form) => childValue(parent[form], key));
  const [oldInput, newInput, oldOutput, newOutput] = children.map(unsealIfReadable);
  const shownKey = parent.isSecret ? "" : formatSegment(key, parent.path.length === 0);
  return {
    path: [...parent.path, key],
    shownPath: parent.shownPath + shownKey,
    isSecret: parent.isSecret || children.some(isSecret),
    oldInput,
    newInput,
    oldOutput,
    newOutput,
  };
}

/** Every part of an encrypted or unknown value is encrypted or unknown too. */
function childValue(parent: Json | undefined, key: Segment): Json | undefined {
  if (isEncrypted(parent) || parent === UNKNOWN) return parent;
  return Array.isArray(parent) ? parent[key as number] : dig(parent, String(key));
}
