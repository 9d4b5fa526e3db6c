import type { ProjectOptions, UpgradeOptions } from "../../core/options.js";
import { describePaths, isBlocked } from "../../core/path/describe-paths.js";
import { versionsLeftByFailedUp } from "../../core/path/hazards.js";
import type { ProviderPath } from "../../core/path/hops.js";
import { startingState } from "../../core/path/requests.js";
import { type Reached, type Report, reportOf, type StackReport, stackReport, type Target } from "../../core/report.js";
import type { Program } from "../../project/program.js";
import type { Backend, ExportedStack } from "../../pulumi/backend.js";
import type { Plugins } from "../../pulumi/plugins.js";
import { type Digests, dependencyDigests } from "../../runs/changeset.js";
import type { Events } from "../../system/event-sender.js";
import { type MoveTools, planMove, type StackMove } from "./plan-move.js";
import { checkOptions, requireNoPendingOperations } from "./preflight.js";
import { exportStack, selectStacks } from "./select-stacks.js";

/** Its `stack` is as the hops start from it: with the versions from `--from`, where its state records none. */
export interface PreparedStack extends StackMove {
  /** The stack exactly as it was exported. */
  exported: ExportedStack;
  /** The stack is on the targets already. It is written only if a hop to that same version cures or migrates something. */
  isOnlyChecked: boolean;
  /** The stack's report, as far as its paths tell it. */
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

interface PrepareTools extends MoveTools {
  backend: Backend;
  plugins: Plugins;
  events: Events;
}

type PrepareOptions = UpgradeOptions & ProjectOptions;

/** The first phase: reads the stacks, settles the targets and computes the paths. It writes nothing. */
export async function prepare(tools: PrepareTools, options: PrepareOptions, reached: Reached): Promise<Prepared> {
  const { program, events } = tools;
  await checkOptions(program, options);
  const filesBefore = await dependencyDigests(program);
  const task = { name: "inspect", label: "Export the state" } as const;
  const exportedStacks = await events.task(task, () => exportStacks(tools, options, reached));

  const stacks = exportedStacks.map((exported) => ({ ...exported, state: startingState(exported.state, options) }));
  const names = stacks.map(({ name }) => name);
  const { targets, moves, notices } = await planMove(tools, stacks, options, (settled) =>
    reached(reportOf(failedStacks(program, names), { targets: settled })),
  );

  const run: RunFacts = {
    project: program.project.name,
    targets,
    namedProviders: (options.targets ?? []).map(({ provider }) => provider),
    isProgramBehind: await program.isBehind(targets),
  };
  const prepared = moves.map((move, index) => {
    return { ...prepareStack(move, run), exported: exportedStacks[index] ?? move.stack };
  });
  const reports = prepared.map(({ report }) => report);
  return {
    names,
    filesBefore,
    targets,
    due: moves.some(({ paths }) => isBlocked(paths)) ? [] : prepared.filter(({ isDue }) => isDue),
    report: reportOf(reports, { targets, notices }),
  };
}

async function exportStacks(
  { program, backend, plugins, commands }: PrepareTools,
  options: PrepareOptions,
  reached: Reached,
): Promise<ExportedStack[]> {
  const { processes, pulumi } = program.checkout;
  const [names] = await processes.all([selectStacks(backend, options), pulumi.version()]);
  reached(reportOf(failedStacks(program, names)));
  const exporting = backend.readEach(names, (name) => exportStack(backend, name, options));
  // The list of plugins is needed later, and is fetched while the exports run.
  processes.background(plugins.list());
  const stacks = await exporting;
  for (const stack of stacks) requireNoPendingOperations(stack, commands);
  return stacks;
}

/** The stacks as they are reported if the run fails before their paths are known. */
function failedStacks({ project }: Program, names: readonly string[]): StackReport[] {
  return names.map((name) => stackReport(project.name, name, "failed"));
}

/** The facts that are the same for every stack of a run. */
interface RunFacts {
  project: string;
  targets: Target[];
  /** The providers that the user has named with `--provider`. */
  namedProviders: string[];
  /** The program's manifest is still to be moved to the targets. */
  isProgramBehind: boolean;
}

function prepareStack(
  move: StackMove,
  { project, targets, namedProviders, isProgramBehind }: RunFacts,
): Omit<PreparedStack, "exported"> & { isDue: boolean } {
  const { stack, facts, paths } = move;
  // A stack that is on the target already must still be previewed if its program moves.
  const hasWork = paths.some(
    ({ bump, hops }) => hops.length > 0 || isProgramBehind || facts.componentVersions.has(bump.plugin.name),
  );
  const needsCheck = ({ bump: { plugin, to } }: ProviderPath): boolean =>
    namedProviders.includes(plugin.name) ||
    versionsLeftByFailedUp(stack.state, { provider: plugin.name, to }).length > 0;
  const isOnlyChecked = !hasWork && paths.some(needsCheck);
  const isDue = !isBlocked(paths) && (hasWork || isOnlyChecked);
  const described = describePaths({ ...stack, project, paths }, targets);
  const report: StackReport = isDue ? { ...described, status: "rehearsed" } : described;
  return { ...move, isDue, isOnlyChecked, report };
}
