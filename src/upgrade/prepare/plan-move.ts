// Settles a run's targets and each stack's paths to them. An upgrade and the `path` command share this.
import type { PathOptions } from "../../core/options.js";
import type { ProviderPath } from "../../core/path/hops.js";
import type { Notice, Target } from "../../core/report.js";
import type { Program } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import { heldBackNotices, withPinnedProviders } from "./component-targets.js";
import { findPaths, type PathTools, type ProgramFacts } from "./find-paths.js";
import { type ProgramQuestions, programFacts, resolveTargets } from "./targets.js";

export interface MoveTools extends PathTools {
  program: Program;
  questions: ProgramQuestions;
}

export interface StackMove {
  stack: ExportedStack;
  facts: ProgramFacts;
  paths: ProviderPath[];
}

export interface PlannedMove {
  targets: Target[];
  /** In the order of the stacks that were given. */
  moves: StackMove[];
  notices: Notice[];
}

/** `onTargets` is called as soon as the targets are known, so that a later failure can name them. */
export async function planMove(
  tools: MoveTools,
  stacks: readonly ExportedStack[],
  options: PathOptions,
  onTargets: (targets: Target[]) => void,
): Promise<PlannedMove> {
  const { program, questions, catalogue, releases } = tools;
  const states = stacks.map(({ state }) => state);
  const requested = await resolveTargets(program, tools, stacks, options, questions);
  const { targets, pinned, notices } = await withPinnedProviders(program, states, requested);
  onTargets(targets);
  const heldBack = program.checkout.processes.background(heldBackNotices(tools, stacks, targets));

  const inspected: Omit<StackMove, "paths">[] = [];
  for (const stack of stacks) {
    inspected.push({ stack, facts: await programFacts(program, stack, { ...options, targets, pinned }, questions) });
  }
  const starts = inspected.map(({ stack, facts }) => ({ state: stack.state, ...facts }));
  const allPaths = await findPaths(tools, starts, targets, options);
  return {
    targets,
    moves: inspected.map((each, index) => ({ ...each, paths: allPaths[index] ?? [] })),
    notices: [...catalogue.noticesFor(states), ...releases.notices, ...notices, ...(await heldBack)],
  };
}
