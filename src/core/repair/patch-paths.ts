import semver from "semver";
import { applyPatches, type TargetedPatch } from "../patch/apply-patches.js";
import { describeHop, type Move, type Route } from "../path/hops.js";
import type { Anomaly, AppliedPatch, Hop, Notice } from "../report.js";
import { isReadable, recordedVersions } from "../state/providers.js";
import type { Schema } from "../state/schema.js";
import { resourcesOf, type State } from "../state/state.js";
import { encryptedAnomaly, planRepairs } from "./repairs.js";

export interface PatchedRoutes {
  state: State;
  hops: Hop[];
  anomalies: Anomaly[];
  notices: Notice[];
}

/** Applies the routes' patches, and the repairs that the target's schema calls for, without making any hop. */
export function patchRoutes(state: State, routes: readonly Route[], schema?: Schema): PatchedRoutes {
  const result: PatchedRoutes = { state, hops: [], anomalies: [], notices: [] };
  for (const route of routes) {
    patchRoute(result, route);
    if (schema) repair(result, route.move, schema);
  }
  return result;
}

function patchRoute(result: PatchedRoutes, { move, legs }: Route): void {
  // Only a hop may move a provider, since only a hop has it read the state.
  let patches = move.rules.patches.map((patch) => ({
    ...patch,
    operations: patch.operations.filter((operation) => !operation.retargetProvider),
  }));
  for (const leg of legs) {
    result.hops.push(describeHop(legs, leg, apply(result, patches, move.plugin.name, leg.version)));
    // No hop records a new version here, so a patch would otherwise fall due again.
    patches = patches.filter(({ at }) => semver.gt(at, leg.version));
  }
}

function repair(result: PatchedRoutes, { plugin: { name: provider }, from, to: version }: Move, schema: Schema): void {
  const versionOf = recordedVersions(result.state, provider);
  const resources = resourcesOf(result.state).filter((each) => isReadable(each) && versionOf(each));
  const { patches, anomalies } = planRepairs(resources, { provider, version, schema });
  const last = result.hops.pop() ?? { provider, from, version, reason: "The target.", patches: [] };
  result.hops.push({ ...last, patches: last.patches.concat(apply(result, patches, provider, version)) });
  result.anomalies = result.anomalies.concat(anomalies);
}

function apply(result: PatchedRoutes, patches: TargetedPatch[], provider: string, hop: string): AppliedPatch[] {
  const { state, notices, unreadable, applied } = applyPatches(result.state, patches, provider, hop);
  result.state = state;
  result.notices = result.notices.concat(notices);
  result.anomalies = result.anomalies.concat(
    unreadable.map(({ id, urn }) => encryptedAnomaly({ urn, paths: [], provider, hop }, `The patch ${id}`)),
  );
  return applied;
}
