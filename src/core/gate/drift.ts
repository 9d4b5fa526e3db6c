// A refresh also brings in what was changed outside Pulumi. Such drift is told from the upgrade's effects by refreshing
// on the old version, and previewing there.

import { type Baseline, previewAfterOldRefresh, unlessFailed } from "./baseline.js";
import type { Difference } from "./changes.js";
import { comparePlans } from "./compare-plans.js";
import type { EngineLog } from "./engine-log.js";
import { byLeaf, type Excused } from "./excuses.js";
import { knownFrom } from "./explain-by-baseline.js";
import { renamesOf } from "./hop-findings.js";
import type { Deciding, Observed, Upgrade, View } from "./observations.js";
import { inTermsOf } from "./planned.js";

/** The differences that a refresh brings on the old version too, as excuses for the same ones on the target. */
export function* driftOf(target: EngineLog, view: View, upgrade: Upgrade): Deciding<Observed<Excused[]>> {
  const refreshed = unlessFailed(yield* previewAfterOldRefresh(view, upgrade));
  if (!refreshed.value) return refreshed;
  const aligned = inTermsOf(target, refreshed.value, renamesOf(upgrade.hops));
  return { value: knownFrom(aligned, "drift") };
}

/**
 * Keeps those differences between records that remain when the old version is refreshed too. Drift can change a record,
 * as when it hides a resource on which another one depends.
 */
export function* apartFromDrift(
  differences: readonly Difference[],
  target: EngineLog,
  { view, isSameSource }: Baseline,
  upgrade: Upgrade,
): Deciding<readonly Difference[]> {
  const { value: refreshed } = unlessFailed(yield* previewAfterOldRefresh(view, upgrade));
  if (!refreshed) return differences;
  const reference = { preview: inTermsOf(target, refreshed, renamesOf(upgrade.hops)), isSameSource };
  const remainingAt = byLeaf(comparePlans(target, reference).differences);
  return differences.filter((difference) => remainingAt(difference).length > 0);
}
