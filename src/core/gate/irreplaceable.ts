// Two kinds of value cannot be left to a refresh. A secret may exist nowhere else, and the next update sends an input
// under `ignoreChanges` to the cloud without any preview showing it.

import { groupBy } from "../collections.js";
import { type Json, type JsonObject, kindOf } from "../json.js";
import { dropRawStateDelta } from "../patch/bridge-metadata.js";
import { childSlots, isBlank, type Slot, scalarsIn, slotsAt, valueAt, withValueAt } from "../state/properties.js";
import { ANY, overlap, type Path, patternOf } from "../state/property-path.js";
import { containsSecret, isSecret, unseal } from "../state/secrets.js";
import { type Resource, SIDES } from "../state/state.js";
import { isSameValue } from "./leaves.js";
import { canBePaired, type Loss, lossAt, propertySlots } from "./lost-outputs.js";

export interface Keeping {
  resource: Resource;
  /** The refresh dropped or changed these, and they were put back. */
  kept: Loss[];
  /** These have no place to go back to, or the user has let them go. */
  lost: Loss[];
}

/** Puts the irreplaceable values of `old` back into `fresh`, unless they have only moved or `isLetGo` says so. */
export function keepIrreplaceable(
  old: Resource,
  fresh: Resource,
  ignoreChanges: readonly string[],
  isLetGo: (loss: Loss) => boolean,
): Keeping {
  const ignored = ignoredPathsOf(old, ignoreChanges);
  const keeping: Keeping = { resource: fresh, kept: [], lost: [] };
  for (const side of SIDES) {
    const [before = {}, after = {}] = [old[side], fresh[side]];
    if (ignored.length === 0 && !containsSecret(before)) continue;

    for (const { place, values } of damageBetween(before, after, ignored)) {
      const losses = values.map((slot) => lossAt(old, slot));
      if (losses.every(isLetGo) || !fitsInPlaceOf(place.value, valueAt(after, place.path))) {
        keeping.lost.push(...losses);
        continue;
      }
      const restored = {
        ...keeping.resource,
        [side]: withValueAt(keeping.resource[side] ?? {}, place.path, place.value),
      };
      keeping.resource = side === "outputs" ? dropRawStateDelta(restored) : restored;
      keeping.kept.push(...losses);
    }
  }
  return keeping;
}

/** A wildcard stands for the inputs that are there, so that it does not take in outputs that the provider computes. */
function ignoredPathsOf({ inputs = {} }: Resource, ignoreChanges: readonly string[]): Path[] {
  return ignoreChanges.map(patternOf).flatMap((pattern) => {
    const isPlain = !pattern.includes(ANY);
    return isPlain ? [pattern as Path] : slotsAt(inputs, pattern).map(({ path }) => path);
  });
}

interface Damage {
  /** The least that can be put back: a single value, or a list whose items cannot be paired. */
  place: Slot;
  /** The irreplaceable values in it that are gone. */
  values: Slot[];
}

function damageBetween(before: JsonObject, after: JsonObject, ignored: readonly Path[]): Damage[] {
  const isIgnored = ({ path }: Slot): boolean =>
    ignored.some((each) => each.length <= path.length && overlap(each, path));
  const isIrreplaceable = (slot: Slot): boolean => isSecret(slot.value) || isIgnored(slot);
  const [heldBefore, heldAfter] = [timesHeldIn(before), timesHeldIn(after)];
  const hasOnlyMoved = (slot: Slot): boolean => heldAfter(slot) >= heldBefore(slot);

  const visit = (place: Slot): Damage[] => {
    const now = valueAt(after, place.path);
    if (isSameValue(place.value, now)) return [];
    if (canBePaired(place.value, now)) return childSlots(place).flatMap(visit);
    // Nothing is lost with `false` or 0, but the next update would send what has taken its place.
    const wasOff = typeof unseal(place.value) !== "object" && isBlank(place.value);
    if (wasOff) return isIgnored(place) && !isBlank(now) ? [{ place, values: [place] }] : [];
    const values = scalarsIn(place).filter((slot) => isIrreplaceable(slot) && !hasOnlyMoved(slot));
    return values.length > 0 ? [{ place, values }] : [];
  };
  return propertySlots(before).flatMap(visit);
}

/** Where the target has given a property another shape, it could not read the old one. */
function fitsInPlaceOf(old: Json | undefined, now: Json | undefined): boolean {
  const shapeOf = (value: Json | undefined): string => {
    const kind = kindOf(unseal(value) ?? null);
    return kind === "list" || kind === "object" ? kind : "scalar";
  };
  return isBlank(now) || shapeOf(old) === shapeOf(now);
}

/** Plain text counts too, since whether that exposes a secret is checked apart. */
function timesHeldIn(properties: JsonObject): (scalar: Slot) => number {
  const textOf = ({ value }: Slot): string => String(unseal(value));
  let counts: Map<string, number> | undefined;
  return (scalar) => {
    counts ??= new Map(
      groupBy(propertySlots(properties).flatMap(scalarsIn), textOf).map((group) => [textOf(group[0]), group.length]),
    );
    return counts.get(textOf(scalar)) ?? 0;
  };
}
