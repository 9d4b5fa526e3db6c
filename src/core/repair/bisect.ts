import semver from "semver";
import { isBetween } from "../path/compute-path.js";
import { laterInMajor } from "../path/requests.js";
import { type Anomaly, type AnomalyKind, type Bisection, CHANGE_KINDS, type StackReport } from "../report.js";

/** Each try installs an SDK and rehearses the whole upgrade. */
export const MAX_RELEASES_TRIED = 14;
/** The search for the first faulty release may use this many. The others are left for the search for a fix. */
const MAX_TRIED_FOR_CAUSE = 10;

/**
 * A release `shows` the anomalies that are sought, or has only `other` ones. It is `unknown` if its rehearsal did not get far
 * enough to tell.
 */
export type ReleaseOutcome = "clean" | "shows" | "other" | "unknown";

const FROM_A_RELEASE: readonly AnomalyKind[] = [...CHANGE_KINDS, "secret-exposed", "vanished"];

/**
 * The anomalies that another release could be without. An error of the program is one of them unless the source needs an
 * edit, since a provider's function can fail in the program's name.
 */
export function bisectable({ anomalies, notices }: Pick<StackReport, "anomalies" | "notices">): Anomaly[] {
  const needsEdit = [...anomalies, ...notices].some(({ kind }) => kind === "source-edit");
  return anomalies.filter(({ kind, cause, urn }) => {
    if (kind !== "error") return FROM_A_RELEASE.includes(kind) && cause === "release";
    if (cause === "program") return !needsEdit;
    return cause === "state" && urn !== undefined;
  });
}

export function outcomeOf({ status, anomalies }: StackReport, sought: readonly Anomaly[]): ReleaseOutcome {
  if (status === "rehearsed") return "clean";
  if (status !== "blocked") return "unknown";
  if (anomalies.some((anomaly) => sought.some((other) => isSameAnomaly(anomaly, other)))) return "shows";
  // Only a preview that ran to its end shows that something is not there.
  const isFromPreview = ({ kind }: Anomaly): boolean =>
    kind === "drift" || CHANGE_KINDS.some((change) => change === kind);
  return anomalies.every(isFromPreview) ? "other" : "unknown";
}

function isSameAnomaly(one: Anomaly, other: Anomaly): boolean {
  const sharesPath = one.paths.length === 0 || one.paths.some((path) => other.paths.includes(path));
  return one.kind === other.kind && one.urn === other.urn && sharesPath;
}

/**
 * Looks for a clean release after `to` within its major, the newest first, and for the first release after `from` that
 * shows what `to` does. `releases` are the usable ones, oldest first.
 */
export async function bisectReleases(
  { provider, from, to }: { provider: string; from: string; to: string },
  releases: readonly string[],
  rehearse: (version: string) => Promise<ReleaseOutcome>,
): Promise<Bisection> {
  const search = new ReleaseSearch(releases, rehearse);
  // On a way back, the version that the stack is on is among the later ones, and staying there is no advice.
  const later = laterInMajor(to, releases).filter((version) => version !== from);
  const [next] = later;
  const newest = later.at(-1);
  const isNewestClean = newest !== undefined && (await search.attempt(newest)) === "clean";

  const onset = await search.narrow({ low: from, high: to }, MAX_TRIED_FOR_CAUSE, "shows");
  // A fault is most often mended in the very next release.
  const isNextClean = next !== undefined && (await search.attempt(next)) === "clean";
  if (next && newest && isNewestClean && !isNextClean) {
    await search.narrow({ low: next, high: newest }, MAX_RELEASES_TRIED, "clean");
  }

  const clean = search.releasesThatWere("clean");
  const after = clean.find((version) => semver.gt(version, to));
  // A fault that comes back after a clean release begins another range, of which nothing is claimed.
  const isInFaultyRange = (version: string): boolean => semver.gt(version, to) && (!after || semver.lt(version, after));
  return {
    provider,
    brings: onset.high,
    lastSeen: search.releasesThatWere("shows").findLast(isInFaultyRange) ?? to,
    before: clean.findLast((version) => semver.lt(version, onset.high)),
    after,
    exact: !releases.some((version) => isBetween(onset.low, version, onset.high)),
    tried: search.tried,
  };
}

interface ReleaseRange {
  low: string;
  high: string;
}

class ReleaseSearch {
  readonly #outcomes = new Map<string, ReleaseOutcome>();

  constructor(
    private readonly releases: readonly string[],
    private readonly rehearse: (version: string) => Promise<ReleaseOutcome>,
  ) {}

  get tried(): string[] {
    return [...this.#outcomes.keys()];
  }

  async attempt(version: string): Promise<ReleaseOutcome> {
    const outcome = this.#outcomes.get(version) ?? (await this.rehearse(version));
    this.#outcomes.set(version, outcome);
    return outcome;
  }

  /** Narrows a range down to neighbours, of which only the high one has that outcome. An `unknown` one is passed over. */
  async narrow(range: ReleaseRange, maxTried: number, ofHigh: ReleaseOutcome): Promise<ReleaseRange> {
    let { low, high } = range;
    while (this.#outcomes.size < maxTried) {
      const untried = this.releases.filter((version) => isBetween(low, version, high) && !this.#outcomes.has(version));
      const middle = untried[Math.floor(untried.length / 2)];
      if (!middle) break;
      const outcome = await this.attempt(middle);
      if (outcome === ofHigh) high = middle;
      else if (outcome !== "unknown") low = middle;
    }
    return { low, high };
  }

  releasesThatWere(outcome: ReleaseOutcome): string[] {
    return semver.sort(this.tried.filter((version) => this.#outcomes.get(version) === outcome));
  }
}
