// What the state, the preview and the schemas show of one value that the next `up` would change. Both the advice and the
// edits of `--rewrite` follow from it.
import type { EngineLog } from "../gate/engine-log.js";
import { isSameValue, UNKNOWN_MARKER } from "../gate/leaves.js";
import { isEmpty, type Json, type JsonObject, kindOf } from "../json.js";
import { defaultsBeside } from "../patch/bridge-metadata.js";
import type { ValueChange } from "../report.js";
import type { Schemas } from "../rewrite/schema-change.js";
import { isBlank, valueAt } from "../state/properties.js";
import { ANY, type Path, patternOf } from "../state/property-path.js";
import { type Field, fieldAt, resolve, type Schema } from "../state/schema.js";
import { allTextsIn, MASK, unlessEncrypted } from "../state/secrets.js";
import type { Resource } from "../state/state.js";

/** A resource that the next `up` would update or replace. */
export interface ChangedResource {
  /** The resource as it was before the upgrade. */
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
  /** The program gave this input when it was last deployed. */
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
  if (value === undefined || value === null) return false;
  if (listedDefaults(inputs, path)?.includes(String(path.at(-1)))) return false;
  return field?.default === undefined || !isSameValue(field.default, value);
}

/** The names that the bridge has filled in, in the object that holds the path. `undefined` for other providers. */
export function listedDefaults(inputs: JsonObject, path: Path): Json[] | undefined {
  return unlessEncrypted(() => defaultsBeside(inputs, path));
}

/** The value to write into the program, so that an input which it leaves out stays as the resource has it. */
export function valueToKeep(value: ChangedValue, { deployed, schemas }: ChangedResource): Json | undefined {
  const { after, wasGiven, output, targetField, segments } = value;
  // A default is never unknown. Such a value is computed by the provider, or comes from another resource.
  if (wasGiven || output || after === UNKNOWN_MARKER) return undefined;
  // A flag that a provider has never recorded was off.
  const before = value.before ?? (after === true ? false : undefined);
  if (before === undefined || isSameValue(before, after)) return undefined;
  if (!belongsInProgram(before, deployed) || mayBeDrift(before, segments, deployed)) return undefined;
  return !schemas || fitsInput(before, targetField, schemas.target) ? before : undefined;
}

/** Ids, digests and times, which a provider makes up for one resource. */
const MADE_UP = /[0-9a-f]{12}|^arn:|^\d{4}-\d\d-\d\dT/i;

/** Whether a value from a report can be written into a program: it holds no secret, and the provider has not made it up. */
export function belongsInProgram(value: Json, { id }: Resource): boolean {
  if (JSON.stringify(value).includes(MASK) || value === id) return false;
  return !allTextsIn(value).some((text) => MADE_UP.test(text));
}

/** Whether the refresh has replaced a value that the old version had recorded. The program must not take drift over unseen. */
function mayBeDrift(value: Json, path: Path, { outputs = {} }: Resource): boolean {
  const recorded = unlessEncrypted(() => valueAt(outputs, path));
  if (isEmpty(recorded) || isSameValue(recorded, value)) return false;
  return !isBlank(recorded) || !isBlank(value);
}

function fitsInput(value: Json, field: Field | undefined, schema: Schema): boolean {
  if (!field) return false;
  const { kind } = resolve(schema, field);
  if (kind === "any" || kind === "union") return true;
  return kindOf(value) === (kind === "map" ? "object" : kind);
}
