import { basename } from "node:path";
import { judge, type Rehearsed } from "../../core/gate/judge.js";
import { patchConfig } from "../../core/patch/patch-config.js";
import { describeHop, type Hop, type ProviderPath } from "../../core/path/hops.js";
import type { AppliedPatch, Notice, StackReport } from "../../core/report.js";
import { providerResources } from "../../core/state/providers.js";
import { needsRealBackend, stackReferencesIn } from "../../core/state/stack-references.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { StackChange } from "../../runs/changeset.js";
import { configAt, type RunContext, type StackContext, upgradeOf } from "./hop.js";
import { walk } from "./make-hops.js";
import { Observer } from "./observer.js";
import type { Arrived, Stopped } from "./remedies.js";
import { ScratchStack } from "./scratch-stack.js";

export interface Rehearsal {
  report: StackReport;
  hops: readonly Hop[];
  /** Present if the rehearsal was clean. */
  change?: StackChange;
}

/** Steps 3 to 5 for one stack: hop, preview and judge, all on copies. `planned` is its report before any of that. */
export async function rehearse(
  run: RunContext,
  stack: ExportedStack,
  paths: readonly ProviderPath[],
  planned: StackReport,
): Promise<Rehearsal> {
  const { session, copies, targets, options } = run;
  const scratch = await ScratchStack.create(session, stack, await copies.start(targets).sources);
  const elsewhere = stackReferencesIn(stack.state)
    .filter(needsRealBackend)
    .map(({ name }) => name);
  const canPreview = elsewhere.length === 0;
  const isInPlace = Boolean(options.previewInPlace && !options.dryRun);
  const context = { ...run, stack, scratch, bumps: paths.map(({ bump }) => bump), canPreview, isInPlace };
  const observer = new Observer(context);

  const walked = await walk(
    context,
    paths.flatMap(({ hops }) => hops),
    observer,
  );
  const { hops } = walked;
  const report = describeWalk(context, walked, planned);
  if (walked.anomalies) return { hops, report: { ...report, status: "blocked", anomalies: walked.anomalies } };

  const rehearsed: Rehearsed = {
    ...upgradeOf(context, walked.made),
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
    if (judged.status === "rehearsed") return { hops, report: { ...judged, status: "inconclusive", reason } };
  }
  if (judged.status !== "rehearsed") return { hops, report: judged };
  const state = hops.length > 0 ? walked.state : undefined;
  return {
    hops,
    report: judged,
    change: { stack, state, configText: configAt(context, stack.configText), expectations },
  };
}

/** The planned report, with the hops as they were made and what was noticed on the way. */
export function describeWalk(
  context: StackContext,
  { hops, attempts, notices }: Arrived | Stopped,
  planned: StackReport,
): StackReport {
  const config = describeConfigPatches(context, hops);
  const result = hops.map((hop) => attempts.find((attempt) => attempt.hop === hop)?.patched);
  return {
    ...planned,
    hops: hops.map((hop, index) =>
      describeHop(hops, hop, [...(result[index]?.applied ?? []), ...(config.patches.get(hop) ?? [])]),
    ),
    notices: [
      ...planned.notices,
      ...context.scratch.notices,
      ...result.flatMap((patched) => patched?.notices ?? []),
      ...config.notices,
      ...notices,
    ],
  };
}

/** Patches to the config file are listed with the hop that they fall due at, under the file's name. */
function describeConfigPatches(
  { stack }: StackContext,
  hops: readonly Hop[],
): { patches: Map<Hop, AppliedPatch[]>; notices: Notice[] } {
  const urn = basename(stack.configFile);
  const patches = new Map<Hop, AppliedPatch[]>();
  const notices: Notice[] = [];
  let text = stack.configText ?? "";
  for (const hop of hops) {
    const { provider, from, version } = describeHop(hops, hop);
    const patched = patchConfig(
      text,
      hop.bump.rules.patches,
      { provider, from, version },
      providerResources(stack.state, provider),
    );
    text = patched.text;
    patches.set(
      hop,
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
