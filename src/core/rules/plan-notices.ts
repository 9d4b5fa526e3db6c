import type { Notice } from "../report.js";
import { type Plugin, usesIn } from "../state/providers.js";
import { type State, typesIn } from "../state/state.js";
import type { Plan } from "./plan.js";
import { concerns, isPlanFor } from "./rules.js";

/**
 * Notices for the plans and rules of a project that name a provider or type which its stacks do not have, since the
 * name may be mistyped. Patches and allowances need none, because an anomaly shows when one of them fails to match.
 * Nothing else would reveal a rule, such as a blocked release, that never applies.
 */
export function idleRules(plans: readonly Plan[], states: readonly State[]): Notice[] {
  if (plans.length === 0) return [];
  const stackTypes = states.flatMap(typesIn);
  if (stackTypes.length === 0) return [];
  const plugins = states.flatMap(usesIn).map(({ plugin }) => plugin);
  const messages = plans.flatMap((plan) => describeIdleRules(plan, plugins, stackTypes));
  return messages.map((message) => ({ kind: "project", message }));
}

function describeIdleRules(plan: Plan, plugins: readonly Plugin[], stackTypes: readonly string[]): string[] {
  if (!plugins.some((plugin) => isPlanFor(plan, plugin))) {
    const name = plan.packaging ? `${plan.provider} (packaging: ${plan.packaging})` : plan.provider;
    return [`The project's plan for ${name} does not apply: no stack of this run uses that provider.`];
  }
  const rules = [...plan.stops, ...plan.blocked, ...plan.advisories, ...plan.noRefresh];
  const idle = rules.filter((rule) => !concerns(rule, stackTypes));
  return idle.map(
    ({ id, types }) => `The project's rule ${id} does not apply: no stack of this run holds ${types?.join(" or ")}.`,
  );
}

/** The reason in an allowance that a report suggests. The user is meant to replace it. */
export const PLACEHOLDER_REASON = "Say why this is safe.";

const wordsOf = (text: string): string => text.toLowerCase().replace(/\W+/g, " ").trim();

export function isPlaceholder(reason: string): boolean {
  return wordsOf(reason) === wordsOf(PLACEHOLDER_REASON);
}

/** An allowance that was pasted with the placeholder still applies, but whoever reads the report should know. */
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
