import semver from "semver";
import { distinctBy } from "../collections.js";
import { ask, type Deciding } from "../gate/observations.js";
import { isBetween } from "../path/compute-path.js";
import { type Bump, describeHop, type Hop } from "../path/hops.js";
import { usableReleases } from "../path/requests.js";
import { type HopFailure, hopThatReaches, type NextTry, type PathTry, remediesOfKind } from "./tries.js";

/** Each try can download a plugin and refreshes every resource. */
export const MAX_STOPS_TRIED = 8;

export function stopsTried(tries: readonly PathTry[], bump: Bump): string[] {
  const stops = remediesOfKind(tries, "stop").map(({ hop }) => hop);
  return stops.filter((hop) => hop.bump === bump).map(({ version }) => version);
}

/**
 * Looks for a release that carries a stack over a hop that fails. It bisects for the newest release that still reads the
 * state, since that one knows the most migrations, and tries the failed hop again from each release that works.
 * `against` is the failure that began the search. The result is `undefined` when the search is spent.
 */
export function* nextStop(
  tries: readonly PathTry[],
  { hops, failed }: { hops: readonly Hop[]; failed: Hop },
  against: HopFailure,
): Deciding<NextTry | undefined> {
  const { bump } = failed;
  const fromFailedOn = hops.slice(hops.indexOf(hopThatReaches(hops, failed)));
  const goal = fromFailedOn.find((hop) => !hop.searched);
  if (!goal || stopsTried(tries, bump).length >= MAX_STOPS_TRIED) return undefined;
  const kept = failed.searched ? hops.filter((hop) => hop !== failed) : hops;
  const { from } = describeHop(kept, goal);

  const provider = bump.plugin.name;
  const releases = usableReleases(yield* ask({ about: "releases", provider }), bump.rules);
  let between = releases.filter((version) => isBetween(from, version, goal.version));
  // A release whose plugin cannot be had says nothing about its neighbours.
  for (let unavailable = 0; unavailable < MAX_STOPS_TRIED; unavailable++) {
    const version = chooseStop(newestOfEachMinor(between), from, failedStops(tries, bump));
    if (!version) break;
    if (yield* ask({ about: "plugin", provider, version })) {
      const reason = `An added stop: the hop to ${goal.version} failed without it.`;
      const hop = { bump, version, reason, extra: [], searched: true };
      return { hops: kept.toSpliced(kept.indexOf(goal), 0, hop), remedy: { kind: "stop", hop, against } };
    }
    between = between.filter((other) => other !== version);
  }
  return undefined;
}

/** For each added stop that has failed, the version that it was last tried from. */
function failedStops(tries: readonly PathTry[], bump: Bump): Map<string, string> {
  const failedFrom = new Map<string, string>();
  for (const { outcome } of tries) {
    const hop = outcome.kind === "failed" ? outcome.attempt?.hop : undefined;
    if (hop?.searched && hop.bump === bump) failedFrom.set(hop.version, describeHop(outcome.hops, hop).from);
  }
  return failedFrom;
}

/** The middle one of the releases below the first that has failed. */
function chooseStop(
  between: readonly string[],
  from: string,
  failedFrom: ReadonlyMap<string, string>,
): string | undefined {
  const firstFailed = between.findIndex((version) => failedFrom.has(version));
  const untried = firstFailed < 0 ? between : between.slice(0, firstFailed);
  if (untried.length > 0) return untried[Math.floor(untried.length / 2)];
  // A release that failed from further back may work from here.
  const [nearest] = between;
  return nearest && failedFrom.get(nearest) !== from ? nearest : undefined;
}

function newestOfEachMinor(releases: readonly string[]): string[] {
  return distinctBy(releases, (version) => `${semver.major(version)}.${semver.minor(version)}`);
}
