import { isDeepStrictEqual } from "node:util";
import type { BlockedRelease, Plan } from "../rules/plan.js";
import { inRange, type Rules } from "../rules/rules.js";
import { isOfType } from "../state/urn.js";

/** A stop, or a blocked release that names another release to use. */
type AdvisingRule = Plan["stops"][number] | BlockedRelease;

/** Finds the releases that a plan stops at or advises, although one of the rules in force blocks them. */
export function blockedAdvice(plan: Plan, inForce: Rules): { problems: string[]; notices: string[] } {
  const problems: string[] = [];
  const notices: string[] = [];
  const check = (rule: AdvisingRule, verb: string, version: string): void => {
    for (const block of inForce.blocked.filter(({ versions }) => inRange(version, versions))) {
      const conflict = `${rule.id} ${verb} ${version}, which ${block.id} blocks`;
      if (applyTogether(rule, block)) problems.push(`${conflict} for the same stack.`);
      else notices.push(`${conflict}. A stack that meets both rules gets another release.`);
    }
  };
  for (const stop of plan.stops) check(stop, "stops at", stop.version);
  for (const rule of plan.blocked) {
    if (rule.use) check(rule, "advises", rule.use);
  }
  return { problems, notices };
}

/** Whether one resource can bring both rules into force. */
function applyTogether(first: AdvisingRule, second: AdvisingRule): boolean {
  const conditionsAgree = !first.when || !second.when || isDeepStrictEqual(first.when, second.when);
  return conditionsAgree && typesOverlap(first.types, second.types);
}

function typesOverlap(first: readonly string[] | undefined, second: readonly string[] | undefined): boolean {
  if (!first || !second) return true;
  return first.some((type) => isOfType(second, type)) || second.some((type) => isOfType(first, type));
}
