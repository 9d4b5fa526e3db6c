import { basename } from "node:path";
import { patchConfig } from "../../core/patch/patch-config.js";
import { describeHop, type Leg } from "../../core/path/hops.js";
import type { AppliedPatch, Notice, StackReport } from "../../core/report.js";
import { providerResources } from "../../core/state/providers.js";
import type { StackContext } from "./context.js";
import type { Arrived, Stopped } from "./walked.js";

/** The planned report, with the hops as they were made and what was noticed on the way. */
export function describeWalk(
  context: StackContext,
  { legs, attempts, notices }: Arrived | Stopped,
  planned: StackReport,
): StackReport {
  const config = describeConfigPatches(context, legs);
  const made = legs.map((leg) => attempts.find((attempt) => attempt.leg === leg)?.patched);
  return {
    ...planned,
    hops: legs.map((leg, index) =>
      describeHop(legs, leg, [...(made[index]?.applied ?? []), ...(config.patches.get(leg) ?? [])]),
    ),
    notices: [
      ...planned.notices,
      ...context.scratch.notices,
      ...made.flatMap((patched) => patched?.notices ?? []),
      ...config.notices,
      ...notices,
    ],
  };
}

/** Patches to the config file are listed with the hop that they fall due at, under the file's name. */
function describeConfigPatches(
  { stack }: StackContext,
  legs: readonly Leg[],
): { patches: Map<Leg, AppliedPatch[]>; notices: Notice[] } {
  const urn = basename(stack.configFile);
  const patches = new Map<Leg, AppliedPatch[]>();
  const notices: Notice[] = [];
  let text = stack.configText ?? "";
  for (const leg of legs) {
    const { provider, from, version } = describeHop(legs, leg);
    const patched = patchConfig(
      text,
      leg.move.rules.patches,
      { provider, from, version },
      providerResources(stack.state, provider),
    );
    text = patched.text;
    patches.set(
      leg,
      patched.applied.map(({ patch: { id, reason }, edits }) => ({ id, urn, reason, edits })),
    );
    for (const { patch } of patched.applied.filter(({ discarded }) => discarded)) {
      notices.push({ kind: "discarded", message: `${patch.id} discards a value in ${urn}.` });
    }
    for (const { id, reason } of patched.unapplied) {
      notices.push({
        kind: "not-checked",
        message: `${id} was not applied to ${urn}, where the value is a secret. Edit it with \`pulumi config\`: ${reason}`,
      });
    }
  }
  return { patches, notices };
}
