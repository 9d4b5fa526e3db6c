import type { Session } from "../../actions/open-project.js";
import type { Draft } from "../../actions/reporting.js";
import type { UpgradeOptions } from "../../core/options.js";
import { describePaths } from "../../core/path/describe-paths.js";
import type { ProviderPath } from "../../core/path/hops.js";
import { type StackReport, stackReport, type Target } from "../../core/report.js";
import { dependencyOn, isPinned } from "../../project/program.js";
import { type ExportedStack, inspectStack, requireNoPendingOperations } from "../../pulumi/backend.js";
import type { Copies } from "../rehearse/copies.js";
import { findPaths } from "./find-paths.js";
import { forEachStack, selectStacks } from "./select-stacks.js";
import { previewedUsages, resolveTargets } from "./targets.js";

export interface PlannedStack {
  stack: ExportedStack;
  paths: ProviderPath[];
  /** Its status is `rehearsed` if there is something to rehearse. */
  report: StackReport;
}

/** Steps 1 and 2: reads the stacks, settles the targets and computes the paths. The draft keeps pace. */
export async function planStacks(
  session: Session,
  copies: Copies,
  options: UpgradeOptions,
  draft: Draft,
): Promise<PlannedStack[]> {
  const stacks = await session.task({ name: "inspect", label: "Export the state" }, () => inspect(session, draft));
  const targets = await resolveTargets(session, stacks, options, (stack) => previewedUsages(session, copies, stack));
  draft.targets = targets;

  const states = stacks.map(({ state }) => state);
  const routesByStack = await findPaths(session, states, targets, options);
  const movesProgram = await isProgramBehind(session, targets);
  const planned = stacks.map((stack, index): PlannedStack => {
    const paths = routesByStack[index] ?? [];
    const report = describePaths({ ...stack, project: session.project.name, paths }, targets);
    // A stack that is on the target already must still be previewed if its program moves.
    const mustRehearse = report.status === "up-to-date" && movesProgram && paths.length > 0;
    return { stack, paths, report: mustRehearse ? { ...report, status: "rehearsed" } : report };
  });
  draft.stacks = planned.map(({ report }) => report);
  draft.notices = [...session.catalogue.noticesFor(states), ...session.releases.notices];
  return planned;
}

async function inspect(session: Session, draft: Draft): Promise<ExportedStack[]> {
  const [names] = await session.all([selectStacks(session), session.pulumi.version()]);
  draft.stacks = names.map((name) => stackReport(session.project.name, name, "failed"));
  const reading = forEachStack(session, names, (name) => inspectStack(session, name));
  session.background(session.plugins.list());
  const stacks = await reading;
  stacks.forEach(requireNoPendingOperations);
  return stacks;
}

export async function isProgramBehind({ program }: Session, targets: readonly Target[]): Promise<boolean> {
  const dependencies = await program.dependencies();
  return targets.some(({ provider, to }) => {
    const dependency = dependencyOn(dependencies, provider);
    return dependency !== undefined && !isPinned(dependency, to);
  });
}
