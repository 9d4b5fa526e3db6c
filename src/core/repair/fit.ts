import { isEmpty, isObject, type Json, kindOf, own } from "../json.js";
import { convert } from "../patch/conversions.js";
import type { Operands, Operation } from "../plan/operations.js";
import { childSlots, type Slot } from "../state/properties.js";
import { ANY, formatPath, type Pattern } from "../state/property-path.js";
import { isEncrypted, SIGNATURE, unseal } from "../state/secrets.js";
import { type Resource, SIDES, type Side } from "../state/state.js";
import { counterpartOf, type Fields, nameOf, resolve, type Schema, type Shape } from "./schema.js";

export interface Mismatch {
  urn: string;
  path: string;
  /** `encrypted` if the value could not be read. */
  found: string;
  wanted: string;
}

export interface Fit {
  /** With wildcards for list items and map keys, so they hold nothing of one stack's data. */
  repairs: { depth: number; operation: Operation }[];
  mismatches: Mismatch[];
}

type Conversion = Operands<"convert">;
type Method = Conversion extends infer Each ? (Each extends Conversion ? Omit<Each, "path" | "in"> : never) : never;

/** Compares a resource with its schema. Properties that the schema does not know are no fault: providers ignore them. */
export function fitResource(resource: Resource, schema: Schema): Fit {
  const fit: Fit = { repairs: [], mismatches: [] };
  const wanted = own(schema.resources, resource.type);
  for (const side of wanted ? SIDES : []) {
    const root: Slot = { path: [], publicPath: [], value: resource[side] };
    new Fitter(schema, resource.urn, side, fit).fields(root, wanted?.[side] ?? {}, []);
  }
  return fit;
}

class Fitter {
  constructor(
    private readonly schema: Schema,
    private readonly urn: string,
    private readonly side: Side,
    private readonly fit: Fit,
  ) {}

  fields(parent: Slot, fields: Fields, pattern: Pattern): void {
    const slots = childSlots(parent);
    const names = slots.map(({ path }) => String(path.at(-1)));
    for (const slot of slots) {
      const name = String(slot.path.at(-1));
      const shape = own(fields, name);
      if (shape) this.value(slot, shape, [...pattern, name]);
      const renamed = shape ? undefined : counterpartOf(name, fields);
      if (renamed && !names.includes(renamed)) this.rename(slot, fields, pattern, renamed);
    }
  }

  private rename(slot: Slot, fields: Fields, parent: Pattern, name: string): void {
    const shape = own(fields, name);
    if (!shape) return;
    const [from, to] = [formatPath([...parent, String(slot.path.at(-1))]), formatPath([...parent, name])];
    const trial: Fit = { repairs: [], mismatches: [] };
    new Fitter(this.schema, this.urn, this.side, trial).value(slot, shape, [...parent, name]);
    this.fit.mismatches.push(...trial.mismatches);
    // A value that will not fit under the new name is left alone under the old.
    if (trial.mismatches.length > 0) return;
    const operation = { move: { from, to, in: this.side, secret: false } };
    this.fit.repairs.push({ depth: parent.length + 0.5, operation }, ...trial.repairs);
  }

  private value(slot: Slot, wanted: Shape, pattern: Pattern): void {
    const shape = resolve(this.schema, wanted);
    if (shape.kind === "any") return;
    const value = isEncrypted(slot.value) ? undefined : (unseal(slot.value) ?? null);
    if (value === undefined) this.mismatch(slot, "encrypted", shape);
    else if (!this.accepts(shape, value)) this.convert(slot, value, shape, pattern);
    else if (shape.kind === "object") this.fields(slot, shape.fields, pattern);
    else if ("item" in shape) for (const item of childSlots(slot)) this.value(item, shape.item, [...pattern, ANY]);
  }

  private convert(slot: Slot, value: Json, shape: Shape, pattern: Pattern): void {
    const method = this.losslessMethod(value, shape);
    const conversion = method && { ...method, path: formatPath(pattern), in: this.side };
    const converted = conversion && convert(slot.value ?? null, conversion);
    if (!converted || !this.accepts(shape, unseal(converted.value))) {
      this.mismatch(slot, Array.isArray(value) ? `list of ${value.length}` : kindOf(value), shape);
      return;
    }
    this.fit.repairs.push({ depth: pattern.length, operation: { convert: conversion } });
    this.value({ ...slot, value: converted.value }, shape, pattern);
  }

  private losslessMethod(value: Json, shape: Shape): Method | undefined {
    const { kind } = shape;
    if (value === "") return { using: "table", values: { "": null } };
    // A list that became a map was keyed by something, which only a plan can know.
    if (Array.isArray(value))
      return isEmpty(value) || (kind !== "map" && kind !== "union") ? { using: "unwrapList" } : undefined;
    if (isObject(value) && kind === "list") {
      if (isEmpty(value)) return { using: "keysToList", when: "empty" };
      return resolve(this.schema, shape.item).kind === "object" ? { using: "wrapList", when: "object" } : undefined;
    }
    if (kind === "string") return isObject(value) ? { using: "jsonEncode", when: "object" } : { using: "toString" };
    if (kind === "number") return { using: "toNumber" };
    if (kind === "boolean") return { using: "toBoolean" };
    return kind === "map" || kind === "object" ? { using: "jsonDecode" } : undefined;
  }

  private accepts(wanted: Shape, value: Json): boolean {
    const shape = resolve(this.schema, wanted);
    // Assets and resource references stand in for values of other kinds.
    if (value === null || shape.kind === "any" || (isObject(value) && SIGNATURE in value)) return true;
    if (shape.kind === "union")
      return shape.options.some((option) => option.kind === "named" || this.accepts(option, value));
    return kindOf(value) === (shape.kind === "map" ? "object" : shape.kind);
  }

  private mismatch({ publicPath }: Slot, found: string, shape: Shape): void {
    const path = formatPath([this.side, ...publicPath]);
    this.fit.mismatches.push({ urn: this.urn, path, found, wanted: nameOf(this.schema, shape) });
  }
}
