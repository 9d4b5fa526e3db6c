import type { ProjectOptions } from "../core/options.js";
import { advisoriesFor } from "../core/path/compute-path.js";
import { hazardsOf } from "../core/path/hazards.js";
import { newestIn } from "../core/path/requests.js";
import type { Advisory, Notice } from "../core/report.js";
import { type ProviderUse, usesIn } from "../core/state/providers.js";
import type { State } from "../core/state/state.js";
import { inspectStack } from "../pulumi/backend.js";
import { rulesOf } from "../upgrade/prepare/find-paths.js";
import { forEachStack, selectStacks } from "../upgrade/prepare/select-stacks.js";
import {
  type Asked,
  askedOf,
  declaredVersions,
  previewedUsages,
  type Versions,
  versionsIn,
} from "../upgrade/prepare/targets.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import { Session } from "./open-project.js";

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
  return Session.use({ ...options, allStacks: !options.stacks?.length }, {}, async (session) => {
    const declared = await declaredVersions(session);
    const copies = new Copies(session);
    const stacks = await forEachStack(session, await selectStacks(session), async (name) => {
      const stack = options.thorough ? await inspectStack(session, name) : undefined;
      const state = stack?.state ?? (await session.store(name).exportEncrypted());
      const uses = usesIn(state);
      const isUndeclared = uses.some(({ plugin, versions }) => !declared.has(plugin.name) && versions.length > 0);
      const mustAsk = stack && (isUndeclared || uses.some(({ versions }) => versions.length > 1));
      const asked = mustAsk ? await previewedUsages(session, copies, stack) : undefined;
      const inProgram = asked && isUndeclared ? versionsIn(asked, declared) : declared;
      const providers = await session.all(uses.map((use) => providerStatus(session, state, use, inProgram, asked)));
      return { project: session.project.name, name, providers };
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
    return {
      formatVersion: 1,
      stacks,
      notices: [...(await session.runs.warnings()), ...unchecked, ...session.releases.notices],
    };
  });
}

async function providerStatus(
  session: Session,
  state: State,
  { plugin, versions }: ProviderUse,
  inProgram: Versions,
  asked: Asked | undefined,
): Promise<ProviderStatus> {
  const provider = plugin.name;
  const rules = await rulesOf(session, plugin, [state]);
  const program = inProgram.get(provider);
  const heading = program ?? versions.at(-1);
  return {
    provider,
    state: versions,
    program,
    newest: newestIn("*", [...(await session.releases.of(plugin, rules)), ...versions], rules),
    hazards: hazardsOf(state, {
      provider,
      inState: versions,
      inProgram: program,
      asked: askedOf(asked, provider),
      rules,
    }),
    advisories: heading ? advisoriesFor(provider, versions, heading, rules) : [],
  };
}
