import type { Report, Status } from "../core/report.js";
import { counted } from "../core/text.js";
import {
  blockPieces,
  failurePieces,
  type MarkdownPiece,
  paragraph,
  sectionPieces,
  underHeading,
} from "./markdown-blocks.js";
import { code, prose, tableRow } from "./markdown-text.js";
import { MARKDOWN_FORM } from "./outline/forms.js";
import { type Outline, outlineOf } from "./outline/outline.js";
import type { StackOutline } from "./outline/stack-outline.js";
import { type ReportVerdict, verdictOf } from "./verdict.js";

/** A little under GitHub's limits: 65,536 characters for a comment, and 1 MiB for a step's summary. */
export const MAX_COMMENT_BYTES = 64_000;
export const MAX_SUMMARY_BYTES = 1_000_000;

/** The table comes before the advice, and must leave room for it within those limits. */
const MAX_TABLE_ROWS = 200;
const CUT_SHORT = "\n_This report is cut short to fit GitHub's limit. `--json` has all of it._\n";

/** The heading level of the report's sections and stacks, which stand under its `##` title. */
const SECTION_LEVEL = 3;

const ICONS: Record<Status, string> = {
  "rollback-failed": "🚨",
  failed: "❌",
  "rolled-back": "↩️",
  blocked: "⛔",
  inconclusive: "❓",
  skipped: "⏭️",
  "awaiting-approval": "⏸️",
  proposed: "📬",
  upgraded: "✅",
  rehearsed: "✅",
  "up-to-date": "✅",
};

export interface MarkdownOptions {
  /** By default, the size of a comment. The title is kept even if it alone is larger. */
  maxBytes?: number;
  /** By default, the verdict of one project's upgrade. */
  verdict?: ReportVerdict;
}

/** Prints a report as GitHub's Markdown, with the verdict first. A report that is too large is cut at its end. */
export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const outline = outlineOf(report, MARKDOWN_FORM);
  const pieces = [
    ...verdictPieces(options.verdict ?? verdictOf(report, "upgrade")),
    ...(outline.failure ? failurePieces(outline.failure) : []),
    ...tablePieces(outline.stacks),
    ...outline.beforeStacks.flatMap((section) => sectionPieces(section, SECTION_LEVEL)),
    ...outline.stacks.flatMap(stackPieces),
    ...outline.afterStacks.flatMap((section) => sectionPieces(section, SECTION_LEVEL)),
  ];
  return cutToFit(titleOf(outline), pieces, options.maxBytes ?? MAX_COMMENT_BYTES);
}

function titleOf({ status, targets }: Outline): string {
  const subject = targets ? `upgrade to ${prose(targets)}` : "upgrade";
  return `## ${ICONS[status]} ${status}: ${subject}`;
}

function verdictPieces({ summary, next }: ReportVerdict): MarkdownPiece[] {
  return paragraph(next ? `${prose(summary)} ${prose(next)}` : prose(summary));
}

function tablePieces(stacks: readonly StackOutline[]): MarkdownPiece[] {
  if (stacks.length < 2) return [];
  const header = ["Stack", "Status", "Anomalies", "Pending changes"];
  const rule = header.map(() => "---");
  const rows = stacks.slice(0, MAX_TABLE_ROWS).map(stackRow);
  const pieces = [...paragraph(`${tableRow(header)}\n${tableRow(rule)}`), ...rows];
  if (rows.length === stacks.length) return pieces;
  return [...pieces, ...paragraph(`And ${counted(stacks.length - rows.length, "more stack")}.`)];
}

function stackRow({ name, status, anomalyCount, pendingCount }: StackOutline): string {
  return tableRow([code(name), `${ICONS[status]} ${status}`, String(anomalyCount), String(pendingCount)]);
}

function stackPieces({ name, status, reason, sections }: StackOutline): MarkdownPiece[] {
  return underHeading(SECTION_LEVEL, `${code(name)}: ${status}`, [
    ...blockPieces(reason, SECTION_LEVEL + 1),
    ...sections.flatMap((section) => sectionPieces(section, SECTION_LEVEL + 1)),
  ]);
}

function cutToFit(title: string, pieces: readonly MarkdownPiece[], maxBytes: number): string {
  const whole = `${[title, ...pieces].join("\n")}\n`;
  if (Buffer.byteLength(whole) <= maxBytes) return whole;

  let text = `${title}\n`;
  let bytesLeft = maxBytes - Buffer.byteLength(text + CUT_SHORT);
  for (const piece of pieces) {
    bytesLeft -= Buffer.byteLength(`${piece}\n`);
    if (bytesLeft < 0) break;
    text += `${piece}\n`;
  }
  return text + CUT_SHORT;
}
