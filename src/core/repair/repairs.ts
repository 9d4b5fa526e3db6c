import { isDeepStrictEqual } from "node:util";
import { cached, distinctBy, groupBy } from "../collections.js";
import { own } from "../json.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { editResource } from "../patch/edit-resource.js";
import { sideChoice } from "../patch/property-operations.js";
import { patchFor } from "../path/hops.js";
import type { Anomaly } from "../report.js";
import type { SchemaChange } from "../rewrite/schema-change.js";
import type { Operation } from "../rules/operations.js";
import type { Patch } from "../rules/plan.js";
import { covers, formatPath, patternOf } from "../state/property-path.js";
import { packageProvidedBy, settingsIn } from "../state/providers.js";
import { counterpartOf, isCustomResource, type Schema, successorsOf } from "../state/schema.js";
import { unlessEncrypted } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { atMost, sha256 } from "../text.js";
import { compareWithSchema, type Mismatch, type SchemaComparison } from "./compare-with-schema.js";

export interface Repairs {
  patches: TargetedPatch[];
  /** What no lossless conversion can mend. */
  anomalies: Anomaly[];
}

export interface Release {
  provider: string;
  version: string;
  schema: Schema;
  /** Whether there is proof that a type is gone. Providers also serve types that no schema lists. */
  isRemoved?: (type: string) => boolean;
  /** Tells which new types may stand for one that is gone. */
  change?: SchemaChange;
  /** Whether a type that is gone takes the one new type that has the same inputs. That needs a refresh to bear it out. */
  mayRetype?: boolean;
  /** The plan's patches up to this release. A repair leaves alone what they have written. */
  patches?: readonly Patch[];
  /** Picks the operations to make, of all that one type needs. By default, all. */
  choose?: (operations: Operation[]) => Operation[];
  /** Whether the provider has named this setting in an error. */
  isRefused?: (setting: string) => boolean;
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
  const { schema, isRemoved, change, mayRetype } = release;
  const claimants = successorsOf(schema, type);
  const [successor, rival] = claimants;
  if (successor && !rival) return repairAs(successor, resources, release);
  const isGone = claimants.length > 0 || (!isCustomResource(schema, type) && isRemoved?.(type));
  if (!isGone) return { patches: [], anomalies: [] };

  const [twin, otherTwin] = (claimants.length === 0 && mayRetype && change?.twinsOf(type)) || [];
  return {
    patches: twin && !otherTwin ? repairAs(twin, resources, release).patches : [],
    anomalies: resources.map((resource) => removedType(resource, claimants, release)),
  };
}

