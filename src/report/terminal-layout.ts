import type picocolors from "picocolors";
import { isSuccess, type Status } from "../core/report.js";
import { printable } from "./printable.js";

export type Colors = ReturnType<typeof picocolors.createColors>;

const RED_STATUSES: readonly Status[] = ["rollback-failed", "failed", "blocked"];

export function paintStatus(status: Status, { bold, green, red, yellow }: Colors): string {
  if (isSuccess(status)) return bold(green(status));
  if (RED_STATUSES.includes(status)) return bold(red(status));
  return bold(yellow(status));
}

/** Paints the last cell of a table's line, which holds this status. */
export function paintLastCell(line: string, status: Status, colors: Colors): string {
  return line.slice(0, -status.length) + paintStatus(status, colors);
}

export function indent(lines: readonly string[], width = 2): string[] {
  return lines.map((line) => (line ? " ".repeat(width) + line : line));
}

/** A blank line, a bold title and the indented lines. If there are no lines, the title is left out too. */
export function titledParagraph(title: string, lines: readonly string[], colors: Colors): string[] {
  return lines.length > 0 ? ["", colors.bold(printable(title)), ...indent(lines)] : [];
}

export function tableWithHeader(header: string[], rows: readonly string[][], colors: Colors): string[] {
  const [headerLine = "", ...lines] = alignColumns([header, ...rows]);
  return [colors.bold(headerLine), ...lines];
}

/** Pads the cells into columns. Paint the lines afterwards, since colour codes would count towards a cell's width. */
export function alignColumns(rows: readonly string[][]): string[] {
  const printableRows = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of printableRows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    }
  }
  return printableRows.map((row) => {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    return cells.join("  ").trimEnd();
  });
}
