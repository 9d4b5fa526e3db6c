import { addTo } from "../collections.js";
import { isObject, type Json, type JsonObject, kindOf, own } from "../json.js";
import { DEFAULTS } from "../patch/bridge-metadata.js";
import { passes } from "../patch/conditions.js";
import { convert } from "../patch/conversions.js";
import { decodeSettings } from "../patch/provider-settings.js";
import type { Operands, Operation } from "../rules/operations.js";
import { childSlots, rootSlot, type Slot } from "../state/properties.js";
import { ANY, formatPath, type Pattern } from "../state/property-path.js";
import { packageProvidedBy } from "../state/providers.js";
import { counterpartOf, type Fields, nameOf, resolve, type Schema, type Shape } from "../state/schema.js";
import { containsEncrypted, isEncrypted, SIGNATURE, unlessEncrypted, unseal } from "../state/secrets.js";
import { type Resource, SIDES, type Side } from "../state/state.js";
import { losslessMethod } from "./lossless-conversions.js";

/** A value that does not fit the schema, and that no repair can convert. */
export interface Mismatch {
  urn: string;
  path: string;
  /** The kind of value that the state has, or `encrypted` if it could not be read. */
  found: string;
  wanted: string;
}

export interface SchemaComparison {
  /**
   * The operations have wildcards for list items and map keys, so they hold none of one stack's data. They must be
   * applied in the order of `depth`, because the path of an inner value assumes that the outer ones have been converted.
   */
  repairs: { depth: number; operation: Operation }[];
  mismatches: Mismatch[];
}

/** These are added to a repair's depth, to place it before or after the conversions at that depth. */
const JUST_BEFORE = -0.25;
const BEFORE_NEXT_DEPTH = 0.5;

/** The values that must stay as they are, by pattern. The repair of a sibling could reach them through its wildcards. */
type ProtectedValues = Map<string, Json[]>;

/** Compares a resource with its schema. Properties that the schema does not know are no fault: providers ignore them. */
export function compareWithSchema(resource: Resource, schema: Schema): SchemaComparison {
  const comparison = emptyComparison();
  const resourceSchema = own(schema.resources, resource.type);
  if (!resourceSchema) return comparison;

  for (const side of SIDES) {
    const fields = resourceSchema[side];
    const stored = resource[side] ?? {};
    const root = rootSlot(packageProvidedBy(resource.type) ? structuredSettings(stored, fields, schema) : stored);
    const protectedValues: ProtectedValues = new Map();
    // The first pass only collects the protected values, so that the second knows them all before it chooses a repair.
    new SchemaComparer(schema, resource.urn, side, protectedValues, emptyComparison()).compareFields(root, fields, []);
    new SchemaComparer(schema, resource.urn, side, protectedValues, comparison).compareFields(root, fields, []);
  }
  return comparison;
}

function emptyComparison(): SchemaComparison {
  return { repairs: [], mismatches: [] };
}

/** Every setting is stored as text, so only those that hold JSON, and are not meant to be text, have a shape to compare. */
function structuredSettings(stored: JsonObject, fields: Fields, schema: Schema): JsonObject {
  const structured = Object.entries(decodeSettings(stored)).filter(([name, value]) => {
    const field = own(fields, name) ?? own(fields, counterpartOf(name, fields) ?? name);
    const isMeantAsText = field && resolve(schema, field).kind === "string";
    return !containsEncrypted(value) && typeof unseal(value) === "object" && !isMeantAsText;
  });
  return Object.fromEntries(structured);
}

/** Walks through one side of a resource, and adds what it finds to `comparison`. */
class SchemaComparer {
  constructor(
    private readonly schema: Schema,
    private readonly urn: string,
    private readonly side: Side,
    private readonly protectedValues: ProtectedValues,
    private readonly comparison: SchemaComparison,
  ) {}

  compareFields(parent: Slot, fields: Fields, pattern: Pattern): void {
    const slots = childSlots(parent);
    const storedNames = slots.map(nameOfSlot);
    for (const slot of slots) {
      const name = nameOfSlot(slot);
      const shape = own(fields, name);
      if (shape) {
        this.#compareValue(slot, shape, [...pattern, name]);
        continue;
      }
      const newName = counterpartOf(name, fields);
      if (!newName) continue;
      if (storedNames.includes(newName)) this.#protect(slot, [...pattern, name]);
      else this.#rename(slot, fields, pattern, newName);
    }
  }

  /** Moves a value from the singular of its name to the plural, or the reverse. */
  #rename(slot: Slot, fields: Fields, parent: Pattern, newName: string): void {
    const shape = own(fields, newName);
    if (!shape) return;
    const oldPattern = [...parent, nameOfSlot(slot)];
    const newPattern = [...parent, newName];
    const underNewName = emptyComparison();
    const comparer = new SchemaComparer(this.schema, this.urn, this.side, this.protectedValues, underNewName);
    comparer.#compareValue(slot, shape, newPattern);

