import { applyPatches } from "../../../src/core/patch/apply-patches.js";
import { deriveRepairs } from "../../../src/core/repair/repairs.js";
import { compactSchema } from "../../../src/core/state/schema.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { provider, stateOf, WIDGET } from "../patch/fixtures.js";

export const STRING = { type: "string" };
export const NUMBER = { type: "integer" };
export const BOOLEAN = { type: "boolean" };
export const RULE = { $ref: "#/types/acme:index%2Frule:Rule" };
export const listOf = (items) => ({ type: "array", items });
export const mapOf = (additionalProperties) => ({ type: "object", additionalProperties });

/** A schema in which widgets have these inputs and outputs. */
export function schemaOf(properties, { type = WIDGET, aliases = [], rule = { port: NUMBER, host: STRING } } = {}) {
  const resources = { [type]: { properties, inputProperties: properties, aliases } };
  return compactSchema(
    { resources, types: { "acme:index/rule:Rule": { type: "object", properties: rule } } },
    "schema",
  );
}

export function repair(resources, schema, more = {}) {
  const { patches, anomalies } = deriveRepairs(resources, { provider: "acme", version: "2.0.0", schema, ...more });
  const { state, notices } = applyPatches(stateOf(provider(), ...resources), patches, "acme", "2.0.0");
  return { patches, anomalies, notices, state, repaired: resourcesOf(state).slice(1) };
}
