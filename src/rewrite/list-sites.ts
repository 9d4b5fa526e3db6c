import { distinctBy } from "../core/collections.js";
import type { Site } from "../core/rewrite/edits.js";
import { lineMap } from "../core/rewrite/line-diff.js";
import { CHECKED, type ListedSite } from "../core/rewrite/messages.js";
import { lineAndColumn } from "../core/text.js";
import type { SourceEdit } from "../project/program.js";
import type { CompileError } from "./reading.js";

function isChecked({ span: { file, start } }: Site): boolean {
  const [own = "", above = ""] = file.text.split("\n", lineAndColumn(file.text, start).line).reverse();
  return own.includes(CHECKED) || (above.includes(CHECKED) && /^\s*(\/[/*]|#)/.test(above));
}

/** In order, without those that someone has marked as checked. */
export function sitesOf(sites: readonly Site[], others: readonly ListedSite[] = []): ListedSite[] {
  return inOrder([...locate(sites.filter((site) => !isChecked(site))), ...others]);
}

export function locate(sites: readonly Site[]): ListedSite[] {
  const located = sites.map(({ span: { file, start }, reason, advice, subject }) => {
    return { file: file.path, line: lineAndColumn(file.text, start).line, reason, advice, subject };
  });
  return inOrder(located);
}

function inOrder(sites: readonly ListedSite[]): ListedSite[] {
  const distinct = distinctBy(sites, (site) => JSON.stringify(site));
  return distinct.sort((a, b) => a.file.localeCompare(b.file, "en") || a.line - b.line);
}

/** The errors that the target brings, on the lines that they have before the edits, unless a problem says the same. */
export function compileSites(
  { before, after }: { before: () => CompileError[]; after: readonly CompileError[] },
  edits: readonly SourceEdit[],
  problems: readonly Site[],
  target: string,
): ListedSite[] {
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

function holds({ span: { file, start, end } }: Site, { path, line }: CompileError): boolean {
  const lineAt = (offset: number): number => lineAndColumn(file.text, offset).line;
  return file.path === path && lineAt(start) <= line && line <= lineAt(end);
}
