import type { ErrorCode } from "../core/errors.js";
import { type Notice, nameFiles, nameTargets, type Report, type StackReport } from "../core/report.js";
import { counted } from "../core/text.js";
import { describeProposal } from "../proposal/proposals.js";
import { CommandLines } from "../system/command-lines.js";
import { stepAfterBlock } from "./blocked-verdict.js";
import { stepAfterRewrite, summariseRewrite } from "./rewrite-verdict.js";

/** The command that a report comes from. An `approval` is an upgrade's rehearsal, shown before the user is asked. */
export type ReportKind = "upgrade" | "approval" | "proposal" | "path" | "patch" | "rewrite" | "rollback";

/** How things stand, and what to do next. Both are plain text. */
export interface ReportVerdict {
  summary: string;
  next?: string;
}

/** After these errors the same command can succeed, since nothing is wrong with the command or the project. */
const OUTSIDE_CAUSES: readonly ErrorCode[] = ["command-failed", "system", "locked"];

export function verdictOf(
  report: Report,
  kind: ReportKind,
  commands: CommandLines = new CommandLines(),
): ReportVerdict {
  if (report.status === "failed") return failedVerdict(report);
  if (kind === "rewrite") return rewriteVerdict(report, commands);
  if (kind === "patch") return patchVerdict(report, commands);
  if (kind === "proposal" && (report.proposal || report.status === "rehearsed")) {
    return proposalVerdict(report, commands);
  }

  switch (report.status) {
    case "upgraded":
      return upgradedVerdict(report, commands);
    case "rehearsed":
      return rehearsedVerdict(report, kind);
    case "blocked":
      return blockedVerdict(report, kind);
    case "inconclusive":
      return inconclusiveVerdict(report);
    case "rolled-back":
      return kind === "rollback" ? rollbackVerdict(report) : unconfirmedVerdict(report);
    case "rollback-failed":
      return { summary: "The project may be half upgraded. Do not run `pulumi up` until it is restored." };
    default:
      return nothingToDoVerdict(report, kind, commands);
  }
}

function failedVerdict(report: Report): ReportVerdict {
  const summary = report.run ? describeRestore(report) : "Nothing was written.";
  if (!report.error || !OUTSIDE_CAUSES.includes(report.error.code)) return { summary };
  return { summary, next: "Once the cause is removed, run the command again." };
}

function rewriteVerdict(report: Report, commands: CommandLines): ReportVerdict {
  return { summary: withCaveat(summariseRewrite(report), report), next: stepAfterRewrite(report, commands) };
}

function patchVerdict(report: Report, commands: CommandLines): ReportVerdict {
  const [file] = report.files;
  if (file === undefined) return { summary: `${countAnomalies(report)}. Nothing was written.` };

  if (report.status === "blocked") {
    return { summary: withCaveat(`Wrote ${file}, but found ${countAnomalies(report)}.`, report) };
  }
  if (report.status === "upgraded") {
    const importCommand = commands.importState(report.stacks[0]?.name, file);
    return {
      summary: withCaveat(`Wrote ${file}.`, report),
      next: `Provider versions are unchanged, and no provider has checked the result. Load it with \`${importCommand}\`.`,
    };
  }
  // A patch that could not be checked may have been due.
  const noPatch = uncheckedNotices(report).length > 0 ? "No patch was applied" : "No patch was due";
  return { summary: withCaveat(`${noPatch}; ${file} holds the same state.`, report) };
}

function proposalVerdict(report: Report, commands: CommandLines): ReportVerdict {
  const names = stacksWithReportStatus(report).map(({ name }) => name);
  const moveStates = `\`${commands.upgrade(names)}\``;
  const summary = withCaveat("The rehearsal is clean, and no state was written.", report);
  const { proposal } = report;
  if (!proposal) return { summary, next: `The program needs no edit. Move the state with ${moveStates}.` };
  if (proposal.outcome === "declined") return { summary, next: describeProposal(proposal) };
  return { summary: `${summary} ${describeProposal(proposal)}`, next: `After the merge, pull and run ${moveStates}.` };
}

function upgradedVerdict(report: Report, commands: CommandLines): ReportVerdict {
  const names = stacksWithReportStatus(report).map(({ name }) => name);
  const verb = names.length > 1 ? "are" : "is";
  const rollback = commands.rollback(report.run?.id ?? "");
  const howToUndo = `To undo this, run \`${rollback}\`. The undo lapses with the next deployment.`;
  return {
    summary: withCaveat(`${names.join(", ")} ${verb} on ${nameTargets(report.targets)}.`, report),
    next: [...gitSentences(report), howToUndo].join(" "),
  };
}

function gitSentences({ files, gitCommit }: Report): string[] {
  if (gitCommit?.id) return [`Committed as ${gitCommit.id.slice(0, 12)}.`];
  const fileNames = nameFiles(files).join(", ");
  if (gitCommit?.error) return [`The git commit failed, so commit ${fileNames} yourself.`];
  return fileNames ? [`Commit ${fileNames}.`] : [];
}

