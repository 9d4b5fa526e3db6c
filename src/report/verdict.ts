import type { ErrorCode } from "../core/errors.js";
import { canBisect } from "../core/repair/bisect.js";
import { type Bisection, nameFiles, nameTargets, type Report } from "../core/report.js";
import { counted } from "../core/text.js";
import { CommandLines } from "../system/command-lines.js";
import { rewriteVerdict } from "./rewrite-text.js";

/** Which command a report comes from, and for an upgrade, at which point. */
export type ReportKind = "upgrade" | "approval" | "path" | "patch" | "rewrite" | "rollback";

/** With these, nothing is wrong with the command or the project. */
const OUTSIDE_CAUSES: readonly ErrorCode[] = ["command-failed", "system", "locked"];

/** One sentence on how things stand, and what to do next. Both are plain text. */
export function verdictOf(
  report: Report,
  kind: ReportKind,
  commands: CommandLines = new CommandLines(),
): { summary: string; next?: string } {
  const { status, stacks, files, run } = report;
  const targets = nameTargets(report.targets);
  const names = stacks
    .filter((stack) => stack.status === status)
    .map(({ name }) => name)
    .join(", ");
  const anomalies = counted(stacks.flatMap((stack) => stack.anomalies).length, "anomaly", "anomalies");
  const unchecked = [report, ...stacks]
    .flatMap(({ notices }) => notices)
    .filter(({ kind }) => kind === "not-checked").length;
  const caveat = unchecked > 0 ? ` ${counted(unchecked, "thing")} could not be checked; see the notices.` : "";

  if (kind === "rewrite" && status !== "failed") {
    const { summary, next } = rewriteVerdict(report, commands);
    return { summary: summary + caveat, next };
  }
  if (kind === "patch" && status !== "failed") {
    if (files.length === 0) return { summary: `${anomalies}. Nothing was written.` };
    const summary =
      status === "blocked"
        ? `Wrote ${files}, but found ${anomalies}.`
        : status === "upgraded"
          ? `Wrote ${files}.`
          : `No patch was ${unchecked > 0 ? "applied" : "due"}; ${files} holds the same state.`;
    return {
      summary: summary + caveat,
      next:
        status === "upgraded"
          ? `Provider versions are unchanged, and no provider has checked the result. Load it with \`${commands.importState(stacks[0]?.name, files.join())}\`.`
          : undefined,
    };
  }
  switch (status) {
    case "upgraded":
      return {
        summary: `${names} ${names.includes(",") ? "are" : "is"} on ${targets}.${caveat}`,
        next: `${aboutFiles(report)}To undo this, run \`${commands.rollback(run?.id ?? "")}\`. The undo lapses with the next deployment.`,
      };
    case "rehearsed":
      if (kind === "rollback")
        return {
          summary: `Run ${run?.id} can be undone. Nothing was written.${caveat}`,
          next: "Run again without --dry-run to undo it.",
        };
      if (kind === "path")
        return {
          summary: `This is the path to ${targets}.${caveat}`,
          next: "To rehearse it, run the upgrade with --dry-run.",
        };
      if (kind === "approval") return { summary: `The rehearsal is clean. Nothing has been written yet.${caveat}` };
      return {
        summary: `The rehearsal is clean, and ${unwritten(report).toLowerCase()}${caveat}`,
        next: "Run again without --dry-run to upgrade.",
      };
    case "blocked":
      return { summary: `${anomalies}. ${unwritten(report)}`, next: afterBlock(report, kind, commands) };
    case "inconclusive":
      return {
        summary: `The upgrade could not be judged. ${unwritten(report)}`,
        next: [...new Set(stacks.flatMap((stack) => (stack.status === status && stack.reason) || []))].join(" "),
      };
    case "rolled-back":
      if (kind === "rollback") {
        const restored = files.length > 0 ? `; restored ${nameFiles(files).join(", ")}` : "";
        const shortfall = shortfallOf(report);
        return { summary: `Run ${run?.id} is undone${shortfall ? " in part" : ""}${restored}.${shortfall}${caveat}` };
      }
      return {
        summary: `The confirming preview found ${anomalies}. ${afterRestore(report, caveat)}`,
        next: "Follow the advice under each, and run again.",
      };
    case "rollback-failed":
      return { summary: "The project may be half upgraded. Do not run `pulumi up` until it is restored." };
    case "failed":
      return {
        summary: run ? afterRestore(report, caveat) : "Nothing was written.",
        next:
          report.error && OUTSIDE_CAUSES.includes(report.error.code)
            ? "Once the cause is removed, run the command again."
            : undefined,
      };
    default:
      if (kind === "rollback") return { summary: run ? "Nothing was restored." : "There is nothing to do." };
      return {
        summary: `There is nothing to do${targets ? ` for ${targets}` : ""}.`,
        next: `\`${commands.status()}\` shows the newest releases. To move to one, name it with --provider and --to.`,
      };
  }
}

