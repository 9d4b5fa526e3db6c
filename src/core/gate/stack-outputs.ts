// In a preview, a resource that is a stack output has a marker, and "unknown" for each output that it leaves unset.
// Pulumi's own display takes those out (`massageStackPreviewOutputDiff`), and so does this.

import { isDeepStrictEqual } from "node:util";
import { dig, isObject, type Json, type JsonObject, mapValues, objectOr, own, without } from "../json.js";
import { RESOURCE_REFERENCE } from "../state/references.js";
import { containsEncrypted, isEncrypted, isSecret, SIGNATURE, seal, unseal } from "../state/secrets.js";
import type { Diff } from "./engine-log.js";
import { isUnknown, isUnset, type Leaf, leavesOf, visibleLeavesOf } from "./leaves.js";

const RESOURCE_MARKER = "@isPulumiResource";

/** The values that the next `up` would change for whoever reads the stack's outputs. */
export function changedOutputsIn(outputs: Diff): Leaf[] {
  const displayed = asDisplayed(outputs);
  return leavesOf(displayed).filter((leaf) => !isEmptyAddition(leaf));
}

export function emptyAdditionsIn(outputs: Diff): Leaf[] {
  const displayed = asDisplayed(outputs);
  return displayed.paths.flatMap((name) => visibleLeavesOf(displayed, name)).filter(isEmptyAddition);
}

function isEmptyAddition({ before, after }: Leaf): boolean {
  return before === undefined && isUnset(after);
}

function asDisplayed(outputs: Diff): Diff {
  const [stored, planned] = [outputs.old.inputs ?? {}, outputs.new.inputs ?? {}];
  const before = objectOr(tidied(stored, stored));
  const after = objectOr(tidied(planned, stored));
  const differs = (name: string): boolean => {
    const [was, is] = [own(before, name), own(after, name)];
    // Where the events show no difference at all, it is the update plan that has named the output, for its secret.
    const hasChangedSecret = containsEncrypted(is) && isDeepStrictEqual(own(stored, name), own(planned, name));
    return hasChangedSecret || !isDeepStrictEqual(was, is);
  };
  return { ...outputs, paths: outputs.paths.filter(differs), old: { inputs: before }, new: { inputs: after } };
}

function tidied(value: Json, stored: Json | undefined): Json {
  if (isEncrypted(value)) return value;
  const old = isEncrypted(stored) ? undefined : unseal(stored);
  if (isSecret(value)) return seal(tidied(unseal(value), old));
  if (Array.isArray(value))
    return value.map((item, index) => tidied(item, Array.isArray(old) ? old[index] : undefined));
  if (!isObject(value)) return value;
  // A reference names the version of the resource's package, which Pulumi does not compare either.
  if (value[SIGNATURE] === RESOURCE_REFERENCE) return without(value, "packageVersion");
  const properties = RESOURCE_MARKER in value ? withUnsetOutputsOf(objectOr(old), value) : value;
  return mapValues(properties, (child, key) => tidied(child, dig(old, key)));
}

function withUnsetOutputsOf(stored: JsonObject, resource: JsonObject): JsonObject {
  const entries = Object.entries(without(resource, RESOURCE_MARKER)).flatMap(([key, value]): [string, Json][] => {
    const old = own(stored, key);
    if (!isUnknown(value) || !isUnset(old)) return [[key, value]];
    return old === undefined ? [] : [[key, old]];
  });
  return Object.fromEntries(entries);
}
