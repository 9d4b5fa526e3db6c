import { distinctBy } from "../core/collections.js";
import type { RemainingSite } from "../core/report.js";
import type { Problem } from "../core/rewrite/edits.js";
import { lineMap } from "../core/rewrite/line-diff.js";
import { CHECKED } from "../core/rewrite/messages.js";
import { lineAndColumn } from "../core/text.js";
import type { SourceEdit } from "../project/program.js";
import type { CompileError } from "./reading.js";

function isChecked({ span: { file, start } }: Problem): boolean {
  const [own = "", above = ""] = file.text.split("\n", lineAndColumn(file.text, start).line).reverse();
  return own.includes(CHECKED) || (above.includes(CHECKED) && /^\s*(\/[/*]|#)/.test(above));
}

/** In order, without those that someone has marked as checked. */
export function sitesOf(problems: readonly Problem[], others: readonly RemainingSite[] = []): RemainingSite[] {
  const sites = problems
    .filter((problem) => !isChecked(problem))
    .map(({ span: { file, start }, reason, advice }) => ({
      file: file.path,
      line: lineAndColumn(file.text, start).line,
      reason,
      advice,
    }));
  return distinctBy([...sites, ...others], (site) => JSON.stringify(site)).sort(
    (a, b) => a.file.localeCompare(b.file, "en") || a.line - b.line,
  );
}

/** The errors that the target brings, on the lines that they have before the edits, unless a problem says the same. */
export function compileSites(
  { before, after }: { before: () => CompileError[]; after: readonly CompileError[] },
  edits: readonly SourceEdit[],
  problems: readonly Problem[],
  target: string,
): RemainingSite[] {
  const maps = new Map(edits.map(({ path, before, text }) => [path, lineMap(text, before)]));
  const errors = after.map((error) => ({ ...error, line: maps.get(error.path)?.(error.line) ?? error.line }));
  const open = problems.filter((problem) => !isChecked(problem));
  const unexplained = errors.filter((error) => !open.some((problem) => holds(problem, error)));
  // An error's text names types, which change with the SDK.
  const signature = ({ path, line, code }: CompileError): string => `${path}:${line} ${code}`;
  const old = new Set(unexplained.length > 0 ? before().map(signature) : []);
  return unexplained
    .filter((error) => !old.has(signature(error)))
    .map(({ path, line, message }) => ({
      file: path,
      line,
      reason: `With ${target}, this does not compile: ${message}`,
      advice: "Edit it so that it compiles.",
    }));
}

function holds({ span: { file, start, end } }: Problem, { path, line }: CompileError): boolean {
  const lineAt = (offset: number): number => lineAndColumn(file.text, offset).line;
  return file.path === path && lineAt(start) <= line && line <= lineAt(end);
}
