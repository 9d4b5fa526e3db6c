import { judge, type Rehearsed } from "../../core/gate/judge.js";
import type { Leg, Route } from "../../core/path/hops.js";
import type { StackReport } from "../../core/report.js";
import { needsRealBackend, stackReferencesIn } from "../../core/state/stack-references.js";
import type { InspectedStack } from "../../pulumi/backend.js";
import type { StackChange } from "../../runs/changeset.js";
import { type RunContext, upgradeOf } from "../rehearsal/context.js";
import { describeWalk } from "../rehearsal/describe-walk.js";
import { configAt } from "./hop.js";
import { walk } from "./make-hops.js";
import { Observer } from "./observer.js";
import { ScratchStack } from "./scratch-stack.js";

export interface Rehearsal {
  report: StackReport;
  legs: readonly Leg[];
  /** Present if the rehearsal was clean. */
  change?: StackChange;
}

/** Steps 3 to 5 for one stack: hop, preview and judge, all on copies. `planned` is its report before any of that. */
export async function rehearse(
  run: RunContext,
  stack: InspectedStack,
  routes: readonly Route[],
  planned: StackReport,
): Promise<Rehearsal> {
  const { session, copies, targets, options } = run;
  const scratch = await ScratchStack.create(session, stack, await copies.start(targets).sources);
  const elsewhere = stackReferencesIn(stack.state)
    .filter(needsRealBackend)
    .map(({ name }) => name);
  const canPreview = elsewhere.length === 0;
  const isInPlace = Boolean(options.previewInPlace && !options.dryRun);
  const context = { ...run, stack, scratch, moves: routes.map(({ move }) => move), canPreview, isInPlace };
  const observer = new Observer(context);

  const walked = await walk(
    context,
    routes.flatMap(({ legs }) => legs),
    observer,
  );
  const { legs } = walked;
  const report = describeWalk(context, walked, planned);
  if (walked.anomalies) return { legs, report: { ...report, status: "blocked", anomalies: walked.anomalies } };

  const rehearsed: Rehearsed = {
    ...upgradeOf(context, walked.hops),
    preview: walked.preview ?? (options.previewInPlace ? "in-place" : "none"),
    acceptDrift: options.acceptDrift ?? false,
  };
  const { expectations, notices, ...verdict } = await observer.decide((seen) => judge(rehearsed, seen));
  const judged = { ...report, ...verdict, notices: [...report.notices, ...notices] };
  const why = canPreview ? "" : ` It needs ${elsewhere.join(", ")}, which only the real backend has.`;
  if (isInPlace && judged.status === "rehearsed") {
    const message = `The preview is not rehearsed, so the one after the import decides.${why}`;
    judged.notices.push({ kind: "project", message });
  } else if (!walked.preview) {
    judged.notices.push({ kind: "not-checked", message: `Not checked: the preview.${why}` });
    const reason =
      "The hops are clean, but the preview cannot be rehearsed. With --preview-in-place, a real run previews the real stack and rolls back on an anomaly.";
    if (judged.status === "rehearsed") return { legs, report: { ...judged, status: "inconclusive", reason } };
  }
  if (judged.status !== "rehearsed") return { legs, report: judged };
  const state = legs.length > 0 ? walked.state : undefined;
  return {
    legs,
    report: judged,
    change: { stack, state, configText: configAt(context, stack.configText), expectations },
  };
}
