import { cached, groupBy } from "../collections.js";
import { isObject, type Json, type JsonObject } from "../json.js";
import { childSlots, isBlank, rootSlot, type Slot, scalarsIn, valueAt } from "../state/properties.js";
import { formatPath, type Path } from "../state/property-path.js";
import { containsSecret, isSecret, unseal } from "../state/secrets.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";
import { isSpecial } from "./leaves.js";

/** An output, or a part of one, that held something before a refresh and nothing after it. */
export interface Loss {
  urn: string;
  type: string;
  path: Path;
  shownPath: string;
  /** What it held. */
  value: Json;
  secret: boolean;
}

export function lossesOf({ urn, type, outputs }: Resource, fresh: Resource): Loss[] {
  const [before, after] = [ownOutputs(outputs), ownOutputs(fresh.outputs)];
  // A secret that the resource holds as often as before has only moved.
  const [heldBefore, heldAfter] = [timesHeldIn(before), timesHeldIn(after)];
  const isGone = (secret: Slot): boolean => heldAfter(secret) < heldBefore(secret);
  const lossAt = (slot: Slot): Loss => {
    const { path, publicPath, value = null } = slot;
    return { urn, type, path, shownPath: formatPath(publicPath), value, secret: secretsIn(slot).some(isGone) };
  };

  const visit = (slot: Slot): Slot[] => {
    if (isBlank(slot.value)) return [];
    const now = { ...slot, value: valueAt(after, slot.path) };
    if (isBlank(now.value)) return [slot];
    // The engine keeps only the hash of an asset over a refresh.
    if (isSpecial(unseal(now.value))) return [];
    return canBePaired(slot.value, now.value)
      ? childSlots(slot).flatMap(visit)
      : fewerSecrets(slot, now).filter(isGone);
  };
  return childSlots(rootSlot(before))
    .flatMap(visit)
    .map(lossAt)
    .filter(({ value, secret }) => secret || !containsSecret(value));
}

/** A later hop can bring an output back. */
export function stillLost<L extends Loss>(losses: readonly L[], final: State): L[] {
  const live = resourcesOf(final).filter((resource) => !resource.delete);
  const outputs = new Map(live.map((resource) => [resource.urn, ownOutputs(resource.outputs)]));
  const counters = new Map<string, (secret: Slot) => number>();
  return losses.filter(({ urn, path, value }) => {
    const now = outputs.get(urn);
    if (!now) return false;
    // In a list, another secret or a placeholder may have taken the place of the lost one.
    const timesHeld = cached(counters, urn, () => timesHeldIn(now));
    const isDisplaced = path.some(Number.isInteger) && secretsIn(rootSlot(value)).some((each) => timesHeld(each) === 0);
    return isDisplaced || isBlank(valueAt(now, path));
  });
}

/** Keys that start with two underscores are the provider's bookkeeping, which comes and goes. */
function ownOutputs(outputs: JsonObject | undefined): JsonObject {
  return Object.fromEntries(Object.entries(outputs ?? {}).filter(([key]) => !key.startsWith("__")));
}

/** Longer lists can be reordered, so their items cannot be paired. */
function canBePaired(old: Json | undefined, now: Json | undefined): boolean {
  const values = [unseal(old), unseal(now)];
  return values.every(isObject) || values.every((value) => Array.isArray(value) && value.length === 1);
}

/** Where parts cannot be paired, secrets are counted by their names, so that a rotated one is not taken for lost. */
function fewerSecrets(old: Slot, now: Slot): Slot[] {
  const nameOf = ({ path }: Slot): string => String(path.findLast((segment) => typeof segment === "string"));
  const left = secretsIn(now).map(nameOf);
  return groupBy(secretsIn(old), nameOf).flatMap((group) =>
    left.filter((name) => name === nameOf(group[0])).length < group.length ? group : [],
  );
}

function secretsIn(slot: Slot): Slot[] {
  return containsSecret(slot.value) ? scalarsIn(slot).filter(({ value }) => isSecret(value)) : [];
}

/** Plain text counts too, since whether that exposes the secret is checked apart. */
function timesHeldIn(outputs: JsonObject): (secret: Slot) => number {
  let counts: Map<Json | undefined, number> | undefined;
  const count = (): Map<Json | undefined, number> => {
    const held = scalarsIn(rootSlot(outputs)).filter(({ value }) => isSecret(value) || typeof value === "string");
    const groups = groupBy(held, ({ value }) => JSON.stringify(unseal(value)));
    return new Map(groups.map((group) => [unseal(group[0].value), group.length]));
  };
  return ({ value }) => {
    counts ??= count();
    return counts.get(unseal(value)) ?? 0;
  };
}