function rehearsedVerdict(report: Report, kind: ReportKind): ReportVerdict {
  if (kind === "rollback") {
    return {
      summary: withCaveat(`Run ${report.run?.id} can be undone. Nothing was written.`, report),
      next: "Run again without --dry-run to undo it.",
    };
  }
  if (kind === "path") {
    return {
      summary: withCaveat(`This is the path to ${nameTargets(report.targets)}.`, report),
      next: "To rehearse it, run the upgrade with --dry-run.",
    };
  }
  if (kind === "approval") {
    return { summary: withCaveat("The rehearsal is clean. Nothing has been written yet.", report) };
  }
  const written = hasWrittenAllowances(report) ? "only the allowances were written" : "nothing was written";
  return {
    summary: withCaveat(`The rehearsal is clean, and ${written}.`, report),
    next: "Run again without --dry-run to upgrade.",
  };
}

function blockedVerdict(report: Report, kind: ReportKind): ReportVerdict {
  return {
    summary: `${countAnomalies(report)}. ${describeWrites(report)}`,
    next: stepAfterBlock(report, kind === "upgrade" || kind === "proposal"),
  };
}

function inconclusiveVerdict(report: Report): ReportVerdict {
  const reasons = stacksWithReportStatus(report).flatMap(({ reason }) => reason || []);
  return {
    summary: `The upgrade could not be judged. ${describeWrites(report)}`,
    next: [...new Set(reasons)].join(" "),
  };
}

/** The verdict of the `rollback` command, once it has undone a run. */
function rollbackVerdict(report: Report): ReportVerdict {
  const shortfalls = shortfallsOfRestore(report);
  const outcome = shortfalls.length > 0 ? "is undone in part" : "is undone";
  const restored = report.files.length > 0 ? `; restored ${nameFiles(report.files).join(", ")}` : "";
  const sentences = [`Run ${report.run?.id} ${outcome}${restored}.`, ...shortfalls];
  return { summary: withCaveat(sentences.join(" "), report) };
}

/** The verdict of an upgrade that undid itself, because the preview of the real stack had anomalies. */
function unconfirmedVerdict(report: Report): ReportVerdict {
  return {
    summary: `The confirming preview found ${countAnomalies(report)}. ${describeRestore(report)}`,
    next: "Follow the advice under each, and run again.",
  };
}

function nothingToDoVerdict({ run, targets }: Report, kind: ReportKind, commands: CommandLines): ReportVerdict {
  if (kind === "rollback") return { summary: run ? "Nothing was restored." : "There is nothing to do." };
  return {
    summary: targets.length > 0 ? `There is nothing to do for ${nameTargets(targets)}.` : "There is nothing to do.",
    next: `\`${commands.status()}\` shows the newest releases. To move to one, name it with --provider and --to.`,
  };
}

/** Says that everything is as it was only if all of it was compared with the backup, and no difference was found. */
function describeRestore(report: Report): string {
  const shortfalls = shortfallsOfRestore(report);
  const wasFullyCompared = report.restored && report.notices.every(({ kind }) => kind !== "not-checked");
  if (wasFullyCompared && shortfalls.length === 0) return "Everything is as it was.";
  return withCaveat(["The run is undone.", ...shortfalls].join(" "), report);
}

function shortfallsOfRestore({ restored }: Report): string[] {
  if (!restored) return [];
  const { overwritten, differences } = restored;
  const sentences: string[] = [];
  if (overwritten.length > 0) {
    sentences.push(`Someone else's write to ${overwritten.join(", ")} is lost. Do not deploy until it is back.`);
  }
  if (differences.length > 0) sentences.push(`Not as before the run: ${nameFiles(differences).join(", ")}.`);
  return sentences;
}

function describeWrites(report: Report): string {
  return hasWrittenAllowances(report) ? "Only the allowances were written." : "Nothing was written.";
}

function hasWrittenAllowances({ notices }: Report): boolean {
  return notices.some(({ kind }) => kind === "allowed");
}

/** Adds how many checks could not be made, so that a good verdict does not promise more than is known. */
function withCaveat(summary: string, report: Report): string {
  const count = uncheckedNotices(report).length;
  return count > 0 ? `${summary} ${counted(count, "thing")} could not be checked; see the notices.` : summary;
}

function uncheckedNotices(report: Report): Notice[] {
  const notices = [report, ...report.stacks].flatMap((each) => each.notices);
  return notices.filter(({ kind }) => kind === "not-checked");
}

function countAnomalies({ stacks }: Report): string {
  return counted(stacks.flatMap(({ anomalies }) => anomalies).length, "anomaly", "anomalies");
}

function stacksWithReportStatus({ stacks, status }: Report): StackReport[] {
  return stacks.filter((stack) => stack.status === status);
}
