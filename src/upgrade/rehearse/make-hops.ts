import { refreshAnomalies } from "../../core/gate/anomalies.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { failingBump } from "../../core/gate/error-anomaly.js";
import { endOf } from "../../core/gate/hop-findings.js";
import type { Deciding, MadeHop, Upgrade } from "../../core/gate/observations.js";
import {
  leavingOut,
  NO_LIMITS,
  type RefreshLimits,
  troublesOf,
  unreadNotices,
  withIgnoreChangesOf,
} from "../../core/gate/refresh-limits.js";
import type { Hop } from "../../core/path/hops.js";
import type { Anomaly } from "../../core/report.js";
import type { State } from "../../core/state/state.js";
import type { ProgramFacts } from "../prepare/find-paths.js";
import type { FailedHop, HopRequest } from "./hop.js";
import type { HopFailure, HopsMade, HopsStopped, Remedies } from "./remedies.js";

export interface Steps {
  hop(request: HopRequest): Promise<MadeHop | FailedHop>;
  /** `undefined` if the preview is not rehearsed. */
  preview(state: State, hops: readonly Hop[]): Promise<EngineLog | undefined>;
  decide<T>(deciding: Deciding<T>): Promise<T>;
  /** New facts, if a preview or the trouble with some resources shows that others are held than was thought. */
  correctHeld(evidence: {
    made: readonly MadeHop[];
    preview?: EngineLog;
    troubled: string[];
  }): Promise<ProgramFacts | undefined>;
}

/** The path was found for the wrong resources. */
export interface WrongPath {
  facts: ProgramFacts;
}

/** How far the hops have come. */
interface Progress {
  hops: readonly Hop[];
  made: MadeHop[];
  limits: RefreshLimits;
}

type Outcome =
  | WrongPath
  | { state: State; preview?: EngineLog }
  | { hop: Hop; anomalies: Anomaly[] }
  | Omit<HopFailure, "hops" | "made">;

/** Makes the hops and the preview. After a failure it changes the path, if it can, and goes on from what still holds. */
export async function makeHops(
  upgrade: Omit<Upgrade, "hops">,
  first: readonly Hop[],
  steps: Steps,
  remedies: Remedies,
): Promise<HopsMade | HopsStopped | WrongPath> {
  const progress: Progress = { hops: first, made: [], limits: NO_LIMITS };
  const withUnread = <T extends HopsMade | HopsStopped>(tried: T): T => ({
    ...tried,
    notices: [...unreadNotices(progress.made, progress.limits), ...tried.notices],
  });
  for (;;) {
    const outcome = await advance(upgrade, steps, progress);
    const { hops, made } = progress;
    if ("facts" in outcome) return outcome;
    if ("state" in outcome)
      return withUnread({ hops, attempts: made, notices: remedies.successes(hops), made, ...outcome });
    const next =
      "anomalies" in outcome
        ? ((await remedies.afterDamage(hops, outcome.hop)) ?? {
            hops,
            attempts: made,
            notices: [],
            anomalies: outcome.anomalies,
          })
        : await remedies.after({ ...outcome, hops, made: [...made] });
    if ("anomalies" in next) return withUnread(next);

    const changed = made.findIndex(({ hop }, index) => hop !== next[index]);
    progress.hops = next;
    if (changed >= 0) progress.made = made.slice(0, changed);
  }
}

/** Adds to the progress until the end or a failure. A hop is made again when its limits have changed. */
async function advance(upgrade: Omit<Upgrade, "hops">, steps: Steps, progress: Progress): Promise<Outcome> {
  for (;;) {
    const { hops, made, limits } = progress;
    const sofar = { ...upgrade, hops: made };
    const hop = hops[made.length];
    if (hop) {
      const result = await steps.hop({ hop, hops, made, limits });
      const troubled = [...troublesOf(result, sofar).keys()];
      const facts = troubled.length > 0 && (await steps.correctHeld({ made, troubled }));
      if (facts) return { facts };
      const narrower = await steps.decide(leavingOut(result, sofar, limits));
      if (narrower) {
        progress.limits = narrower;
        continue;
      }
      if (result.errors) return { attempt: result, errors: result.errors, during: "refresh" };
      progress.made = [...made, result];
      const anomalies = refreshAnomalies(result.findings, hop, upgrade.commands);
      if (anomalies.length > 0) return { hop, anomalies };
      continue;
    }

    const state = endOf(sofar);
    const preview = await steps.preview(state, hops);
    if (!preview) return { state };
    const { errors } = preview;
    const facts = await steps.correctHeld({ made, preview, troubled: errors.flatMap(({ urn }) => urn ?? []) });
    if (facts) return { facts };
    const ignoring = withIgnoreChangesOf(preview, sofar, limits);
    progress.limits = ignoring.limits;
    progress.made = made.slice(0, ignoring.standing);
    if (ignoring.standing < made.length) continue;
    if (errors.length === 0) return { state, preview };

    // A provider's error in the preview fails that provider's last hop.
    const bump = failingBump(errors, upgrade.bumps);
    return { attempt: made.findLast(({ hop }) => hop.bump === bump), errors, during: "preview", preview };
  }
}
