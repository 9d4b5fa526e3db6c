import { isDeepStrictEqual } from "node:util";
import type { Json } from "../core/json.js";
import type { ValueChange } from "../core/report.js";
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
