import { distinctBy } from "../collections.js";
import type { Anomaly } from "../report.js";
import { resourcesOf, type State } from "../state/state.js";
import { renamed } from "../state/urn.js";
import { lastHopOf, placeOf } from "./anomalies.js";
import { previewAfterOldRefresh, previewOnOldVersion, stateAfterOldRefresh } from "./baseline.js";
import { asChanges } from "./changes.js";
import { type EngineError, errorsBeyond, isResourceFailure } from "./engine-errors.js";
import { renamesOf } from "./hop-findings.js";
import { isBookkeeping, isSameValue, visibleLeavesOf } from "./leaves.js";
import type { Deciding, Upgrade } from "./observations.js";
import { refreshOnOldVersion } from "./old-refresh.js";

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

/** Decides whose the errors are. */
export function* judgeFailure(failed: Failed): Deciding<Blame> {
  if (failed.during === "refresh")
    return { errors: ownErrors(failed, (yield* refreshOnOldVersion(failed)).value?.errors), drift: [] };

  const view = { commit: failed.baselineRef };
  const { value: baseline } = yield* previewOnOldVersion("baseline", view, failed);
  if (!baseline || baseline.errors.length > 0) return { errors: ownErrors(failed, baseline?.errors), drift: [] };

  const errors = ownErrors(failed, (yield* previewAfterOldRefresh(view, failed)).value?.errors);
  const drifted = distinctBy(
    failed.errors.filter((error) => !errors.includes(error)),
    ({ urn }) => urn,
  );
  const { value: refreshed = failed.start } = yield* stateAfterOldRefresh(failed);
  return { errors, drift: drifted.map((error) => driftAnomaly(error, refreshed, failed)) };
}

/** A provider's failure on a resource goes by outcome. An error of the program has no resource, so it goes by its words. */
function ownErrors({ errors, hops, during }: Failed, onOldVersion: readonly EngineError[] = []): EngineError[] {
  const renames = renamesOf(hops);
  const failing = new Set(onOldVersion.filter(isResourceFailure).map(({ urn }) => renamed(urn, renames)));
  // A preview stops at its first errors, so two may meet one fault on different resources.
  const byWords = onOldVersion.filter((error) => during === "preview" || !isResourceFailure(error));
  return errorsBeyond(errors, byWords).filter((error) => !isResourceFailure(error) || !failing.has(error.urn));
}

function driftAnomaly({ urn, message }: EngineError, refreshed: State, failed: Failed): Anomaly {
  const renames = renamesOf(failed.hops);
  const [deployed, live] = [failed.start, refreshed].map((state) =>
    resourcesOf(state).find((each) => !each.delete && renamed(each.urn, renames) === urn),
  );
  const inputs = deployed?.inputs ?? {};
  const leavesAgainst = (outputs = {}) =>
    Object.keys(inputs)
      .filter((name) => !isBookkeeping(name))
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
    cause: "cloud",
    refreshOnly: true,
    urn,
    paths: change?.paths ?? [],
    ...(change && { values: change.values }),
    ...placeOf(lastHopOf(urn, failed.bumps)),
    message: `Something was changed outside Pulumi, which a plain bump would not show yet. After a refresh, the preview fails on the old version too:\n${message}`,
    hint: `If something else manages it, as an autoscaler does, list ${which} in the resource's \`ignoreChanges\`. Otherwise put the outside change into the program. --accept-drift cannot pass a preview that fails.`,
  };
}