/** Makes resources of one type fit the schema of `successor`, which is that type or the one that they are to take. */
function repairAs(successor: string, resources: readonly Resource[], release: Release): Repairs {
  const { provider, version, choose = (all) => all } = release;
  const type = resources[0]?.type ?? successor;
  // Old copies that await deletion share a URN with the live resource, and so its patch.
  const byUrn = groupBy(resources, ({ urn }) => urn).map((copies) => ({
    urn: copies[0].urn,
    copies,
    comparisons: copies.map((copy) => compare({ ...copy, type: successor }, release)),
  }));
  const allComparisons = byUrn.flatMap(({ comparisons }) => comparisons);
  const retype = successor === type ? [] : [{ renameType: { to: successor } }];
  const shared = choose(operationsFor(allComparisons));

  const patches = new Map<string, { operations: Operation[]; urns: string[] }>();
  for (const { urn, copies, comparisons } of byUrn) {
    const needed = operationsFor(comparisons).filter((each) => shared.some((one) => isDeepStrictEqual(one, each)));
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

function compare(resource: Resource, { schema, patches = [], isRefused }: Release): SchemaComparison {
  const { type, inputs = {} } = resource;
  const { repairs, mismatches } = compareWithSchema(resource, schema);
  const planned = patches.filter(({ types }) => isOfType(types, type)).flatMap(({ operations }) => operations);
  const free = repairs.filter(({ operation }) => !planned.some((each) => undoes(operation, each)));
  if (!packageProvidedBy(type)) return { repairs: free, mismatches };

  // A provider reads its settings leniently, so only a wrong structure or an outright refusal is a fault.
  const known = own(schema.resources, type)?.inputs ?? {};
  const refused = settingsIn(inputs).filter(
    (name) => !own(known, name) && !counterpartOf(name, known) && isRefused?.(name),
  );
  const removals = refused.map((name) => ({
    depth: 1,
    operation: { remove: { path: formatPath([name]), in: "both" as const } },
  }));
  return { repairs: [...free.filter(({ operation }) => !changesScalar(operation)), ...removals], mismatches: [] };
}

/** Whether a repair would change the very value that a plan's operation writes. */
function undoes(repair: Operation, { set, convert, move, copy }: Operation): boolean {
  const [path, written] = [pathsOf(repair)[0], (set ?? convert)?.path ?? (move ?? copy)?.to];
  const side = (set ?? convert ?? move ?? copy)?.in;
  const isSameSide = side === "both" || side === sideChoice(repair);
  return (
    !!path && !!written && isSameSide && covers(path, written) && patternOf(path).length === patternOf(written).length
  );
}

export function pathsOf({ convert, move, remove }: Operation): string[] {
  return move ? [move.from, move.to] : [(convert ?? remove)?.path ?? []].flat();
}

export function changesScalar({ convert }: Operation): boolean {
  return ["toString", "toNumber", "toBoolean"].includes(convert?.using ?? "");
}

/** Outer values first: the paths of inner ones assume that they have been converted. */
function operationsFor(comparisons: readonly SchemaComparison[]): Operation[] {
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

function removedType(
  { urn, type }: Resource,
  claimants: readonly string[],
  { provider, version, change }: Release,
): Anomaly {
  const place = { kind: "removed-type" as const, cause: "state" as const, urn, paths: [], provider, hop: version };
  if (claimants.length === 0) {
    const hint =
      "Take it out of the program and run again with --forget URN, which leaves it in the cloud; import what replaces it. Do not let `pulumi up` remove it: that deletes the real resource.";
    const likely = change?.likelySuccessorsOf(type) ?? [];
    const guess = likely.length > 0 ? ` Its successor may be ${atMost(3, likely, "type").join(" or ")}.` : "";
    return {
      ...place,
      message: `${provider} ${version} has no type ${type}, and no alias leads from it.${guess}`,
      hint,
    };
  }
  const rule = `{ id: retype-${sha256(type).slice(0, 8)}, at: ${version}, reason: Retired., types: [${JSON.stringify(type)}], operations: [renameType: { to: ${JSON.stringify(claimants[0])} }] }`;
  return {
    ...place,
    message: `${provider} ${version} does not list ${type}. These types claim it as an alias: ${claimants.join(", ")}.`,
    hint: `Choose one of them in the program, and give the state the same type with a patch in upgrade-stack.yaml. For the first, add under \`patches\`: ${rule}`,
  };
}

function mismatchAnomaly({ urn, path, found, wanted }: Mismatch, { provider, version }: Release): Anomaly {
  const place = { urn, paths: [path], provider, hop: version };
  if (found === "encrypted") return encryptedAnomaly(place, "The comparison with the schema");
  return {
    kind: "schema-mismatch",
    cause: "state",
    ...place,
    message: `Found ${found}, wanted ${wanted}. No conversion is certain to be right, so the value was left alone.`,
    hint: "Say what it should become, with a patch in upgrade-stack.yaml.",
  };
}

export function encryptedAnomaly(place: Pick<Anomaly, "urn" | "paths" | "provider" | "hop">, reader: string): Anomaly {
  return {
    kind: "encrypted",
    cause: "unknown",
    ...place,
    message: `${reader} would have to read an encrypted value.`,
    hint: "Upgrade the stack itself, which decrypts in memory only, or export it with --show-secrets.",
  };
}
