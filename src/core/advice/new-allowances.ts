import { distinctBy, groupBy } from "../collections.js";
import type { Anomaly, Edit, NewAllowance } from "../report.js";
import { PLACEHOLDER_REASON } from "../rules/plan-notices.js";
import { parseUrn, typeOf } from "../state/urn.js";
import { sha256 } from "../text.js";

/** The fewest rules that accept these anomalies. A replace or a delete is only ever allowed for one resource. */
export function allowancesFor(anomalies: readonly Anomaly[]): NewAllowance[] {
  const suggested = anomalies.flatMap(({ provider = "", allowance }) =>
    allowance ? [{ provider, ...allowance }] : [],
  );
  const keyOf = (rule: (typeof suggested)[number]): string =>
    JSON.stringify({ ...rule, urn: isDestructive(rule) ? rule.urn : typeOf(rule.urn) });
  return groupBy(suggested, keyOf).flatMap<NewAllowance>((group) => {
    const [{ urn, ...rule }] = group;
    // One resource in several stacks is no reason to widen a rule to its type.
    const isOneResource = group.every((each) => parseUrn(each.urn).name === parseUrn(urn).name);
    return isOneResource ? distinctBy(group, (each) => each.urn) : [{ ...rule, type: typeOf(urn) }];
  });
}

export function isDestructive({ operation }: Pick<NewAllowance, "operation">): boolean {
  return operation === "replace" || operation === "delete";
}

function asFlowMap(value: Edit): string {
  const entries = Object.entries(value).map(([key, json]) => `${key}: ${JSON.stringify(json)}`);
  return `{ ${entries.join(", ")} }`;
}

/** As lines of YAML. Each plan starts with `---`, so that it can follow whatever a file holds. */
export function allowancesAsPlan(rules: readonly NewAllowance[], reason?: string): string[] {
  // A JSON string is a YAML string.
  const quoted = (text: string | undefined): string => JSON.stringify(text);
  return groupBy(rules, ({ provider }) => provider).flatMap((group) => [
    "---",
    "formatVersion: 1",
    `provider: ${quoted(group[0].provider)}`,
    "allowances:",
    ...group.flatMap((rule) => [
      `  - id: ${rule.operation}-${sha256(JSON.stringify(rule)).slice(0, 8)}`,
      `    reason: ${reason === undefined ? PLACEHOLDER_REASON : quoted(reason)}`,
      `    at: ${quoted(rule.at)}`,
      rule.type ? `    type: ${quoted(rule.type)}` : `    urn: ${quoted(rule.urn)}`,
      `    operation: ${rule.operation}`,
      ...(rule.paths.length > 0 ? [`    paths: [${rule.paths.map(quoted).join(", ")}]`] : []),
      ...(rule.values ? ["    values:", ...rule.values.map((value) => `      - ${asFlowMap(value)}`)] : []),
    ]),
  ]);
}
