// In a preview, a resource that is a stack output has a marker, and "unknown" for each output that it leaves unset.
// Pulumi's own display takes those out (`massageStackPreviewOutputDiff`), and this file does the same.

import { isDeepStrictEqual } from "node:util";
import { dig, isObject, type Json, type JsonObject, mapValues, objectOr, own, without } from "../json.js";
import { RESOURCE_REFERENCE } from "../state/references.js";
import { containsEncrypted, isEncrypted, isSecret, SIGNATURE, seal, unseal } from "../state/secrets.js";
import type { Diff } from "./engine-log.js";
import { isUnknown, isUnset, leavesOf, type ValueLeaf } from "./leaves.js";

const RESOURCE_MARKER = "@isPulumiResource";

interface StackOutputForms {
  /** The old and the new outputs, as the engine gives them. */
  stored: JsonObject;
  planned: JsonObject;
  /** The old and the new outputs, as Pulumi would display them. */
  before: JsonObject;
  after: JsonObject;
  /** `after` without the keys that are new and empty. */
  afterTrimmed: JsonObject;
}

/** The values that the next `up` would change for whoever reads the stack's outputs. */
export function changedOutputsIn(outputs: Diff): ValueLeaf[] {
  const { stored, planned, before, afterTrimmed } = formsOf(outputs);
  const differs = (name: string): boolean => {
    // If the events show no difference at all, the output was named by the update plan, because its secret changes.
    const hasChangedSecret =
      containsEncrypted(own(planned, name)) && isDeepStrictEqual(own(stored, name), own(planned, name));
    return hasChangedSecret || !isDeepStrictEqual(own(before, name), own(afterTrimmed, name));
  };
  const displayed = { ...outputs, old: { inputs: before }, new: { inputs: afterTrimmed } };
  return leavesOf(displayed, outputs.paths.filter(differs));
}

/** The outputs that are new and empty, or that gain an empty key. */
export function outputsWithEmptyAdditions(outputs: Diff): string[] {
  const { after, afterTrimmed } = formsOf(outputs);
  return outputs.paths.filter((name) => !isDeepStrictEqual(own(after, name), own(afterTrimmed, name)));
}

function formsOf(outputs: Diff): StackOutputForms {
  const stored = outputs.old.inputs ?? {};
  const planned = outputs.new.inputs ?? {};
  const before = objectOr(mapObjects(stored, stored, asDisplayed));
  const after = objectOr(mapObjects(planned, stored, asDisplayed));
  const afterTrimmed = objectOr(mapObjects(after, before, withoutEmptyAdditions));
  return { stored, planned, before, after, afterTrimmed };
}

function asDisplayed(object: JsonObject, stored: Json | undefined): JsonObject {
  // A reference names the version of the resource's package, which Pulumi does not compare either.
  if (object[SIGNATURE] === RESOURCE_REFERENCE) return without(object, "packageVersion");
  if (!(RESOURCE_MARKER in object)) return object;
  const entries = Object.entries(without(object, RESOURCE_MARKER)).flatMap(([key, value]): [string, Json][] => {
    const old = dig(stored, key);
    const staysUnset = isUnknown(value) && isUnset(old);
    if (!staysUnset) return [[key, value]];
    return old === undefined ? [] : [[key, old]];
  });
  return Object.fromEntries(entries);
}

function withoutEmptyAdditions(object: JsonObject, stored: Json | undefined): JsonObject {
  if (!isObject(stored)) return object;
  return Object.fromEntries(
    Object.entries(object).filter(([key, value]) => Object.hasOwn(stored, key) || !isUnset(value)),
  );
}

/** Changes each object in a value, within secrets too. `change` is also given what `stored` has in the same place. */
function mapObjects(
  value: Json,
  stored: Json | undefined,
  change: (object: JsonObject, stored: Json | undefined) => JsonObject,
): Json {
  if (isEncrypted(value)) return value;
  const old = isEncrypted(stored) ? undefined : unseal(stored);
  if (isSecret(value)) return seal(mapObjects(unseal(value), old, change));
  if (Array.isArray(value)) {
    const oldItems = Array.isArray(old) ? old : [];
    return value.map((item, index) => mapObjects(item, oldItems[index], change));
  }
  if (!isObject(value)) return value;
  return mapValues(change(value, old), (child, key) => mapObjects(child, dig(old, key), change));
}
