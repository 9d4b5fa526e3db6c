// What the old version does, as far as it can be had: a preview, a refresh, and a preview after that refresh.

import { isDeepStrictEqual } from "node:util";
import type { Notice } from "../report.js";
import { resourcesOf, type State } from "../state/state.js";
import { renamed, reversed } from "../state/urn.js";
import { compareRefresh } from "./compare-refresh.js";
import type { EngineLog } from "./engine-log.js";
import { renamesOf } from "./hop-findings.js";
import {
  ask,
  type Deciding,
  type DeployedCommit,
  type Observed,
  type PreviewQuestion,
  type Upgrade,
  type View,
} from "./observations.js";
import { refreshOnOldVersion, troublesIn } from "./old-refresh.js";
import { withRecordsFrom } from "./take-refresh.js";
import { whyNotOld } from "./version-check.js";

export interface Baseline {
  preview: EngineLog;
  /** What was previewed. */
  view: View;
  /** It is the source that is judged on the target. */
  isSameSource: boolean;
  notices: Notice[];
}

/** The same source on the old version. If that has been edited for the target and fails there, the deployed commit. */
export function* findBaseline(view: View, upgrade: Upgrade): Deciding<Observed<Baseline>> {
  const first = { ...view, commit: view.commit ?? upgrade.baselineRef };
  const observed = unlessFailed(yield* previewOnOldVersion("baseline", first, upgrade));
  if (observed.value)
    return { value: { preview: observed.value, view: first, isSameSource: first.commit === view.commit, notices: [] } };
  if (first.commit) return observed;

  for (const commit of yield* ask({ about: "deployedCommits" })) {
    const atCommit = { ...view, commit: commit.id };
    const { value: preview } = unlessFailed(yield* previewOnOldVersion("baseline", atCommit, upgrade));
    const message = `The program does not run on the old version, so the baseline is ${describeCommit(commit)}.`;
    if (preview)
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

/** A preview counts for the old version only if it shows itself that it ran there. It may have failed. */
export function* previewOnOldVersion(
  purpose: Extract<PreviewQuestion["purpose"], `${string}aseline`>,
  view: View,
  upgrade: Upgrade,
  state: State = upgrade.start,
): Deciding<Observed<EngineLog>> {
  const observed = yield* ask({ about: "preview", purpose, view: beforePatches(view, upgrade), state });
  const { value } = observed;
  const [missing] = value ? upgrade.bumps.flatMap((bump) => whyNotOld(value, bump, upgrade.start) ?? []) : [];
  return missing ? { missing } : observed;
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

export function unlessFailed(observed: Observed<EngineLog>, on = "the old version"): Observed<EngineLog> {
  const [error] = observed.value?.errors ?? [];
  return error ? { missing: `The preview fails on ${on}:\n${error.message}` } : observed;
}

/** The state after a refresh on the old version, by the rules of a hop. */
export function* stateAfterOldRefresh(upgrade: Upgrade): Deciding<Observed<State>> {
  const refreshed = yield* refreshOnOldVersion(upgrade);
  if (!refreshed.value) return refreshed;
  const { start } = upgrade;
  const { state, findings } = compareRefresh(start, refreshed.value.state);
  return { value: withRecordsFrom(start, state, new Set(troublesIn(findings, refreshed.value.errors).keys())) };
}

/** What a mere refresh, with no upgrade, makes of the baseline. */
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
