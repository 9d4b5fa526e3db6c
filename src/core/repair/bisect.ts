import semver from "semver";
import { isBetween } from "../path/compute-path.js";
import { laterInMajor } from "../path/requests.js";
import { type Anomaly, type AnomalyKind, type Bisection, CHANGE_KINDS, type StackReport } from "../report.js";

/** Each try installs an SDK and rehearses the whole upgrade. */
export const MAX_RELEASES_TRIED = 14;
/** The rest is kept for the search for the first release with a fix. */
const MAX_TRIED_FOR_CAUSE = 10;

/** `other` is a release that lacks the anomalies but has others, and `unknown` one whose rehearsal did not get that far. */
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
    return cause === "program" ? !needsEdit : cause === "state" && urn !== undefined;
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
  const later = laterInMajor(to, releases);
  const [next] = later;
  const newest = later.at(-1);
  const isNewestClean = newest !== undefined && (await search.attempt(newest)) === "clean";

  const cause = await search.narrow({ low: from, high: to }, MAX_TRIED_FOR_CAUSE, "shows");
  // A fault is most often mended in the very next release.
  const isNextClean = next !== undefined && (await search.attempt(next)) === "clean";
  if (next && newest && isNewestClean && !isNextClean) {
    await search.narrow({ low: next, high: newest }, MAX_RELEASES_TRIED, "clean");
  }

  const clean = search.releasesThatWere("clean");
  return {
    provider,
    brings: cause.high,
    lastSeen: search.releasesThatWere("shows").findLast((version) => semver.gt(version, to)) ?? to,
    before: clean.findLast((version) => semver.lt(version, cause.high)),
    after: clean.find((version) => semver.gt(version, to)),
    exact: !releases.some((version) => isBetween(cause.low, version, cause.high)),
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
