import { z } from "zod";
import { planSchema, RULE_KINDS } from "../dist/core/rules/plan.js";

/** The plan format as a JSON Schema, in the draft that YAML editors know best. */
export function renderPlanSchema() {
  const schema = z.toJSONSchema(planSchema, { io: "input", target: "draft-7" });

  // The parser wraps a lone condition in a list before it validates, which the derived schema cannot see.
  const rules = RULE_KINDS.map((kind) => schema.properties[kind].items.properties);
  schema.definitions.condition = rules[0].when.items;
  const condition = { $ref: "#/definitions/condition" };
  for (const rule of rules) {
    for (const key of ["when", "detect"].filter((each) => each in rule)) {
      const { description, ...list } = rule[key];
      rule[key] = { description, anyOf: [condition, { ...list, items: condition }] };
    }
  }
  return `${JSON.stringify({ title: "upgrade-stack plan", ...schema }, null, 2)}\n`;
}
