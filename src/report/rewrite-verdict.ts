import { nameTargets, type Report } from "../core/report.js";
import { counted } from "../core/text.js";
import type { CommandLines } from "../system/command-lines.js";

/** The summary in the verdict of the `rewrite` command. */
export function summariseRewrite(report: Report): string {
  const siteCount = report.rewrite?.remaining.length ?? 0;
  if (siteCount === 0) return describeEdits(report);
  return `${describeEdits(report)} ${counted(siteCount, "site needs", "sites need")} an edit by hand.`;
}

function describeEdits({ rewrite, files, targets }: Report): string {
  const versions = nameTargets(targets);
  if (files.length === 0) {
    if (rewrite?.remaining.length) return "No edit can be made for you.";
    const filesRead = counted(rewrite?.filesRead ?? 0, "source file");
    return `Found nothing to edit for ${versions} in ${filesRead}, going by the SDKs and the plans. Only a preview shows more.`;
  }
  const fileCount = counted(files.length, "file");
  if (rewrite?.written) return `Rewrote ${fileCount} for ${versions}.`;
  return `These edits take ${fileCount} to ${versions}. Nothing was written.`;
}

export function stepAfterRewrite({ rewrite, files, targets }: Report, commands: CommandLines): string | undefined {
  if (files.length > 0 && !rewrite?.written) return "Run again without --dry-run to write them.";
  if (rewrite?.remaining.length) return "Follow the advice under each, and run again.";
  if (!rewrite?.written) return undefined;
  const upgrade = commands.upgrade([], targets);
  const where = rewrite.projects ? " in each project" : "";
  return `The SDK and the state are as they were. Before the next \`pulumi up\`, move them with \`${upgrade}\`${where}.`;
}
