import { isDeepStrictEqual } from "node:util";
import { allowancesAsPlan, allowancesFor } from "../core/advice/new-allowances.js";
import { type Group, groupBy } from "../core/collections.js";
import type { Json } from "../core/json.js";
import type { Anomaly, ValueChange } from "../core/report.js";
import { parseUrn, typeOf } from "../core/state/urn.js";
import { atMost } from "../core/text.js";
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
  // The escapes are those of a quoted YAML string too.
  return allowancesAsPlan(allowancesFor(anomalies)).map(printable);
}

/** Anomalies that differ only in their resources are shown as one. */
export function alikeAnomalies(anomalies: readonly Anomaly[]): Group<Anomaly>[] {
  return groupBy(anomalies, ({ kind, hop, message, hint }) => [kind, hop, message, hint].join());
}

const MAX_NAMED = 5;

/** The same change on resources of one type is one entry. `names` lists those resources, if there are several. */
export function alikeResources(anomalies: readonly Anomaly[]): (Anomaly & { urn: string; names?: string[] })[] {
  const placed = anomalies.flatMap(({ urn, ...anomaly }) => (urn ? [{ ...anomaly, urn }] : []));
  // A removed type is dealt with by URN, so each is shown.
  const keyOf = ({ kind, urn, paths, values }: (typeof placed)[number]): string =>
    JSON.stringify([kind === "removed-type" ? urn : typeOf(urn), paths, values]);
  return groupBy(placed, keyOf).map((group) => {
    const names = atMost(
      MAX_NAMED,
      group.map(({ urn }) => parseUrn(urn).name),
      "resource",
    );
    return group.length > 1 ? { ...group[0], names } : group[0];
  });
}
