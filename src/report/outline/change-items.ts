import { isDeepStrictEqual } from "node:util";
import { UNKNOWN_MARKER } from "../../core/gate/leaves.js";
import type { Json } from "../../core/json.js";
import type { Change, ValueChange } from "../../core/report.js";
import { MASK } from "../../core/state/secrets.js";
import { capped, type ListLimits, leftOut, type OutlineItem } from "./blocks.js";
import { commaSeparated, type OutlineLine, span } from "./spans.js";

const MAX_VALUE_CHARACTERS = 100;
/** How much of a long value is shown ahead of the first character that differs. */
const CONTEXT_CHARACTERS = 30;

/** These stand for a value that is not shown, so they are printed without the quotes of a string. */
const PLACEHOLDERS = [MASK, UNKNOWN_MARKER];

/**
 * An item for a changed resource. It lists the changed values if the report has them, and otherwise names the paths.
 */
export function changeItem(
  resource: OutlineLine,
  { paths, values }: Pick<Change, "paths" | "values">,
  limits: ListLimits,
): OutlineItem {
  if (values) return { line: resource, details: valueItems(values, limits) };
  return { line: [...resource, ...pathSpans(paths, limits)] };
}

export function valueItems(values: readonly ValueChange[], limits: ListLimits): OutlineItem[] {
  const items = values.map((value) => ({ line: valueLine(value) }));
  return capped(items, limits.items);
}

function pathSpans(paths: readonly string[], limits: ListLimits): OutlineLine {
  if (paths.length === 0) return [];
  const shown = paths.slice(0, limits.items).map((path) => span("code", path));
  if (shown.length < paths.length) shown.push(leftOut(paths.length - shown.length));
  return [": ", ...commaSeparated(shown)];
}

/** Describes a changed value as `spec.replicas: 2 → 3`. Long values are shortened; the JSON report has them whole. */
export function valueLine({ path, before, after, output }: ValueChange): OutlineLine {
  const label = [span("code", path), output ? " (an output): " : ": "];
  const oldText = valueText(before);
  const newText = valueText(after);

  // Two different secrets have the same mask, so values with a mask may differ although they look equal.
  const isUnchanged = isDeepStrictEqual(before, after) && !oldText.includes(MASK);
  if (isUnchanged) {
    const remark = " (the provider reports a change, but shows no other value)";
    return [...label, span("before", excerpt(oldText, 0)), remark];
  }

  const start = excerptStart(oldText, newText);
  return [...label, span("before", excerpt(oldText, start)), " → ", span("after", excerpt(newText, start))];
}

function valueText(value: Json | undefined): string {
  if (value === undefined) return "(absent)";
  let text = JSON.stringify(value);
  for (const placeholder of PLACEHOLDERS) {
    text = text.replaceAll(JSON.stringify(placeholder), placeholder);
  }
  return text;
}

/** Long values are shown from a little before their first difference, which could otherwise be cut off. */
function excerptStart(oldText: string, newText: string): number {
  if (Math.max(oldText.length, newText.length) <= MAX_VALUE_CHARACTERS) return 0;
  const firstDifference = oldText.split("").findIndex((character, index) => character !== newText[index]);
  return Math.max(0, firstDifference - CONTEXT_CHARACTERS);
}

function excerpt(text: string, start: number): string {
  const end = start + MAX_VALUE_CHARACTERS;
  const opening = start > 0 ? "…" : "";
  const closing = text.length > end ? "…" : "";
  return opening + text.slice(start, end) + closing;
}
