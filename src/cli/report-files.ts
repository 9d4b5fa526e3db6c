import { appendFile, mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf, toFailure, usageError } from "../core/errors.js";
import { type Report, reportOf } from "../core/report.js";
import { renderPage } from "../report/fleet/page.js";
import { MAX_SUMMARY_BYTES, renderMarkdown } from "../report/markdown.js";
import { printable } from "../report/printable.js";
import { type ReportVerdict, verdictOf } from "../report/verdict.js";
import { unlessMissing } from "../system/files.js";
import type { Terminal } from "./terminal.js";

/** A file that the report goes to. `form` names its format in a warning. */
interface ReportDestination {
  form: "Markdown" | "HTML";
  write(report: Report, verdict: ReportVerdict): Promise<void>;
}

interface ReportFileFlags {
  markdown?: string;
  html?: string;
  cwd?: string;
}

/**
 * Runs `work`, and writes its report to `--markdown`, `--html` and GitHub's step summary, even if `work` throws.
 * A file that cannot be written before `work` stops the command. Afterwards it is a warning, since the outcome stands.
 */
export async function withReportFiles<T extends Report>(
  flags: ReportFileFlags,
  terminal: Terminal,
  work: () => Promise<T>,
  verdictFor: (report: T) => ReportVerdict = (report) => verdictOf(report, "upgrade", terminal.commands),
): Promise<T> {
  const destinations = await openDestinations(flags);
  const publish = async (report: Report, verdict: ReportVerdict): Promise<void> => {
    for (const { form, write } of destinations) {
      await write(report, verdict).catch((error) => {
        terminal.warn([printable(`The ${form} report could not be written: ${messageOf(error)}`)]);
      });
    }
  };

  const report = await work().catch(async (error) => {
    const failed = reportOf([], { error: toFailure(error) });
    await publish(failed, verdictOf(failed, "upgrade"));
    throw error;
  });
  await publish(report, verdictFor(report));
  return report;
}

async function openDestinations({ markdown, html, cwd = "." }: ReportFileFlags): Promise<ReportDestination[]> {
  const destinations: ReportDestination[] = [];
  if (markdown) {
    const save = await openReportFile("--markdown", resolve(cwd, markdown));
    destinations.push({ form: "Markdown", write: (report, verdict) => save(renderMarkdown(report, { verdict })) });
  }
  if (html) {
    const save = await openReportFile("--html", resolve(cwd, html));
    destinations.push({ form: "HTML", write: (report, verdict) => save(renderPage(report, verdict)) });
  }
  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  if (summaryFile) {
    destinations.push({ form: "Markdown", write: (report, verdict) => appendSummary(summaryFile, report, verdict) });
  }
  return destinations;
}

/**
 * Empties the file, and returns a function that writes it. So a run that is killed leaves no earlier run's verdict
 * behind, and a run that could not write the file does not start.
 */
async function openReportFile(flag: string, file: string): Promise<(text: string) => Promise<void>> {
  const save = async (text: string): Promise<void> => {
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text);
    } catch (error) {
      throw usageError(`${flag} cannot be written: ${messageOf(error)}`);
    }
  };
  await save("");
  return save;
}

/** GitHub drops a step's whole summary if it is too large, so the file's earlier content counts towards the limit. */
async function appendSummary(file: string, report: Report, verdict: ReportVerdict): Promise<void> {
  const stats = await unlessMissing(stat(file));
  const usedBytes = stats?.size ?? 0;
  const gap = usedBytes > 0 ? "\n\n" : "";
  const maxBytes = MAX_SUMMARY_BYTES - usedBytes - gap.length;
  await appendFile(file, gap + renderMarkdown(report, { verdict, maxBytes }));
}
