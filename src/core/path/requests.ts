import semver from "semver";
import type { Group } from "../collections.js";
import { usageError } from "../errors.js";
import type { PathOptions, TargetRequest } from "../options.js";
import type { Target } from "../report.js";
import type { BlockedRelease } from "../rules/plan.js";
import { inRange, type Rules } from "../rules/rules.js";
import { withVersionInputs } from "../state/pin.js";
import { isProviderName, providerName, useOf } from "../state/providers.js";
import type { State } from "../state/state.js";

/** One version, or the newest usable one of a range. */
export type VersionRequest = { exact: string } | { range: string };

export function parseVersionRequest(given: string): VersionRequest {
  const text = given.trim();
  const exact = semver.valid(text);
  if (exact) return { exact };
  if (text.toLowerCase() === "latest") return { range: "*" };
  if (text && semver.validRange(text)) return { range: text };
  throw usageError(`${JSON.stringify(given)} is not a version.`, "Write 8.3.1, v8.3.1, 8, 8.x or latest.");
}

/** The rule that blocks a release, if there is one. */
export function blockOn(version: string, rules: Pick<Rules, "blocked">): BlockedRelease | undefined {
  return rules.blocked.find((rule) => inRange(version, rule.versions));
}

/** Oldest first, without prereleases and blocked releases. */
export function usableReleases(releases: readonly string[], rules: Pick<Rules, "blocked">): string[] {
  const usable = [...new Set(releases)].filter((release) => !semver.prerelease(release) && !blockOn(release, rules));
  return semver.sort(usable);
}

/** The releases after a version that share its major. */
export function laterInMajor(version: string, releases: readonly string[]): string[] {
  return releases.filter((release) => semver.gt(release, version) && semver.major(release) === semver.major(version));
}

export function newestIn(
  range: string,
  releases: readonly string[],
  rules: Pick<Rules, "blocked">,
): string | undefined {
  return usableReleases(releases, rules).findLast((release) => semver.satisfies(release, range));
}

/** The releases that a plan lists or mentions. */
export function releasesIn(rules: Rules): string[] {
  return [
    ...rules.releases,
    ...rules.stops.map((stop) => stop.version),
    ...rules.blocked.flatMap((rule) => rule.use ?? []),
  ];
}

/** The releases that a request can mean, oldest first. `hint` goes into the error if there are none. */
export function candidatesFor(
  { provider, to }: Target,
  releases: readonly string[],
  rules: Pick<Rules, "blocked">,
  hint = "Name a full version.",
): Group<string> {
  const request = parseVersionRequest(to);
  if ("exact" in request) return [request.exact];
  const [oldest, ...newer] = usableReleases(releases, rules).filter((each) => semver.satisfies(each, request.range));
  if (oldest) return [oldest, ...newer];
  throw usageError(`No usable release of ${provider} is known for ${JSON.stringify(to)}.`, hint);
}

/** Returns the targets with their providers' plain names. It also validates the options, before any stack is read. */
export function normalizeRequests({ targets = [], via = [], from = [] }: PathOptions): TargetRequest[] {
  for (const stop of via) parseVia(stop);
  statedVersions({ targets, from });
  const requests = targets.map(({ provider, to }) => ({ provider: providerName(provider), to }));
  for (const [index, { provider, to }] of requests.entries()) {
    if (to !== undefined) parseVersionRequest(to);
    if (!isProviderName(provider)) {
      throw usageError(
        `${JSON.stringify(targets[index]?.provider)} is not the name of a provider.`,
        "Write gcp, @pulumi/gcp or pulumi-gcp.",
      );
    }
    const isRepeated = requests.slice(0, index).some((earlier) => earlier.provider === provider);
    if (isRepeated) throw usageError(`${provider} is named twice.`);
  }
  return requests;
}

/** The versions that `--from` gives, by provider. */
export function statedVersions({ targets = [], from = [] }: PathOptions): Map<string, string> {
  const soleProvider = targets.length === 1 ? providerName(targets[0]?.provider ?? "") : undefined;
  const entries = from.map((given): [string, string] => {
    const { provider = soleProvider, version } = parseVia(given, "--from");
    if (provider) return [provider, version];
    throw usageError(`--from ${version} does not say which provider it is for.`, `Write gcp@${version}.`);
  });
  return new Map(entries);
}

/** The state that a path starts from. `--from` may supply a version that the state lacks, but not overrule one. */
export function startingState(state: State, options: PathOptions): State {
  const stated = statedVersions(options);
  const start = withVersionInputs(state, stated);
  for (const [provider, version] of stated) {
    const versions = useOf(start, provider)?.versions ?? [version];
    if (versions.includes(version)) continue;
    throw usageError(
      `--from gives ${provider} ${version}, but the state records ${versions.join(" and ")}.`,
      "Leave --from out.",
    );
  }
  return start;
}

export function parseVia(given: string, flag = "--via"): { provider?: string; version: string } {
  const at = given.lastIndexOf("@");
  const version = semver.valid(given.slice(at + 1));
  if (version) return { provider: at > 0 ? providerName(given.slice(0, at)) : undefined, version };
  throw usageError(`${flag} ${JSON.stringify(given)} is not a full version.`, "Write 7.2.1, or gcp@7.2.1.");
}
