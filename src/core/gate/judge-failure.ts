import { distinctBy } from "../collections.js";
import type { Anomaly } from "../report.js";
import { resourcesOf, type State } from "../state/state.js";
import { lastHopOf, placeOf } from "./anomalies.js";
import { asChanges } from "./changes.js";
import { type EngineError, errorsBeyond } from "./engine-errors.js";
import { renamesOf } from "./hop-findings.js";
import { isSameValue, visibleLeavesOf } from "./leaves.js";
import { isNeed, type Need, type Observations, type Upgrade } from "./observations.js";
import { onOldVersion, previewAfterRefresh } from "./old-version.js";

/** A refresh or the preview has failed on the way to the target. */
export interface Failed extends Upgrade {
  errors: readonly EngineError[];
  during: "refresh" | "preview";
}

export interface Blame {
  /** The errors that the upgrade brings. If there are none, and no drift either, the stack was failing already. */
  errors: EngineError[];
  /** For the errors that the old version gives too, once the state is refreshed. */
  drift: Anomaly[];
}

/** Decides whose the errors are, or names the observation that it lacks for that. */
export function judgeFailure(failed: Failed, seen: Observations): Need | Blame {
  const without = (others?: readonly EngineError[]): EngineError[] => errorsBeyond(failed.errors, others);
  if (failed.during === "refresh")
    return seen.refresh ? { errors: without(seen.refresh.value?.errors), drift: [] } : { needs: "refresh" };

  if (!seen.baseline) return { needs: "baseline" };
  const baseline = onOldVersion(seen.baseline, failed).value;
  if (!baseline || baseline.errors.length > 0) return { errors: without(baseline?.errors), drift: [] };

  const refreshed = previewAfterRefresh(failed, seen);
  if (isNeed(refreshed)) return refreshed;
  const errors = without(refreshed.value?.errors);
  const drifted = failed.errors.filter((error) => !errors.includes(error));
  const result = seen.refresh?.value;
  const state = result && !result.errors ? result.state : failed.start;
  return { errors, drift: distinctBy(drifted, ({ urn }) => urn).map((error) => driftAnomaly(error, state, failed)) };
}

function driftAnomaly({ urn, message }: EngineError, refreshed: State, failed: Failed): Anomaly {
  const renames = renamesOf(failed.hops);
  const [deployed, live] = [failed.start, refreshed].map((state) =>
    resourcesOf(state).find((each) => !each.delete && (renames.get(each.urn) ?? each.urn) === urn),
  );
  const inputs = deployed?.inputs ?? {};
  const leavesAgainst = (outputs = {}) =>
    Object.keys(inputs)
      .filter((name) => !name.startsWith("__"))
      .flatMap((name) => visibleLeavesOf({ urn: "", paths: [], old: { inputs, outputs }, new: { inputs } }, name));
  // An output that never did spell its input exactly has not drifted.
  const always = new Map(leavesAgainst(deployed?.outputs).map((leaf) => [leaf.path.join(), leaf.before]));
  const leaves = leavesAgainst(live?.outputs).filter(
    ({ path, before }) => !isSameValue(always.get(path.join()), before),
  );
  const [change] = asChanges(
    leaves.map((leaf) => ({ kind: "update" as const, urn: urn ?? "", leaf })),
    failed,
  );
  const which = change ? change.paths.join(", ") : "the property";
  return {
    kind: "drift",
    urn,
    paths: change?.paths ?? [],
    ...(change && { values: change.values }),
    ...placeOf(lastHopOf(urn, failed.bumps)),
    message: `Something was changed outside Pulumi. After a refresh, the preview fails on the old version too:\n${message}`,
    hint: `If something else manages it, as an autoscaler does, list ${which} in the resource's \`ignoreChanges\`. Otherwise put the outside change into the program. --accept-drift cannot pass a preview that fails.`,
  };
}
