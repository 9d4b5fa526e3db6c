import semver from "semver";
import { distinctBy } from "../collections.js";
import type { Plugin } from "../state/providers.js";
import { isOfType } from "../state/urn.js";
import { type AdvisoryRule, type Plan, RULE_KINDS } from "./plan.js";

/** All that is known about one provider. */
export type Rules = Pick<Plan, "releases" | (typeof RULE_KINDS)[number]>;

/** Merges the plans for a provider. A later plan's rule replaces an earlier one of the same id. */
export function rulesFor(plans: readonly Plan[], plugin: Plugin): Rules {
  const none: Rules = {
    releases: [],
    stops: [],
    blocked: [],
    patches: [],
    rewrites: [],
    allowances: [],
    advisories: [],
    noRefresh: [],
  };
  return plans.filter((plan) => isPlanFor(plan, plugin)).reduce(overlay, none);
}

export function isPlanFor({ provider, packaging }: Plan, plugin: Plugin): boolean {
  const actualPackaging = plugin.bridge ? "terraform" : "pulumi";
  return provider === plugin.name && (!packaging || packaging === actualPackaging);
}

function overlay(rules: Rules, plan: Plan): Rules {
  // A rule also displaces an earlier one of the same id that is of another kind.
  const planIds = RULE_KINDS.flatMap((kind) => plan[kind].map((rule) => rule.id));
  const withdrawn = new Set([...plan.disable, ...planIds]);
  const merge = <Rule extends { id: string }>(earlier: Rule[], later: Rule[]): Rule[] => {
    const replaced = new Set(later.map(({ id }) => id));
    const kept = earlier.filter(({ id }) => replaced.has(id) || !withdrawn.has(id));
    // A replacement takes the place of the rule that it replaces, because patches run in order.
    return distinctBy([...kept, ...later], ({ id }) => id);
  };
  return {
    releases: [...rules.releases, ...plan.releases],
    stops: merge(rules.stops, plan.stops),
    blocked: merge(rules.blocked, plan.blocked),
    patches: merge(rules.patches, plan.patches),
    rewrites: merge(rules.rewrites, plan.rewrites),
    allowances: merge(rules.allowances, plan.allowances),
    advisories: merge(rules.advisories, plan.advisories),
    noRefresh: merge(rules.noRefresh, plan.noRefresh),
  };
}

/** Leaves out the stops, blocked releases and advisories that concern types which a stack does not hold. */
export function narrowToTypes(rules: Rules, stackTypes: readonly string[]): Rules {
  const applies = (rule: { types?: string[] }): boolean => concerns(rule, stackTypes);
  return {
    ...rules,
    stops: rules.stops.filter(applies),
    blocked: rules.blocked.filter(applies),
    advisories: rules.advisories.filter(applies),
  };
}

/** Whether a rule applies to a stack that has these types. A rule that names no types applies to every stack. */
export function concerns({ types }: { types?: string[] }, stackTypes: readonly string[]): boolean {
  return !types || stackTypes.some((type) => isOfType(types, type));
}

export function inRange(version: string, range: string): boolean {
  return semver.satisfies(version, range, { includePrerelease: true });
}

/** Whether a bump from one version to another reaches or passes `at`. */
export function crosses(from: string, to: string, at: string): boolean {
  return semver.lt(from, at) && semver.lte(at, to);
}

export function isDueAdvisory({ at, versions = "" }: AdvisoryRule, from: string, to: string): boolean {
  return at ? crosses(from, to, at) : inRange(to, versions);
}
