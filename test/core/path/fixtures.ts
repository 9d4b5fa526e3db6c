import { planSchema, RULE_KINDS } from "../../../src/core/rules/plan.js";
import { rulesFor } from "../../../src/core/rules/rules.js";

/** The rules of a plan for acme. Ids are `stops-0` and so on, unless given. */
export function rulesOf(plan = {}) {
  const filled = RULE_KINDS.map((kind) => [
    kind,
    (plan[kind] ?? []).map((rule, index) => ({ id: `${kind}-${index}`, reason: "Why.", ...rule })),
  ]);
  return rulesFor([planSchema.parse({ formatVersion: 1, provider: "acme", ...Object.fromEntries(filled) })], {
    name: "acme",
  });
}

export const bumpOf = (from = "1.0.0", to = "2.0.0", plan = {}) => ({
  plugin: { name: "acme" },
  from,
  to,
  rules: rulesOf(plan),
  held: new Set(),
});

export function requestOf(from, to, { plan, ...rest } = {}) {
  const defaults = { provider: "acme", via: [], allowDowngrade: false, releases: [] };
  return { ...defaults, versions: [from].flat(), to, rules: rulesOf(plan), ...rest };
}
