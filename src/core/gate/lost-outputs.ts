import { isObject, type Json, type JsonObject } from "../json.js";
import { childSlots, isBlank, rootSlot, type Slot, valueAt } from "../state/properties.js";
import { formatPath, type Path } from "../state/property-path.js";
import { containsSecret, unseal } from "../state/secrets.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";
import { isBookkeeping, isSpecial } from "./leaves.js";

/** A value that a resource held before a refresh, and does not hold after it. */
export interface Loss {
  urn: string;
  type: string;
  path: Path;
  shownPath: string;
  /** What it held. */
  value: Json;
}

export function lossAt({ urn, type }: Resource, { path, publicPath, value = null }: Slot): Loss {
  return { urn, type, path, shownPath: formatPath(publicPath), value };
}

/** The outputs without a secret in them, or parts of such, that the refresh has emptied. */
export function lostOutputsOf(old: Resource, fresh: Resource): Loss[] {
  const visit = (slot: Slot): Slot[] => {
    if (isBlank(slot.value)) return [];
    const now = valueAt(fresh.outputs ?? {}, slot.path);
    if (isBlank(now)) return [slot];
    return canBePaired(slot.value, now) ? childSlots(slot).flatMap(visit) : [];
  };
  return propertySlots(old.outputs)
    .flatMap(visit)
    .filter(({ value }) => !containsSecret(value))
    .map((slot) => lossAt(old, slot));
}

/** A later hop can bring an output back. */
export function stillLost<L extends Loss>(losses: readonly L[], final: State): L[] {
  const live = resourcesOf(final).filter((resource) => !resource.delete);
  const outputs = new Map(live.map(({ urn, outputs = {} }) => [urn, outputs]));
  return losses.filter(({ urn, path }) => {
    const now = outputs.get(urn);
    return now !== undefined && isBlank(valueAt(now, path));
  });
}

export function propertySlots(properties: JsonObject = {}): Slot[] {
  return childSlots(rootSlot(properties)).filter(({ path }) => !isBookkeeping(String(path[0])));
}

/**
 * Whether two values can be compared part by part. Longer lists can be reordered, and of an asset the engine keeps only
 * the hash over a refresh.
 */
export function canBePaired(old: Json | undefined, now: Json | undefined): boolean {
  const values = [unseal(old), unseal(now)];
  if (values.some(isSpecial)) return false;
  return values.every(isObject) || values.every((value) => Array.isArray(value) && value.length === 1);
}