function unwritten({ notices }: Report): string {
  return notices.some(({ kind }) => kind === "allowed") ? "Only the allowances were written." : "Nothing was written.";
}

function afterBlock({ stacks, targets, notices, rewrite }: Report, kind: ReportKind, commands: CommandLines): string {
  if (rewrite?.remaining.length)
    return `Make these edits by hand, and run again with --rewrite.${rewrite.diff ? ` To write the other edits first, run \`${commands.rewrite(targets)}\`.` : ""}`;
  if (notices.some(({ kind }) => kind === "rewrite"))
    return "Run again with --rewrite, or follow the advice under each.";
  const found = stacks.flatMap(({ bisection }) =>
    bisection ? [describeBisection(bisection, targets.length > 1)] : [],
  );
  if (found.length > 0) return [...new Set(found)].join(" ");
  const hasSearched = stacks.some(({ notices }) => notices.some((notice) => notice.kind === "bisect"));
  const offers = kind === "upgrade" && !hasSearched && stacks.some(({ anomalies }) => anomalies.some(canBisect));
  return `Follow the advice under each, and run again.${offers ? " To find the release that brings this, and one without it, add --bisect." : ""}`;
}

function describeBisection({ provider, brings, before, after, exact }: Bisection, hasOthers: boolean): string {
  const cause = exact
    ? `${brings} brings this`
    : `${brings} has this, and it may have come with an untried release just before`;
  const to = (version: string): string => `\`${hasOthers ? `--provider ${provider} ` : ""}--to ${version}\``;
  if (after) return `${cause}; ${before} is clean, and so is ${after}: ${to(after)}.`;
  return `${cause}, and no later release that was tried is clean. ${before} is: ${to(before)}. To go further, follow the advice above.`;
}

/** "As it was" needs a comparison that says so. */
function afterRestore(report: Report, caveat: string): string {
  const shortfall = shortfallOf(report);
  const isVerified = report.restored && !shortfall && report.notices.every(({ kind }) => kind !== "not-checked");
  return isVerified ? "Everything is as it was." : `The run is undone.${shortfall}${caveat}`;
}

function shortfallOf({ restored }: Report): string {
  const { differences = [], overwritten = [] } = restored ?? {};
  const sentences = [
    overwritten.length > 0 &&
      ` Someone else's write to ${overwritten.join(", ")} is lost. Do not deploy until it is back.`,
    differences.length > 0 && ` Not as before the run: ${nameFiles(differences).join(", ")}.`,
  ];
  return sentences.filter(Boolean).join("");
}

function aboutFiles({ files, gitCommit }: Report): string {
  if (gitCommit?.id) return `Committed as ${gitCommit.id.slice(0, 12)}. `;
  const named = nameFiles(files).join(", ");
  if (gitCommit?.error) return `The git commit failed, so commit ${named} yourself. `;
  return named ? `Commit ${named}. ` : "";
}
