import { canBisect } from "../core/repair/bisect.js";
import type { Bisection, Report } from "../core/report.js";
import type { CommandLines } from "../system/command-lines.js";

/** What to do about a blocked report. `hasBisectFlag` says whether the command that made it takes `--bisect`. */
export function stepAfterBlock(report: Report, commands: CommandLines, hasBisectFlag: boolean): string {
  if (report.rewrite?.remaining.length) return stepAfterPartialRewrite(report, commands);
  if (report.notices.some(({ kind }) => kind === "rewrite")) {
    return "Run again with --rewrite, or follow the advice under each.";
  }

  const bisections = describeBisections(report);
  if (bisections.length > 0) return bisections.join(" ");

  const followAdvice = "Follow the advice under each, and run again.";
  if (!hasBisectFlag || !couldBisectHelp(report)) return followAdvice;
  return `${followAdvice} To find the release that brings this, and one without it, add --bisect.`;
}

function stepAfterPartialRewrite({ rewrite, targets }: Report, commands: CommandLines): string {
  const editByHand = "Make these edits by hand, and run again with --rewrite.";
  if (!rewrite?.diff) return editByHand;
  return `${editByHand} To write the other edits first, run \`${commands.rewrite(targets)}\`.`;
}

function couldBisectHelp({ stacks }: Report): boolean {
  const wasTried = stacks.flatMap(({ notices }) => notices).some(({ kind }) => kind === "bisect");
  return !wasTried && stacks.flatMap(({ anomalies }) => anomalies).some(canBisect);
}

/** Stacks often come to the same result, which is then told once. */
function describeBisections({ stacks, targets }: Report): string[] {
  const bisections = stacks.flatMap(({ bisection }) => bisection ?? []);
  const descriptions = bisections.map((bisection) => describeBisection(bisection, targets.length > 1));
  return [...new Set(descriptions)];
}

function describeBisection({ provider, brings, before, after, exact }: Bisection, hasSeveralTargets: boolean): string {
  const cause = exact
    ? `${brings} brings this`
    : `${brings} has this, and it may have come with an untried release just before`;
  const toFlag = hasSeveralTargets ? `--provider ${provider} --to` : "--to";
  if (after) return `${cause}; ${before} is clean, and so is ${after}: \`${toFlag} ${after}\`.`;
  return `${cause}, and no later release that was tried is clean. ${before} is: \`${toFlag} ${before}\`. To go further, follow the advice above.`;
}
