import { refreshAnomalies } from "../../core/gate/anomalies.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { failingBump } from "../../core/gate/error-anomaly.js";
import type { MadeHop, Upgrade } from "../../core/gate/observations.js";
import type { Hop } from "../../core/path/hops.js";
import type { Anomaly } from "../../core/report.js";
import type { State } from "../../core/state/state.js";
import type { FailedHop } from "./hop.js";
import type { HopFailure, HopsMade, HopsStopped, Remedies } from "./remedies.js";

export interface Steps {
  hop(state: State, hop: Hop, hops: readonly Hop[]): Promise<MadeHop | FailedHop>;
  /** `undefined` if the preview is not rehearsed. */
  preview(state: State, hops: readonly Hop[]): Promise<EngineLog | undefined>;
}

/** Makes the hops and the preview. After a failure it changes the path, if it can, and goes on from what still holds. */
export async function makeHops(
  { start, bumps }: Pick<Upgrade, "start" | "bumps">,
  first: readonly Hop[],
  steps: Steps,
  remedies: Remedies,
): Promise<HopsMade | HopsStopped> {
  let hops = first;
  let made: MadeHop[] = [];
  for (;;) {
    const changed = made.findIndex((result, index) => result.hop !== hops[index]);
    if (changed >= 0) made = made.slice(0, changed);

    const outcome = await advance({ start, bumps }, steps, hops, made);
    if ("state" in outcome) return { hops, attempts: made, notices: remedies.successes(hops), made, ...outcome };
    const next =
      "anomalies" in outcome
        ? ((await remedies.afterDamage(hops, outcome.hop)) ?? {
            hops,
            attempts: made,
            notices: [],
            anomalies: outcome.anomalies,
          })
        : await remedies.after({ ...outcome, hops, made: [...made] });
    if ("anomalies" in next) return next;
    hops = next;
  }
}

/** Adds to `made` until the end or a failure. */
async function advance(
  { start, bumps }: Pick<Upgrade, "start" | "bumps">,
  steps: Steps,
  hops: readonly Hop[],
  made: MadeHop[],
): Promise<
  { state: State; preview?: EngineLog } | { hop: Hop; anomalies: Anomaly[] } | Omit<HopFailure, "hops" | "made">
> {
  const stateSoFar = (): State => made.at(-1)?.state ?? start;
  for (const hop of hops.slice(made.length)) {
    const result = await steps.hop(stateSoFar(), hop, hops);
    if (result.errors) return { attempt: result, errors: result.errors, during: "refresh" };
    made.push(result);
    const anomalies = refreshAnomalies(result.findings, hop);
    if (anomalies.length > 0) return { hop, anomalies };
  }

  const state = stateSoFar();
  const preview = await steps.preview(state, hops);
  if (!preview?.errors.length) return { state, preview };

  // A provider's error in the preview fails that provider's last hop.
  const { errors } = preview;
  const bump = failingBump(errors, bumps);
  return { attempt: made.findLast(({ hop }) => hop.bump === bump), errors, during: "preview" };
}
