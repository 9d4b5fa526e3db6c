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
    if (rewrite?.remaining.length) return "The source needs no edit that can be made for you.";
    return `The source needs no edit for ${versions}.`;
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
  return `The SDK and the state are as they were. Before the next \`pulumi up\`, move them with \`${upgrade}\`.`;
}
