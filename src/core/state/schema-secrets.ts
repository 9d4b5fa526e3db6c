// When a release marks a property as secret, the state holds its value in plain text until the next deployment. This
// file keeps such values out of reports in the meantime.

import { cached } from "../collections.js";
import { isObject, type Json, mapValues, own } from "../json.js";
import type { Anomaly, AppliedPatch, Change, Edit, StackReport } from "../report.js";
import { type Pattern, patternOf } from "./property-path.js";
import { Redactor } from "./redactor.js";
import { counterpartOf, type Field, resolve, type Schema, successorsOf } from "./schema.js";
import { allTextsIn, MASK, mapTexts } from "./secrets.js";
import { resourcesOf, SIDES, type State } from "./state.js";
import { typeOf } from "./urn.js";

/** The parts of a stack's report that can show a value. */
export type ReportFindings = Pick<StackReport, "anomalies" | "pendingChanges" | "allowances"> &
  Partial<Pick<StackReport, "hops" | "reason">>;

/** Whether a report shows any value. If it does not, the caller can save the time that reading a schema takes. */
export function showsValues({ anomalies, pendingChanges, allowances = [], hops = [] }: ReportFindings): boolean {
  const changes = [...pendingChanges, ...allowances.flatMap((allowance) => allowance.changes)];
  return anomalies.length > 0 || changes.some(({ values }) => values) || hops.some(({ patches }) => patches.length > 0);
}

/**
 * Masks each value that lies where a schema has a secret, and then every other place that repeats such a value.
 * `redactKnown` masks the secrets that are known in other ways.
 */
export function withoutSchemaSecrets<F extends ReportFindings>(
  findings: F,
  state: State,
  schemas: readonly Schema[],
  redactKnown: (text: string) => string = String,
): F {
  const redactor = new Redactor();
  const secretTests = schemas.map(secretTestFor);
  const maskAndLearn = (type: string, path: Pattern, value: Json): Json => {
    if (secretTests.some((isSecret) => isSecret(type, path))) {
      redactor.learn(allTextsIn(value));
      return MASK;
    }
    if (Array.isArray(value)) return value.map((item, index) => maskAndLearn(type, [...path, index], item));
    return isObject(value) ? mapValues(value, (child, key) => maskAndLearn(type, [...path, key], child)) : value;
  };

  // The state is walked only so that the redactor learns its secrets, which a message may quote.
  if (schemas.length > 0) {
    for (const resource of resourcesOf(state)) {
      for (const side of SIDES) maskAndLearn(resource.type, [], resource[side] ?? {});
    }
  }
  const masked = mapFindings(findings, maskAndLearn, String);
  const redact = (text: string): string => redactor.redact(redactKnown(text));
  return mapFindings(masked, (_type, _path, value) => mapTexts(value, redact), redactor.redact);
}

/**
 * Returns a test of whether a property is a secret, or lies within one. A renamed type is looked up by its new name.
 */
function secretTestFor(schema: Schema): (type: string, path: Pattern) => boolean {
  const successorsByType = new Map<string, string[]>();
  return (type, path) => {
    const successors = cached(successorsByType, type, () => successorsOf(schema, type));
    return successors.some((successor) => isSecretProperty(schema, successor, path));
  };
}

function isSecretProperty(schema: Schema, type: string, path: Pattern): boolean {
  return SIDES.some((side) => {
    const fields = schema.resources[type]?.[side] ?? {};
    return leadsToSecret(schema, { kind: "object", fields }, path);
  });
}

/**
 * The path may follow the shape that an earlier release had: a list where the schema has a single item, or the reverse.
 * The property then also has the plural of its name in place of the singular, or the reverse.
 */
function leadsToSecret(schema: Schema, field: Field | undefined, path: Pattern): boolean {
  if (!field) return false;
  if (field.secret) return true;
  const [segment, ...rest] = path;
  if (segment === undefined) return false;

  const shape = resolve(schema, field);
  if (shape.kind === "union") return shape.options.some((option) => leadsToSecret(schema, option, path));
  if (typeof segment !== "string") return leadsToSecret(schema, "item" in shape ? shape.item : shape, rest);
  if (shape.kind === "list") return leadsToSecret(schema, shape.item, path);
  if (shape.kind === "map") return leadsToSecret(schema, shape.item, rest);
  if (shape.kind !== "object") return false;
  const child = own(shape.fields, segment) ?? own(shape.fields, counterpartOf(segment, shape.fields) ?? "");
  return leadsToSecret(schema, child, rest);
}

/** Passes every value that the findings show through `changeValue`, and every message through `changeProse`. */
function mapFindings<F extends ReportFindings>(
  findings: F,
  changeValue: (type: string, path: Pattern, value: Json) => Json,
  changeProse: (text: string) => string,
): F {
  const mapEdit = <E extends Edit>(urn: string, edit: E, path = patternOf(edit.path)): E => ({
    ...edit,
    ...(edit.before !== undefined && { before: changeValue(typeOf(urn), path, edit.before) }),
    ...(edit.after !== undefined && { after: changeValue(typeOf(urn), path, edit.after) }),
  });
  const mapChange = <C extends Partial<Pick<Change, "urn" | "values">>>(change: C): C => {
    if (!change.values) return change;
    return { ...change, values: change.values.map((value) => mapEdit(change.urn ?? "", value)) };
  };
  const mapAnomaly = (anomaly: Anomaly): Anomaly => ({
    ...mapChange(anomaly),
    message: changeProse(anomaly.message),
    hint: changeProse(anomaly.hint),
    ...(anomaly.allowance && { allowance: mapChange(anomaly.allowance) }),
  });
  const mapPatch = (patch: AppliedPatch): AppliedPatch => ({
    ...patch,
    // The path of a patch's edit starts with `inputs` or `outputs`, which is no part of the property's path.
    edits: patch.edits.map((edit) => mapEdit(patch.urn, edit, patternOf(edit.path).slice(1))),
  });

  const { anomalies, pendingChanges, allowances, hops, reason } = findings;
  return {
    ...findings,
    anomalies: anomalies.map(mapAnomaly),
    pendingChanges: pendingChanges.map(mapChange),
    ...(allowances && { allowances: allowances.map((used) => ({ ...used, changes: used.changes.map(mapChange) })) }),
    ...(hops && { hops: hops.map((hop) => ({ ...hop, patches: hop.patches.map(mapPatch) })) }),
    ...(reason && { reason: changeProse(reason) }),
  };
}
