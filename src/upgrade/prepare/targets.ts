import semver from "semver";
import { UpgradeError, usageError } from "../../core/errors.js";
import type { Usage } from "../../core/gate/version-check.js";
import type { PathOptions, TargetRequest } from "../../core/options.js";
import { type VersionsInUse, versionsBehind } from "../../core/path/hazards.js";
import { parseVersionRequest } from "../../core/path/requests.js";
import type { Target } from "../../core/report.js";
import { providersIn, useOf } from "../../core/state/providers.js";
import { resourcesOf, type State } from "../../core/state/state.js";
import type { Program, Versions } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import { type PathSources, resolveVersion } from "./find-paths.js";

/** Decides which providers move, and to which exact versions. `ask` runs the program, for what no manifest tells. */
export async function resolveTargets(
  program: Program,
  sources: PathSources,
  stacks: readonly ExportedStack[],
  { targets: requests = [], allowDowngrade }: PathOptions,
  ask?: (stack: ExportedStack) => Promise<ProgramUsages>,
): Promise<Target[]> {
  const states = stacks.map(({ state }) => state);
  const deployed = stacks.find(({ state }) => resourcesOf(state).length > 0);
  const declared = await program.declaredVersions();
  requireKnown(requests, states, declared);

  const isUndeclared =
    requests.length === 0 ? declared.size === 0 : requests.some(({ provider, to }) => !to && !declared.has(provider));
  const mustAsk = deployed && (isUndeclared || program.inline);
  const inProgram = mustAsk ? versionsIn(await (ask ?? refuseToRun)(deployed), declared) : declared;
  if (requests.length === 0) return bumped(stacks, inProgram, allowDowngrade, ask);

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
  ask: ((stack: ExportedStack) => Promise<ProgramUsages>) | undefined,
): Promise<Target[]> {
  const isBehind = async (stack: ExportedStack, provider: string, to: string): Promise<boolean> => {
    const inState = useOf(stack.state, provider)?.versions ?? [];
    const newest = inState.at(-1);
    if (newest !== to) return Boolean(newest && (semver.gt(to, newest) || allowDowngrade));
    const asked = inState.length > 1 ? versionsByUrn(await ask?.(stack), provider) : undefined;
    return versionsBehind(stack.state, { provider, inState, inProgram: to, asked }).length > 0;
  };
  const targets: Target[] = [];
  for (const [provider, to] of inProgram) {
    let isDue = false;
    for (const stack of stacks) isDue ||= await isBehind(stack, provider, to);
    if (isDue) targets.push({ provider, to });
  }
  return targets;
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

/** For `versionsBehind`, which has no use for half an answer. */
export function versionsByUrn(asked: ProgramUsages | undefined, provider: string): VersionsInUse["asked"] {
  const usages = asked?.error ? undefined : asked?.usages.filter((usage) => usage.provider === provider);
  return usages && new Map(usages.map(({ urn, version }) => [urn, version]));
}
