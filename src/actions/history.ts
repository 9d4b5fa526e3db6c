import type { ProjectOptions, RunSummary } from "../core/options.js";
import { fullNameOf, parseStackName, SELF_MANAGED } from "../core/state/stack-references.js";
import { findProject } from "../project/project.js";
import { RunStore, type StoredRun } from "../runs/run-store.js";

/** A project's runs, newest first. It needs Pulumi only to learn the default organization. */
export async function history(options: ProjectOptions): Promise<RunSummary[]> {
  const project = await findProject(options.cwd ?? ".");
  const runs = await new RunStore(project, options).list();
  const defaultOrganization = async (): Promise<string | undefined> => {
    const { withProject } = await import("./open-project.js");
    return withProject(options, { restoring: true }, ({ backend }) => backend.defaultOrganization());
  };
  const selected = await runsOfStacks(runs, options, defaultOrganization);
  return selected.map(summarize);
}

export function summarize({ directory, record }: StoredRun): RunSummary {
  const { id, outcome, startedAt, finishedAt, targets } = record;
  const stacks = record.stacks.map(({ name, from }) => ({ name, from }));
  return { id, outcome, startedAt, finishedAt, targets: [...targets], stacks, directory };
}

/** The runs that include all of the named stacks. */
export async function runsOfStacks(
  runs: readonly StoredRun[],
  { stacks = [] }: ProjectOptions,
  defaultOrganization: () => Promise<string | undefined>,
): Promise<readonly StoredRun[]> {
  if (stacks.length === 0 || runs.length === 0) return runs;
  const recordedNames = runs.flatMap(({ record }) => record.stacks.map(({ name }) => name));
  const organization = mixesBareAndCloudNames([...stacks, ...recordedNames]) ? await defaultOrganization() : undefined;
  return runs.filter(({ record }) => {
    const inFull = (name: string): string => fullNameOf(name, record.project, organization);
    return stacks.every((named) => record.stacks.some(({ name }) => inFull(name) === inFull(named)));
  });
}

/** Only such a mix needs the default organization to tell whether two names mean the same stack. */
function mixesBareAndCloudNames(names: readonly string[]): boolean {
  const organizations = names.map((name) => parseStackName(name).organization);
  const hasCloudName = organizations.some((organization) => organization && organization !== SELF_MANAGED);
  return hasCloudName && organizations.includes(undefined);
}
