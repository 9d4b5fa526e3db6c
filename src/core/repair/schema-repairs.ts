import { type Attempt, ask, type Deciding, type MadeHop } from "../gate/observations.js";
import { own } from "../json.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { movingResources } from "../path/held.js";
import { patchesDue } from "../path/hops.js";
import type { Anomaly } from "../report.js";
import { SchemaChange } from "../rewrite/schema-change.js";
import { providerResources } from "../state/providers.js";
import { type Schema, successorsOf } from "../state/schema.js";
import type { Resource } from "../state/state.js";
import { failingTypes, refusesType, repairsInOrder } from "./choose-repairs.js";
import type { Release, Repairs } from "./repairs.js";
import { type HopFailure, type PathTry, remediesOfKind, versionBefore } from "./tries.js";

/** A preview stops at its first errors, so each round may bring only one more type to light. */
const MAX_REPAIR_ROUNDS = 12;

export interface SchemaRepairs {
  /** For each type, the smallest of its repairs that has not been tried. */
  untried: TargetedPatch[];
  /** The failing resources' values and types that no repair can mend. */
  beyondRepair: Anomaly[];
}

/** The repairs that the schema of a failed hop's release calls for. `undefined` if that schema cannot be had. */
export function* repairsFor(
  tries: readonly PathTry[],
  attempt: Attempt | MadeHop,
  failure: HopFailure,
): Deciding<SchemaRepairs | undefined> {
  const { errors } = failure;
  const { bump, version } = attempt.hop;
  const provider = bump.plugin.name;
  const schema = yield* ask({ about: "schema", provider, version });
  if (!schema) return undefined;

  // Once a refresh has passed, the provider has migrated all that it can, and only the rest is for a repair.
  const state = "state" in attempt ? attempt.state : attempt.patched.state;
  // A failure with no hop of its own is a default provider's refusal, so only the settings are repaired.
  const moving = failure.attempt ? movingResources(state, bump, version) : [];
  const failing = moving.filter(({ type }) => failingTypes(errors).includes(type));
  // A provider that fails as a whole does not say on which resource.
  const resources = failing.length > 0 ? failing : moving;

  const release = yield* releaseToFit(attempt, failure, schema, resources);
  const inOrder = repairsInOrder([...resources, ...providerResources(state, provider)], errors, release);
  const hasRoundsLeft = remediesOfKind(tries, "repairs").length < MAX_REPAIR_ROUNDS;
  return {
    untried: hasRoundsLeft ? smallestUntried(inOrder, idsTried(tries, attempt, failure)) : [],
    beyondRepair: failing.length > 0 ? (inOrder.at(-1)?.anomalies ?? []) : [],
  };
}

/** The old schema takes time to read, so it is asked for only if it can show that one of the types is gone. */
function* releaseToFit(
  { hop }: Attempt,
  { errors, hops }: HopFailure,
  schema: Schema,
  resources: readonly Resource[],
): Deciding<Release> {
  const { bump, version } = hop;
  const provider = bump.plugin.name;
  const from = versionBefore(hops, hop);
  const hasUnlistedType = resources.some(({ type }) => successorsOf(schema, type).length === 0);
  const old = hasUnlistedType ? yield* ask({ about: "schema", provider, version: from }) : undefined;
  const isRemoved = (type: string): boolean =>
    own(old?.resources, type) !== undefined || refusesType(errors, type) || Boolean(bump.removedTypes?.includes(type));
  const change = old && new SchemaChange({ ...bump, from, to: version }, { old, target: schema });
  return { provider, version, schema, isRemoved, change, mayRetype: true, patches: patchesDue(bump, version) };
}

/** A repair that did not help may help once a stop has changed the version that its hop starts from, so it counts again. */
function idsTried(tries: readonly PathTry[], { hop }: Attempt, { hops }: HopFailure): Set<string> {
  const from = versionBefore(hops, hop);
  const fromSameVersion = remediesOfKind(tries, "repairs").filter(
    ({ against }) => versionBefore(against.hops, hop) === from,
  );
  const tried = [...hop.extra, ...fromSameVersion.flatMap(({ repairs }) => repairs)];
  return new Set(tried.map(({ id }) => id));
}

function smallestUntried(inOrder: readonly Repairs[], tried: ReadonlySet<string>): TargetedPatch[] {
  const chosen: TargetedPatch[] = [];
  for (const { patches } of inOrder) {
    const coveredTypes = new Set(chosen.map(({ types }) => types[0]));
    chosen.push(...patches.filter(({ id, types }) => !tried.has(id) && !coveredTypes.has(types[0])));
  }
  return chosen;
}
