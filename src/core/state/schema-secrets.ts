// A state holds a value in clear until a deployment on the release that marks it secret. No report shows it meanwhile.

import { cached } from "../collections.js";
import { isObject, type Json, mapValues, own } from "../json.js";
import type { AppliedPatch, Change, Edit, StackReport } from "../report.js";
import { type Pattern, patternOf } from "./property-path.js";
import { Redactor } from "./redactor.js";
import { counterpartOf, type Field, resolve, type Schema, successorsOf } from "./schema.js";
import { MASK, mapTexts, textsIn } from "./secrets.js";
import { resourcesOf, SIDES, type State } from "./state.js";
import { typeOf } from "./urn.js";

/** The parts of a stack's report that can show a value. */
export type Findings = Pick<StackReport, "anomalies" | "pendingChanges" | "allowances"> &
  Partial<Pick<StackReport, "hops" | "reason">>;

/** Reading a schema takes time, so a report that shows no value is spared it. */
export function showsValues({ anomalies, pendingChanges, allowances = [], hops = [] }: Findings): boolean {
  const changes = [...pendingChanges, ...allowances.flatMap((allowance) => allowance.changes)];
  return anomalies.length > 0 || changes.some(({ values }) => values) || hops.some(({ patches }) => patches.length > 0);
}

/**
 * Masks each value that lies where a schema has a secret, and then every other place that repeats such a value.
 * `redactKnown` masks the secrets that are known in other ways.
 */
export function withoutSchemaSecrets<F extends Findings>(
  findings: F,
  state: State,
  schemas: readonly Schema[],
  redactKnown: (text: string) => string = String,
): F {
  const redactor = new Redactor();
  const tests = schemas.map(secretsIn);
  const maskAt = (type: string, path: Pattern, value: Json): Json => {
    if (tests.some((isSecret) => isSecret(type, path))) {
      redactor.learn(Object.values(textsIn(value)).flatMap((texts) => [...texts]));
      return MASK;
    }
    if (Array.isArray(value)) return value.map((item, index) => maskAt(type, [...path, index], item));
    return isObject(value) ? mapValues(value, (child, key) => maskAt(type, [...path, key], child)) : value;
  };
  for (const resource of schemas.length > 0 ? resourcesOf(state) : [])
    for (const side of SIDES) maskAt(resource.type, [], resource[side] ?? {});
  const masked = mapFindings(findings, maskAt, String);
  const redact = (text: string): string => redactor.redact(redactKnown(text));
  return mapFindings(masked, (_type, _path, value) => mapTexts(value, redact), redactor.redact);
}

/** Tells whether a property is a secret, or lies within one, under its type's name or a later one. */
function secretsIn(schema: Schema): (type: string, path: Pattern) => boolean {
  const successors = new Map<string, string[]>();
  return (type, path) =>
    cached(successors, type, () => successorsOf(schema, type)).some((successor) =>
      SIDES.some((side) =>
        leadsToSecret(schema, { kind: "object", fields: schema.resources[successor]?.[side] ?? {} }, path),
      ),
    );
}

/** The value may still have an earlier shape: a list for what is one item now, or the reverse, under the other name. */
function leadsToSecret(schema: Schema, field: Field | undefined, path: Pattern): boolean {
  const [segment, ...rest] = path;
  if (!field || field.secret || segment === undefined) return field?.secret === true;
  const shape = resolve(schema, field);
  if (shape.kind === "union") return shape.options.some((option) => leadsToSecret(schema, option, path));
  if (typeof segment !== "string") return leadsToSecret(schema, "item" in shape ? shape.item : shape, rest);
  if (shape.kind === "list") return leadsToSecret(schema, shape.item, path);
  if (shape.kind === "map") return leadsToSecret(schema, shape.item, rest);
  if (shape.kind !== "object") return false;
  const named = own(shape.fields, segment) ?? own(shape.fields, counterpartOf(segment, shape.fields) ?? "");
  return leadsToSecret(schema, named, rest);
}

function mapFindings<F extends Findings>(
  findings: F,
  changeValue: (type: string, path: Pattern, value: Json) => Json,
  changeProse: (text: string) => string,
): F {
  const inEdit = <E extends Edit>(urn: string, edit: E, path = patternOf(edit.path)): E => ({
    ...edit,
    ...(edit.before !== undefined && { before: changeValue(typeOf(urn), path, edit.before) }),
    ...(edit.after !== undefined && { after: changeValue(typeOf(urn), path, edit.after) }),
  });
  const inChange = <C extends Partial<Pick<Change, "urn" | "values">>>(change: C): C =>
    change.values ? { ...change, values: change.values.map((value) => inEdit(change.urn ?? "", value)) } : change;

  const { anomalies, pendingChanges, allowances, hops, reason } = findings;
  // The path of a patch's edit starts with `inputs` or `outputs`.
  const inPatch = (patch: AppliedPatch): AppliedPatch => ({
    ...patch,
    edits: patch.edits.map((edit) => inEdit(patch.urn, edit, patternOf(edit.path).slice(1))),
  });
  return {
    ...findings,
    anomalies: anomalies.map((anomaly) => ({
      ...inChange(anomaly),
      message: changeProse(anomaly.message),
      hint: changeProse(anomaly.hint),
      ...(anomaly.allowance && { allowance: inChange(anomaly.allowance) }),
    })),
    pendingChanges: pendingChanges.map(inChange),
    ...(allowances && { allowances: allowances.map((used) => ({ ...used, changes: used.changes.map(inChange) })) }),
    ...(hops && { hops: hops.map((hop) => ({ ...hop, patches: hop.patches.map(inPatch) })) }),
    ...(reason && { reason: changeProse(reason) }),
  };
}
