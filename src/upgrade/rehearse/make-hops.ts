import { refreshAnomalies } from "../../core/gate/anomalies.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { failingBump } from "../../core/gate/error-anomaly.js";
import type { MadeHop } from "../../core/gate/observations.js";
import type { Hop } from "../../core/path/hops.js";
import type { Anomaly } from "../../core/report.js";
import type { State } from "../../core/state/state.js";
import { configAt, makeHop, type StackContext } from "./hop.js";
import type { Observer } from "./observer.js";
import { type Arrived, type HopFailure, Remedies, type Stopped } from "./remedies.js";

/** Makes the hops and the preview. After a failure it changes the path, if it can, and goes on from what still holds. */
export async function walk(
  context: StackContext,
  planned: readonly Hop[],
  observer: Observer,
): Promise<Arrived | Stopped> {
  const remedies = new Remedies(context, observer);
  let hops = planned;
  let made: MadeHop[] = [];
  for (;;) {
    const changed = made.findIndex((result, index) => result.hop !== hops[index]);
    if (changed >= 0) made = made.slice(0, changed);

    const outcome = await advance(context, hops, made);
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

/** Adds to `hops` until the end or a failure. */
async function advance(
  context: StackContext,
  hops: readonly Hop[],
  made: MadeHop[],
): Promise<
  { state: State; preview?: EngineLog } | { hop: Hop; anomalies: Anomaly[] } | Omit<HopFailure, "hops" | "made">
> {
  const stateSoFar = (): State => made.at(-1)?.state ?? context.stack.state;
  for (const hop of hops.slice(made.length)) {
    const result = await makeHop(context, stateSoFar(), hop);
    if (result.errors) return { attempt: result, errors: result.errors, during: "refresh" };
    made.push(result);
    const anomalies = refreshAnomalies(result.findings, hop);
    if (anomalies.length > 0) return { hop, anomalies };
  }

  const { session, stack, scratch, copies, targets, bumps, canPreview, isInPlace } = context;
  const state = stateSoFar();
  const program = await copies.installed(targets);
  if (!canPreview || isInPlace) return { state };
  const preview = await session.task<EngineLog>(
    {
      name: "preview",
      stack: stack.name,
      label: "Preview the program on the target",
      succeeded: ({ errors }) => errors.length === 0,
    },
    () => scratch.preview(state, program, configAt(context, scratch.configText)),
  );
  const { errors } = preview;
  if (errors.length === 0) return { state, preview };

  // A provider's error in the preview fails that provider's last hop.
  const bump = failingBump(errors, bumps);
  return { attempt: made.findLast(({ hop }) => hop.bump === bump), errors, during: "preview" };
}
