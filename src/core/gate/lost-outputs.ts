import { isObject, type Json, type JsonObject } from "../json.js";
import { childSlots, isBlank, rootSlot, type Slot, valueAt } from "../state/properties.js";
import { formatPath, type Path } from "../state/property-path.js";
import { containsSecret, unseal } from "../state/secrets.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";
import { isBookkeeping, isSameValue, isSpecial } from "./leaves.js";

/** A value that a resource held before a refresh, and does not hold after it. */
export interface Loss {
  urn: string;
  type: string;
  path: Path;
  shownPath: string;
  /** The value before the refresh. */
  value: Json;
  /** A property beside it that has gained the same value. */
  heir?: string;
}

export function lossAt({ urn, type }: Resource, { path, publicPath, value = null }: Slot): Loss {
  return { urn, type, path, shownPath: formatPath(publicPath), value };
}

/** The outputs, or parts of outputs, that the refresh has emptied. Secrets are left to `keepIrreplaceable`. */
export function lostOutputsOf(old: Resource, fresh: Resource): Loss[] {
  const visit = (slot: Slot): Slot[] => {
    if (isBlank(slot.value)) return [];
    const now = valueAt(fresh.outputs ?? {}, slot.path);
    if (isBlank(now)) return [slot];
    return canBePaired(slot.value, now) ? childSlots(slot).flatMap(visit) : [];
  };
  const emptied = propertySlots(old.outputs).flatMap(visit);
  return emptied
    .filter(({ value }) => !containsSecret(value))
    .flatMap((slot) => {
      const heirs = heirsOf(slot, old, fresh);
      if (heirs.some((heir) => isRespelled(String(slot.path.at(-1)), heir))) return [];
      // Two flags agree by chance half of the time, and the keys within a secret must not be shown.
      const isTelling =
        heirs.length === 1 && typeof slot.value !== "boolean" && slot.publicPath.length === slot.path.length;
      return { ...lossAt(old, slot), ...(isTelling && { heir: heirs[0] }) };
    });
}

function heirsOf({ path, value }: Slot, old: Resource, fresh: Resource): string[] {
  const parent = path.slice(0, -1);
  const siblings = childSlots(rootSlot(valueAt(fresh.outputs ?? {}, parent)));
  return siblings
    .filter((sibling) => !containsSecret(sibling.value) && isSameValue(sibling.value, value))
    .map((sibling) => String(sibling.path[0]))
    .filter((name) => isBlank(valueAt(old.outputs ?? {}, [...parent, name])));
}

/** Releases differ in whether they turn the keys of a map into camel case, and in whether a name is plural. */
function isRespelled(name: string, other: string): boolean {
  const letters = (word: string): string => word.replace(/[-_]/g, "").toLowerCase().replace(/s$/, "");
  return letters(name) === letters(other);
}

/** The losses that remain in the final state, since a later hop can bring an output back. */
export function stillLost<L extends Loss>(losses: readonly L[], final: State): L[] {
  const live = resourcesOf(final).filter((resource) => !resource.delete);
  const outputs = new Map(live.map(({ urn, outputs = {} }) => [urn, outputs]));
  return losses.filter(({ urn, path }) => {
    const now = outputs.get(urn);
    return now !== undefined && isBlank(valueAt(now, path));
  });
}

/** The top-level properties, apart from bookkeeping. */
export function propertySlots(properties: JsonObject = {}): Slot[] {
  return childSlots(rootSlot(properties)).filter(({ path }) => !isBookkeeping(String(path[0])));
}

/**
 * Whether two values can be compared part by part. Lists of more than one item cannot, because a provider may reorder
 * them. Assets cannot either, because a refresh keeps only their hash.
 */
export function canBePaired(old: Json | undefined, now: Json | undefined): boolean {
  const values = [unseal(old), unseal(now)];
  if (values.some(isSpecial)) return false;
  return values.every(isObject) || values.every((value) => Array.isArray(value) && value.length === 1);
}
