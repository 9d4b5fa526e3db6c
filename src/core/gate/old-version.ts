import { isDeepStrictEqual } from "node:util";
import { resourcesOf, type State } from "../state/state.js";
import type { EngineLog } from "./engine-log.js";
import { isNeed, type Need, type Observations, type Observed, type Upgrade } from "./observations.js";
import { whyNotOld } from "./version-check.js";

/** A preview counts for the old version only if it shows itself that it ran there. It may have failed. */
export function onOldVersion(observed: Observed<EngineLog>, { start, bumps }: Upgrade): Observed<EngineLog> {
  const [missing] = observed.value ? bumps.flatMap((bump) => whyNotOld(observed.value, bump, start) ?? []) : [];
  return missing ? { missing } : observed;
}

export function unlessFailed(observed: Observed<EngineLog>): Observed<EngineLog> {
  const [error] = observed.value?.errors ?? [];
  if (!error) return observed;
  const advice = "If the program has been edited for the target, name a commit from before that with --baseline.";
  return { missing: `The preview fails on the old version. ${advice}\n${error.message}` };
}

export function refreshedState({ refresh }: Observations): Need | Observed<State> {
  if (!refresh) return { needs: "refresh" };
  if (!refresh.value) return refresh;
  const { value } = refresh;
  return value.errors
    ? { missing: `The refresh fails on the old version: ${value.errors[0]?.message}` }
    : { value: value.state };
}

/** What a mere refresh, with no upgrade, makes of the preview. */
export function previewAfterRefresh(upgrade: Upgrade, seen: Observations): Need | Observed<EngineLog> {
  const refreshed = refreshedState(seen);
  if (isNeed(refreshed) || refreshed.missing !== undefined) return refreshed;
  const content = (state: State): unknown[] =>
    resourcesOf(state).map(({ urn, inputs, outputs }) => [urn, inputs, outputs]);
  const needs = isDeepStrictEqual(content(upgrade.start), content(refreshed.value)) ? "baseline" : "refreshedBaseline";
  const preview = seen[needs];
  return preview ? onOldVersion(preview, upgrade) : { needs };
}
