import semver from "semver";
import { distinctBy } from "../collections.js";
import { isBetween } from "../path/compute-path.js";
import { describeHop, type Hop } from "../path/hops.js";

/** Each try can download a plugin and refreshes every resource. */
export const MAX_STOPS_TRIED = 8;

/**
 * Looks for releases that carry a stack over a hop that fails. It bisects for the newest release that still reads the
 * state, since that one knows the most migrations, and tries the failed hop again from each release that works.
 */
export class StopSearch {
  /** The version that each failed release was tried from. */
  readonly #failedFrom = new Map<string, string>();
  readonly #unavailable = new Set<string>();
  readonly tried: string[] = [];

  /** `releases` are the usable ones, oldest first. */
  constructor(private readonly releases: readonly string[]) {}

  /** The hops to try after `failed` has failed, or `undefined` when the search is spent. */
  next(hops: readonly Hop[], failed: Hop): Hop[] | undefined {
    if (failed.searched) this.#failedFrom.set(failed.version, describeHop(hops, failed).from);
    const goal = hops.slice(hops.indexOf(failed)).find((hop) => !hop.searched);
    if (!goal || Math.max(this.tried.length, this.#unavailable.size) >= MAX_STOPS_TRIED) return undefined;

    const kept = hops.filter((hop) => hop !== failed || hop === goal);
    const version = this.#choose(describeHop(kept, goal).from, goal.version);
    if (!version) return undefined;
    this.tried.push(version);
    const reason = `An added stop: the hop to ${goal.version} failed without it.`;
    return kept.toSpliced(kept.indexOf(goal), 0, { bump: goal.bump, version, reason, extra: [], searched: true });
  }

  /** Takes back the last choice. A release whose plugin cannot be had says nothing about its neighbours. */
  exclude(version: string): void {
    this.#unavailable.add(version);
    this.tried.pop();
  }

  #choose(from: string, goal: string): string | undefined {
    const between = newestOfEachMinor(
      this.releases.filter((each) => isBetween(from, each, goal) && !this.#unavailable.has(each)),
    );
    const firstFailed = between.findIndex((version) => this.#failedFrom.has(version));
    const open = firstFailed < 0 ? between : between.slice(0, firstFailed);
    // What failed from further back may work from here.
    const retry = between.slice(0, 1).find((version) => this.#failedFrom.get(version) !== from);
    return open[Math.floor(open.length / 2)] ?? retry;
  }
}

function newestOfEachMinor(releases: readonly string[]): string[] {
  return distinctBy(releases, (version) => `${semver.major(version)}.${semver.minor(version)}`);
}
