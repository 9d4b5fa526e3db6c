import type { Notice } from "../report.js";
import type { Plan } from "../rules/plan.js";

/** The reason of an allowance as a blocked upgrade prints it. */
export const PLACEHOLDER_REASON = "Say why this is safe.";

const wordsOf = (text: string): string => text.toLowerCase().replace(/\W+/g, " ").trim();

/** An allowance that was pasted with no reason still holds, but whoever reads the report should know. */
export function unexplainedAllowances(plans: readonly Plan[]): Notice[] {
  return plans.flatMap(({ provider, allowances }) =>
    allowances
      .filter(({ reason }) => wordsOf(reason) === wordsOf(PLACEHOLDER_REASON))
      .map(({ id }) => ({
        kind: "project",
        message: `The allowance ${id} for ${provider} still has the placeholder for its reason. Write down why the change is safe.`,
      })),
  );
}
