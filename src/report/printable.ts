import type picocolors from "picocolors";
import { parseUrn, typeOf } from "../core/state/urn.js";

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Control characters, and the marks that reorder or break a line of text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Names and messages come from users and providers, and must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * A CI runner obeys what it finds in a job's output: GitHub's a line that starts as `::error::` does, and GitHub's and
 * Azure's `##[` or `##vso[` anywhere. The escapes are valid in JSON too.
 */
function withoutRunnerCommands(output: string): string {
  return output.replace(/^([^\S\n]*:):(?=.*::)/gm, "$1\\u003a").replace(/(?<=#)#(?=(vso)?\[)/gi, "\\u0023");
}

export function writeLines(stream: NodeJS.WritableStream, lines: readonly string[]): void {
  if (lines.length > 0) stream.write(withoutRunnerCommands(`${lines.join("\n")}\n`));
}

/** For text that may span lines. */
export function printableLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => printable(line.replaceAll("\t", "  ")));
}

/** JSON escapes only the first 32 control characters; the escapes of the others are valid JSON too. */
export function toJson(document: unknown): string {
  const lines = JSON.stringify(document, null, 2).split("\n");
  return withoutRunnerCommands(`${lines.map(printable).join("\n")}\n`);
}

export function indent(lines: readonly string[], width = 2): string[] {
  return lines.map((line) => (line ? " ".repeat(width) + line : line));
}

/** `web (gcp:compute/forwardingRule:ForwardingRule)` */
export function resourceLabel(urn: string): string {
  const type = typeOf(urn);
  return printable(type ? `${parseUrn(urn).name} (${type})` : urn);
}

/** A table under a bold header. Cells are padded before they are painted, since colour codes have no width. */
export function headed(header: string[], rows: readonly string[][], colors: Colors): string[] {
  return table([header, ...rows], (line, row) => (row === 0 ? colors.bold(line) : line));
}

export function table(rows: readonly string[][], paint: (line: string, row: number) => string = String): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widthOf = (column: number): number => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (cells[0] ?? []).map((_, column) => widthOf(column));
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
  return lines.map((line, index) => paint(line.trimEnd(), index));
}

/** Nothing, if there are no lines. */
export function section(title: string, lines: readonly string[], colors: Colors): string[] {
  return lines.length > 0 ? [colors.bold(title), ...indent(lines)] : [];
}
