import semver from "semver";
import { UpgradeError, usageError } from "../../core/errors.js";
import type { Usage } from "../../core/gate/version-check.js";
import type { PathOptions, TargetRequest } from "../../core/options.js";
import { type AskedVersions, heldResources, setHeldAside } from "../../core/path/held.js";
import { parseVersionRequest, statedVersions } from "../../core/path/requests.js";
import type { Target } from "../../core/report.js";
import { hasOnlyComponents, providersIn, useOf } from "../../core/state/providers.js";
import { resourcesOf, type State } from "../../core/state/state.js";
import type { Program, Versions } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import { type PathSources, type ProgramFacts, resolveVersion } from "./find-paths.js";

/** For what neither the manifest nor the state tells. */
export interface ProgramQuestions {
  /** Runs the program. Absent for a command that must not. */
  usages?(stack: ExportedStack): Promise<ProgramUsages>;
  /** The version of a package in the commit that the stack was deployed from, if that can be had. */
  deployedVersion(stack: ExportedStack, name: string): Promise<string | undefined>;
}

/** Decides which providers move, and to which exact versions. */
export async function resolveTargets(
  program: Program,
  sources: PathSources,
  stacks: readonly ExportedStack[],
  { targets: requests = [], allowDowngrade }: PathOptions,
  questions: ProgramQuestions,
): Promise<Target[]> {
  const states = stacks.map(({ state }) => state);
  const deployed = stacks.find(({ state }) => resourcesOf(state).length > 0);
  const declared = await program.declaredVersions();
  requireKnown(requests, states, declared);

  const isUndeclared =
    requests.length === 0 ? declared.size === 0 : requests.some(({ provider, to }) => !to && !declared.has(provider));
  const mustAsk = deployed && (isUndeclared || program.inline);
  const inProgram = mustAsk ? versionsIn(await (questions.usages ?? refuseToRun)(deployed), declared) : declared;
  if (requests.length === 0) return bumped(stacks, inProgram, allowDowngrade, questions);

  const targets: Target[] = [];
  for (const { provider, to } of requests) {
    const current = inProgram.get(provider);
    if (program.inline && current) targets.push({ provider, to: loadedVersion(provider, current, to) });
    else if (to) targets.push({ provider, to: await resolveVersion(sources, states, provider, to) });
    else if (current) targets.push({ provider, to: current });
    else if (deployed) throw usageError(`The program pins no ${provider}.`, "Name the target with --to.");
  }
  return targets;
}

function refuseToRun(): never {
  const message = "The project's files do not say which version the program is on, and `path` does not run it.";
  throw usageError(message, "Give --provider and --to.");
}

/** The providers that the program is ahead of any stack on, in whole or in part. */
async function bumped(
  stacks: readonly ExportedStack[],
  inProgram: Versions,
  allowDowngrade: boolean | undefined,
  questions: ProgramQuestions,
): Promise<Target[]> {
  const isBehind = async (stack: ExportedStack, provider: string, to: string): Promise<boolean> => {
    const { state } = stack;
    if (hasOnlyComponents(state, provider)) return (await questions.deployedVersion(stack, provider)) !== to;
    const use = useOf(state, provider);
    if (!use) return false;
    const asked = use.versions.length > 1 ? versionsByUrn(await questions.usages?.(stack), provider) : undefined;
    const held = heldResources(state, provider, to, asked);
    const moving = useOf(setHeldAside(state, { ...use, held }), provider)?.versions ?? [];
    const isPast = moving.some((version) => semver.gt(version, to));
    return isPast ? Boolean(allowDowngrade) : moving.some((version) => version !== to);
  };
  const targets: Target[] = [];
  for (const [provider, to] of inProgram) {
    let isDue = false;
    for (const stack of stacks) isDue ||= await isBehind(stack, provider, to);
    if (isDue) targets.push({ provider, to });
  }
  return targets;
}

/** What a stack's paths need to know of the program. */
export async function programFacts(
  program: Program,
  stack: ExportedStack,
  { targets, ...options }: Omit<PathOptions, "targets"> & { targets: readonly Target[] },
  questions: ProgramQuestions,
): Promise<ProgramFacts> {
  const declared = await program.declaredVersions();
  const stated = statedVersions({ ...options, targets });
  const asked = new Map<string, AskedVersions>();
  const componentVersions = new Map<string, string>();
  for (const { provider, to } of targets) {
    const current = declared.get(provider) ?? to;
    if (hasOnlyComponents(stack.state, provider)) {
      const from =
        stated.get(provider) ?? (current === to ? await questions.deployedVersion(stack, provider) : current);
      // If the version is not known, only a rehearsal can tell that there is nothing to do.
      if (from !== to || current !== to) componentVersions.set(provider, from ?? to);
    } else if (current === to && (useOf(stack.state, provider)?.versions.length ?? 0) > 1) {
      // Whether there is anything to rehearse at all depends on the answer.
      const versions = versionsByUrn(await questions.usages?.(stack), provider);
      if (versions) asked.set(provider, versions);
    }
  }
  return { asked, componentVersions };
}

/** A mistyped name must not pass as "nothing to do". */
function requireKnown(requests: readonly TargetRequest[], states: readonly State[], declared: Versions): void {
  const used = [...new Set(states.flatMap(providersIn))];
  const unknown = requests.find(({ provider }) => !used.includes(provider) && !declared.has(provider));
  if (!unknown || states.every((state) => resourcesOf(state).length === 0)) return;
  throw usageError(
    `Neither the state nor the program uses a provider named ${unknown.provider}.`,
    `The state has: ${used.join(", ") || "none"}.`,
  );
}

function loadedVersion(provider: string, loaded: string, to: string | undefined): string {
  const request = parseVersionRequest(to ?? loaded);
  if ("exact" in request ? request.exact === loaded : semver.satisfies(loaded, request.range)) return loaded;
  throw usageError(
    `The inline program has loaded ${provider} ${loaded}, so that is the only possible target.`,
    `Install ${to} in the calling process first.`,
  );
}

/** What a preview has shown of a program's versions. With an error, it may not have shown all. */
export interface ProgramUsages {
  usages: Usage[];
  error?: string;
}

/** The newest that the program asks for of each provider, unless its manifest says. */
export function versionsIn({ usages, error }: ProgramUsages, declared: Versions): Versions {
  if (error && usages.length === 0) throw new UpgradeError("command-failed", `The program does not run: ${error}`);
  const asked = usages.flatMap(({ provider, version }) => (version ? [[provider, version] as const] : []));
  return new Map([...asked.sort(([, a], [, b]) => semver.compare(a, b)), ...declared]);
}

/** Half an answer is none, since it would leave the rest to look like resources that the program no longer has. */
export function versionsByUrn(asked: ProgramUsages | undefined, provider: string): AskedVersions | undefined {
  const usages = asked?.error ? undefined : asked?.usages.filter((usage) => usage.provider === provider);
  return usages && new Map(usages.map(({ urn, version }) => [urn, version]));
}
