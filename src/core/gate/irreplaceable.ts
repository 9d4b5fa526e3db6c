// A refresh must not lose two kinds of value. A secret may exist nowhere else, and the next update sends an input
// under `ignoreChanges` to the cloud without any preview showing it.

import { type Json, type JsonObject, kindOf } from "../json.js";
import { dropRawStateDelta } from "../patch/bridge-metadata.js";
import { childSlots, isBlank, type Slot, scalarsIn, slotsAt, valueAt, withValueAt } from "../state/properties.js";
import { ANY, overlap, type Path, patternOf } from "../state/property-path.js";
import { containsSecret, isSecret, unseal } from "../state/secrets.js";
import { type Resource, SIDES } from "../state/state.js";
import { isSameValue } from "./leaves.js";
import { canBePaired, type Loss, lossAt, propertySlots } from "./lost-outputs.js";

export interface RestoredResource {
  resource: Resource;
  /** The values that the refresh dropped or changed, and that were put back. */
  kept: Loss[];
  /**
   * The values that were not put back, because their property has another shape now, or the user has allowed the loss.
   */
  lost: Loss[];
}

/** Puts the irreplaceable values of `old` back into `fresh`, unless they have only moved or `isLetGo` says so. */
export function keepIrreplaceable(
  old: Resource,
  fresh: Resource,
  ignoreChanges: readonly string[],
  isLetGo: (loss: Loss) => boolean,
): RestoredResource {
  const ignoredPaths = ignoredPathsOf(old, ignoreChanges);
  let resource = fresh;
  const kept: Loss[] = [];
  const lost: Loss[] = [];
  for (const side of SIDES) {
    const before = old[side] ?? {};
    const after = fresh[side] ?? {};
    if (ignoredPaths.length === 0 && !containsSecret(before)) continue;

    for (const { slot, values } of damageBetween(before, after, ignoredPaths)) {
      const losses = values.map((value) => lossAt(old, value));
      if (losses.every(isLetGo) || !fitsInPlaceOf(slot.value, valueAt(after, slot.path))) {
        lost.push(...losses);
        continue;
      }
      resource = { ...resource, [side]: withValueAt(resource[side] ?? {}, slot.path, slot.value) };
      if (side === "outputs") resource = dropRawStateDelta(resource);
      kept.push(...losses);
    }
  }
  return { resource, kept, lost };
}

/** A wildcard is expanded over the inputs only, so that it does not take in outputs that the provider computes. */
function ignoredPathsOf({ inputs = {} }: Resource, ignoreChanges: readonly string[]): Path[] {
  return ignoreChanges.map(patternOf).flatMap((pattern) => {
    if (!pattern.includes(ANY)) return [pattern as Path];
    return slotsAt(inputs, pattern).map(({ path }) => path);
  });
}

interface Damage {
  /** The smallest part that can be put back: a single value, or a list whose items cannot be paired. */
  slot: Slot;
  /** The irreplaceable values in that part that are gone. */
  values: Slot[];
}

function damageBetween(before: JsonObject, after: JsonObject, ignoredPaths: readonly Path[]): Damage[] {
  const isIgnored = ({ path }: Slot): boolean =>
    ignoredPaths.some((ignored) => ignored.length <= path.length && overlap(ignored, path));
  const isIrreplaceable = (slot: Slot): boolean => isSecret(slot.value) || isIgnored(slot);
  const countBefore = occurrencesIn(before);
  const countAfter = occurrencesIn(after);
  const hasOnlyMoved = (slot: Slot): boolean => countAfter(slot) >= countBefore(slot);

  const visit = (slot: Slot): Damage[] => {
    const now = valueAt(after, slot.path);
    if (isSameValue(slot.value, now)) return [];
    if (canBePaired(slot.value, now)) return childSlots(slot).flatMap(visit);
    // A `false` or a 0 cannot be lost. But under `ignoreChanges`, the next update would send whatever has replaced it.
    const wasBlankScalar = typeof unseal(slot.value) !== "object" && isBlank(slot.value);
    if (wasBlankScalar) return isIgnored(slot) && !isBlank(now) ? [{ slot, values: [slot] }] : [];
    const values = scalarsIn(slot).filter((scalar) => isIrreplaceable(scalar) && !hasOnlyMoved(scalar));
    return values.length > 0 ? [{ slot, values }] : [];
  };
  return propertySlots(before).flatMap(visit);
}

/**
 * Whether the old value can be put back. If the target has given a property another shape, it could not read the old
 * one.
 */
function fitsInPlaceOf(old: Json | undefined, now: Json | undefined): boolean {
  const shapeOf = (value: Json | undefined): string => {
    const kind = kindOf(unseal(value) ?? null);
    return kind === "list" || kind === "object" ? kind : "scalar";
  };
  return isBlank(now) || shapeOf(old) === shapeOf(now);
}

/**
 * Returns a count of how often a scalar's value occurs in the properties. An occurrence in plain text counts too, since
 * `exposedPaths` checks separately whether that exposes a secret.
 */
function occurrencesIn(properties: JsonObject): (scalar: Slot) => number {
  let counts: Map<string, number> | undefined;
  return (scalar) => {
    counts ??= countTexts(propertySlots(properties).flatMap(scalarsIn));
    return counts.get(textOf(scalar)) ?? 0;
  };
}

function countTexts(scalars: readonly Slot[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of scalars.map(textOf)) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

function textOf({ value }: Slot): string {
  return String(unseal(value));
}
