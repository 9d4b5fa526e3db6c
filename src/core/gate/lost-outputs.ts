import { groupBy } from "../collections.js";
import { isObject, type Json, type JsonObject } from "../json.js";
import { childSlots, isBlank, rootSlot, type Slot, scalarsIn, valueAt } from "../state/properties.js";
import { formatPath, type Path } from "../state/property-path.js";
import { containsSecret, isSecret, unseal } from "../state/secrets.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";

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
  const isGone = ({ value }: Slot): boolean => timesHeld(value, after) < timesHeld(value, before);
  const lossAt = (slot: Slot): Loss => {
    const { path, publicPath, value = null } = slot;
    return { urn, type, path, shownPath: formatPath(publicPath), value, secret: secretsIn(slot).some(isGone) };
  };

  const visit = (slot: Slot): Slot[] => {
    if (isBlank(slot.value)) return [];
    const now = { ...slot, value: valueAt(after, slot.path) };
    if (isBlank(now.value)) return [slot];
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
  return losses.filter(({ urn, path, value, secret }) => {
    const now = outputs.get(urn);
    // In a list, another secret may have taken the place of the lost one.
    const isInList = secret && path.some((segment) => typeof segment === "number");
    if (!now || !isInList) return now !== undefined && isBlank(valueAt(now, path));
    return isBlank(valueAt(now, path)) || secretsIn(rootSlot(value)).some((each) => timesHeld(each.value, now) === 0);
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
  const left = scalarsIn(now).map(nameOf);
  return groupBy(secretsIn(old), nameOf).flatMap((group) => {
    const isNamedSo = (name: string): boolean => name === nameOf(group[0]);
    const count = scalarsIn(old).map(nameOf).filter(isNamedSo).length;
    return left.filter(isNamedSo).length < count ? group : [];
  });
}

function secretsIn(slot: Slot): Slot[] {
  return containsSecret(slot.value) ? scalarsIn(slot).filter(({ value }) => isSecret(value)) : [];
}

function timesHeld(secret: Json | undefined, outputs: JsonObject): number {
  return secretsIn(rootSlot(outputs)).filter(({ value }) => unseal(value) === unseal(secret)).length;
}
