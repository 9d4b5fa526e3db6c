import type { Expectations } from "../../core/gate/examine-preview.js";
import { patchConfig } from "../../core/patch/patch-config.js";
import { describeHop, type Leg, type Route } from "../../core/path/route.js";
import type { AppliedPatch, Notice, StackReport } from "../../core/report.js";
import { needsRealBackend, stackReferencesIn } from "../../core/state/stack-references.js";
import type { State } from "../../core/state/state.js";
import type { InspectedStack } from "../inspect.js";
import { Baseline } from "./baseline.js";
import type { RunContext, StackContext } from "./context.js";
import { configAt } from "./hop.js";
import { judge } from "./judge.js";
import { ScratchStack } from "./scratch-stack.js";
import { type Arrived, type Stopped, walk } from "./walk.js";

/** What a commit would write for one stack, and what its confirming preview may show. */
export interface Outcome {
  stack: InspectedStack;
  /** Absent if the state is on the target already. */
  state?: State;
  configText: string | undefined;
  expectations: Expectations;
}

export interface Rehearsal {
  report: StackReport;
  legs: readonly Leg[];
  /** Present if the rehearsal was clean. */
  outcome?: Outcome;
}

/** Steps 3 to 5 for one stack: hop, preview and judge, all on copies. `planned` is its report before any of that. */
export async function rehearse(
  run: RunContext,
  stack: InspectedStack,
  routes: readonly Route[],
  planned: StackReport,
): Promise<Rehearsal> {
  const { session, copies, targets, options } = run;
  const { programFolder } = await copies.start(targets).project;
  const scratch = await ScratchStack.create(session, stack, programFolder);
  const elsewhere = stackReferencesIn(stack.state)
    .filter(needsRealBackend)
    .map(({ name }) => name);
  const context = { ...run, stack, scratch, moves: routes.map(({ move }) => move), canPreview: elsewhere.length === 0 };
  const baseline = new Baseline(context);

  const walked = await walk(
    context,
    routes.flatMap(({ legs }) => legs),
    baseline,
  );
  const { legs } = walked;
  const report = describeWalk(context, walked, planned);
  if (walked.anomalies) return { legs, report: { ...report, status: "blocked", anomalies: walked.anomalies } };

  const { expectations, notices, ...verdict } = await judge(context, walked, baseline);
  const judged = { ...report, ...verdict, notices: [...report.notices, ...notices] };
  if (!context.canPreview) {
    const isDeferred = judged.status === "rehearsed" && options.previewInPlace && !options.dryRun;
    const why = `It needs ${elsewhere.join(", ")}, which only the real backend has.`;
    judged.notices.push(
      isDeferred
        ? { kind: "project", message: `The preview is not rehearsed, so the one after the import decides. ${why}` }
        : { kind: "not-checked", message: `Not checked: the preview. ${why}` },
    );
    if (judged.status === "rehearsed" && !isDeferred) {
      const reason =
        "The hops are clean, but the preview cannot be rehearsed. With --preview-in-place, a real run previews the real stack and rolls back on an anomaly.";
      return { legs, report: { ...judged, status: "inconclusive", reason } };
    }
  }
  if (judged.status !== "rehearsed") return { legs, report: judged };
  const state = legs.length > 0 ? walked.state : undefined;
  return {
    legs,
    report: judged,
    outcome: { stack, state, configText: configAt(context, stack.configText), expectations },
  };
}

function describeWalk(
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
  const urn = stack.configFile.slice(stack.configFile.lastIndexOf("/") + 1);
  const patches = new Map<Leg, AppliedPatch[]>();
  const notices: Notice[] = [];
  let text = stack.configText ?? "";
  for (const leg of legs) {
    const { provider, from, version } = describeHop(legs, leg);
    const patched = patchConfig(text, leg.move.rules.patches, { provider, from, version });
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
