import type { Failure } from "../core/errors.js";
import { counted } from "../core/text.js";
import { asWholeLine, code, codeBlock, inlineProse, prose } from "./markdown-text.js";
import type { OutlineBlock, OutlineItem, OutlineSection } from "./outline/blocks.js";
import type { OutlineLine, TextSpan } from "./outline/spans.js";
import { clipped, printable } from "./printable.js";

const MAX_MESSAGE_CHARACTERS = 4000;

/** A URL with no character that could end Markdown's `<…>` early. */
const PLAIN_URL = /^https?:\/\/[\w./#?=&%~+:@-]+$/;
const START_OF_FILE_IN_DIFF = /^(?=--- a\/.*\n\+\+\+ b\/)/m;

/** Whole lines of Markdown that leave no code block open, so that a document can be cut after any piece. */
export type MarkdownPiece = string;

export function paragraph(markdown: string): MarkdownPiece[] {
  return markdown ? [`\n${markdown}`] : [];
}

/** The heading is joined to the first piece, so that a cut never leaves a heading with nothing under it. */
export function underHeading(level: number, title: string, pieces: readonly MarkdownPiece[]): MarkdownPiece[] {
  const [first, ...rest] = pieces;
  if (first === undefined) return [];
  return [`\n${"#".repeat(level)} ${title}\n${first}`, ...rest];
}

export function sectionPieces({ title, blocks }: OutlineSection, level: number): MarkdownPiece[] {
  // Each anomaly has a heading of its own, which takes the place of the section's.
  if (blocks.every(({ kind }) => kind === "anomaly")) return blockPieces(blocks, level);
  return underHeading(level, markdownLine(title), blockPieces(blocks, level + 1));
}

/** `level` is that of any headings among the blocks. */
export function blockPieces(blocks: readonly OutlineBlock[], level: number): MarkdownPiece[] {
  return blocks.flatMap((block) => piecesOfBlock(block, level));
}

function piecesOfBlock(block: OutlineBlock, level: number): MarkdownPiece[] {
  switch (block.kind) {
    case "anomaly":
      return underHeading(level, `Anomaly: ${markdownLine(block.title)}`, blockPieces(block.body, level + 1));
    case "line":
      return paragraph(markdownLine(block.line));
    case "list":
    case "bullets":
      return listPieces(block.items);
    case "message":
      return paragraph(block.isOutput || block.text.includes("\n") ? messageBlock(block.text) : prose(block.text));
    case "advice":
      return advicePieces(block.text);
    case "diff":
      return diffPieces(block.text);
    case "command":
      return paragraph(codeBlock(printable(block.text), "sh"));
  }
}

function listPieces(items: readonly OutlineItem[]): MarkdownPiece[] {
  const [first = "", ...rest] = items.map((item) => itemLines(item).join("\n"));
  return [...paragraph(first), ...rest];
}

function itemLines({ line, details = [] }: OutlineItem): string[] {
  const nested = details.flatMap(itemLines).map((detail) => `  ${detail}`);
  return [`- ${markdownLine(line)}`, ...nested];
}

function advicePieces(advice: string): MarkdownPiece[] {
  const [first = "", ...rest] = advice.split("\n");
  const otherSuggestions = rest.map((suggestion) => ({ line: [suggestion] }));
  return [...paragraph(`**Try:** ${prose(first)}`), ...listPieces(otherSuggestions)];
}

/** Each file gets a code block of its own, so that a cut leaves whole files. */
function diffPieces(diff: string): MarkdownPiece[] {
  return diff.split(START_OF_FILE_IN_DIFF).flatMap((file) => paragraph(codeBlock(file.trimEnd(), "diff")));
}

export function failurePieces({ message, hint = "" }: Failure): MarkdownPiece[] {
  // A hint of several lines holds commands to copy.
  const advice = hint.includes("\n") ? codeBlock(clipped(hint, MAX_MESSAGE_CHARACTERS)) : prose(hint);
  return [...paragraph(messageBlock(message)), ...paragraph(advice)];
}

function messageBlock(message: string): string {
  const shown = clipped(message, MAX_MESSAGE_CHARACTERS);
  const linesLeftOut = message.split("\n").length - shown.split("\n").length;
  if (linesLeftOut === 0) return codeBlock(shown);
  return codeBlock(`${shown}\n… and ${counted(linesLeftOut, "more line")}; --json has all`);
}

function markdownLine(line: OutlineLine): string {
  return asWholeLine(line.map(markdownSpan).join(""));
}

function markdownSpan(span: TextSpan): string {
  if (typeof span === "string") return inlineProse(span);
  switch (span.style) {
    case "code":
    case "subject":
    case "stack":
    case "hop":
    case "before":
    case "after":
      return code(span.text);
    case "source":
      return PLAIN_URL.test(span.text) ? `<${span.text}>` : inlineProse(span.text);
    case "prose":
    case "alert":
    case "aside":
    case "gap":
      return inlineProse(span.text);
  }
}
