import { addTo } from "../collections.js";
import { isEmpty, isObject, type Json, type JsonObject, kindOf, objectOr, own, without } from "../json.js";
import { DEFAULTS } from "../patch/bridge-metadata.js";
import { passes } from "../patch/conditions.js";
import { convert } from "../patch/conversions.js";
import { decodeSettings } from "../patch/provider-settings.js";
import type { Operands, Operation } from "../rules/operations.js";
import { childSlots, rootSlot, type Slot } from "../state/properties.js";
import { ANY, formatPath, type Pattern } from "../state/property-path.js";
import { packageProvidedBy } from "../state/providers.js";
import { counterpartOf, type Fields, nameOf, resolve, type Schema, type Shape } from "../state/schema.js";
import { containsEncrypted, isEncrypted, isSecret, SIGNATURE, unlessEncrypted, unseal } from "../state/secrets.js";
import { type Resource, SIDES, type Side } from "../state/state.js";

export interface Mismatch {
  urn: string;
  path: string;
  /** `encrypted` if the value could not be read. */
  found: string;
  wanted: string;
}

export interface SchemaComparison {
  /** With wildcards for list items and map keys, so they hold nothing of one stack's data. */
  repairs: { depth: number; operation: Operation }[];
  mismatches: Mismatch[];
}

type Conversion = Operands<"convert">;
type Method = Conversion extends infer Each ? (Each extends Conversion ? Omit<Each, "path" | "in"> : never) : never;

/** The values that must stay as they are, by pattern. A repair has wildcards, so it could reach them from a sibling. */
type Kept = Map<string, Json[]>;

const PAIRS = [
  { key: "key", value: "value" },
  { key: "Key", value: "Value" },
  { key: "name", value: "value" },
  { key: "Name", value: "Value" },
];

/** Compares a resource with its schema. Properties that the schema does not know are no fault: providers ignore them. */
export function compareWithSchema(resource: Resource, schema: Schema): SchemaComparison {
  const comparison: SchemaComparison = { repairs: [], mismatches: [] };
  const wanted = own(schema.resources, resource.type);
  for (const side of wanted ? SIDES : []) {
    const isProvider = packageProvidedBy(resource.type) !== undefined;
    const root = rootSlot(isProvider ? structuredSettings(resource[side], wanted?.[side], schema) : resource[side]);
    const kept: Kept = new Map();
    // The first pass only learns what must be kept.
    for (const into of [{ repairs: [], mismatches: [] }, comparison]) {
      new SchemaComparer(schema, resource.urn, side, kept, into).fields(root, wanted?.[side] ?? {}, []);
    }
  }
  return comparison;
}

/** Every setting is stored as text, so only those that hold JSON, and are not meant to be text, have a shape to compare. */
function structuredSettings(stored: JsonObject = {}, fields: Fields = {}, schema: Schema): JsonObject {
  const structured = Object.entries(decodeSettings(stored)).filter(([name, value]) => {
    const field = own(fields, name) ?? own(fields, counterpartOf(name, fields) ?? name);
    const kind = field && resolve(schema, field).kind;
    return !containsEncrypted(value) && typeof unseal(value) === "object" && kind !== "string";
  });
  return Object.fromEntries(structured);
}

class SchemaComparer {
  constructor(
    private readonly schema: Schema,
    private readonly urn: string,
    private readonly side: Side,
    private readonly kept: Kept,
    private readonly comparison: SchemaComparison,
  ) {}

  fields(parent: Slot, fields: Fields, pattern: Pattern): void {
    const slots = childSlots(parent);
    const names = slots.map(({ path }) => String(path.at(-1)));
    for (const slot of slots) {
      const name = String(slot.path.at(-1));
      const shape = own(fields, name);
      if (shape) this.value(slot, shape, [...pattern, name]);
      const renamed = shape ? undefined : counterpartOf(name, fields);
      if (renamed && names.includes(renamed)) this.keep(slot, [...pattern, name]);
      else if (renamed) this.rename(slot, fields, pattern, renamed);
    }
  }

  private rename(slot: Slot, fields: Fields, parent: Pattern, name: string): void {
    const shape = own(fields, name);
    if (!shape) return;
    const pattern = [...parent, String(slot.path.at(-1))];
    const [from, to] = [formatPath(pattern), formatPath([...parent, name])];
    const trial: SchemaComparison = { repairs: [], mismatches: [] };
    new SchemaComparer(this.schema, this.urn, this.side, this.kept, trial).value(slot, shape, [...parent, name]);
    this.comparison.mismatches.push(...trial.mismatches);
    const operation = { move: { from, to, in: this.side, secret: false } };
    // A value that will not fit under the new name is left alone under the old.
    if (trial.mismatches.length > 0) this.keep(slot, pattern);
    else if (this.kept.has(from)) this.mismatch(slot, pattern, "the old name", name);
    else this.comparison.repairs.push({ depth: parent.length + 0.5, operation }, ...trial.repairs);
  }

  private value(slot: Slot, wanted: Shape, pattern: Pattern): void {
    const shape = resolve(this.schema, wanted);
    if (shape.kind === "any") return;
    const value = isEncrypted(slot.value) ? undefined : (unseal(slot.value) ?? null);
    if (slot.path.at(-1) === DEFAULTS || (value !== undefined && isStandIn(value))) this.keep(slot, pattern);
    else if (value === undefined) this.mismatch(slot, pattern, "encrypted", nameOf(this.schema, shape));
    else if (!this.accepts(shape, value)) this.convert(slot, value, shape, pattern);
    else if (shape.kind === "object") this.fields(slot, shape.fields, pattern);
    else if ("item" in shape) for (const item of childSlots(slot)) this.value(item, shape.item, [...pattern, ANY]);
  }

