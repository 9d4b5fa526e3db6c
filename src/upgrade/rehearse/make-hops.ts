import { refreshAnomalies } from "../../core/gate/anomalies.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { failingMove } from "../../core/gate/error-anomaly.js";
import type { MadeHop } from "../../core/gate/observations.js";
import type { Leg } from "../../core/path/hops.js";
import type { Anomaly } from "../../core/report.js";
import type { State } from "../../core/state/state.js";
import { configAt, hop, type StackContext } from "./hop.js";
import type { Observer } from "./observer.js";
import { type Arrived, Remedies, type Setback, type Stopped } from "./remedies.js";

/** Makes the hops and the preview. After a failure it changes the path, if it can, and goes on from what still holds. */
export async function walk(
  context: StackContext,
  planned: readonly Leg[],
  observer: Observer,
): Promise<Arrived | Stopped> {
  const remedies = new Remedies(context, observer);
  let legs = planned;
  let hops: MadeHop[] = [];
  for (;;) {
    const changed = hops.findIndex((made, index) => made.leg !== legs[index]);
    if (changed >= 0) hops = hops.slice(0, changed);

    const outcome = await advance(context, legs, hops);
    if ("state" in outcome) return { legs, attempts: hops, notices: remedies.successes(legs), hops, ...outcome };
    const next =
      "anomalies" in outcome
        ? ((await remedies.afterDamage(legs, outcome.leg)) ?? {
            legs,
            attempts: hops,
            notices: [],
            anomalies: outcome.anomalies,
          })
        : await remedies.after({ ...outcome, legs, hops: [...hops] });
    if ("anomalies" in next) return next;
    legs = next;
  }
}

/** Adds to `hops` until the end or a failure. */
async function advance(
  context: StackContext,
  legs: readonly Leg[],
  hops: MadeHop[],
): Promise<
  { state: State; preview?: EngineLog } | { leg: Leg; anomalies: Anomaly[] } | Omit<Setback, "legs" | "hops">
> {
  const stateSoFar = (): State => hops.at(-1)?.state ?? context.stack.state;
  for (const leg of legs.slice(hops.length)) {
    const made = await hop(context, stateSoFar(), leg);
    if (made.errors) return { attempt: made, errors: made.errors, during: "refresh" };
    hops.push(made);
    const anomalies = refreshAnomalies(made.findings, leg);
    if (anomalies.length > 0) return { leg, anomalies };
  }

  const { session, stack, scratch, copies, targets, moves, canPreview, isInPlace } = context;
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
  const move = failingMove(errors, moves);
  return { attempt: hops.findLast(({ leg }) => leg.move === move), errors, during: "preview" };
}
