import type { PathSources } from "../catalogue/resolve-version.js";
import type { ProjectOptions } from "../core/options.js";
import { advisoriesFor } from "../core/path/compute-path.js";
import { hazardsOf } from "../core/path/hazards.js";
import { newestIn } from "../core/path/requests.js";
import type { Advisory, Notice } from "../core/report.js";
import { type ProviderUse, resourcesOn, usesIn } from "../core/state/providers.js";
import type { State } from "../core/state/state.js";
import { isInComponent } from "../core/state/urn.js";
import type { Versions } from "../project/program.js";
import { exportStack, selectStacks } from "../upgrade/prepare/select-stacks.js";
import { type ProgramUsages, versionsByUrn, versionsIn } from "../upgrade/prepare/targets.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import { previewUsages } from "../upgrade/rehearse/preview-usages.js";
import { type OpenProject, withProject } from "./open-project.js";

export interface ProviderStatus {
  provider: string;
  /** The versions in the state, oldest first. Empty if it records none. */
  state: string[];
  program?: string;
  /** The newest release that is not blocked for this stack. */
  newest?: string;
  /** The reasons why a `pulumi up` could do harm now. */
  hazards: string[];
  advisories: Advisory[];
}

export interface ProjectStatus {
  formatVersion: 1;
  stacks: { project: string; name: string; providers: ProviderStatus[] }[];
  notices: Notice[];
}

interface StatusOptions extends ProjectOptions {
  /** Decrypts the state to see which patches are due, and runs the program to learn the versions that no manifest gives. */
  thorough?: boolean;
}

/** Reports the versions of the named stacks, or else of all. Unless it is `thorough`, it needs no key to their secrets. */
export function status(options: StatusOptions): Promise<ProjectStatus> {
  return withProject(options, {}, async (opened) => {
    const { program, backend, releases, runs, scratch, events } = opened;
    const declared = await program.declaredVersions();
    const tools = { ...opened, copies: new Copies(program, options, scratch, events) };
    const names = await selectStacks(backend, { ...options, allStacks: !options.stacks?.length });
    const stacks = await backend.readEach(names, async (name) => {
      return { project: program.project.name, name, providers: await providersOfStack(tools, name, declared, options) };
    });
    const unchecked = uncheckedNotices(stacks.flatMap(({ providers }) => providers));
    return { formatVersion: 1, stacks, notices: [...(await runs.warnings()), ...unchecked, ...releases.notices] };
  });
}

async function providersOfStack(
  tools: OpenProject & { copies: Copies },
  name: string,
  declared: Versions,
  options: StatusOptions,
): Promise<ProviderStatus[]> {
  const { backend, processes } = tools;
  const decrypted = options.thorough ? await exportStack(backend, name, options) : undefined;
  const state = decrypted?.state ?? (await backend.stack(name).exportEncrypted());
  const uses = usesIn(state);

  const hasUndeclared = uses.some(({ plugin, versions }) => !declared.has(plugin.name) && versions.length > 0);
  const hasMixedVersions = uses.some(({ versions }) => versions.length > 1);
  const needsProgram = hasUndeclared || hasMixedVersions || uses.some((use) => mayBeHeld(state, use, declared));
  const asked = decrypted && needsProgram ? await previewUsages(tools, decrypted) : undefined;
  const inProgram = asked && hasUndeclared ? versionsIn(asked, declared) : declared;
  return processes.all(uses.map((use) => providerStatus(tools, state, use, inProgram, asked)));
}

/** Resources on another version than the program's may be kept there by a component, which only the program can tell. */
function mayBeHeld(state: State, { plugin, versions }: ProviderUse, declared: Versions): boolean {
  const others = versions.filter((version) => version !== declared.get(plugin.name));
  const resources = others.flatMap((version) => resourcesOn(state, plugin.name, version));
  return resources.length > 0 && resources.every(({ urn }) => isInComponent(urn));
}

function uncheckedNotices(providers: readonly ProviderStatus[]): Notice[] {
  const withoutVersion = providers.filter(({ program, state }) => !program || state.length === 0);
  const names = new Set(withoutVersion.map(({ provider }) => provider));
  return [...names].map((provider) => ({
    kind: "not-checked",
    message: `Not checked: whether program and state agree on ${provider}, since one of them gives no version.`,
  }));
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
  const nextVersion = program ?? versions.at(-1);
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
    advisories: nextVersion ? advisoriesFor(provider, versions, nextVersion, rules) : [],
  };
}
