import { counted } from "../../core/text.js";
import { type OutlineLine, span, type TextSpan } from "./spans.js";

/** One entry of a list, with the entries that are nested under it. */
export interface OutlineItem {
  line: OutlineLine;
  details?: readonly OutlineItem[];
}

/**
 * Anomalies that are shown as one. The body may hold any block, even another anomaly, and every printer handles that.
 */
export interface AnomalyEntry {
  kind: "anomaly";
  title: OutlineLine;
  body: readonly OutlineBlock[];
}

export type OutlineBlock =
  | AnomalyEntry
  | { kind: "line"; line: OutlineLine }
  | { kind: "list"; items: readonly OutlineItem[] }
  /** A list whose items may run over several lines, so that even a terminal needs bullets to tell them apart. */
  | { kind: "bullets"; items: readonly OutlineItem[] }
  /** With `isOutput`, the text comes from a provider or a program, and its layout must be kept. */
  | { kind: "message"; text: string; isOutput?: boolean }
  /** What to do about an anomaly. Each line of the text is one suggestion. */
  | { kind: "advice"; text: string }
  | { kind: "diff"; text: string }
  /** A command line for the user to paste into a shell. */
  | { kind: "command"; text: string };

export interface OutlineSection {
  title: OutlineLine;
  blocks: readonly OutlineBlock[];
}

/** How long lists may get. The limits apply to lists of resources, values, files and stacks, and never to advice. */
export interface ListLimits {
  items: number;
  /** The resources that are listed under each patch. With 0, they are only counted. */
  patchedResources: number;
  /** The stacks that are named on one line. */
  namedStacks: number;
}

/** No block at all if there are no items, so that the section around it is left out too. */
export function listOf(items: readonly OutlineItem[], kind: "list" | "bullets" = "list"): OutlineBlock[] {
  return items.length > 0 ? [{ kind, items }] : [];
}

/** The first items, and then one that counts the rest. */
export function capped(items: readonly OutlineItem[], limit: number, noun?: string): OutlineItem[] {
  if (items.length <= limit) return [...items];
  return [...items.slice(0, limit), { line: [leftOut(items.length - limit, noun)] }];
}

export function leftOut(count: number, noun?: string): TextSpan {
  const amount = noun ? counted(count, `more ${noun}`) : `${count} more`;
  return span("aside", `and ${amount}; --json lists all`);
}

export function withoutEmpty(sections: readonly OutlineSection[]): OutlineSection[] {
  return sections.filter(({ blocks }) => blocks.length > 0);
}
