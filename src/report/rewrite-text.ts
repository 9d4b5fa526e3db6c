import { nameTargets, type Report, type RewriteReport } from "../core/report.js";
import { counted } from "../core/text.js";
import type { CommandLines } from "../system/command-lines.js";
import { type Colors, indent, printable, printableLines } from "./printable.js";

export function diffLines({ diff = "" }: Partial<RewriteReport>, { red, green, cyan, bold }: Colors): string[] {
  const paints: [RegExp, (line: string) => string][] = [
    [/^(--- a|\+\+\+ b)\//, bold],
    [/^@@/, cyan],
    [/^-/, red],
    [/^\+/, green],
  ];
  const lines = diff ? printableLines(diff.trimEnd()) : [];
  return lines.map((line) => (paints.find(([start]) => start.test(line))?.[1] ?? String)(line));
}

export function remainingLines({ remaining = [] }: Partial<RewriteReport>, colors: Colors): string[] {
  return remaining.flatMap(({ file, line, reason, advice }) => [
    `${colors.bold(printable(`${file}:${line}`))}: ${printable(reason)}`,
    ...indent(printableLines(`Try: ${advice}`)),
  ]);
}

/** Of the `rewrite` command. */
export function rewriteVerdict(
  { rewrite, files, targets }: Report,
  commands: CommandLines,
): { summary: string; next?: string } {
  const { remaining = [], written } = rewrite ?? {};
  const [count, named] = [counted(files.length, "file"), nameTargets(targets)];
  const edits =
    files.length === 0
      ? `The source needs no ${remaining.length > 0 ? "edit that can be made for you" : `edit for ${named}`}.`
      : written
        ? `Rewrote ${count} for ${named}.`
        : `These edits take ${count} to ${named}. Nothing was written.`;
  const left = `${counted(remaining.length, "site needs", "sites need")} an edit by hand.`;
  const summary = remaining.length > 0 ? `${edits} ${left}` : edits;
  if (files.length > 0 && !written) return { summary, next: "Run again without --dry-run to write them." };
  if (remaining.length > 0) return { summary, next: "Follow the advice under each, and run again." };
  const next = `The SDK and the state are as they were. Before the next \`pulumi up\`, move them with \`${commands.upgrade([], targets)}\`.`;
  return { summary, next: written ? next : undefined };
}
