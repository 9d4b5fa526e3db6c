import { z } from "zod";
import { planSchema } from "../dist/core/rules/plan.js";

/** The plan format as a JSON Schema, in the draft that YAML editors know best. */
export function renderPlanSchema() {
  const schema = z.toJSONSchema(planSchema, { io: "input", target: "draft-7" });

  // The parser wraps a lone condition in a list before it validates, which the derived schema cannot see.
  const patch = schema.properties.patches.items.properties;
  schema.definitions.condition = patch.when.items;
  const condition = { $ref: "#/definitions/condition" };
  for (const key of ["when", "detect"]) {
    const { description, ...list } = patch[key];
    patch[key] = { description, anyOf: [condition, { ...list, items: condition }] };
  }
  return `${JSON.stringify({ title: "upgrade-stack plan", ...schema }, null, 2)}\n`;
}
