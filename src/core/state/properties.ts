import { isEmpty, isObject, type Json, type JsonObject, own, without } from "../json.js";
import { ANY, type Path, type Pattern, type Segment } from "./property-path.js";
import { isSecret, seal, unseal } from "./secrets.js";

/** A position in a resource's inputs or outputs, and the value there if it has one. */
export interface Slot {
  path: Path;
  /** Wrapped if it is a secret or lies within one, so that it stays secret wherever it is put. */
  value: Json | undefined;
  /**
   * The part of the path that a report may show. It ends at a secret, because the keys within a secret are secret too.
   */
  publicPath: Path;
}

export function rootSlot(value: Json | undefined): Slot {
  return { path: [], value, publicPath: [] };
}

/** Every slot that a pattern matches. The pattern may lead into a secret. */
export function slotsAt(properties: JsonObject, pattern: Pattern): Slot[] {
  let slots: Slot[] = [rootSlot(properties)];
  for (const step of pattern) slots = slots.flatMap((slot) => childSlots(slot, step));
  return slots;
}

export function valueAt(properties: JsonObject, path: Path): Json | undefined {
  return slotsAt(properties, path)[0]?.value;
}

/** The slots one level below `parent`: all of them, or the one that `step` names. */
export function childSlots(parent: Slot, step: Pattern[number] = ANY): Slot[] {
  const container = unseal(parent.value);
  const isParentSecret = isSecret(parent.value);
  const isWithinSecret = isParentSecret || parent.publicPath.length < parent.path.length;
  const slot = (segment: Segment, value: Json | undefined): Slot => ({
    path: [...parent.path, segment],
    value: isParentSecret && value !== undefined ? seal(value) : value,
    publicPath: isWithinSecret ? parent.publicPath : [...parent.path, segment],
  });

  if (Array.isArray(container)) {
    if (step === ANY) return container.map((item, index) => slot(index, item));
    return typeof step === "number" && step < container.length ? [slot(step, container[step])] : [];
  }
  if (isObject(container)) {
    if (step === ANY) return Object.entries(container).map(([key, value]) => slot(key, value));
    return typeof step === "string" ? [slot(step, own(container, step))] : [];
  }
  const isAbsent = container === undefined || container === null;
  return isAbsent && typeof step === "string" ? [slot(step, undefined)] : [];
}

/** Whether a value holds nothing. Providers use false, 0 and "" for "not set" as freely as null, so those count too. */
export function isBlank(stored: Json | undefined): boolean {
  const value = unseal(stored);
  if (typeof value === "object" && value !== null) return Object.values(value).every(isBlank);
  return isEmpty(value) || value === false || value === 0;
}

/** The strings, numbers and booleans in a slot that are not blank. Those within a secret are sealed one by one. */
export function scalarsIn(slot: Slot): Slot[] {
  if (typeof unseal(slot.value) === "object") return childSlots(slot).flatMap(scalarsIn);
  return isBlank(slot.value) ? [] : [slot];
}

/** A copy with the slot set, or removed for `undefined`. Missing parents are created, and secret ones stay secret. */
export function withValueAt(properties: JsonObject, path: Path, value: Json | undefined): JsonObject {
  return write(properties, path, value) as JsonObject;
}

function write(container: Json | undefined, path: Path, value: Json | undefined): Json | undefined {
  const [segment, ...rest] = path;
  if (segment === undefined) return value;
  if (isSecret(container)) return seal(write(unseal(container), path, unseal(value)) ?? null);

  if (Array.isArray(container) && typeof segment === "number") {
    const item = write(container[segment], rest, value);
    return item === undefined ? container.toSpliced(segment, 1) : container.with(segment, item);
  }
  const object = isObject(container) ? container : {};
  const key = String(segment);
  const child = write(own(object, key), rest, value);
  return child === undefined ? without(object, key) : { ...object, [key]: child };
}
