import { type Attempt, ask, type Deciding, type MadeHop } from "../gate/observations.js";
import { own } from "../json.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { movingResources } from "../path/held.js";
import { describeHop, patchesDue } from "../path/hops.js";
import type { Anomaly } from "../report.js";
import { SchemaChange } from "../rewrite/schema-change.js";
import { providerResources } from "../state/providers.js";
import { successorsOf } from "../state/schema.js";
import { failingTypes, refusesType, repairsInOrder } from "./choose-repairs.js";
import type { Repairs } from "./repairs.js";
import { type HopFailure, type PathTry, remediesOfKind } from "./tries.js";

/** A preview stops at its first errors, so each round may bring only one more type to light. */
const MAX_REPAIR_ROUNDS = 12;

export interface SchemaRepairs {
  /** For each type, the least of its repairs that has not been tried. */
  untried: TargetedPatch[];
  /** What the failing resources hold that no repair can mend. */
  beyondRepair: Anomaly[];
}

/** What the schema of a failed hop's release calls for. `undefined` if that schema cannot be had. */
export function* repairsFor(
  tries: readonly PathTry[],
  attempt: Attempt | MadeHop,
  failure: HopFailure,
): Deciding<SchemaRepairs | undefined> {
  const { errors, hops } = failure;
  const { bump, version } = attempt.hop;
  const provider = bump.plugin.name;
  const schema = yield* ask({ about: "schema", provider, version });
  if (!schema) return undefined;

  // Once a refresh has passed, the provider has migrated all that it can, and only the rest is for a repair.
  const state = "state" in attempt ? attempt.state : attempt.patched.state;
  const moving = failure.attempt ? movingResources(state, bump, version) : [];
  const failing = moving.filter(({ type }) => failingTypes(errors).includes(type));
  // A provider that fails as a whole does not say on which resource.
  const resources = failing.length > 0 ? failing : moving;

  const { from } = describeHop(hops, attempt.hop);
  const hasUnlistedType = resources.some(({ type }) => successorsOf(schema, type).length === 0);
  const old = hasUnlistedType ? yield* ask({ about: "schema", provider, version: from }) : undefined;
  const isRemoved = (type: string): boolean =>
    own(old?.resources, type) !== undefined || refusesType(errors, type) || Boolean(bump.removedTypes?.includes(type));
  const change = old && new SchemaChange({ ...bump, from, to: version }, { old, target: schema });
  const release = { provider, version, schema, isRemoved, change, mayRetype: true, patches: patchesDue(bump, version) };
  const inOrder = repairsInOrder([...resources, ...providerResources(state, provider)], errors, release);

  const earlier = remediesOfKind(tries, "repairs");
  const fromHere = earlier.filter(({ against }) => startOfRepairedHop(against, attempt) === from);
  const tried = new Set([...attempt.hop.extra, ...fromHere.flatMap(({ repairs }) => repairs)].map(({ id }) => id));
  return {
    untried: earlier.length < MAX_REPAIR_ROUNDS ? leastUntried(inOrder, tried) : [],
    beyondRepair: failing.length > 0 ? (inOrder.at(-1)?.anomalies ?? []) : [],
  };
}

/** A repair that did not help may help once a stop has changed the version that its hop starts from. */
function startOfRepairedHop({ hops }: HopFailure, { hop: { bump, version } }: Attempt): string | undefined {
  const hop = hops.find((each) => each.bump === bump && each.version === version);
  return hop && describeHop(hops, hop).from;
}

function leastUntried(inOrder: readonly Repairs[], tried: ReadonlySet<string>): TargetedPatch[] {
  const chosen: TargetedPatch[] = [];
  for (const { patches } of inOrder) {
    const covered = new Set(chosen.map(({ types }) => types[0]));
    chosen.push(...patches.filter(({ id, types }) => !tried.has(id) && !covered.has(types[0])));
  }
  return chosen;
}
