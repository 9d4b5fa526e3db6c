import { isInterruption, UpgradeError } from "../../core/errors.js";
import { isResourceFailure } from "../../core/gate/engine-errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { renamesOf } from "../../core/gate/hop-findings.js";
import { judgePlan } from "../../core/gate/judge-plan.js";
import type { MadeHop } from "../../core/gate/observations.js";
import type { RefreshLimits } from "../../core/gate/refresh-limits.js";
import type { Hop } from "../../core/path/hops.js";
import type { RemedyTerms, Stopped } from "../../core/repair/remedies.js";
import type { Anomaly } from "../../core/report.js";
import { isDefaultProvider, isReadable } from "../../core/state/providers.js";
import { resourcesOf, type State } from "../../core/state/state.js";
import { parseUrn, renamed, reversed } from "../../core/state/urn.js";
import { makeHops, type PathRunner } from "./make-hops.js";
import type { Observer } from "./observer.js";

export interface PastFailure {
  anomalies: readonly Anomaly[];
  made: readonly MadeHop[];
  preview?: EngineLog;
}

interface LookingTools {
  runner: PathRunner;
  observer: Observer;
  previewOnly(state: State, hops: readonly Hop[], only: readonly string[]): Promise<EngineLog>;
}

/**
 * A provider that fails on some resources stops the rehearsal before the others are previewed. This makes the rest of the
 * path without those, so that one run shows all that stands in the way. The stack is blocked whatever it finds.
 */
export async function lookPastFailure(
  { hops, failure }: Stopped,
  limits: RefreshLimits,
  { runner, observer, previewOnly }: LookingTools,
  terms: RemedyTerms & { acceptDrift: boolean },
): Promise<PastFailure | undefined> {
  if (!failure?.attempt || !failure.errors.every(isResourceFailure)) return undefined;
  const toStart = reversed(renamesOf([...new Set([...failure.made, failure.attempt])]));
  const failing = new Set(failure.errors.map(({ urn = "" }) => renamed(urn, toStart)));
  if (!resourcesOf(terms.start).some((resource) => isReadable(resource) && !failing.has(resource.urn)))
    return undefined;

  const failingNames = new Set([...failing].map((urn) => parseUrn(urn).name));
  let only: string[] = [];
  const withoutFailing: PathRunner = {
    ...runner,
    correctHeld: async () => undefined,
    preview(state, path) {
      // A default provider's URN holds its version, so the baseline's preview would not find that target.
      const urns = resourcesOf(state).flatMap(({ urn }) => (isDefaultProvider(urn) ? [] : urn));
      // A patch may have changed a failing resource's type, but never its name.
      only = urns.filter((urn) => !failingNames.has(parseUrn(urn).name));
      return previewOnly(state, path, only);
    },
  };
  const unread = new Map([...limits.unread, ...[...failing].map((urn) => [urn, "failed"] as const)]);
  const made = failure.made.filter(({ hop }, index) => hop === hops[index]);
  try {
    const tried = await makeHops({ hops, made, limits: { ...limits, unread } }, withoutFailing, {
      ...terms,
      searchStops: false,
    });
    if (!("result" in tried)) return undefined;
    const { result } = tried;
    if (result.kind === "stopped") {
      return { anomalies: result.anomalies, made: result.failure?.made ?? made, preview: result.failure?.preview };
    }
    if (!result.preview) return undefined;
    const judged = await observer.decide(
      judgePlan(result.preview, { only }, { ...terms, hops: result.made }),
      result.hops,
    );
    return { anomalies: judged.findings.anomalies, made: result.made, preview: judged.preview };
  } catch (error) {
    // The failure that is known already is the one to report.
    if (isInterruption(error) || !(error instanceof UpgradeError)) throw error;
    return undefined;
  }
}
