import { groupBy } from "../core/collections.js";
import { PLACEHOLDER_REASON } from "../core/plan/placeholders.js";
import type { Anomaly } from "../core/report.js";
import { sha256 } from "../core/text.js";
import { printable } from "./printable.js";

/** The plan that would accept these anomalies, as lines of YAML for the project's upgrade-stack.yaml. */
export function suggestedPlan(anomalies: readonly Anomaly[]): string[] {
  const rules = anomalies.flatMap(({ provider = "", allowance }) => (allowance ? [{ provider, ...allowance }] : []));
  return groupBy(rules, ({ provider }) => provider).flatMap((group) => [
    // With this, the plan can follow whatever the file holds.
    "---",
    "formatVersion: 1",
    `provider: ${quoted(group[0].provider)}`,
    "allowances:",
    ...groupBy(group, (rule) => JSON.stringify(rule)).flatMap(([rule]) => [
      `  - id: ${rule.operation}-${sha256(JSON.stringify(rule)).slice(0, 8)}`,
      `    reason: ${PLACEHOLDER_REASON}`,
      `    at: ${quoted(rule.at)}`,
      `    urn: ${quoted(rule.urn)}`,
      `    operation: ${rule.operation}`,
      ...(rule.paths.length > 0 ? [`    paths: [${rule.paths.map(quoted).join(", ")}]`] : []),
    ]),
  ]);
}

/** A JSON string is a YAML string, and so are its escapes. */
function quoted(text: string): string {
  return printable(JSON.stringify(text));
}
