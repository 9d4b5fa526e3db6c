import type { ProjectOptions } from "../core/options.js";
import { advisoriesFor } from "../core/path/compute-path.js";
import { hazardsOf } from "../core/path/hazards.js";
import { newestIn } from "../core/path/requests.js";
import type { Advisory, Notice } from "../core/report.js";
import { type ProviderUse, usesIn } from "../core/state/providers.js";
import type { State } from "../core/state/state.js";
import type { Versions } from "../project/program.js";
import type { PathSources } from "../upgrade/prepare/find-paths.js";
import { exportStack, selectStacks } from "../upgrade/prepare/select-stacks.js";
import { type ProgramUsages, versionsByUrn, versionsIn } from "../upgrade/prepare/targets.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import { previewUsages } from "../upgrade/rehearse/preview-usages.js";
import { withProject } from "./open-project.js";

export interface ProviderStatus {
  provider: string;
  /** Oldest first; empty if the state records no version. */
  state: string[];
  program?: string;
  /** The newest release that is not blocked for this stack. */
  newest?: string;
  /** Why a `pulumi up` could do harm now. */
  hazards: string[];
  advisories: Advisory[];
}

export interface ProjectStatus {
  formatVersion: 1;
  stacks: { project: string; name: string; providers: ProviderStatus[] }[];
  notices: Notice[];
}

/**
 * Where each stack stands; all of the project's, unless some are named. It needs no key to the secrets, unless `thorough`
 * has it decrypt the state for the patches, and run the program for the versions that no manifest gives.
 */
export function status(options: ProjectOptions & { thorough?: boolean }): Promise<ProjectStatus> {
  return withProject(options, {}, async (opened) => {
    const { program, backend, catalogue, releases, runs, scratch, processes, events } = opened;
    const declared = await program.declaredVersions();
    const copies = new Copies(program, options, scratch, events);
    const names = await selectStacks(backend, { ...options, allStacks: !options.stacks?.length });
    const stacks = await backend.readEach(names, async (name) => {
      const stack = options.thorough ? await exportStack(backend, name, options) : undefined;
      const state = stack?.state ?? (await backend.stack(name).exportEncrypted());
      const uses = usesIn(state);
      const isUndeclared = uses.some(({ plugin, versions }) => !declared.has(plugin.name) && versions.length > 0);
      const mustAsk = stack && (isUndeclared || uses.some(({ versions }) => versions.length > 1));
      const asked = mustAsk ? await previewUsages({ ...opened, copies }, stack) : undefined;
      const inProgram = asked && isUndeclared ? versionsIn(asked, declared) : declared;
      const providers = await processes.all(
        uses.map((use) => providerStatus({ catalogue, releases }, state, use, inProgram, asked)),
      );
      return { project: program.project.name, name, providers };
    });

    const unknown = stacks
      .flatMap(({ providers }) => providers)
      .filter(({ program, state }) => !program || state.length === 0);
    const unchecked = [...new Set(unknown.map(({ provider }) => provider))].map(
      (provider): Notice => ({
        kind: "not-checked",
        message: `Not checked: whether program and state agree on ${provider}, since one of them gives no version.`,
      }),
    );
    const notices = [...(await runs.warnings()), ...unchecked, ...releases.notices];
    return { formatVersion: 1, stacks, notices };
  });
}

async function providerStatus(
  { catalogue, releases }: PathSources,
  state: State,
  { plugin, versions }: ProviderUse,
  inProgram: Versions,
  asked: ProgramUsages | undefined,
): Promise<ProviderStatus> {
  const provider = plugin.name;
  const rules = await catalogue.rulesFor(plugin, [state]);
  const program = inProgram.get(provider);
  const heading = program ?? versions.at(-1);
  return {
    provider,
    state: versions,
    program,
    newest: newestIn("*", [...(await releases.of(plugin, rules)), ...versions], rules),
    hazards: hazardsOf(state, {
      provider,
      inState: versions,
      inProgram: program,
      asked: versionsByUrn(asked, provider),
      rules,
    }),
    advisories: heading ? advisoriesFor(provider, versions, heading, rules) : [],
  };
}
