import { isDeepStrictEqual } from "node:util";
import { type Group, groupBy } from "../core/collections.js";
import type { Json } from "../core/json.js";
import type { Anomaly, ValueChange } from "../core/report.js";
import { PLACEHOLDER_REASON } from "../core/rules/plan-notices.js";
import { sha256 } from "../core/text.js";
import { printable } from "./printable.js";

const MAX_WIDTH = 100;
/** How much of a long text is kept ahead of the first character that differs. */
const LEAD = 30;

type Paint = Record<"path" | "before" | "after", (text: string) => string>;

const PLAIN: Paint = { path: String, before: String, after: String };

/** `spec.replicas: 2 → 3`, on one printable line. The JSON report has long values whole. */
export function describeValue({ path, before, after, output }: ValueChange, paint: Paint = PLAIN): string {
  const [old, next] = [textOf(before), textOf(after)];
  const name = paint.path(printable(path)) + (output ? " (an output)" : "");
  if (isDeepStrictEqual(before, after) && !old.includes("[secret]"))
    return `${name}: ${paint.before(clipped(old, 0))} (the provider reports a change, but shows no other value)`;
  const differsAt = old.split("").findIndex((character, index) => character !== next[index]);
  const start = Math.max(old.length, next.length) > MAX_WIDTH ? Math.max(0, differsAt - LEAD) : 0;
  return `${name}: ${paint.before(clipped(old, start))} → ${paint.after(clipped(next, start))}`;
}

function textOf(value: Json | undefined): string {
  return value === undefined ? "(absent)" : JSON.stringify(value).replace(/"(\[(?:secret|unknown)\])"/g, "$1");
}

function clipped(text: string, start: number): string {
  const end = start + MAX_WIDTH;
  return printable(`${start > 0 ? "…" : ""}${text.slice(start, end)}${text.length > end ? "…" : ""}`);
}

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

/** Anomalies that differ only in their resources are shown as one. */
export function alikeAnomalies(anomalies: readonly Anomaly[]): Group<Anomaly>[] {
  return groupBy(anomalies, ({ kind, hop, message, hint }) => [kind, hop, message, hint].join());
}
