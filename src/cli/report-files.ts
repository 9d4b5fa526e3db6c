import { appendFile, mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf, toFailure, usageError } from "../core/errors.js";
import { type Report, reportOf } from "../core/report.js";
import { renderPage } from "../report/fleet/page.js";
import { MAX_SUMMARY_BYTES, type MarkdownOptions, renderMarkdown } from "../report/markdown.js";
import { printable } from "../report/printable.js";
import { verdictOf } from "../report/verdict.js";
import { unlessMissing } from "../system/files.js";
import type { Terminal } from "./terminal.js";

/**
 * Runs `work`, and writes its report to `--markdown`, `--html` and GitHub's step summary, on failure too.
 * A file that cannot be written stops the command before `work`; after it, the outcome stands and this is a warning.
 */
export async function withReportFiles<T extends Report>(
  { markdown, html, cwd }: { markdown?: string; html?: string; cwd?: string },
  terminal: Terminal,
  work: () => Promise<T>,
  verdictFor: (report: T) => MarkdownOptions["verdict"] = (report) => verdictOf(report, "upgrade", terminal.commands),
): Promise<T> {
  const writeFile = await openReportFile("--markdown", markdown, cwd);
  const writePage = await openReportFile("--html", html, cwd);
  const summary = process.env.GITHUB_STEP_SUMMARY;
  const warnOf =
    (form: string) =>
    (error: unknown): void =>
      terminal.warn([printable(`The ${form} report could not be written: ${messageOf(error)}`)]);
  const publish = async (report: Report, verdict?: MarkdownOptions["verdict"]): Promise<void> => {
    await writeFile?.(renderMarkdown(report, { verdict })).catch(warnOf("Markdown"));
    await writePage?.(renderPage(report, verdict)).catch(warnOf("HTML"));
    if (summary) await appendSummary(summary, report, verdict).catch(warnOf("Markdown"));
  };

  const report = await work().catch(async (error) => {
    await publish(reportOf([], { error: toFailure(error) }));
    throw error;
  });
  await publish(report, verdictFor(report));
  return report;
}

/** GitHub drops a step's whole summary if it is too large, so what is there already counts. */
async function appendSummary(file: string, report: Report, verdict: MarkdownOptions["verdict"]): Promise<void> {
  const used = (await unlessMissing(stat(file)))?.size ?? 0;
  const gap = used > 0 ? "\n\n" : "";
  await appendFile(file, gap + renderMarkdown(report, { verdict, maxBytes: MAX_SUMMARY_BYTES - used - gap.length }));
}

/**
 * The means to write the file that a flag names, if it was given. The file is emptied now, so that a run which is killed
 * leaves no earlier verdict behind, and one that cannot write it does not start.
 */
async function openReportFile(
  flag: string,
  path: string | undefined,
  cwd = ".",
): Promise<((text: string) => Promise<void>) | undefined> {
  if (!path) return undefined;
  const file = resolve(cwd, path);
  const write = async (text: string): Promise<void> => {
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text);
    } catch (error) {
      throw usageError(`${flag} cannot be written: ${messageOf(error)}`);
    }
  };
  await write("");
  return write;
}
