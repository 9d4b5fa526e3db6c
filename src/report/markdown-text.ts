import { clipped, printable, printableLines } from "./printable.js";

/** One long name or line must not crowd out the rest of a report. */
const MAX_INLINE_CHARACTERS = 1000;

/** Words in backticks, as our messages quote commands. */
const QUOTED = /(?<![^\s(])`([^`]+)`(?![^\s.,;:)])/;
/**
 * A word that GitHub turns into a link, a mention or an emoji even if it is escaped. Only a code span prevents that.
 */
const AUTOLINKED = /(?<!\S)(\S*(?:@|:\/\/|www\.|#\d|GH-\d|:[\w+-]+:)\S*)/;
const NEEDS_CODE_SPAN = new RegExp(`${QUOTED.source}|${AUTOLINKED.source}`, "gi");

/** A code span that shows exactly this text. */
export function code(text: string): string {
  const shown = clipped(printable(text), MAX_INLINE_CHARACTERS) || " ";
  const fence = fenceAround(shown, 1);
  // Markdown strips one space from each end, and would read a backtick at either end as part of the fence.
  const padding = /^[` ]|[` ]$/.test(shown) ? " " : "";
  return fence + padding + shown + padding + fence;
}

/** Text as one whole line of Markdown. Words in backticks become code spans, and nothing else becomes markup. */
export function prose(text: string): string {
  return asWholeLine(inlineProse(text));
}

/**
 * Like `prose`, for a part of a line. Each line of the text is clipped separately, since the last often has the advice.
 */
export function inlineProse(text: string): string {
  const lines = printableLines(text).map((line) => clipped(line, MAX_INLINE_CHARACTERS));
  const joined = lines.join(" ");
  let markdown = "";
  let end = 0;
  for (const match of joined.matchAll(NEEDS_CODE_SPAN)) {
    const [wholeMatch, quoted] = match;
    markdown += escaped(joined.slice(end, match.index)) + code(quoted ?? wholeMatch);
    end = match.index + wholeMatch.length;
  }
  return markdown + escaped(joined.slice(end));
}

/**
 * Disarms what is markup only at the start of a line: indentation, a bullet, a heading's underline or a list's number.
 */
export function asWholeLine(markdown: string): string {
  return markdown
    .trim()
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])(?!\S)/, "$1\\$2");
}

export function codeBlock(text: string, language = "text"): string {
  const body = printableLines(text).join("\n");
  const fence = fenceAround(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}

/** The cells must be Markdown already. Bars are escaped here, because a bar ends a cell even within a code span. */
export function tableRow(cells: readonly string[]): string {
  const escapedCells = cells.map((cell) => cell.replaceAll("|", "\\|"));
  return `| ${escapedCells.join(" | ")} |`;
}

function escaped(text: string): string {
  return text.replace(/[\\`*_[\]<>&~$#]/g, "\\$&");
}

/** A fence must be longer than any run of backticks in the text. */
function fenceAround(text: string, minLength: number): string {
  let length = minLength;
  for (const run of text.match(/`+/g) ?? []) {
    length = Math.max(length, run.length + 1);
  }
  return "`".repeat(length);
}
