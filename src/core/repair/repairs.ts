import { isDeepStrictEqual } from "node:util";
import { cached, distinctBy, groupBy } from "../collections.js";
import { type EngineError, errorsBeyond } from "../gate/engine-errors.js";
import type { Failed } from "../gate/judge-failure.js";
import { own } from "../json.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { editResource } from "../patch/edit-resource.js";
import { patchFor } from "../path/hops.js";
import type { Anomaly } from "../report.js";
import type { Operation } from "../rules/operations.js";
import { isCustomResource, type Schema, successorOf } from "../state/schema.js";
import { unlessEncrypted } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { sha256 } from "../text.js";
import { type Comparison, compareWithSchema, type Mismatch } from "./compare-with-schema.js";

export interface Repairs {
  patches: TargetedPatch[];
  /** What no lossless conversion can mend. */
  anomalies: Anomaly[];
}

interface Release {
  provider: string;
  version: string;
  schema: Schema;
}

/** Works out from a release's schema how to make resources fit it, with one patch per type where it can. */
export function deriveRepairs(resources: readonly Resource[], release: Release): Repairs {
  const repairs = groupBy(resources, ({ type }) => type).map((group) => repairType(group[0].type, group, release));
  return {
    patches: repairs.flatMap(({ patches }) => patches),
    anomalies: repairs.flatMap(({ anomalies }) => anomalies),
  };
}

function repairType(type: string, resources: readonly Resource[], release: Release): Repairs {
  const { provider, version, schema } = release;
  if (isCustomResource(schema, type)) return { patches: [], anomalies: [] };
  const successor = own(schema.resources, type) ? type : successorOf(schema, type);
  if (!successor) return { patches: [], anomalies: resources.map((resource) => removedType(resource, release)) };

  // Old copies that await deletion share a URN with the live resource, and so its patch.
  const byUrn = groupBy(resources, ({ urn }) => urn).map((copies) => ({
    urn: copies[0].urn,
    copies,
    comparisons: copies.map((copy) => compareWithSchema({ ...copy, type: successor }, schema)),
  }));
  const allComparisons = byUrn.flatMap(({ comparisons }) => comparisons);
  const retype = successor === type ? [] : [{ renameType: { to: successor } }];
  const shared = operationsFor(allComparisons);

  const patches = new Map<string, { operations: Operation[]; urns: string[] }>();
  for (const { urn, copies, comparisons } of byUrn) {
    const needed = operationsFor(comparisons);
    // What mends one resource must not touch a value of another that is to be left alone.
    const canShare = copies.every((copy) => haveSameEffect(copy, shared, needed));
    const operations = [...(canShare ? shared : needed), ...retype];
    if (operations.length === 0) continue;
    cached(patches, idOf(type, version, operations), () => ({ operations, urns: [] })).urns.push(urn);
  }
  const reason = `Derived from the schema of ${provider} ${version}.`;
  return {
    patches: [...patches].map(([id, { operations, urns }]) =>
      patchFor(urns, { id, reason, at: version, types: [type], operations }),
    ),
    anomalies: allComparisons
      .flatMap((comparison) => comparison.mismatches)
      .map((mismatch) => mismatchAnomaly(mismatch, release)),
  };
}

/** Outer values first: the paths of inner ones assume that they have been converted. */
function operationsFor(comparisons: readonly Comparison[]): Operation[] {
  const repairs = comparisons.flatMap((comparison) => comparison.repairs).sort((a, b) => a.depth - b.depth);
  return distinctBy(
    repairs.map(({ operation }) => operation),
    (operation) => JSON.stringify(operation),
  );
}

function haveSameEffect(resource: Resource, first: readonly Operation[], second: readonly Operation[]): boolean {
  const around = { settings: undefined, onDiscard: () => {} };
  const after = (operations: readonly Operation[]): Resource =>
    operations.reduce((edited, operation) => editResource(edited, operation, around), resource);
  return unlessEncrypted(() => isDeepStrictEqual(after(first), after(second))) ?? false;
}

function idOf(type: string, version: string, operations: readonly Operation[]): string {
  const digest = sha256(JSON.stringify([type, version, operations]));
  return `repair-${type.slice(type.lastIndexOf(":") + 1).replace(/[^\w]/g, "")}-${digest.slice(0, 6)}`;
}

function removedType({ urn, type }: Resource, { provider, version }: Release): Anomaly {
  return {
    kind: "removed-type",
    urn,
    paths: [],
    provider,
    hop: version,
    message: `${provider} ${version} has no type ${type}, and no alias leads from it.`,
    hint: "Take it out of the program and run again with --forget URN, which leaves it in the cloud; import what replaces it. Do not let `pulumi up` remove it: that deletes the real resource.",
  };
}

function mismatchAnomaly({ urn, path, found, wanted }: Mismatch, { provider, version }: Release): Anomaly {
  const place = { urn, paths: [path], provider, hop: version };
  if (found === "encrypted") return encryptedAnomaly(place, "The comparison with the schema");
  return {
    kind: "schema-mismatch",
    ...place,
    message: `Found ${found}, wanted ${wanted}. No conversion does that without loss, so the value was left alone.`,
    hint: "Say what it should become, with a patch in upgrade-stack.yaml.",
  };
}

export function encryptedAnomaly(place: Pick<Anomaly, "urn" | "paths" | "provider" | "hop">, reader: string): Anomaly {
  return {
    kind: "encrypted",
    ...place,
    message: `${reader} would have to read an encrypted value.`,
    hint: "Upgrade the stack itself, which decrypts in memory only, or export it with --show-secrets.",
  };
}

type Outcome = Pick<Failed, "errors" | "during">;

export function failingTypes(errors: readonly EngineError[]): string[] {
  return errors.flatMap(({ urn }) => (urn ? [typeOf(urn)] : []));
}

/** Of the repairs that were made after one failure and led to another, those that cured something and broke nothing. */
export function repairsThatHelped(repairs: readonly TargetedPatch[], before: Outcome, after: Outcome): TargetedPatch[] {
  if (before.during === "preview" && after.during === "refresh") return [];
  if (before.during === "refresh" && after.during === "preview") return [...repairs];
  const [failed, failing] = [failingTypes(before.errors), failingTypes(after.errors)];
  const isAnyGone = errorsBeyond(before.errors, after.errors).length > 0;
  return repairs.filter(({ types, operations }) => {
    const names = [...types, ...operations.flatMap(({ renameType }) => renameType?.to ?? [])];
    if (names.some((type) => failing.includes(type))) return false;
    return types.some((type) => failed.includes(type)) || isAnyGone;
  });
}
