import semver from "semver";
import { applyPatches, type TargetedPatch } from "../patch/apply-patches.js";
import { type Bump, describeHop, type ProviderPath } from "../path/hops.js";
import type { Anomaly, AppliedPatch, HopReport, Notice } from "../report.js";
import { isReadable, recordedVersions } from "../state/providers.js";
import type { Schema } from "../state/schema.js";
import { resourcesOf, type State } from "../state/state.js";
import { deriveRepairs, encryptedAnomaly } from "./repairs.js";

export interface PatchedPaths {
  state: State;
  hops: HopReport[];
  anomalies: Anomaly[];
  notices: Notice[];
}

/** Applies the paths' patches, and the repairs that the target's schema calls for, without making any hop. */
export function patchPaths(state: State, paths: readonly ProviderPath[], schema?: Schema): PatchedPaths {
  const result: PatchedPaths = { state, hops: [], anomalies: [], notices: [] };
  for (const path of paths) {
    patchPath(result, path);
    if (schema) repair(result, path.bump, schema);
  }
  return result;
}

function patchPath(result: PatchedPaths, { bump, hops }: ProviderPath): void {
  // Only a hop may move a provider, since only a hop has it read the state.
  let patches = bump.rules.patches.map((patch) => ({
    ...patch,
    operations: patch.operations.filter((operation) => !operation.retargetProvider),
  }));
  for (const hop of hops) {
    result.hops.push(describeHop(hops, hop, apply(result, patches, bump.plugin.name, hop.version)));
    // No hop records a new version here, so a patch would otherwise fall due again.
    patches = patches.filter(({ at }) => semver.gt(at, hop.version));
  }
}

function repair(result: PatchedPaths, { plugin: { name: provider }, from, to: version }: Bump, schema: Schema): void {
  const versionOf = recordedVersions(result.state, provider);
  const resources = resourcesOf(result.state).filter((each) => isReadable(each) && versionOf(each));
  const { patches, anomalies } = deriveRepairs(resources, { provider, version, schema });
  const last = result.hops.pop() ?? { provider, from, version, reason: "The target.", patches: [] };
  result.hops.push({ ...last, patches: last.patches.concat(apply(result, patches, provider, version)) });
  result.anomalies = result.anomalies.concat(anomalies);
}

function apply(result: PatchedPaths, patches: TargetedPatch[], provider: string, hop: string): AppliedPatch[] {
  const { state, notices, unreadable, applied } = applyPatches(result.state, patches, provider, hop);
  result.state = state;
  result.notices = result.notices.concat(notices);
  result.anomalies = result.anomalies.concat(
    unreadable.map(({ id, urn }) => encryptedAnomaly({ urn, paths: [], provider, hop }, `The patch ${id}`)),
  );
  return applied;
}
