// Asks what the old version does: in a preview, in a refresh, and in a preview after that refresh.

import { isDeepStrictEqual } from "node:util";
import type { Notice } from "../report.js";
import { resourcesOf, type State } from "../state/state.js";
import { renamed, reversed } from "../state/urn.js";
import { whyNotOld } from "./baseline-version.js";
import { compareRefresh } from "./compare-refresh.js";
import type { EngineLog } from "./engine-log.js";
import { renamesOf } from "./hop-findings.js";
import { ask, type Deciding, type DeployedCommit, type Observed, type Upgrade, type View } from "./observations.js";
import { refreshOnOldVersion, troublesIn } from "./old-refresh.js";
import { withRecordsFrom } from "./take-refresh.js";

export interface Baseline {
  preview: EngineLog;
  /** The program that was previewed. */
  view: View;
  /** The baseline ran the same source as the preview on the target, and not that of another commit. */
  isSameSource: boolean;
  notices: Notice[];
}

/**
 * Previews the same source on the old version. If the source has been edited for the target and fails there, this
 * previews the deployed commit instead.
 */
export function* findBaseline(view: View, upgrade: Upgrade): Deciding<Observed<Baseline>> {
  const preferred = { ...view, commit: view.commit ?? upgrade.baselineRef };
  const observed = unlessFailed(yield* previewOnOldVersion("baseline", preferred, upgrade));
  if (observed.value) {
    const isSameSource = preferred.commit === view.commit;
    return { value: { preview: observed.value, view: preferred, isSameSource, notices: [] } };
  }
  if (preferred.commit) return observed;

  for (const commit of yield* ask({ about: "deployedCommits" })) {
    const atCommit = { ...view, commit: commit.id };
    const { value: preview } = unlessFailed(yield* previewOnOldVersion("baseline", atCommit, upgrade));
    if (!preview) continue;
    const message = `The program does not run on the old version, so the baseline is ${describeCommit(commit)}.`;
    return { value: { preview, view: atCommit, isSameSource: false, notices: [{ kind: "baseline", message }] } };
  }
  return observed;
}

export function describeCommit({ id, evidence }: DeployedCommit): string {
  const why = {
    history: "which Pulumi recorded with the last deployment",
    "history-with-edits": "which Pulumi recorded with the last deployment, though that had uncommitted edits",
    manifest: "the newest whose manifest has the state's version",
  };
  return `commit ${id.slice(0, 12)}, ${why[evidence]}`;
}

/** The preview counts as missing unless its own steps show that it ran on the old version. It may still have errors. */
export function* previewOnOldVersion(
  purpose: "baseline" | "secondBaseline" | "refreshedBaseline",
  view: View,
  upgrade: Upgrade,
  state: State = upgrade.start,
): Deciding<Observed<EngineLog>> {
  const observed = yield* ask({ about: "preview", purpose, view: beforePatches(view, upgrade), state });
  if (!observed.value) return observed;
  for (const bump of upgrade.bumps) {
    const missing = whyNotOld(observed.value, bump, upgrade.start);
    if (missing) return { missing };
  }
  return observed;
}

/** The view, with the URNs that its resources had before any patch renamed them. */
function beforePatches({ commit, only, copyEffects }: View, { hops }: Upgrade): View {
  const renames = reversed(renamesOf(hops));
  const before = (urn: string): string => renamed(urn, renames);
  return {
    commit,
    only: only?.map(before),
    copyEffects: copyEffects && {
      ...copyEffects,
      values: copyEffects.values.map((place) => ({ ...place, urn: before(place.urn) })),
      names: copyEffects.names.map(before),
    },
  };
}

/** Makes a preview that has errors count as missing. */
export function unlessFailed(observed: Observed<EngineLog>, on = "the old version"): Observed<EngineLog> {
  const [error] = observed.value?.errors ?? [];
  return error ? { missing: `The preview fails on ${on}:\n${error.message}` } : observed;
}

/**
 * The state after a refresh on the old version. As in a hop, irreplaceable values are put back, and a resource that the
 * refresh had trouble with keeps its record.
 */
export function* stateAfterOldRefresh(upgrade: Upgrade): Deciding<Observed<State>> {
  const refreshed = yield* refreshOnOldVersion(upgrade);
  if (!refreshed.value) return refreshed;
  const { start } = upgrade;
  const { state, findings } = compareRefresh(start, refreshed.value.state);
  const troubles = troublesIn(findings, refreshed.value.errors);
  return { value: withRecordsFrom(start, state, new Set(troubles.keys())) };
}

/** A preview on the old version after a refresh there. If the refresh changed nothing, that is the baseline itself. */
export function* previewAfterOldRefresh(view: View, upgrade: Upgrade): Deciding<Observed<EngineLog>> {
  const refreshed = yield* stateAfterOldRefresh(upgrade);
  if (!refreshed.value) return refreshed;
  if (hasSameRecords(upgrade.start, refreshed.value)) return yield* previewOnOldVersion("baseline", view, upgrade);
  return yield* previewOnOldVersion("refreshedBaseline", view, upgrade, refreshed.value);
}

/** Whether the resources that a provider reads have the same ids, inputs and outputs in both states. */
export function hasSameRecords(first: State, second: State): boolean {
  const contentOf = (state: State): unknown[] =>
    resourcesOf(state)
      .filter(({ provider }) => provider)
      .map(({ urn, id, inputs = {}, outputs = {} }) => [urn, id, inputs, outputs]);
  return isDeepStrictEqual(contentOf(first), contentOf(second));
}

export function noBaseline(why: string): Notice {
  return { kind: "no-baseline", message: `No baseline could be taken. ${why}` };
}
