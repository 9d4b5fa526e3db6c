import semver from "semver";
import { groupBy } from "../collections.js";
import { usageError } from "../errors.js";
import type { Advisory, Anomaly, Notice } from "../report.js";
import type { BlockedRelease } from "../rules/plan.js";
import { inRange, isDueAdvisory, type Rules } from "../rules/rules.js";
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
  const anomalies = [...via, to].flatMap((version) => refusalsOf(version, request));
  if (anomalies.length > 0) return { stops: [], anomalies, notices: [], advisories };

  const stops = stopsInRules(from, to, rules);
  const notices: Notice[] = [];
  for (const major of majorsWithoutStop(from, to, rules)) {
    const version = newestIn(`${major}.x`, request.releases, rules);
    if (version) {
      stops.push({ version, reason: `The newest release of ${major}.x.` });
    } else if (!via.some((each) => semver.major(each) === major)) {
      const message = `No usable release of ${provider} ${major}.x is known, so the path passes over it. Name one with --via.`;
      notices.push({ kind: "path", message });
    }
  }
  for (const version of via) stops.push({ version, reason: "Asked for with --via." });
  stops.push({ version: to, reason: "The target." });
  return { stops: inOrder(stops), anomalies, notices, advisories };
}

/** Sorts stops by version. If several have the same version, the first one gives the reason. */
function inOrder(stops: readonly Stop[]): Stop[] {
  const distinct = groupBy(stops, ({ version }) => version).map(([first]) => first);
  return distinct.sort((a, b) => semver.compare(a.version, b.version));
}

export function isBetween(low: string, version: string, high: string): boolean {
  return semver.lt(low, version) && semver.lt(version, high);
}

function stopsInRules(from: string, to: string, rules: Rules): Stop[] {
  const isInMiddleMajor = (version: string): boolean =>
    semver.major(from) < semver.major(version) && semver.major(version) < semver.major(to);
  return rules.stops
    .filter(({ version, required }) => isBetween(from, version, to) && (required || isInMiddleMajor(version)))
    .filter(({ version }) => !blockOn(version, rules))
    .map(({ version, reason }) => ({ version, reason }));
}

/** Far more majors than any provider has had. */
const MAX_MAJORS = 100;

/** The majors between two versions for which no plan has a stop. Their stop has to come from a list of releases. */
export function majorsWithoutStop(from: string, to: string, rules: Rules): number[] {
  const length = semver.major(to) - semver.major(from) - 1;
  if (length > MAX_MAJORS) throw usageError(`${to} is more than ${MAX_MAJORS} majors above ${from}.`);
  const covered = stopsInRules(from, to, rules).map(({ version }) => semver.major(version));
  const between = Array.from({ length }, (_, index) => semver.major(from) + 1 + index);
  return between.filter((major) => !covered.includes(major));
}

function requireDirection({ provider, versions, to, allowDowngrade }: PathRequest): void {
  const newest = versions.at(-1) ?? to;
  if (semver.gt(newest, to) && !allowDowngrade) {
    throw usageError(
      `The stack is on ${provider} ${newest}, which is newer than ${to}.`,
      "To go back, add --allow-downgrade. That is rehearsed and judged like an upgrade.",
    );
  }
}

/** A release can be blocked for several faults, and each has its own release to use instead. */
function refusalsOf(version: string, request: PathRequest): Anomaly[] {
  const { provider, rules } = request;
  const blocks = rules.blocked.filter((block) => inRange(version, block.versions));
  return blocks.map((block) => ({
    kind: "blocked-release",
    cause: "release",
    paths: [],
    provider,
    hop: version,
    message: `${provider} ${version} is blocked by ${block.id}: ${block.reason}`,
    hint: suggestAlternative(version, block, request),
  }));
}

function suggestAlternative(
  version: string,
  block: BlockedRelease,
  { versions, rules, releases }: PathRequest,
): string {
  const current = versions.at(-1) ?? version;
  const advised = advisedRelease(block, rules);
  const later = usableReleases(releases, rules).find((release) => semver.gt(release, version));
  if (!advised) return later ? `Use ${later} instead.` : `Choose a release outside ${block.versions}.`;
  if (semver.gt(advised, current)) return `Use ${advised} instead.`;
  if (blockOn(current, rules)) return `Use ${advised} instead, with --allow-downgrade.`;
  return later ? `Stay on ${current}, or use ${later} instead.` : `Stay on ${current} for now.`;
}

/** The release that a block advises, unless another rule blocks that one for this stack too. */
function advisedRelease({ use }: BlockedRelease, rules: Rules): string | undefined {
  return use && !blockOn(use, rules) ? use : undefined;
}

/** The advisories for a move from `versions` to `to`. For a stack that does not move, pass its own version as `to`. */
export function advisoriesFor(provider: string, versions: readonly string[], to: string, rules: Rules): Advisory[] {
  const from = versions[0] ?? to;
  const advisories: Advisory[] = [];
  for (const block of rules.blocked) {
    const version = versions.find((each) => inRange(each, block.versions));
    if (!version) continue;
    advisories.push({ id: block.id, provider, reason: describeStranded(version, block, rules), source: block.source });
  }
  for (const { id, reason, source } of rules.advisories.filter((rule) => isDueAdvisory(rule, from, to))) {
    advisories.push({ id, provider, reason, source });
  }
  return advisories;
}

function describeStranded(version: string, block: BlockedRelease, rules: Rules): string {
  const sentences = [`The stack is on ${version}, a blocked release.`, block.reason];
  if (block.stranded) sentences.push(block.stranded);
  const advised = advisedRelease(block, rules);
  if (advised) sentences.push(`${advised} is safe.`);
  return sentences.join(" ");
}
