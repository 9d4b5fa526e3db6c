import type { ProjectOptions, RunSummary } from "../core/options.js";
import { fullNameOf, parseStackName, SELF_MANAGED } from "../core/state/stack-references.js";
import { findProject } from "../project/project.js";
import { RunStore, type StoredRun } from "../runs/run-store.js";

/** A project's runs, newest first. It needs Pulumi only to learn the default organization. */
export async function history(options: ProjectOptions): Promise<RunSummary[]> {
  const runs = await new RunStore(await findProject(options.cwd ?? "."), options).list();
  const defaultOrganization = async (): Promise<string | undefined> => {
    const { withProject } = await import("./open-project.js");
    return withProject(options, { restoring: true }, ({ backend }) => backend.defaultOrganization());
  };
  return (await runsOfStacks(runs, options, defaultOrganization)).map(summarize);
}

export function summarize({ directory, record }: StoredRun): RunSummary {
  const { id, outcome, startedAt, finishedAt, targets } = record;
  const stacks = record.stacks.map(({ name, from }) => ({ name, from }));
  return { id, outcome, startedAt, finishedAt, targets: [...targets], stacks, directory };
}

/** The runs that each named stack was part of. */
export async function runsOfStacks(
  runs: readonly StoredRun[],
  { stacks = [] }: ProjectOptions,
  defaultOrganization: () => Promise<string | undefined>,
): Promise<readonly StoredRun[]> {
  if (stacks.length === 0 || runs.length === 0) return runs;
  const names = [...stacks, ...runs.flatMap(({ record }) => record.stacks.map(({ name }) => name))];
  const organizations = names.map((name) => parseStackName(name).organization);
  const isMixed = organizations.includes(undefined) && organizations.some((each) => each && each !== SELF_MANAGED);
  const organization = isMixed ? await defaultOrganization() : undefined;
  return runs.filter(({ record }) => {
    const inFull = (name: string): string => fullNameOf(name, record.project, organization);
    return stacks.every((named) => record.stacks.some(({ name }) => inFull(name) === inFull(named)));
  });
}
