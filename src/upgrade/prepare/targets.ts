import semver from "semver";
import { type PathSources, resolveVersion } from "../../catalogue/resolve-version.js";
import { UpgradeError, usageError } from "../../core/errors.js";
import type { Usage } from "../../core/gate/version-check.js";
import type { PathOptions, TargetRequest } from "../../core/options.js";
import { versionsAfterPin } from "../../core/path/component-packages.js";
import { versionsLeftByFailedUp } from "../../core/path/hazards.js";
import { type AskedVersions, heldResources, setHeldAside } from "../../core/path/held.js";
import { parseVersionRequest, statedVersions } from "../../core/path/requests.js";
import type { Target } from "../../core/report.js";
import { hasOnlyComponents, providersIn, useOf } from "../../core/state/providers.js";
import { resourcesOf, type State } from "../../core/state/state.js";
import type { Program, Versions } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { ProgramFacts } from "./find-paths.js";

/** Slower ways to learn the versions that neither the manifest nor the state tells. */
export interface ProgramQuestions {
  /** Previews the program, to see which versions it asks for. Absent for a command that must not run the program. */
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

  let inProgram = declared;
  if (deployed && (program.inline || lacksVersions(requests, declared))) {
    if (!questions.usages) {
      const message = "The project's files do not say which version the program is on, and `path` does not run it.";
      throw usageError(message, "Give --provider and --to.");
    }
    inProgram = versionsIn(await questions.usages(deployed), declared);
  }
  if (requests.length === 0) return targetsOfProgram(program, stacks, inProgram, { ...questions, allowDowngrade });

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

/** Whether the targets depend on a version that neither a request nor the manifest gives. */
function lacksVersions(requests: readonly TargetRequest[], declared: Versions): boolean {
  if (requests.length === 0) return declared.size === 0;
  return requests.some(({ provider, to }) => !to && !declared.has(provider));
}

/** The program's version of each provider on which any stack is behind it, in whole or in part. */
async function targetsOfProgram(
  program: Program,
  stacks: readonly ExportedStack[],
  inProgram: Versions,
  questions: MoveQuestions,
): Promise<Target[]> {
  const libraries = await librariesOf(program);
  const targets: Target[] = [];
  for (const [provider, to] of inProgram) {
    const isBehind = libraries.has(provider) ? isLibraryBehind : needsMove;
    for (const stack of stacks) {
      if (!(await isBehind(stack, { provider, to }, questions))) continue;
      targets.push({ provider, to });
      break;
    }
  }
  return targets;
}

type MoveQuestions = ProgramQuestions & Pick<PathOptions, "allowDowngrade">;

/** The component packages that have no plugin. A state need not show their names anywhere. */
async function librariesOf(program: Program): Promise<Set<string>> {
  const libraries = (await program.dependencies()).filter(({ isLibrary }) => isLibrary);
  return new Set(libraries.map(({ provider }) => provider));
}

/** Only git can tell which version of a library was deployed. Without that, every run would take it for a new target. */
async function isLibraryBehind(
  stack: ExportedStack,
  { provider, to }: Target,
  questions: MoveQuestions,
): Promise<boolean> {
  const deployed = await questions.deployedVersion(stack, provider);
  return deployed !== undefined && deployed !== to;
}

async function needsMove(stack: ExportedStack, { provider, to }: Target, questions: MoveQuestions): Promise<boolean> {
  const { state } = stack;
  if (hasOnlyComponents(state, provider)) return (await questions.deployedVersion(stack, provider)) !== to;
  const use = useOf(state, provider);
  if (!use) return false;
  if (versionsLeftByFailedUp(state, { provider, to }).length > 0) return true;

  const asked = use.versions.length > 1 ? versionsByUrn(await questions.usages?.(stack), provider) : undefined;
  const held = heldResources(state, provider, to, asked);
  const movingVersions = useOf(setHeldAside(state, { ...use, held }), provider)?.versions ?? [];
  if (movingVersions.some((version) => semver.gt(version, to))) return Boolean(questions.allowDowngrade);
  return movingVersions.some((version) => version !== to);
}

/** Gathers the facts about the program that are needed to find one stack's paths. */
export async function programFacts(
  program: Program,
  stack: ExportedStack,
  options: Omit<PathOptions, "targets"> & { targets: readonly Target[]; pinned?: readonly Target[] },
  questions: ProgramQuestions,
): Promise<ProgramFacts> {
  const declared = await program.declaredVersions();
  const stated = statedVersions(options);
  const asked = new Map<string, AskedVersions>();
  const componentVersions = new Map<string, string>();
  const libraries = await librariesOf(program);
  const { targets } = options;
  const moving = targets.map(({ provider }) => provider);
  for (const pin of options.pinned ?? []) {
    const versions = versionsAfterPin(stack.state, pin, moving);
    if (versions) asked.set(pin.provider, versions);
  }
  const pinned = options.pinned?.filter(({ provider }) => asked.has(provider));
  for (const { provider, to } of targets.filter(({ provider }) => !asked.has(provider))) {
    const current = declared.get(provider) ?? to;
    const isProgramOnTarget = current === to;
    if (libraries.has(provider) || hasOnlyComponents(stack.state, provider)) {
      let from = stated.get(provider);
      from ??= isProgramOnTarget ? await questions.deployedVersion(stack, provider) : current;
      // If the deployed version is not known, only a rehearsal can tell that there is nothing to do.
      if (from !== to || !isProgramOnTarget) componentVersions.set(provider, from ?? to);
    } else if (isProgramOnTarget && hasSeveralVersions(stack.state, provider)) {
      // If the program itself pins the resources that are on other versions, there is nothing to rehearse.
      const versions = versionsByUrn(await questions.usages?.(stack), provider);
      if (versions) asked.set(provider, versions);
    }
  }
  return { asked, componentVersions, pinned };
}

function hasSeveralVersions(state: State, provider: string): boolean {
  const versions = useOf(state, provider)?.versions ?? [];
  return versions.length > 1;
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

/** An inline program runs in the caller's process, so its only possible target is the version that is loaded there. */
function loadedVersion(provider: string, loaded: string, to: string | undefined): string {
  const request = parseVersionRequest(to ?? loaded);
  const isRequested = "exact" in request ? request.exact === loaded : semver.satisfies(loaded, request.range);
  if (isRequested) return loaded;
  throw usageError(
    `The inline program has loaded ${provider} ${loaded}, so that is the only possible target.`,
    `Install ${to} in the calling process first.`,
  );
}

/** The versions that a program has asked for in a preview. If the preview ended with an error, some may be missing. */
export interface ProgramUsages {
  usages: Usage[];
  error?: string;
}

/** The program's version of each provider: the one in its manifest, or else the newest that it asks for. */
export function versionsIn({ usages, error }: ProgramUsages, declared: Versions): Versions {
  if (error && usages.length === 0) throw new UpgradeError("command-failed", `The program does not run: ${error}`);
  const asked = usages.flatMap(({ provider, version }) => (version ? [[provider, version] as const] : []));
  const oldestFirst = asked.sort(([, a], [, b]) => semver.compare(a, b));
  return new Map([...oldestFirst, ...declared]);
}

/** A preview that failed gives no answer, because the resources that it missed would look as if the program had dropped them. */
export function versionsByUrn(asked: ProgramUsages | undefined, provider: string): AskedVersions | undefined {
  if (!asked || asked.error) return undefined;
  const usages = asked.usages.filter((usage) => usage.provider === provider);
  return new Map(usages.map(({ urn, version }) => [urn, version]));
}
