import type { ProjectOptions, RunSummary } from "../core/options.js";
import { isSameStack } from "../core/state/stack-references.js";
import { findProject } from "../project/project.js";
import { RunStore, type StoredRun } from "../runs/run-store.js";

/** A project's runs, newest first. It needs no Pulumi. */
export async function history(options: ProjectOptions): Promise<RunSummary[]> {
  const runs = await new RunStore(await findProject(options.cwd ?? "."), options).list();
  return runs.filter((run) => concerns(run, options)).map(summarize);
}

export function summarize({ directory, record }: StoredRun): RunSummary {
  const { id, outcome, startedAt, finishedAt, targets } = record;
  const stacks = record.stacks.map(({ name, from }) => ({ name, from }));
  return { id, outcome, startedAt, finishedAt, targets, stacks, directory };
}

/** Whether each stack that was named was part of the run. */
export function concerns({ record }: StoredRun, { stacks = [] }: ProjectOptions): boolean {
  return stacks.every((name) => record.stacks.some((stack) => isSameStack(stack.name, name)));
}
