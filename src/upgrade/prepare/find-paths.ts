import semver from "semver";
import type { Releases } from "../../catalogue/releases.js";
import type { PathSources } from "../../catalogue/resolve-version.js";
import { removedTypesBetween } from "../../catalogue/type-lists.js";
import { distinctBy } from "../../core/collections.js";
import { usageError } from "../../core/errors.js";
import type { PathOptions } from "../../core/options.js";
import { isBetween, majorsWithoutStop } from "../../core/path/compute-path.js";
import { type AskedVersions, heldResources, setHeldAside } from "../../core/path/held.js";
import { findPath, forgetting, type ProviderPath, pathOfComponents } from "../../core/path/hops.js";
import { blockOn, laterInMajor, parseVia, usableReleases } from "../../core/path/requests.js";
import type { Notice, Target } from "../../core/report.js";
import { type ProviderUse, requireMovable, useOf } from "../../core/state/providers.js";
import { resourcesOf, type State } from "../../core/state/state.js";
import { parseUrn } from "../../core/state/urn.js";
import type { CommandLines } from "../../system/command-lines.js";

export interface PathTools extends PathSources {
  commands: CommandLines;
}

/** Many faults of an upgrade are those of one release, and are mended in a later one of the same major. */
export async function newerReleaseNotices(releases: Releases, paths: readonly ProviderPath[]): Promise<Notice[]> {
  const notices: Notice[] = [];
  const moving = paths.map(({ bump }) => bump).filter(({ from, to }) => semver.lt(from, to));
  for (const { plugin, to, rules } of distinctBy(moving, (bump) => bump.plugin.name)) {
    const newest = laterInMajor(to, usableReleases(await releases.known(plugin, rules), rules)).at(-1);
    const message = `${plugin.name} ${to} is not the newest of its major. ${newest} may have fixes that it lacks.`;
    if (newest) notices.push({ kind: "newer-release", message });
  }
  return notices;
}

/** The facts about a stack that its state does not have, and only its program can tell. */
export interface ProgramFacts {
  /** By provider: the version that the program asks for on each resource. Without it, the pinned resources are guessed. */
  asked: ReadonlyMap<string, AskedVersions>;
  /** For each package that has components in the state and no provider: the version that they were deployed with. */
  componentVersions: ReadonlyMap<string, string>;
  /** The providers that move only for the resources of a component package, to the version that it pins. */
  pinned?: readonly Target[];
}

/** Without `asked`, as for an exported state, every resource moves. */
export interface PathStart extends Partial<ProgramFacts> {
  state: State;
}

/** Returns, for each stack, one path for each target that the stack uses. */
export async function findPaths(
  sources: PathTools,
  starts: readonly PathStart[],
  targets: readonly Target[],
  options: PathOptions,
): Promise<ProviderPath[][]> {
  const { forget = [], via = [] } = options;
  requireInState(forget, starts, sources.commands);
  const paths = await Promise.all(starts.map((start) => pathsOfStack(sources, start, targets, options)));
  requireOnSomePath(via, paths.flat());
  return paths;
}

function requireInState(forgotten: readonly string[], starts: readonly PathStart[], commands: CommandLines): void {
  if (forgotten.length === 0) return;
  const urns = starts.flatMap(({ state }) => resourcesOf(state)).map(({ urn }) => urn);
  const unknown = forgotten.find((urn) => !urns.includes(urn));
  if (!unknown) return;
  const { stack } = parseUrn(urns[0] ?? "");
  const listing = commands.pulumi(["stack", "--show-urns"], stack || undefined);
  throw usageError(`--forget: the state has no resource ${unknown}`, `\`${listing}\` lists them.`);
}

function requireOnSomePath(via: readonly string[], paths: readonly ProviderPath[]): void {
  const bumps = paths.map(({ bump }) => bump).filter(({ from, to }) => from !== to);
  if (bumps.length === 0) return;
  for (const { provider, version } of via.map((stop) => parseVia(stop))) {
    const ofProvider = bumps.filter(({ plugin }) => provider === undefined || provider === plugin.name);
    const isOnPath = ofProvider.some(({ from, to }) => isBetween(from, version, to) || [from, to].includes(version));
    if (!isOnPath) throw usageError(`--via ${version} does not lie between the stack's version and the target.`);
  }
}

async function pathsOfStack(
  sources: PathSources,
  start: PathStart,
  targets: readonly Target[],
  options: PathOptions,
): Promise<ProviderPath[]> {
  const paths: ProviderPath[] = [];
  const { pinned = [] } = start;
  const ofProgram = targets.filter(({ provider }) => !pinned.some((pin) => pin.provider === provider));
  for (const target of [...pinned, ...ofProgram]) {
    const use = useOf(start.state, target.provider);
    // Resources are forgotten once, on the first of a stack's paths.
    const pathOptions = paths.length === 0 ? options : { ...options, forget: [] };
    const path = use
      ? await pathOfProvider(sources, start, use, target, pathOptions)
      : await pathOfComponentPackage(sources, start, target);
    if (path) paths.push(pinned.includes(target) ? forComponentsOnly(path) : path);
  }
  return paths;
}

function forComponentsOnly(path: ProviderPath): ProviderPath {
  const bump = { ...path.bump, isComponentsOnly: true };
  return { ...path, bump, hops: path.hops.map((hop) => ({ ...hop, bump })) };
}

/** Returns `undefined` if the stack has no components of the package that could move. */
async function pathOfComponentPackage(
  { catalogue }: PathSources,
  { state, componentVersions }: PathStart,
  { provider, to }: Target,
): Promise<ProviderPath | undefined> {
  const from = componentVersions?.get(provider);
  if (!from) return undefined;
  const plugin = { name: provider };
  return pathOfComponents({ plugin, from, to, rules: await catalogue.rulesFor(plugin, [state]) });
}

async function pathOfProvider(
  sources: PathSources,
  { state, asked }: PathStart,
  use: ProviderUse,
  { provider, to }: Target,
  { forget = [], via: stops = [], allowDowngrade = false }: PathOptions,
): Promise<ProviderPath> {
  requireMovable(state, provider, use);
  const { plugin } = use;
  const held = asked ? heldResources(state, provider, to, asked.get(provider)) : new Set<string>();
  const versions = useOf(setHeldAside(state, { plugin, held }), provider)?.versions ?? [to];
  const oldest = versions[0] ?? to;

  let rules = await sources.catalogue.rulesFor(plugin, [state]);
  if (forget.length > 0) rules = { ...rules, patches: [forgetting(forget), ...rules.patches] };
  const via = stopsFor(provider, stops);

  // Listing the releases may need the network, so it is done only to pick a stop or to get around a blocked release.
  const lacksStop = majorsWithoutStop(oldest, to, rules).length > 0;
  const needsReleases = lacksStop || [...via, to].some((version) => blockOn(version, rules));
  const releases = needsReleases ? await sources.releases.of(plugin, rules) : [];
  const removedTypes = await removedTypesBetween(plugin, oldest, to);
  const request = { provider, versions, to, via, allowDowngrade, rules, releases };
  return findPath(state, { plugin, held }, request, removedTypes);
}

/** The versions that `--via` gives for this provider, or for no provider in particular. */
function stopsFor(provider: string, via: readonly string[]): string[] {
  const stops = via.map((stop) => parseVia(stop));
  return stops.filter((stop) => (stop.provider ?? provider) === provider).map(({ version }) => version);
}
