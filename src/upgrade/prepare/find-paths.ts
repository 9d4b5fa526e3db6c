import semver from "semver";
import type { Catalogue } from "../../catalogue/catalogue.js";
import type { Releases } from "../../catalogue/releases.js";
import { removedTypesBetween } from "../../catalogue/type-lists.js";
import { distinctBy } from "../../core/collections.js";
import { usageError } from "../../core/errors.js";
import type { PathOptions } from "../../core/options.js";
import { isBetween, majorsWithoutStop } from "../../core/path/compute-path.js";
import { type AskedVersions, heldResources, setHeldAside } from "../../core/path/held.js";
import { findPath, forgetting, type ProviderPath, pathOfComponents } from "../../core/path/hops.js";
import {
  blockOn,
  candidatesFor,
  laterInMajor,
  parseVersionRequest,
  parseVia,
  usableReleases,
} from "../../core/path/requests.js";
import type { Notice, Target } from "../../core/report.js";
import { requireMovable, useOf } from "../../core/state/providers.js";
import { resourcesOf, type State } from "../../core/state/state.js";
import { parseUrn } from "../../core/state/urn.js";
import type { CommandLines } from "../../system/command-lines.js";

/** What is known about providers. With plans alone, a path can be found offline. */
export interface PathSources {
  catalogue: Catalogue;
  releases: Releases;
}

export interface PathTools extends PathSources {
  commands: CommandLines;
}

/** Turns `8` or `latest` into the one release that all the stacks will move to. */
export async function resolveVersion(
  sources: PathSources,
  states: readonly State[],
  provider: string,
  to: string,
): Promise<string> {
  const request = parseVersionRequest(to);
  if ("exact" in request) return request.exact;
  const uses = states.flatMap((state) => useOf(state, provider) ?? []);
  const plugin = uses[0]?.plugin ?? { name: provider };
  const rules = await sources.catalogue.rulesFor(plugin, states);
  const releases = [...(await sources.releases.of(plugin, rules)), ...uses.flatMap(({ versions }) => versions)];
  const candidates = candidatesFor({ provider, to }, releases, rules, sources.releases.notices[0]?.message);
  return candidates.at(-1) ?? candidates[0];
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

/** What only the program can tell of a stack. */
export interface ProgramFacts {
  /** By provider. Where the program has not been asked, which resources are held is a guess. */
  asked: ReadonlyMap<string, AskedVersions>;
  /** For each package that has components in the state and no provider: the version that they were deployed with. */
  componentVersions: ReadonlyMap<string, string>;
}

/** Without `facts`, as for an exported state, every resource moves. */
export interface PathStart {
  state: State;
  facts?: ProgramFacts;
}

/** One path per target that the stack uses, for each stack. */
export async function findPaths(
  sources: PathTools,
  starts: readonly PathStart[],
  targets: readonly Target[],
  options: PathOptions,
): Promise<ProviderPath[][]> {
  const { forget = [], via = [] } = options;
  const urns = new Set(
    forget.length > 0 ? starts.flatMap(({ state }) => resourcesOf(state)).map(({ urn }) => urn) : [],
  );
  const unknown = forget.find((urn) => !urns.has(urn));
  if (unknown) {
    const listing = sources.commands.pulumi(["stack", "--show-urns"], parseUrn([...urns][0] ?? "").stack || undefined);
    throw usageError(`--forget: the state has no resource ${unknown}`, `\`${listing}\` lists them.`);
  }

  const paths = await Promise.all(starts.map((start) => pathsOf(sources, start, targets, options)));
  const bumps = paths
    .flat()
    .map(({ bump }) => bump)
    .filter(({ from, to }) => from !== to);
  for (const { provider, version } of bumps.length > 0 ? via.map((stop) => parseVia(stop)) : []) {
    const isOnTheWay = bumps.some(
      ({ plugin, from, to }) =>
        (provider ?? plugin.name) === plugin.name && (isBetween(from, version, to) || [from, to].includes(version)),
    );
    if (!isOnTheWay) throw usageError(`--via ${version} does not lie between the stack's version and the target.`);
  }
  return paths;
}

async function pathsOf(
  sources: PathSources,
  { state, facts }: PathStart,
  targets: readonly Target[],
  options: PathOptions,
): Promise<ProviderPath[]> {
  const { forget = [], allowDowngrade = false } = options;
  const paths: ProviderPath[] = [];
  for (const { provider, to } of targets) {
    const use = useOf(state, provider);
    if (!use) {
      const from = facts?.componentVersions.get(provider);
      const plugin = { name: provider };
      if (from)
        paths.push(pathOfComponents({ plugin, from, to, rules: await sources.catalogue.rulesFor(plugin, [state]) }));
      continue;
    }
    requireMovable(state, provider, use);
    const { plugin } = use;
    const held = facts ? heldResources(state, provider, to, facts.asked.get(provider)) : new Set<string>();
    const versions = useOf(setHeldAside(state, { plugin, held }), provider)?.versions ?? [to];
    const known = await sources.catalogue.rulesFor(plugin, [state]);
    const rules =
      paths.length === 0 && forget.length > 0 ? { ...known, patches: [forgetting(forget), ...known.patches] } : known;
    const via = (options.via ?? [])
      .map((stop) => parseVia(stop))
      .filter((stop) => (stop.provider ?? provider) === provider)
      .map(({ version }) => version);
    const needsReleases =
      majorsWithoutStop(versions[0] ?? to, to, rules).length > 0 ||
      [...via, to].some((version) => blockOn(version, rules));
    const releases = needsReleases ? await sources.releases.of(plugin, rules) : [];
    const removed = await removedTypesBetween(plugin, versions[0] ?? to, to);
    paths.push(
      findPath(state, { plugin, held }, { provider, versions, to, via, allowDowngrade, rules, releases }, removed),
    );
  }
  return paths;
}
