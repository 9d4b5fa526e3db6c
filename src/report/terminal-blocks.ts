import type { Advisory, Notice } from "../core/report.js";
import type { OutlineBlock, OutlineItem, OutlineSection } from "./outline/blocks.js";
import { TERMINAL_FORM } from "./outline/forms.js";
import { advisoryList, noticeList } from "./outline/notice-items.js";
import type { OutlineLine, TextSpan } from "./outline/spans.js";
import { printable, printableLines } from "./printable.js";
import { type Colors, indent } from "./terminal-layout.js";

const ADVICE_LABEL = "Try: ";

export function sectionLines({ title, blocks }: OutlineSection, colors: Colors): string[] {
  const body = indent(blockLines(blocks, colors));
  return [colors.bold(paintLine(title, colors)), ...body];
}

export function blockLines(blocks: readonly OutlineBlock[], colors: Colors): string[] {
  return blocks.flatMap((block) => linesOfBlock(block, colors));
}

export function noticeLines(notices: readonly Notice[], colors: Colors): string[] {
  return blockLines(noticeList(notices, TERMINAL_FORM.limits), colors);
}

export function advisoryLines(advisories: readonly Advisory[], colors: Colors): string[] {
  return blockLines(advisoryList(advisories), colors);
}

function linesOfBlock(block: OutlineBlock, colors: Colors): string[] {
  switch (block.kind) {
    case "anomaly":
      return [paintLine(block.title, colors), ...indent(blockLines(block.body, colors))];
    case "line":
      return paintLine(block.line, colors).split("\n");
    case "list":
      return block.items.flatMap((item) => itemLines(item, colors));
    case "bullets":
      return block.items.flatMap((item) => bulletLines(item, colors));
    case "message":
      return printableLines(block.text);
    case "advice":
      return withHangingLabel(ADVICE_LABEL, printableLines(block.text));
    case "diff":
      return printableLines(block.text.trimEnd()).map((line) => paintDiffLine(line, colors));
    case "command":
      return indent([printable(block.text)]);
  }
}

function itemLines({ line, details = [] }: OutlineItem, colors: Colors): string[] {
  const nested = details.flatMap((detail) => itemLines(detail, colors));
  return [...paintLine(line, colors).split("\n"), ...indent(nested)];
}

function bulletLines(item: OutlineItem, colors: Colors): string[] {
  return withHangingLabel("- ", itemLines(item, colors));
}

/** Puts the label before the first line, and aligns the other lines with the text after it. */
function withHangingLabel(label: string, [first = "", ...rest]: readonly string[]): string[] {
  return [label + first, ...indent(rest, label.length)];
}

function paintDiffLine(line: string, colors: Colors): string {
  if (line.startsWith("--- a/") || line.startsWith("+++ b/")) return colors.bold(line);
  if (line.startsWith("@@")) return colors.cyan(line);
  if (line.startsWith("-")) return colors.red(line);
  if (line.startsWith("+")) return colors.green(line);
  return line;
}

/** The result has line breaks only where a prose span has them. */
export function paintLine(line: OutlineLine, colors: Colors): string {
  return line.map((span) => paintSpan(span, colors)).join("");
}

function paintSpan(span: TextSpan, colors: Colors): string {
  if (typeof span === "string") return printable(span);
  const text = printable(span.text);
  switch (span.style) {
    case "prose":
      return printableLines(span.text).join("\n");
    case "gap":
      return "  ";
    case "subject":
      return colors.bold(text);
    case "hop":
      return colors.cyan(text);
    case "before":
      return colors.red(text);
    case "after":
      return colors.green(text);
    case "alert":
      return colors.red(colors.bold(text));
    case "aside":
      return colors.dim(text);
    case "code":
    case "source":
    case "stack":
      return text;
  }
}
