import { groupBy } from "../../core/collections.js";
import type { Advisory, Notice } from "../../core/report.js";
import { capped, type ListLimits, listOf, type OutlineBlock, type OutlineItem } from "./blocks.js";
import { resourceSpans, span, unwrapped } from "./spans.js";

/** Notices with identical text are shown once, with their resources listed under the text. */
export function noticeList(notices: readonly Notice[], limits: ListLimits): OutlineBlock[] {
  const items = groupBy(notices, ({ message }) => message).map((group): OutlineItem => {
    const resources = group.flatMap(({ urn }) => (urn ? [{ line: resourceSpans(urn) }] : []));
    return { line: [span("prose", group[0].message)], details: capped(resources, limits.items) };
  });
  return listOf(items, "bullets");
}

export function advisoryList(advisories: readonly Advisory[]): OutlineBlock[] {
  return listOf(advisories.map(advisoryItem));
}

function advisoryItem({ id, reason, source }: Advisory): OutlineItem {
  const details = source ? [{ line: [span("source", source)] }] : [];
  return { line: [span("code", id), ": ", unwrapped(reason)], details };
}