    // A value that would not fit under the new name is left alone under the old one.
    if (underNewName.mismatches.length > 0) {
      this.comparison.mismatches.push(...underNewName.mismatches);
      this.#protect(slot, oldPattern);
      return;
    }
    const from = formatPath(oldPattern);
    if (this.protectedValues.has(from)) {
      this.#addMismatch(slot, oldPattern, "the old name", newName);
      return;
    }
    const move = { from, to: formatPath(newPattern), in: this.side, secret: false };
    this.#addRepair(parent.length + BEFORE_NEXT_DEPTH, { move });
    this.comparison.repairs.push(...underNewName.repairs);
  }

  #compareValue(slot: Slot, wanted: Shape, pattern: Pattern): void {
    const shape = resolve(this.schema, wanted);
    if (shape.kind === "any") return;
    if (nameOfSlot(slot) === DEFAULTS) {
      this.#protect(slot, pattern);
      return;
    }
    if (isEncrypted(slot.value)) {
      this.#addMismatch(slot, pattern, "encrypted", nameOf(this.schema, shape));
      return;
    }

    const value = unseal(slot.value) ?? null;
    if (isAssetOrReference(value)) this.#protect(slot, pattern);
    else if (this.#accepts(shape, value)) this.#compareChildren(slot, shape, pattern);
    else this.#convert(slot, value, shape, pattern);
  }

  #compareChildren(slot: Slot, shape: Shape, pattern: Pattern): void {
    if (shape.kind === "object") this.compareFields(slot, shape.fields, pattern);
    if (!("item" in shape)) return;
    for (const item of childSlots(slot)) this.#compareValue(item, shape.item, [...pattern, ANY]);
  }

  /** `value` is the slot's, unsealed. */
  #convert(slot: Slot, value: Json, shape: Shape, pattern: Pattern): void {
    const method = losslessMethod(value, shape, this.schema);
    const conversion = method && { ...method, path: formatPath(pattern), in: this.side };
    const attempt = unlessEncrypted(() => ({ converted: conversion && this.#convertToFit(slot, conversion, shape) }));
    if (!conversion || attempt?.converted === undefined || this.#changesProtectedValue(conversion)) {
      const found = attempt ? describeKind(value) : "encrypted";
      this.#addMismatch(slot, pattern, found, nameOf(this.schema, shape));
      return;
    }

    if (conversion.using === "jsonEncode" && isObject(value) && DEFAULTS in value) {
      const remove = { path: formatPath([...pattern, DEFAULTS]), in: this.side };
      this.#addRepair(pattern.length + JUST_BEFORE, { remove });
    }
    // An empty object must become an empty list before a sibling's repair can wrap it.
    const depth = conversion.when === "empty" ? pattern.length + JUST_BEFORE : pattern.length;
    this.#addRepair(depth, { convert: conversion });
    this.#compareValue({ ...slot, value: attempt.converted }, shape, pattern);
  }

  /** The converted value, or `undefined` if the conversion loses something or does not lead to that shape. */
  #convertToFit(slot: Slot, conversion: Operands<"convert">, shape: Shape): Json | undefined {
    const converted = convert(slot.value ?? null, conversion);
    if (!converted || converted.lossy) return undefined;
    return this.#accepts(shape, unseal(converted.value)) ? converted.value : undefined;
  }

  #changesProtectedValue(conversion: Operands<"convert">): boolean {
    const values = this.protectedValues.get(conversion.path) ?? [];
    return values.some((value) => unlessEncrypted(() => passes(conversion.when, value) && convert(value, conversion)));
  }

  /** Whether the value is of the wanted kind. What it holds is not looked at. */
  #accepts(wanted: Shape, value: Json): boolean {
    const shape = resolve(this.schema, wanted);
    if (value === null || shape.kind === "any" || isAssetOrReference(value)) return true;
    if (shape.kind === "union") {
      return shape.options.some((option) => option.kind === "named" || this.#accepts(option, value));
    }
    return kindOf(value) === (shape.kind === "map" ? "object" : shape.kind);
  }

  #addRepair(depth: number, operation: Operation): void {
    this.comparison.repairs.push({ depth, operation });
  }

  #protect({ value = null }: Slot, pattern: Pattern): void {
    addTo(this.protectedValues, formatPath(pattern), value);
  }

  #addMismatch(slot: Slot, pattern: Pattern, found: string, wanted: string): void {
    this.#protect(slot, pattern);
    const path = formatPath([this.side, ...slot.publicPath]);
    this.comparison.mismatches.push({ urn: this.urn, path, found, wanted });
  }
}

function nameOfSlot({ path }: Slot): string {
  return String(path.at(-1));
}

function describeKind(value: Json): string {
  return Array.isArray(value) ? `list of ${value.length}` : kindOf(value);
}

/** Pulumi accepts an asset or a resource reference in place of a value of another kind. */
function isAssetOrReference(value: Json): boolean {
  return isObject(value) && SIGNATURE in value;
}
