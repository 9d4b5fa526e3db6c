import semver from "semver";
import { isBetween } from "../path/compute-path.js";
import { type Anomaly, type AnomalyKind, type Bisection, CHANGE_KINDS, type StackReport } from "../report.js";

/** Each try installs an SDK and rehearses the whole upgrade. */
export const MAX_RELEASES_TRIED = 14;
/** The rest is kept for the search for a fix. */
const MAX_TRIED_BEFORE = 9;

/** `other` is a release that lacks the anomalies but has others, and `unknown` one whose rehearsal did not get that far. */
export type ReleaseOutcome = "clean" | "shows" | "other" | "unknown";

const FROM_A_RELEASE: readonly AnomalyKind[] = [...CHANGE_KINDS, "secret-exposed", "vanished"];

/** Whether another release could be without it. A program's own error needs an edit. */
export function canBisect({ kind, cause, urn }: Anomaly): boolean {
  if (kind === "error") return cause === "state" && urn !== undefined;
  return FROM_A_RELEASE.includes(kind) && cause === "release";
}

export function outcomeOf({ status, anomalies }: StackReport, sought: readonly Anomaly[]): ReleaseOutcome {
  if (status === "rehearsed") return "clean";
  const isSought = ({ kind, urn, paths }: Anomaly): boolean =>
    sought.some(
      (each) =>
        each.kind === kind &&
        each.urn === urn &&
        (paths.length === 0 || paths.some((path) => each.paths.includes(path))),
    );
  if (status !== "blocked") return "unknown";
  if (anomalies.some(isSought)) return "shows";
  // Only a preview that ran to its end shows that something is not there.
  return anomalies.every(({ kind }) => CHANGE_KINDS.some((each) => each === kind) || kind === "drift")
    ? "other"
    : "unknown";
}

/**
 * Bisects for the first release after `from` that shows what `to` does. Then it looks for a clean one after `to`, within
 * its major: the very next, or else by bisection from the newest. `releases` are the usable ones, oldest first.
 */
export async function bisectReleases(
  { provider, from, to }: { provider: string; from: string; to: string },
  releases: readonly string[],
  rehearse: (version: string) => Promise<ReleaseOutcome>,
): Promise<Bisection> {
  const seen = new Map<string, ReleaseOutcome>();
  const attempt = async (version: string): Promise<ReleaseOutcome> => {
    const outcome = await rehearse(version);
    seen.set(version, outcome);
    return outcome;
  };
  /** Narrows the two ends down to neighbours. A release that tells nothing is passed over. */
  const narrow = async (
    ends: [string, string],
    limit: number,
    isHigh: (outcome: ReleaseOutcome) => boolean,
  ): Promise<[string, string]> => {
    const open = releases.filter((each) => isBetween(ends[0], each, ends[1]) && !seen.has(each));
    const middle = open[Math.floor(open.length / 2)];
    if (!middle || seen.size >= limit) return ends;
    const outcome = await attempt(middle);
    return narrow(
      outcome === "unknown" ? ends : isHigh(outcome) ? [ends[0], middle] : [middle, ends[1]],
      limit,
      isHigh,
    );
  };

  const [without, brings] = await narrow([from, to], MAX_TRIED_BEFORE, (outcome) => outcome === "shows");
  const later = releases.filter((each) => semver.gt(each, to) && semver.major(each) === semver.major(to));
  const [next, newest] = [later[0], later.at(-1)];
  if (next && newest && (await attempt(next)) !== "clean" && newest !== next && (await attempt(newest)) === "clean")
    await narrow([next, newest], MAX_RELEASES_TRIED, (outcome) => outcome === "clean");

  const those = (wanted: ReleaseOutcome): string[] =>
    semver.sort([...seen.keys()].filter((each) => seen.get(each) === wanted));
  return {
    provider,
    brings,
    lastSeen: those("shows").findLast((each) => semver.gt(each, to)) ?? to,
    before: those("clean").findLast((each) => semver.lt(each, brings)) ?? from,
    after: those("clean").find((each) => semver.gt(each, to)),
    exact: !releases.some((each) => isBetween(without, each, brings)),
    tried: [...seen.keys()],
  };
}
