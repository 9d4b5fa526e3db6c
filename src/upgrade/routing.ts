import semver from "semver";
import type { Catalogue } from "../catalogue/catalogue.js";
import { UpgradeError } from "../core/errors.js";
import { isBetween, majorsWithoutStop } from "../core/path/compute-path.js";
import { blockOn, newestIn, parseVersionRequest } from "../core/path/requests.js";
import { forgetting, planRoute, type Route } from "../core/path/route.js";
import { narrowToTypes, type Rules } from "../core/plan/rules.js";
import type { Target } from "../core/report.js";
import { isProviderName, type Plugin, providerName, requireMovable, useOf } from "../core/state/providers.js";
import { resourcesOf, type State, typesIn } from "../core/state/state.js";
import type { Releases } from "../releases/releases.js";
import type { PathOptions, TargetRequest } from "./options.js";

/** What is known about providers. With plans alone, routing works offline. */
export interface Knowledge {
  catalogue: Catalogue;
  releases: Releases;
}

/** Checks what can be checked before any stack is read. */
export function normalizeRequests({ targets = [], via = [] }: PathOptions): TargetRequest[] {
  via.forEach(parseVia);
  const requests = targets.map(({ provider, to }) => ({ provider: providerName(provider), to }));
  for (const [index, { provider, to }] of requests.entries()) {
    if (to !== undefined) parseVersionRequest(to);
    if (!isProviderName(provider)) {
      throw new UpgradeError(
        "usage",
        `${JSON.stringify(targets[index]?.provider)} is not the name of a provider.`,
        "Write gcp, @pulumi/gcp or pulumi-gcp.",
      );
    }
    if (requests.findIndex((other) => other.provider === provider) < index)
      throw new UpgradeError("usage", `${provider} is named twice.`);
  }
  return requests;
}

function parseVia(given: string): { provider?: string; version: string } {
  const at = given.lastIndexOf("@");
  const version = semver.valid(given.slice(at + 1));
  if (version) return { provider: at > 0 ? providerName(given.slice(0, at)) : undefined, version };
  throw new UpgradeError(
    "usage",
    `--via ${JSON.stringify(given)} is not a full version.`,
    "Write 7.2.1, or gcp@7.2.1.",
  );
}

export async function rulesOf({ catalogue }: Knowledge, plugin: Plugin, states: readonly State[]): Promise<Rules> {
  return narrowToTypes(await catalogue.rulesFor(plugin), states.flatMap(typesIn));
}

/** Turns `8` or `latest` into the one release that all the stacks will move to. */
export async function resolveVersion(
  knowledge: Knowledge,
  states: readonly State[],
  provider: string,
  to: string,
): Promise<string> {
  const request = parseVersionRequest(to);
  if ("exact" in request) return request.exact;
  const uses = states.flatMap((state) => useOf(state, provider) ?? []);
  const plugin = uses[0]?.plugin ?? { name: provider };
  const rules = await rulesOf(knowledge, plugin, states);
  const releases = [...(await knowledge.releases.of(plugin, rules)), ...uses.flatMap(({ versions }) => versions)];
  const newest = newestIn(request.range, releases, rules);
  if (newest) return newest;
  const [unreachable] = knowledge.releases.notices;
  throw new UpgradeError(
    "usage",
    `No usable release of ${provider} is known for ${JSON.stringify(to)}.`,
    unreachable?.message ?? "Name a full version.",
  );
}

/** One route per target that the stack uses, for each stack. */
export async function planRoutes(
  knowledge: Knowledge,
  states: readonly State[],
  targets: readonly Target[],
  options: PathOptions,
): Promise<Route[][]> {
  const { forget = [], via = [] } = options;
  const urns = new Set(forget.length > 0 ? states.flatMap(resourcesOf).map(({ urn }) => urn) : []);
  const unknown = forget.find((urn) => !urns.has(urn));
  if (unknown)
    throw new UpgradeError(
      "usage",
      `--forget: the state has no resource ${unknown}`,
      "`pulumi stack --show-urns` lists them.",
    );

  const routes = await Promise.all(states.map((state) => routesOf(knowledge, state, targets, options)));
  const moves = routes
    .flat()
    .map(({ move }) => move)
    .filter(({ from, to }) => from !== to);
  for (const { provider, version } of moves.length > 0 ? via.map(parseVia) : []) {
    const isOnTheWay = moves.some(
      ({ plugin, from, to }) =>
        (provider ?? plugin.name) === plugin.name && (isBetween(from, version, to) || [from, to].includes(version)),
    );
    if (!isOnTheWay)
      throw new UpgradeError("usage", `--via ${version} does not lie between the stack's version and the target.`);
  }
  return routes;
}

async function routesOf(
  knowledge: Knowledge,
  state: State,
  targets: readonly Target[],
  options: PathOptions,
): Promise<Route[]> {
  const { forget = [], allowDowngrade = false } = options;
  const routes: Route[] = [];
  for (const { provider, to } of targets) {
    const use = useOf(state, provider);
    if (!use) continue;
    requireMovable(state, provider, use);
    const { plugin, versions } = use;
    const known = await rulesOf(knowledge, plugin, [state]);
    const rules =
      routes.length === 0 && forget.length > 0 ? { ...known, patches: [forgetting(forget), ...known.patches] } : known;
    const via = (options.via ?? [])
      .map(parseVia)
      .filter((stop) => (stop.provider ?? provider) === provider)
      .map(({ version }) => version);
    const needsReleases =
      majorsWithoutStop(versions[0] ?? to, to, rules).length > 0 ||
      [...via, to].some((version) => blockOn(version, rules));
    const releases = needsReleases ? await knowledge.releases.of(plugin, rules) : [];
    routes.push(planRoute(state, plugin, { provider, versions, to, via, allowDowngrade, rules, releases }));
  }
  return routes;
}
