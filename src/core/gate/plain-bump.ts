import type { Anomaly, AnomalyKind } from "../report.js";
import { NO_REFRESH_HINT, refreshOnly } from "./anomalies.js";
import { hasSameRecords } from "./baseline.js";
import { asChanges, differencesIn } from "./changes.js";
import { endOf } from "./hop-findings.js";
import { ask, type Deciding, type Upgrade, type View } from "./observations.js";

const IN_A_PREVIEW: readonly AnomalyKind[] = ["create", "update", "replace", "delete", "output", "error"];

/** Marks the anomalies that the target does not show on the state as it was, which is what a plain bump would preview. */
export function* markRefreshOnly(
  anomalies: readonly Anomaly[],
  upgrade: Upgrade,
  { view = {}, hasRefreshFailed = false }: { view?: View; hasRefreshFailed?: boolean },
): Deciding<Anomaly[]> {
  const mayBe = (anomaly: Anomaly): boolean => IN_A_PREVIEW.includes(anomaly.kind) && !anomaly.refreshOnly;
  const hasChangedNothing = !hasRefreshFailed && hasSameRecords(upgrade.start, endOf(upgrade));
  if (hasChangedNothing || !anomalies.some(mayBe)) return [...anomalies];

  const { value: plain } = yield* ask({ about: "preview", purpose: "plainBump", view, state: upgrade.start });
  if (!plain || plain.errors.length > 0) return [...anomalies];
  const changed = new Set(asChanges(differencesIn(plain), upgrade).map(({ urn }) => urn));
  return anomalies.map((anomaly) => {
    if (!mayBe(anomaly) || changed.has(anomaly.urn ?? "")) return anomaly;
    return refreshOnly(hasRefreshFailed ? { ...anomaly, hint: `${anomaly.hint} ${NO_REFRESH_HINT}` } : anomaly);
  });
}
