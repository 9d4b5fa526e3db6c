import { distinctBy } from "../core/collections.js";
import type { Site } from "../core/rewrite/edits.js";
import { lineMap } from "../core/rewrite/line-diff.js";
import { CHECKED, type ListedSite } from "../core/rewrite/messages.js";
import type { Span } from "../core/rewrite/source-spans.js";
import { lineAndColumn } from "../core/text.js";
import type { SourceEdit } from "../project/program.js";
import type { ListedPlace } from "./job.js";
import type { CompileError } from "./reading.js";

/** Whether a person has marked the site as checked, on its own line or in a comment on the line above. */
function isChecked({ span: { file, start } }: Site): boolean {
  const linesUpToSite = file.text.split("\n", lineAndColumn(file.text, start).line);
  const siteLine = linesUpToSite.at(-1) ?? "";
  const lineAbove = linesUpToSite.at(-2) ?? "";
  const isCommentAbove = /^\s*(\/[/*]|#)/.test(lineAbove);
  return siteLine.includes(CHECKED) || (isCommentAbove && lineAbove.includes(CHECKED));
}

/** Lists the sites by file and line, without those that a person has marked as checked. */
export function listUnchecked(sites: readonly Site[], alreadyListed: readonly ListedSite[] = []): ListedSite[] {
  const unchecked = sites.filter((site) => !isChecked(site));
  return inOrder([...listSites(unchecked), ...alreadyListed]);
}

export function listSites(sites: readonly Site[]): ListedSite[] {
  return inOrder(sites.map(({ span, reason, advice, subject }) => ({ ...placeOf(span), reason, advice, subject })));
}

export function placeOf({ file, start }: Span): ListedPlace {
  return { file: file.path, line: lineAndColumn(file.text, start).line };
}

function inOrder(sites: readonly ListedSite[]): ListedSite[] {
  const distinct = distinctBy(sites, (site) => JSON.stringify(site));
  return distinct.sort((a, b) => a.file.localeCompare(b.file, "en") || a.line - b.line);
}

export interface CompileErrors {
  /** Compiles the source as it was with the old SDK. That is slow, so it is done only if needed. */
  before: () => CompileError[];
  /** The errors of the edited source with the target. */
  after: readonly CompileError[];
}

/**
 * The compile errors that are new with the target, on the lines that they have before the edits. An error within one of the
 * `reported` sites is left out, because that site says the same better.
 */
export function compileSites(
  errors: CompileErrors,
  edits: readonly SourceEdit[],
  reported: readonly Site[],
  target: string,
): ListedSite[] {
  const lineMaps = new Map(edits.map(({ path, before, text }) => [path, lineMap(text, before)]));
  const onOriginalLine = (error: CompileError): CompileError => {
    const line = lineMaps.get(error.path)?.(error.line) ?? error.line;
    return { ...error, line };
  };
  const openSites = reported.filter((site) => !isChecked(site));
  const unexplained = errors.after
    .map(onOriginalLine)
    .filter((error) => !openSites.some((site) => covers(site, error)));
  if (unexplained.length === 0) return [];

  const oldErrors = new Set(errors.before().map(identityOf));
  const newErrors = unexplained.filter((error) => !oldErrors.has(identityOf(error)));
  return newErrors.map(({ path, line, message }) => ({
    file: path,
    line,
    reason: `With ${target}, this does not compile: ${message}`,
    advice: "Edit it so that it compiles.",
  }));
}

/** An error is not identified by its message, because that names types, which change with the SDK. */
function identityOf({ path, line, code }: CompileError): string {
  return `${path}:${line} ${code}`;
}

function covers({ span }: Site, { path, line }: CompileError): boolean {
  const lineAt = (offset: number): number => lineAndColumn(span.file.text, offset).line;
  return span.file.path === path && lineAt(span.start) <= line && line <= lineAt(span.end);
}
