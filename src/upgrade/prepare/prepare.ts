import type { ProjectOptions, UpgradeOptions } from "../../core/options.js";
import { describePaths, isBlocked } from "../../core/path/describe-paths.js";
import type { ProviderPath } from "../../core/path/hops.js";
import { startingState } from "../../core/path/requests.js";
import { type Reached, type Report, reportOf, type StackReport, stackReport, type Target } from "../../core/report.js";
import type { Program } from "../../project/program.js";
import type { Backend, ExportedStack } from "../../pulumi/backend.js";
import type { Plugins } from "../../pulumi/plugins.js";
import { type Digests, dependencyDigests } from "../../runs/changeset.js";
import type { Events } from "../../system/event-sender.js";
import { findPaths, type PathStart, type PathTools, type ProgramFacts } from "./find-paths.js";
import { checkOptions, requireNoPendingOperations } from "./preflight.js";
import { exportStack, selectStacks } from "./select-stacks.js";
import { type ProgramQuestions, programFacts, resolveTargets } from "./targets.js";

export interface PreparedStack {
  /** With the versions that the state itself lacks. */
  stack: ExportedStack;
  exported: ExportedStack;
  facts: ProgramFacts;
  paths: ProviderPath[];
  /** It is recorded on the targets already, and is written only if a hop to that same version turns out to cure it. */
  isOnlyChecked: boolean;
  /** As far as its paths tell. */
  report: StackReport;
}

export interface Prepared {
  names: string[];
  /** The manifests and lockfiles, as the run found them. */
  filesBefore: Digests;
  targets: Target[];
  /** The stacks to rehearse. There are none if any stack's path is blocked. */
  due: PreparedStack[];
  report: Report;
}

interface PrepareTools extends PathTools {
  program: Program;
  backend: Backend;
  plugins: Plugins;
  events: Events;
  questions: ProgramQuestions;
}

/** The first phase: reads the stacks, settles the targets and computes the paths. It writes nothing. */
export async function prepare(
  { program, backend, plugins, catalogue, releases, events, commands, questions }: PrepareTools,
  options: UpgradeOptions & ProjectOptions,
  reached: Reached,
): Promise<Prepared> {
  const { project, processes, pulumi } = program.checkout;
  await checkOptions(program, options);
  const filesBefore = await dependencyDigests(program);
  let unread: StackReport[] = [];
  const found = await events.task({ name: "inspect", label: "Export the state" }, async () => {
    const [names] = await processes.all([selectStacks(backend, options), pulumi.version()]);
    unread = names.map((name) => stackReport(project.name, name, "failed"));
    reached(reportOf(unread));
    const reading = backend.readEach(names, (name) => exportStack(backend, name, options));
    processes.background(plugins.list());
    for (const stack of await reading) requireNoPendingOperations(stack, commands);
    return reading;
  });
  const stacks = found.map((stack) => ({ ...stack, state: startingState(stack.state, options) }));
  const targets = await resolveTargets(program, { catalogue, releases }, stacks, options, questions);
  reached(reportOf(unread, { targets }));

  const states = stacks.map(({ state }) => state);
  const starts: (PathStart & { stack: ExportedStack; facts: ProgramFacts })[] = [];
  for (const stack of stacks)
    starts.push({
      stack,
      state: stack.state,
      facts: await programFacts(program, stack, { ...options, targets }, questions),
    });
  const allPaths = await findPaths({ catalogue, releases, commands }, starts, targets, options);
  const isProgramBehind = await program.isBehind(targets);
  const named = (options.targets ?? []).map(({ provider }) => provider);
  const prepared = starts.map(({ stack, facts }, index) => {
    const paths = allPaths[index] ?? [];
    // A stack that is on the target already must still be previewed if its program moves.
    const hasWork = ({ bump, hops }: ProviderPath): boolean =>
      hops.length > 0 || isProgramBehind || facts.componentVersions.has(bump.plugin.name);
    const isOnlyChecked = !paths.some(hasWork) && paths.some(({ bump }) => named.includes(bump.plugin.name));
    const isDue = !isBlocked(paths) && (paths.some(hasWork) || isOnlyChecked);
    const report = describePaths({ ...stack, project: project.name, paths }, targets);
    return {
      stack,
      exported: found[index] ?? stack,
      facts,
      paths,
      isDue,
      isOnlyChecked,
      report: isDue ? { ...report, status: "rehearsed" as const } : report,
    };
  });
  const reports = prepared.map(({ report }) => report);
  const notices = [...catalogue.noticesFor(states), ...releases.notices];
  return {
    names: stacks.map(({ name }) => name),
    filesBefore,
    targets,
    due: allPaths.some(isBlocked) ? [] : prepared.filter(({ isDue }) => isDue),
    report: reportOf(reports, { targets, notices }),
  };
}
