import semver from "semver";
import { inRange, type Rules } from "../core/rules/rules.js";
import { isOfType } from "../core/state/urn.js";
import type { Fault } from "./inventory/inventory.js";

/** The known faults of the types that a stack holds, leaving out those that it is past. */
export function faultsOf(rules: Rules, held: readonly string[], version: string | undefined): Fault[] {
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
    const types = patterns ? held.filter((type) => isOfType(patterns, type)) : [];
    return types.length > 0 ? [{ id, reason, types }] : [];
  });
}