  private convert(slot: Slot, value: Json, shape: Shape, pattern: Pattern): void {
    const method = this.losslessMethod(value, shape);
    const conversion = method && { ...method, path: formatPath(pattern), in: this.side };
    const outcome = unlessEncrypted(() => {
      const converted = conversion && convert(slot.value ?? null, conversion);
      const fits = converted && !converted.lossy && this.accepts(shape, unseal(converted.value));
      return { converted: fits ? converted : undefined };
    });
    if (!conversion || !outcome?.converted || this.disturbs(conversion)) {
      const found = Array.isArray(value) ? `list of ${value.length}` : kindOf(value);
      this.mismatch(slot, pattern, outcome ? found : "encrypted", nameOf(this.schema, shape));
      return;
    }
    if (conversion.using === "jsonEncode" && isObject(value) && DEFAULTS in value) {
      const remove = { path: formatPath([...pattern, DEFAULTS]), in: this.side };
      this.comparison.repairs.push({ depth: pattern.length - 0.25, operation: { remove } });
    }
    // An empty object must become an empty list before a sibling's repair can wrap it.
    const depth = pattern.length - (conversion.when === "empty" ? 0.25 : 0);
    this.comparison.repairs.push({ depth, operation: { convert: conversion } });
    this.value({ ...slot, value: outcome.converted.value }, shape, pattern);
  }

  private disturbs(conversion: Conversion): boolean {
    return (this.kept.get(conversion.path) ?? []).some((value) =>
      unlessEncrypted(() => passes(conversion.when, value) && convert(value, conversion)),
    );
  }

  private losslessMethod(value: Json, shape: Shape): Method | undefined {
    const { kind } = shape;
    if (value === "") return { using: "table", values: { "": null } };
    if (Array.isArray(value)) {
      const key = shape.kind === "object" ? this.keyNamingFields(value, shape.fields) : undefined;
      if (key) return { using: "listToMap", key };
      if (kind !== "map" && kind !== "union") return { using: "unwrapList" };
      if (isEmpty(value)) return { using: "unwrapList", when: "empty" };
      // Any other list that became a map was keyed by something which only a plan can know.
      const items = value.map((item) => (isEncrypted(item) ? {} : objectOr(unseal(item))));
      const pair = PAIRS.find((names) => items.some((item) => names.key in item && names.value in item));
      return pair && kind === "map" ? { using: "listToMap", ...pair } : undefined;
    }
    if (isObject(value) && kind === "list") {
      if (isEmpty(value)) return { using: "keysToList", when: "empty" };
      return resolve(this.schema, shape.item).kind === "object" ? { using: "wrapList", when: "object" } : undefined;
    }
    if (kind === "string" && isObject(value)) {
      const holdsBookkeeping = JSON.stringify(without(value, DEFAULTS)).includes(DEFAULTS);
      return holdsBookkeeping ? undefined : { using: "jsonEncode", when: "object" };
    }
    if (kind === "string") return { using: "toString" };
    if (kind === "number") return { using: "toNumber" };
    if (kind === "boolean") return { using: "toBoolean" };
    const isText = typeof value === "string" && !holdsLongNumber(value);
    return isText && (kind === "map" || kind === "object") ? { using: "jsonDecode" } : undefined;
  }

  /**
   * The one field of a list's items whose values are distinct names of an object's properties, where the rest of each item
   * fits the property that it names. Such a list becomes that object with nothing lost.
   */
  private keyNamingFields(list: readonly Json[], fields: Fields): string | undefined {
    const items = list.filter((item) => isObject(item) && !isSecret(item)).map(objectOr);
    if (items.length < list.length) return undefined;
    const fitsUnder = (key: string, item: JsonObject): boolean => {
      const field = own(fields, String(item[key]));
      const shape = field && resolve(this.schema, field);
      const others = Object.keys(item).filter((name) => name !== key && name !== DEFAULTS);
      return shape?.kind === "object" && others.every((name) => own(shape.fields, name));
    };
    const keys = Object.keys(items[0] ?? {}).filter(
      (key) => !own(fields, key) && items.every((item) => fitsUnder(key, item)),
    );
    return keys.length === 1 ? keys[0] : undefined;
  }

  private accepts(wanted: Shape, value: Json): boolean {
    const shape = resolve(this.schema, wanted);
    if (value === null || shape.kind === "any" || isStandIn(value)) return true;
    if (shape.kind === "union")
      return shape.options.some((option) => option.kind === "named" || this.accepts(option, value));
    return kindOf(value) === (shape.kind === "map" ? "object" : shape.kind);
  }

  private keep({ value = null }: Slot, pattern: Pattern): void {
    addTo(this.kept, formatPath(pattern), value);
  }

  private mismatch(slot: Slot, pattern: Pattern, found: string, wanted: string): void {
    this.keep(slot, pattern);
    const path = formatPath([this.side, ...slot.publicPath]);
    this.comparison.mismatches.push({ urn: this.urn, path, found, wanted });
  }
}

/** Assets and resource references stand in for values of other kinds. */
function isStandIn(value: Json): boolean {
  return isObject(value) && SIGNATURE in value;
}

/** Whether JSON text has a number with more digits than a double keeps. */
function holdsLongNumber(text: string): boolean {
  return /[\d.]{16}/.test(text.replace(/\\./g, "").replace(/"[^"]*"/g, ""));
}
