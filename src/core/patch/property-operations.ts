import { isDeepStrictEqual } from "node:util";
import { isEmpty, type Json, type JsonObject, own } from "../json.js";
import type { Operands, Operation } from "../rules/operations.js";
import { type Slot, slotsAt, withValueAt } from "../state/properties.js";
import { ANY, type Path, type Pattern, patternOf } from "../state/property-path.js";
import { containsSecret, isEncrypted, reveal, seal, unseal } from "../state/secrets.js";
import type { Side } from "../state/state.js";
import { followInDefaults } from "./bridge-metadata.js";
import { passes } from "./conditions.js";
import { convert } from "./conversions.js";

export interface EditContext {
  /** The settings of the resource's provider. */
  settings: JsonObject | undefined;
  onDiscard(path: Path): void;
}

/** Which of a resource's inputs and outputs an operation edits; `undefined` if it is not about properties. */
export function sideChoice({ remove, set, move, copy, convert }: Operation): Side | "both" | undefined {
  return (remove ?? set ?? move ?? copy ?? convert)?.in;
}

/** Returns the very same object if nothing changes. */
export function editProperties(properties: JsonObject, operation: Operation, around: EditContext): JsonObject {
  if (operation.remove) return remove(properties, operation.remove, around);
  if (operation.set) return set(properties, operation.set, around);
  if (operation.move) return move(properties, operation.move, around);
  if (operation.copy) return copy(properties, operation.copy);
  if (operation.convert) return convertAt(properties, operation.convert, around);
  return properties;
}

function editSlots(
  properties: JsonObject,
  path: string,
  when: Operands<"remove">["when"],
  edit: (properties: JsonObject, slot: Slot) => JsonObject,
): JsonObject {
  // Last first, so that taking an item out of a list does not shift those still to come.
  return slotsAt(properties, patternOf(path))
    .filter((slot) => passes(when, slot.value))
    .reduceRight(edit, properties);
}

const holdsSomething = (value: Json | undefined): boolean => isEncrypted(value) || !isEmpty(unseal(value));

function sameContent(a: Json | undefined, b: Json | undefined): boolean {
  return isDeepStrictEqual(a, b) || isDeepStrictEqual(reveal(a ?? null), reveal(b ?? null));
}

function remove(properties: JsonObject, { path, when }: Operands<"remove">, around: EditContext): JsonObject {
  return editSlots(properties, path, when, (edited, slot) => {
    if (slot.value === undefined) return edited;
    if (holdsSomething(slot.value)) around.onDiscard(slot.publicPath);
    return followInDefaults(withValueAt(edited, slot.path, undefined), slot.path);
  });
}

function set(properties: JsonObject, operands: Operands<"set">, around: EditContext): JsonObject {
  const given = operands.setting === undefined ? operands.value : own(around.settings, operands.setting);
  if (given === undefined) return properties;
  return editSlots(properties, operands.path, operands.when, (edited, slot) => {
    const value = operands.secret || containsSecret(slot.value) ? seal(given) : given;
    if (isDeepStrictEqual(slot.value, value)) return edited;
    if (holdsSomething(slot.value) && !sameContent(slot.value, value)) around.onDiscard(slot.publicPath);
    return withValueAt(edited, slot.path, value);
  });
}

/** Gives the wildcards of `to` the keys that those of `from` matched. */
function destinationOf(source: Path, from: Pattern, to: Pattern): Path {
  const matched = source.filter((_, index) => from[index] === ANY);
  return to.map((segment) => (segment === ANY ? (matched.shift() ?? "") : segment));
}

interface Transfer {
  properties: JsonObject;
  /** Absent if a value of another kind stands where the destination's parent should be. */
  destination?: Slot;
}

/** Never overwrites: a destination that is filled is taken as already migrated. */
function transfer(properties: JsonObject, source: Slot, { from, to, secret }: Operands<"move">): Transfer {
  const [destination] = slotsAt(properties, destinationOf(source.path, patternOf(from), patternOf(to)));
  if (!destination || source.value === undefined || holdsSomething(destination.value))
    return { properties, destination };
  const value = secret || containsSecret(destination.value) ? seal(source.value) : source.value;
  if (isDeepStrictEqual(destination.value, value)) return { properties, destination };
  return { properties: withValueAt(properties, destination.path, value), destination };
}

function copy(properties: JsonObject, operands: Operands<"copy">): JsonObject {
  return editSlots(properties, operands.from, operands.when, (edited, source) =>
    source.value === null ? edited : transfer(edited, source, operands).properties,
  );
}

function move(properties: JsonObject, operands: Operands<"move">, around: EditContext): JsonObject {
  return editSlots(properties, operands.from, operands.when, (edited, source) => {
    const { properties: moved, destination } = transfer(edited, source, operands);
    if (!destination || source.value === undefined || isDeepStrictEqual(destination.path, source.path)) return edited;
    const lost = moved === edited && holdsSomething(source.value) && !sameContent(source.value, destination.value);
    if (lost) around.onDiscard(source.publicPath);
    return followInDefaults(withValueAt(moved, source.path, undefined), source.path, destination.path);
  });
}

function convertAt(properties: JsonObject, conversion: Operands<"convert">, around: EditContext): JsonObject {
  return editSlots(properties, conversion.path, conversion.when, (edited, slot) => {
    const converted = slot.value === undefined ? undefined : convert(slot.value, conversion);
    if (!converted || isDeepStrictEqual(converted.value, slot.value)) return edited;
    if (converted.lossy) around.onDiscard(slot.publicPath);
    return withValueAt(edited, slot.path, converted.value);
  });
}
