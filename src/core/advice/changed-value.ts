// What the state, the preview and the schemas show of one value that the next `up` would change. Both the advice and the
// edits of `--rewrite` follow from it.
import type { EngineLog } from "../gate/engine-log.js";
import { isSameValue } from "../gate/leaves.js";
import { type Json, type JsonObject, kindOf } from "../json.js";
import type { ValueChange } from "../report.js";
import type { Schemas } from "../rewrite/schema-change.js";
import { isBlank, valueAt } from "../state/properties.js";
import { ANY, type Path, patternOf } from "../state/property-path.js";
import { type Field, fieldAt, resolve } from "../state/schema.js";
import { MASK, unlessEncrypted, unseal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";

/** A resource that the next `up` would update or replace. */
export interface ChangedResource {
  /** As it was before the upgrade. */
  deployed: Resource;
  /** Its type on the target. */
  type: string;
  /** The inputs that the preview on the target gave it. */
  inputs?: JsonObject;
  schemas?: Schemas;
}

export interface ChangedValue extends ValueChange {
  segments: Path;
  /** The input in each release's schema. Absent if that release lacks it, or its schema could not be had. */
  oldField?: Field;
  targetField?: Field;
  /** The program gave it when it was deployed. */
  wasGiven: boolean;
}

export function inputsInPreview(preview: EngineLog | undefined, urn: string): JsonObject | undefined {
  return preview?.steps.find((step) => step.urn === urn)?.new.inputs;
}

export function examineValue(value: ValueChange, { deployed, type, schemas }: ChangedResource): ChangedValue {
  const segments = patternOf(value.path).map((segment) => (segment === ANY ? "*" : segment));
  const oldField = schemas?.old && fieldAt(schemas.old, deployed.type, "inputs", segments);
  const targetField = schemas && fieldAt(schemas.target, type, "inputs", segments);
  return { ...value, segments, oldField, targetField, wasGiven: isGiven(deployed.inputs, segments, oldField) };
}

/** Whether inputs have a value that the program chose: one that is not listed as a default, and is not the schema's. */
export function isGiven(inputs: JsonObject = {}, path: Path, field?: Field): boolean {
  const value = unlessEncrypted(() => valueAt(inputs, path));
  if (value === undefined || value === null || defaultsBeside(inputs, path)?.includes(String(path.at(-1))))
    return false;
  return field?.default === undefined || !isSameValue(field.default, value);
}

/** The names that the bridge has filled in, in the object that holds the path. `undefined` for other providers. */
export function defaultsBeside(inputs: JsonObject, path: Path): Json[] | undefined {
  const defaults = unlessEncrypted(() => unseal(valueAt(inputs, [...path.slice(0, -1), "__defaults"])));
  return Array.isArray(defaults) ? defaults : undefined;
}

/** Ids, digests and times, which a provider makes up for one resource, and which have no place in a program. */
const MADE_UP = /[0-9a-f]{12}|^arn:|^\d{4}-\d\d-\d\dT/i;

/** The value to write into the program, so that an input which it leaves out stays as the resource has it. */
export function valueToKeep(value: ChangedValue, { deployed, schemas }: ChangedResource): Json | undefined {
  const { after, wasGiven, targetField, segments } = value;
  // A flag that a provider has never recorded was off.
  const before = value.before ?? (after === true ? false : undefined);
  if (before === undefined || wasGiven || value.output || isSameValue(before, after)) return undefined;

  const text = JSON.stringify(before);
  const holdsOwnId = deployed.id !== undefined && before === deployed.id;
  if (text.includes(MASK) || holdsOwnId || textsOf(before).some((each) => MADE_UP.test(each))) return undefined;

  // A value that the refresh has brought may be drift, which the program must not take over unseen.
  const stored = unlessEncrypted(() => valueAt(deployed.outputs ?? {}, segments));
  if (!isBlank(stored) && !isSameValue(stored, before)) return undefined;

  if (!schemas) return before;
  const wanted = targetField && resolve(schemas.target, targetField).kind.replace("map", "object");
  return wanted === kindOf(before) || wanted === "any" || wanted === "union" ? before : undefined;
}

function textsOf(value: Json): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsOf) : [];
}
