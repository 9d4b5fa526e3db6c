import semver from "semver";
import { usageError } from "../errors.js";
import type { Advisory, Anomaly, Notice } from "../report.js";
import type { BlockedRelease } from "../rules/plan.js";
import { crosses, inRange, type Rules } from "../rules/rules.js";
import { blockOn, newestIn, usableReleases } from "./requests.js";

export interface Stop {
  version: string;
  reason: string;
}

export interface PathRequest {
  provider: string;
  /** The versions that the stack's resources are on, oldest first. */
  versions: readonly string[];
  to: string;
  via: readonly string[];
  allowDowngrade: boolean;
  /** Already narrowed to the types that the stack holds. */
  rules: Rules;
  releases: readonly string[];
}

export interface ComputedPath {
  /** Ends on the target; empty if the stack is there already, or if the path is refused. */
  stops: Stop[];
  /** The blocked releases that were asked for. */
  anomalies: Anomaly[];
  notices: Notice[];
  advisories: Advisory[];
}

export function computePath(request: PathRequest): ComputedPath {
  const { provider, versions, to, rules } = request;
  const from = versions[0] ?? to;
  requireDirection(request);
  const advisories = advisoriesFor(provider, versions, to, rules);
  if (versions.every((version) => version === to)) return { stops: [], anomalies: [], notices: [], advisories };

  const via = request.via.filter((version) => isBetween(from, version, to));
  const anomalies = [...via, to].flatMap((version) => refusalOf(version, request) ?? []);
  if (anomalies.length > 0) return { stops: [], anomalies, notices: [], advisories };

  const fromPlans = stopsInRules(from, to, rules);
  const gaps = majorsWithoutStop(from, to, rules).map((major) => ({
    major,
    version: newestIn(`${major}.x`, request.releases, rules),
  }));
  const stops: Stop[] = [
    ...fromPlans,
    ...gaps.flatMap(({ major, version }) =>
      version ? [{ version, reason: `The newest release of ${major}.x.` }] : [],
    ),
    ...via.map((version) => ({ version, reason: "Asked for with --via." })),
    { version: to, reason: "The target." },
  ];
  const notices = gaps
    .filter(({ major, version }) => !version && !via.some((each) => semver.major(each) === major))
    .map(
      ({ major }): Notice => ({
        kind: "path",
        message: `No usable release of ${provider} ${major}.x is known, so the path passes over it. Name one with --via.`,
      }),
    );
  const distinct = stops.filter((stop, index) => stops.findIndex(({ version }) => version === stop.version) === index);
  return { stops: distinct.sort((a, b) => semver.compare(a.version, b.version)), anomalies, notices, advisories };
}

export function isBetween(low: string, version: string, high: string): boolean {
  return semver.lt(low, version) && semver.lt(version, high);
}

function stopsInRules(from: string, to: string, rules: Rules): Stop[] {
  const isWholeMajor = (version: string): boolean =>
    semver.major(from) < semver.major(version) && semver.major(version) < semver.major(to);
  return rules.stops
    .filter(({ version, required }) => isBetween(from, version, to) && (required || isWholeMajor(version)))
    .filter(({ version }) => !blockOn(version, rules))
    .map(({ version, reason }) => ({ version, reason }));
}

/** Far more majors than any provider has had. */
const MAX_MAJORS = 100;

/** The majors on the way whose stop has to come from a list of releases. */
export function majorsWithoutStop(from: string, to: string, rules: Rules): number[] {
  const length = semver.major(to) - semver.major(from) - 1;
  if (length > MAX_MAJORS) throw usageError(`${to} is more than ${MAX_MAJORS} majors above ${from}.`);
  const covered = stopsInRules(from, to, rules).map(({ version }) => semver.major(version));
  return Array.from({ length }, (_, index) => semver.major(from) + 1 + index).filter(
    (major) => !covered.includes(major),
  );
}

function requireDirection({ provider, versions, to, allowDowngrade }: PathRequest): void {
  const newest = versions.at(-1) ?? to;
  if (semver.major(newest) > semver.major(to)) {
    throw usageError(
      `The stack is on ${provider} ${newest}, and ${to} is an earlier major, which cannot read its state.`,
      "To undo an upgrade, use the rollback command.",
    );
  }
  if (semver.gt(newest, to) && !allowDowngrade) {
    throw usageError(
      `The stack is on ${provider} ${newest}, which is newer than ${to}.`,
      "To step back within a major, add --allow-downgrade.",
    );
  }
}

function refusalOf(version: string, request: PathRequest): Anomaly | undefined {
  const { provider, rules } = request;
  const block = blockOn(version, rules);
  if (!block) return undefined;
  return {
    kind: "blocked-release",
    cause: "release",
    paths: [],
    provider,
    hop: version,
    message: `${provider} ${version} is blocked by ${block.id}: ${block.reason}`,
    hint: whatInstead(version, block, request),
  };
}

function whatInstead(version: string, block: BlockedRelease, { versions, rules, releases }: PathRequest): string {
  const current = versions.at(-1) ?? version;
  // Another rule may block the advised release for this very stack.
  const use = usableUse(block, rules);
  const later = usableReleases(releases, rules).find((release) => semver.gt(release, version));
  if (!use) return later ? `Use ${later} instead.` : `Choose a release outside ${block.versions}.`;
  if (semver.gt(use, current)) return `Use ${use} instead.`;
  if (blockOn(current, rules)) return `Use ${use} instead, with --allow-downgrade.`;
  return `Stay on ${current}${later ? `, or use ${later} instead` : " for now"}.`;
}

function usableUse({ use }: BlockedRelease, rules: Rules): string | undefined {
  return use && !blockOn(use, rules) ? use : undefined;
}

/** With `to` among `versions`, these are the advisories for a stack that stays where it is. */
export function advisoriesFor(provider: string, versions: readonly string[], to: string, rules: Rules): Advisory[] {
  const stranded = rules.blocked.flatMap((block) => {
    const { id, versions: range, reason, stranded, source } = block;
    const use = usableUse(block, rules);
    const version = versions.find((each) => inRange(each, range));
    const words = [`The stack is on ${version}, a blocked release.`, reason, stranded, use && `${use} is safe.`];
    return version ? [{ id, provider, reason: words.filter(Boolean).join(" "), source }] : [];
  });
  const advised = rules.advisories
    .filter(({ at, versions: range = "" }) => (at ? crosses(versions[0] ?? to, to, at) : inRange(to, range)))
    .map(({ id, reason, source }) => ({ id, provider, reason, source }));
  return [...stranded, ...advised];
}
