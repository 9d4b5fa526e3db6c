// Settles what the `rewrite` command reads: the project around its folder, or else all the projects and libraries below it.
import { relative } from "node:path";
import { glob } from "tinyglobby";
import { Catalogue } from "../catalogue/catalogue.js";
import { Releases } from "../catalogue/releases.js";
import { cached, distinctBy } from "../core/collections.js";
import { messageOf, unlessInterrupted, usageError } from "../core/errors.js";
import { own } from "../core/json.js";
import type { PathOptions, ProjectOptions, TargetRequest } from "../core/options.js";
import type { Notice, Target } from "../core/report.js";
import type { Program } from "../project/program.js";
import { type ProgramsBelow, programsBelow } from "../project/programs-below.js";
import { configFolderOf } from "../project/project.js";
import type { SourceText } from "../project/source-files.js";
import { exists, MAX_YAML_BYTES, readInput } from "../system/files.js";
import { groupPrograms, type ProgramBump, type ProgramGroup } from "./program-groups.js";
import type { RewritePass } from "./rewrite-program.js";
import { type DeclaredBump, declaredBump, requireForward } from "./source-bumps.js";
import { type Sources, sourcesOf, sourcesOfProgram } from "./sources.js";

export interface RewritePlan {
  programs: Program[];
  targets: Target[];
  passes: RewritePass[];
  notices: Notice[];
}

type PlanOptions = ProjectOptions & Pick<PathOptions, "targets" | "from">;

/** `opened` is the project around the command's folder or, if there is none, that folder in the form of a project. */
export async function planRewrite(
  opened: Program,
  requests: readonly TargetRequest[],
  options: PlanOptions,
): Promise<RewritePlan> {
  const { folder, file } = opened.project;
  const below = (await exists(file)) ? undefined : await requireProgramsBelow(opened, requests);
  const programs = below?.programs ?? [opened];
  const [first = opened] = programs;
  // The Node SDK is read for every language, so its releases are the ones that count.
  const releases = new Releases({
    installed: async () => [],
    published: (name) => first.releasesOnNpm(name),
    bridged: async () => [],
  });
  const plan: RewritePlan = { programs, targets: [], passes: [], notices: [...(below?.notices ?? [])] };
  const catalogues = new Map<Program, Promise<Catalogue>>();
  const sourcesByGroup = new Map<string, Promise<Sources>>();
  const readOnce = (group: ProgramGroup): Promise<Sources> => {
    const key = JSON.stringify(group.programs.map((program) => programs.indexOf(program)));
    return cached(sourcesByGroup, key, () =>
      below ? sourcesOf(group.programs, { folder, root: folder }, below.belongs) : sourcesOfProgram(opened),
    );
  };

  for (const request of requests) {
    const bumps: ProgramBump[] = [];
    for (const program of programs) {
      const catalogue = await cached(catalogues, program, () => Catalogue.open(program.project.folder, options));
      bumps.push({ program, bump: await declaredBump(program, { catalogue, releases }, request, options) });
    }
    plan.targets.push(...bumps.slice(0, 1).map(({ bump }) => ({ provider: request.provider, to: bump.to })));
    const { groups, notices } = groupPrograms(bumps, folder);
    plan.notices.push(...notices);
    for (const group of groups) {
      requireForward(group.bump);
      const sources = await readOnce(group);
      if (below && !namesProvider(sources, request.provider)) continue;
      const [program] = group.programs;
      const { stackConfigs, notices: unread } = await stackConfigsOf(group, folder);
      plan.passes.push({ program, bump: group.bump, sources, stackConfigs });
      plan.notices.push(...assumptionNotices(group.bump), ...unread);
    }
  }
  return { ...plan, notices: distinctBy([...releases.notices, ...plan.notices], ({ message }) => message) };
}

async function requireProgramsBelow(
  { project, checkout }: Program,
  requests: readonly TargetRequest[],
): Promise<ProgramsBelow> {
  const providers = requests.map(({ provider }) => provider);
  if (requests.some(({ to }) => !to)) throw usageError("Outside a project, give each --provider its --to.");
  const below = await programsBelow(project.folder, providers, checkout);
  if (below.programs.length > 0) return below;
  throw usageError(
    `There is no Pulumi.yaml in ${project.folder}, above it or below it, and no library there depends on ${providers.join(" or ")}.`,
    "Run in a Pulumi project or a repository, or name one with --cwd.",
  );
}

function namesProvider({ files, imported }: Sources, provider: string): boolean {
  return [...files, ...imported].some(({ text }) => text.replaceAll("_", "-").includes(provider));
}

function assumptionNotices({ plugin, from, to, isAssumed }: DeclaredBump): Notice[] {
  const message = `The project's files name no ${plugin.name} before ${to}, so the source is taken to be for ${from}. If it is for another version, give --from.`;
  return isAssumed ? [{ kind: "version", message }] : [];
}

/**
 * Pulumi.yaml can hold settings for all stacks, so it is among them. A file that cannot be read, such as one that
 * git-crypt has locked, does not keep the source from being rewritten.
 */
async function stackConfigsOf(
  { programs }: ProgramGroup,
  folder: string,
): Promise<{ stackConfigs: SourceText[]; notices: Notice[] }> {
  const stackConfigs: SourceText[] = [];
  const notices: Notice[] = [];
  for (const { project } of programs) {
    if (!(await exists(project.file))) continue;
    const ofStacks = await glob("Pulumi.*.{yaml,yml,json}", { cwd: configFolderOf(project), absolute: true });
    for (const file of [project.file, ...ofStacks.sort()]) {
      try {
        stackConfigs.push({ path: relative(folder, file), text: await readInput(file, MAX_YAML_BYTES) });
      } catch (error) {
        notices.push({ kind: "not-checked", message: `Not checked: a stack's config. ${messageOf(error)}` });
      }
    }
  }
  return { stackConfigs, notices };
}

/** Names the component packages that make resources of a provider with an SDK of their own, which the rewriter does not read. */
export async function componentNotices({ programs, passes }: RewritePlan): Promise<Notice[]> {
  const providers = [...new Set(passes.map(({ bump }) => bump.plugin.name))];
  const declared = await Promise.all(
    programs.map(async (program) => (await program.dependencies()).map((each) => ({ ...each, program }))),
  );
  const others = distinctBy(declared.flat(), ({ provider }) => provider).filter(
    ({ provider }) => !providers.includes(provider),
  );
  const notices = await Promise.all(
    others.map(async ({ program, provider, packageName, version }): Promise<Notice[]> => {
      const releases = await program
        .componentReleases(provider, version ?? "latest")
        .catch(unlessInterrupted(() => []));
      const used = providers.filter((name) => own(releases[0]?.requires, name));
      const message = `Not checked: what the program gives to ${packageName}, which makes resources of ${used.join(" and ")} on a version that it chooses.`;
      return used.length > 0 ? [{ kind: "not-checked", message }] : [];
    }),
  );
  return notices.flat();
}
