import semver from "semver";
import type { Failure } from "../../core/errors.js";
import type { RunSummary } from "../../core/options.js";
import type { Notice } from "../../core/report.js";
import { inRange, type Rules } from "../../core/rules/rules.js";
import { isOfType } from "../../core/state/urn.js";

/** A known problem, from a plan's rule, with types that the stack holds, on its current version or a later one. */
export interface Fault {
  id: string;
  reason: string;
  types: string[];
}

export interface ProviderFacts {
  provider: string;
  /** Oldest first. */
  versions: string[];
  program?: string;
  /** The releases that this stack must not be on. */
  blocked: Rules["blocked"];
  faults: Fault[];
  hazards: string[];
}

export interface StackFacts {
  /** As `pulumi stack ls` has it. */
  name: string;
  /** For a stack in Pulumi Cloud. Runs use it, since a worker can have another default organization. */
  fullName?: string;
  providers: ProviderFacts[];
  /** The names of the stacks that it references, as its state has them. */
  references: string[];
  /** Those of the URNs that the inventory was asked about which its state has. */
  soughtUrns?: string[];
  /** When its state was last written. */
  savedAt?: string;
  /** Why it could not be read. */
  error?: Failure;
}

export interface ProjectFacts {
  /** Relative to the fleet's root. */
  folder: string;
  project: string;
  /** Where its lockfile is, relative to the fleet's root. */
  workspace: string;
  stacks: StackFacts[];
  /** Newest first. */
  runs: RunSummary[];
  error?: Failure;
}

export interface KnownReleases {
  versions: string[];
  /** Version to time of publication, if a minimum age needs it. */
  dates?: Record<string, number>;
}

/** The projects and stacks of a fleet. It has no property value from any state, and so no secret. */
export interface Inventory {
  projects: ProjectFacts[];
  releases: ReadonlyMap<string, KnownReleases>;
  notices: Notice[];
}

/** The name that is shown in place of the stacks of a project that could not be read. */
export const UNKNOWN_STACKS = "*";

export function stackId(folder: string, name: string): string {
  return `${folder}:${name}`;
}

/** Each stack's use of one provider. */
export function usesOf({ projects }: Inventory, provider: string): ProviderFacts[] {
  return projects
    .flatMap(({ stacks }) => stacks)
    .flatMap(({ providers }) => providers.filter((facts) => facts.provider === provider));
}

/** The known faults of the types that a stack holds, leaving out those that it is past. */
export function faultsOf(rules: Rules, heldTypes: readonly string[], version: string | undefined): Fault[] {
  if (!version) return [];
  const isAhead = (at: string): boolean => semver.gt(at, version);
  const isNotPassed = (range: string): boolean => inRange(version, range) || !semver.gtr(version, range);
  const relevant = [
    ...rules.stops.filter((rule) => isAhead(rule.version)),
    ...rules.patches.filter((rule) => isAhead(rule.at)),
    ...rules.blocked.filter((rule) => isNotPassed(rule.versions)),
    ...rules.advisories.filter(({ at, versions = "*" }) => (at ? isAhead(at) : isNotPassed(versions))),
  ];
  return relevant.flatMap(({ id, reason, types: patterns }) => {
    const types = patterns ? heldTypes.filter((type) => isOfType(patterns, type)) : [];
    return types.length > 0 ? [{ id, reason, types }] : [];
  });
}
