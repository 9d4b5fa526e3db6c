import type { Notice } from "../report.js";
import { usesIn } from "../state/providers.js";
import { type State, typesIn } from "../state/state.js";
import type { Plan } from "./plan.js";
import { concerns, isPlanFor } from "./rules.js";

/**
 * What a project's own plans say of providers and types that its stacks do not have, and so may have mistyped. A patch
 * or an allowance that misses shows as an anomaly, but nothing else would tell of a block that does not hold.
 */
export function idleRules(plans: readonly Plan[], states: readonly State[]): Notice[] {
  const held = plans.length > 0 ? states.flatMap(typesIn) : [];
  if (held.length === 0) return [];
  const plugins = states.flatMap(usesIn).map(({ plugin }) => plugin);
  const messages = plans.flatMap((plan) => {
    const name = [plan.provider, plan.packaging && `(packaging: ${plan.packaging})`].filter(Boolean).join(" ");
    if (!plugins.some((plugin) => isPlanFor(plan, plugin)))
      return `The project's plan for ${name} does not apply: no stack of this run uses that provider.`;
    return [...plan.stops, ...plan.blocked, ...plan.advisories, ...plan.noRefresh]
      .filter((rule) => !concerns(rule, held))
      .map(
        ({ id, types }) =>
          `The project's rule ${id} does not apply: no stack of this run holds ${types?.join(" or ")}.`,
      );
  });
  return messages.map((message) => ({ kind: "project", message }));
}

/** The reason of an allowance as a blocked upgrade prints it. */
export const PLACEHOLDER_REASON = "Say why this is safe.";

const wordsOf = (text: string): string => text.toLowerCase().replace(/\W+/g, " ").trim();

export function isPlaceholder(reason: string): boolean {
  return wordsOf(reason) === wordsOf(PLACEHOLDER_REASON);
}

/** An allowance that was pasted with no reason still holds, but whoever reads the report should know. */
export function unexplainedAllowances(plans: readonly Plan[]): Notice[] {
  return plans.flatMap(({ provider, allowances }) =>
    allowances
      .filter(({ reason }) => isPlaceholder(reason))
      .map(({ id }) => ({
        kind: "project",
        message: `The allowance ${id} for ${provider} still has the placeholder for its reason. Write down why the change is safe.`,
      })),
  );
}
