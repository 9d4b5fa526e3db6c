import { learn } from "../../catalogue/learn.js";
import type { ProjectOptions, UpgradeOptions } from "../../core/options.js";
import { learnedPlan } from "../../core/repair/learned-plan.js";
import { type Notice, type Reached, type Report, reportOf } from "../../core/report.js";
import { type Changeset, editedPaths, fileChanges } from "../../runs/changeset.js";
import { concurrently } from "../../system/concurrently.js";
import { checkPlugins } from "../prepare/preflight.js";
import type { Prepared, PreparedStack } from "../prepare/prepare.js";
import { leftBehind } from "../prepare/select-stacks.js";
import { bisectStack } from "./bisect-stack.js";
import type { BaselineSource } from "./programs.js";
import { type Rehearsal, type RehearsalTools, rehearseStack } from "./rehearse-stack.js";
import { blockedBySource, offerRewrite, rewriteSource } from "./rewrite-source.js";

type Options = Omit<UpgradeOptions & ProjectOptions, "baseline"> & { baseline: BaselineSource };

interface Rehearsed {
  report: Report;
  changeset?: Changeset;
}

/** The second phase: rehearses each stack on copies. If all are clean, the result has what a commit would write. */
export async function rehearse(
  tools: RehearsalTools,
  prepared: Prepared,
  options: Options,
  reached: Reached,
): Promise<Rehearsed> {
  const program = tools.copies.original;
  for (const { paths } of prepared.due) await checkPlugins(program.project, tools.plugins, paths);
  if (!options.rewrite) {
    const { report, changeset } = await rehearseStacks(tools, prepared, options, reached);
    return {
      report: { ...report, notices: [...report.notices, ...offerRewrite(program, prepared, report.stacks)] },
      changeset,
    };
  }
  const { rewrite, notices } = await rewriteSource(tools, prepared);
  const noted = { ...prepared, report: { ...prepared.report, notices: [...prepared.report.notices, ...notices] } };
  const { report, changeset }: Rehearsed =
    rewrite.remaining.length > 0
      ? { report: blockedBySource(noted, rewrite) }
      : await rehearseStacks(tools, noted, options, reached);
  const diff = tools.redact(rewrite.diff);
  return { report: { ...report, rewrite: { ...rewrite, diff } }, changeset };
}

async function rehearseStacks(
  tools: RehearsalTools,
  { targets, due, names, filesBefore, report: prepared }: Prepared,
  options: Options,
  reached: Reached,
): Promise<Rehearsed> {
  const { backend, copies, releases } = tools;
  const program = copies.original;
  const copy = copies.start(targets);
  const behind = program.checkout.processes.background(leftBehind(backend, names, targets, options));

  const finished = new Map<PreparedStack, Rehearsal>();
  const inOrder = (): Rehearsal[] => due.flatMap((stack) => finished.get(stack) ?? []);
  const reportWith = (notices: readonly Notice[], files: string[] = []): Report => {
    const stacks = prepared.stacks.map(
      (each) => inOrder().find(({ report }) => report.name === each.name)?.report ?? each,
    );
    const error = inOrder().find((each) => each.error)?.error;
    return reportOf(stacks, { targets, notices: [...new Set([...prepared.notices, ...notices])], files, error });
  };
  const finish = (stack: PreparedStack, rehearsal: Rehearsal): void => {
    finished.set(stack, rehearsal);
    reached(reportWith([]));
  };
  const work = due.map((stack) => ({ stack, terms: { ...options, targets, seen: new Map() } }));
  await concurrently(work, options.concurrency ?? 1, async ({ stack, terms }) =>
    finish(stack, await rehearseStack(tools, stack, terms)),
  );
  // One at a time, since each removes the copies that it has tried.
  for (const { stack, terms } of options.bisect ? work : []) {
    const rehearsal = finished.get(stack);
    if (rehearsal?.report.status === "blocked") finish(stack, await bisectStack(tools, stack, rehearsal, terms));
  }
  const rehearsals = inOrder();

  // A search for a stop may have asked the registry since.
  const notices = [...releases.notices];
  // What the copy lacks may be why a rehearsal fails. If it could not be made, the stacks say so.
  notices.push(...((await copy.sources.catch(() => undefined))?.notices ?? []));
  const cleanHops = rehearsals.flatMap(({ change, hops }) => (change ? hops : []));
  const learned = [learnedPlan(cleanHops), ...new Set(rehearsals.map((each) => each.learned))].filter(
    (plan) => plan !== undefined,
  );
  if (options.learn) notices.push(...(await learn(options.learn, options.cwd, learned)));
  const stackChanges = rehearsals.flatMap(({ change }) => change ?? []);
  if (stackChanges.length < due.length) return { report: reportWith(notices) };

  const installed = await copy.installed;
  const files = fileChanges(program, filesBefore, installed.edits, stackChanges, copies.edits);
  notices.push(...installed.notices, ...(await behind));
  const changeset = { targets, stackChanges, files };
  return { report: reportWith(notices, editedPaths(files)), changeset };
}
