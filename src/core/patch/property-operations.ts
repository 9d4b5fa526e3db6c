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
  /** Called for each value that the operation removes or overwrites. */
  onDiscard(path: Path): void;
}

/** Which of a resource's inputs and outputs an operation edits; `undefined` if it is not about properties. */
export function sideChoice({ remove, set, move, copy, convert, respell }: Operation): Side | "both" | undefined {
  return (remove ?? set ?? move ?? copy ?? convert ?? respell)?.in;
}

/** Applies an operation to the inputs or the outputs of a resource. Returns the same object if nothing changes. */
export function editProperties(properties: JsonObject, operation: Operation, context: EditContext): JsonObject {
  if (operation.remove) return remove(properties, operation.remove, context);
  if (operation.set) return set(properties, operation.set, context);
  if (operation.move) return move(properties, operation.move, context);
  if (operation.copy) return copy(properties, operation.copy);
  if (operation.convert) return convertAt(properties, operation.convert, context);
  return properties;
}

function editSlots(
  properties: JsonObject,
  path: string,
  when: Operands<"remove">["when"],
  edit: (properties: JsonObject, slot: Slot) => JsonObject,
): JsonObject {
  const slots = slotsAt(properties, patternOf(path)).filter((slot) => passes(when, slot.value));
  // The last slot is edited first, so that removing an item from a list does not shift the items still to be edited.
  return slots.reduceRight(edit, properties);
}

const holdsSomething = (value: Json | undefined): boolean => isEncrypted(value) || !isEmpty(unseal(value));

function sameContent(a: Json | undefined, b: Json | undefined): boolean {
  return isDeepStrictEqual(a, b) || isDeepStrictEqual(reveal(a ?? null), reveal(b ?? null));
}

function remove(properties: JsonObject, { path, when }: Operands<"remove">, context: EditContext): JsonObject {
  return editSlots(properties, path, when, (edited, slot) => {
    if (slot.value === undefined) return edited;
    if (holdsSomething(slot.value)) context.onDiscard(slot.publicPath);
    return followInDefaults(withValueAt(edited, slot.path, undefined), slot.path);
  });
}

function set(properties: JsonObject, operands: Operands<"set">, context: EditContext): JsonObject {
  const given = operands.setting === undefined ? operands.value : own(context.settings, operands.setting);
  if (given === undefined) return properties;
  return editSlots(properties, operands.path, operands.when, (edited, slot) => {
    const value = operands.secret || containsSecret(slot.value) ? seal(given) : given;
    if (isDeepStrictEqual(slot.value, value)) return edited;
    if (holdsSomething(slot.value) && !sameContent(slot.value, value)) context.onDiscard(slot.publicPath);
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

/** Copies a value to its destination. A destination that has a value counts as already migrated, and is left alone. */
function transfer(properties: JsonObject, source: Slot, { from, to, secret }: Operands<"move">): Transfer {
  const [destination] = slotsAt(properties, destinationOf(source.path, patternOf(from), patternOf(to)));
  const unchanged = { properties, destination };
  if (!destination || source.value === undefined || holdsSomething(destination.value)) return unchanged;
  const value = secret || containsSecret(destination.value) ? seal(source.value) : source.value;
  if (isDeepStrictEqual(destination.value, value)) return unchanged;
  return { properties: withValueAt(properties, destination.path, value), destination };
}

function copy(properties: JsonObject, operands: Operands<"copy">): JsonObject {
  return editSlots(properties, operands.from, operands.when, (edited, source) =>
    source.value === null ? edited : transfer(edited, source, operands).properties,
  );
}

function move(properties: JsonObject, operands: Operands<"move">, context: EditContext): JsonObject {
  return editSlots(properties, operands.from, operands.when, (edited, source) => {
    const { properties: copied, destination } = transfer(edited, source, operands);
    if (!destination || source.value === undefined || isDeepStrictEqual(destination.path, source.path)) return edited;
    const wasCopied = copied !== edited;
    const isLost = !wasCopied && holdsSomething(source.value) && !sameContent(source.value, destination.value);
    if (isLost) context.onDiscard(source.publicPath);
    return followInDefaults(withValueAt(copied, source.path, undefined), source.path, destination.path);
  });
}

function convertAt(properties: JsonObject, conversion: Operands<"convert">, context: EditContext): JsonObject {
  return editSlots(properties, conversion.path, conversion.when, (edited, slot) => {
    if (slot.value === undefined) return edited;
    const converted = convert(slot.value, conversion);
    if (!converted || isDeepStrictEqual(converted.value, slot.value)) return edited;
    if (converted.lossy) context.onDiscard(slot.publicPath);
    return withValueAt(edited, slot.path, converted.value);
  });
}
