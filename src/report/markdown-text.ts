import { printable, printableLines } from "./printable.js";

/** One long name or message must not crowd out the rest of a report. */
const MAX_INLINE_CHARACTERS = 1000;

const QUOTED = /(?<![^\s(])`([^`]+)`(?![^\s.,;:)])/;
/** GitHub makes links, mentions and emoji of these after it has undone any escapes. Only code is spared. */
const LIVE_WORD = /(?<!\S)(\S*(?:@|:\/\/|www\.|#\d|GH-\d|:[\w+-]+:)\S*)/;
const CODE = new RegExp(`${QUOTED.source}|${LIVE_WORD.source}`, "gi");

export function clipped(text: string, maxCharacters = MAX_INLINE_CHARACTERS): string {
  return text.length > maxCharacters ? `${text.slice(0, maxCharacters).replace(/\p{Surrogate}$/u, "")}…` : text;
}

/** A code span that shows exactly this text. */
export function code(text: string): string {
  const shown = clipped(printable(text)) || " ";
  const fence = fenceAround(shown, 1);
  const padding = /^[` ]|[` ]$/.test(shown) ? " " : "";
  return fence + padding + shown + padding + fence;
}

/** Text on one line, in which nothing is markup but what it quotes in backticks. */
export function prose(text: string): string {
  const line = clipped(printableLines(text).join(" ").trim());
  let result = "";
  let end = 0;
  for (const match of line.matchAll(CODE)) {
    result += escaped(line.slice(end, match.index)) + code(match[1] ?? match[0]);
    end = match.index + match[0].length;
  }
  return (result + escaped(line.slice(end))).replace(/^[-+=]/, "\\$&").replace(/^(\d+)([.)])(?!\S)/, "$1\\$2");
}

export function codeBlock(text: string, language = "text"): string {
  const body = printableLines(text).join("\n");
  const fence = fenceAround(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** Cells are Markdown already. A bar ends a cell even within a code span. */
export function tableRow(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>&~$#]/g, "\\$&");
}

function fenceAround(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}
