import { isDeepStrictEqual } from "node:util";
import type { Plan } from "../rules/plan.js";
import { inRange, type Rules } from "../rules/rules.js";
import { isOfType } from "../state/urn.js";

/** The stops and advised releases of a plan that one of the rules in force blocks. */
export function blockedAdvice(plan: Plan, inForce: Rules): { problems: string[]; notices: string[] } {
  const advised = [
    ...plan.stops.map((rule) => ({ rule, version: rule.version, what: "stops at" })),
    ...plan.blocked.flatMap((rule) => (rule.use ? [{ rule, version: rule.use, what: "advises" }] : [])),
  ];
  const found = advised.flatMap(({ rule, version, what }) =>
    inForce.blocked
      .filter(({ versions }) => inRange(version, versions))
      .map((block) => ({
        isSure:
          overlap(rule.types, block.types) && (!rule.when || !block.when || isDeepStrictEqual(rule.when, block.when)),
        text: `${rule.id} ${what} ${version}, which ${block.id} blocks`,
      })),
  );
  return {
    problems: found.filter(({ isSure }) => isSure).map(({ text }) => `${text} for the same stack.`),
    notices: found
      .filter(({ isSure }) => !isSure)
      .map(({ text }) => `${text}. A stack that meets both rules gets another release.`),
  };
}

/** Whether one resource can bring both rules into force. */
function overlap(first: readonly string[] | undefined, second: readonly string[] | undefined): boolean {
  return (
    !first || !second || first.some((type) => isOfType(second, type)) || second.some((type) => isOfType(first, type))
  );
}
