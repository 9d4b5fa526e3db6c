import type { Anomaly, AnomalyKind } from "../report.js";
import { NO_REFRESH_HINT, refreshOnly } from "./anomalies.js";
import { hasSameRecords } from "./baseline.js";
import { differencesIn } from "./changes.js";
import { endOf } from "./hop-findings.js";
import { ask, type Deciding, type Upgrade, type View } from "./observations.js";

const KINDS_IN_PREVIEW: readonly AnomalyKind[] = ["create", "update", "replace", "delete", "output", "error"];

/**
 * Marks the anomalies that come only with the refresh. They are found by previewing the target on the state as it was
 * exported, which is what a plain bump of the SDK would do.
 */
export function* markRefreshOnly(
  anomalies: readonly Anomaly[],
  upgrade: Upgrade,
  { view = {}, hasRefreshFailed = false }: { view?: View; hasRefreshFailed?: boolean },
): Deciding<Anomaly[]> {
  const hopsChangedNothing = !hasRefreshFailed && hasSameRecords(upgrade.start, endOf(upgrade));
  if (hopsChangedNothing || !anomalies.some(canBeMarked)) return [...anomalies];

  const { value: plainBump } = yield* ask({ about: "preview", purpose: "plainBump", view, state: upgrade.start });
  if (!plainBump || plainBump.errors.length > 0) return [...anomalies];
  const changedByPlainBump = new Set(differencesIn(plainBump).map(({ urn }) => urn));
  return anomalies.map((anomaly) => {
    if (!canBeMarked(anomaly) || changedByPlainBump.has(anomaly.urn ?? "")) return anomaly;
    return refreshOnly(hasRefreshFailed ? { ...anomaly, hint: `${anomaly.hint} ${NO_REFRESH_HINT}` } : anomaly);
  });
}

function canBeMarked(anomaly: Anomaly): boolean {
  return KINDS_IN_PREVIEW.includes(anomaly.kind) && !anomaly.refreshOnly;
}
