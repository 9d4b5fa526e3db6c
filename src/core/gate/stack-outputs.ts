// In a preview, a resource that is a stack output has a marker, and "unknown" for each output that it leaves unset.
// Pulumi's own display takes those out (`massageStackPreviewOutputDiff`), and so does this.

import { isDeepStrictEqual } from "node:util";
import { dig, isObject, type Json, type JsonObject, mapValues, objectOr, own, without } from "../json.js";
import { RESOURCE_REFERENCE } from "../state/references.js";
import { containsEncrypted, isEncrypted, isSecret, SIGNATURE, seal, unseal } from "../state/secrets.js";
import type { Diff } from "./engine-log.js";
import { isUnknown, isUnset, type Leaf, leavesOf } from "./leaves.js";

const RESOURCE_MARKER = "@isPulumiResource";

/** The values that the next `up` would change for whoever reads the stack's outputs. */
export function changedOutputsIn(outputs: Diff): Leaf[] {
  const { stored, planned, before, after } = formsOf(outputs);
  const changed = objectOr(mapObjects(after, before, withoutEmptyAdditions));
  const differs = (name: string): boolean => {
    // Where the events show no difference at all, it is the update plan that has named the output, for its secret.
    const hasChangedSecret =
      containsEncrypted(own(planned, name)) && isDeepStrictEqual(own(stored, name), own(planned, name));
    return hasChangedSecret || !isDeepStrictEqual(own(before, name), own(changed, name));
  };
  return leavesOf({ ...outputs, old: { inputs: before }, new: { inputs: changed } }, outputs.paths.filter(differs));
}

/** The outputs that are new and empty, or that gain an empty key. */
export function outputsWithEmptyAdditions(outputs: Diff): string[] {
  const { before, after } = formsOf(outputs);
  const changed = objectOr(mapObjects(after, before, withoutEmptyAdditions));
  return outputs.paths.filter((name) => !isDeepStrictEqual(own(after, name), own(changed, name)));
}

/** The outputs as the engine gives them, and as Pulumi would display them. */
function formsOf(outputs: Diff): Record<"stored" | "planned" | "before" | "after", JsonObject> {
  const [stored, planned] = [outputs.old.inputs ?? {}, outputs.new.inputs ?? {}];
  const displayed = (side: JsonObject): JsonObject => objectOr(mapObjects(side, stored, asDisplayed));
  return { stored, planned, before: displayed(stored), after: displayed(planned) };
}

function asDisplayed(object: JsonObject, stored: Json | undefined): JsonObject {
  // A reference names the version of the resource's package, which Pulumi does not compare either.
  if (object[SIGNATURE] === RESOURCE_REFERENCE) return without(object, "packageVersion");
  if (!(RESOURCE_MARKER in object)) return object;
  const entries = Object.entries(without(object, RESOURCE_MARKER)).flatMap(([key, value]): [string, Json][] => {
    const old = dig(stored, key);
    if (!isUnknown(value) || !isUnset(old)) return [[key, value]];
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
  if (Array.isArray(value))
    return value.map((item, index) => mapObjects(item, Array.isArray(old) ? old[index] : undefined, change));
  if (!isObject(value)) return value;
  return mapValues(change(value, old), (child, key) => mapObjects(child, dig(old, key), change));
}
