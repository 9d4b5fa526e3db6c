import { refreshAnomalies } from "../../core/gate/anomalies.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import type { Leg } from "../../core/path/route.js";
import type { Anomaly } from "../../core/report.js";
import { packageOf } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import { typeOf } from "../../core/state/urn.js";
import type { Baseline } from "./baseline.js";
import type { StackContext } from "./context.js";
import { configAt, hop, type MadeHop } from "./hop.js";
import { Remedies, type Setback } from "./remedies.js";
import type { Arrived, Stopped } from "./walked.js";

/** Makes the hops and the preview. After a failure it changes the path, if it can, and goes on from what still holds. */
export async function walk(
  context: StackContext,
  planned: readonly Leg[],
  baseline: Baseline,
): Promise<Arrived | Stopped> {
  const remedies = new Remedies(context, baseline);
  let legs = planned;
  let hops: MadeHop[] = [];
  for (;;) {
    const changed = hops.findIndex((made, index) => made.leg !== legs[index]);
    if (changed >= 0) hops = hops.slice(0, changed);

    const outcome = await advance(context, legs, hops);
    if ("anomalies" in outcome) return { legs, attempts: hops, notices: [], anomalies: outcome.anomalies };
    if ("state" in outcome) return { legs, attempts: hops, notices: remedies.successes(legs), hops, ...outcome };

    const next = await remedies.after(outcome, legs);
    if (next) legs = next;
    else return remedies.giveUp(outcome, legs, hops);
  }
}

/** Adds to `hops` until the end or a failure. */
async function advance(
  context: StackContext,
  legs: readonly Leg[],
  hops: MadeHop[],
): Promise<{ state: State; preview?: EngineLog } | { anomalies: Anomaly[] } | Setback> {
  const stateSoFar = (): State => hops.at(-1)?.state ?? context.stack.state;
  for (const leg of legs.slice(hops.length)) {
    const made = await hop(context, stateSoFar(), leg);
    if (made.errors) return { attempt: made, errors: made.errors, during: "refresh", culprit: "provider" };
    hops.push(made);
    const anomalies = refreshAnomalies(made.findings, leg);
    if (anomalies.length > 0) return { anomalies };
  }

  const { session, stack, scratch, copies, targets, canPreview } = context;
  const state = stateSoFar();
  const program = await copies.installed(targets);
  if (!canPreview) return { state };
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
  const failing = errors.flatMap(({ urn }) => (urn ? [packageOf(typeOf(urn))] : []));
  const blamed = hops.findLast(({ leg }) => failing.includes(leg.move.plugin.name));
  return { attempt: blamed ?? hops.at(-1), errors, during: "preview", culprit: blamed ? "provider" : "program" };
}
