import { bisectable } from "../core/repair/bisect.js";
import type { Bisection, Report } from "../core/report.js";

/** What to do about a blocked report. `hasBisectFlag` says whether the command that made it takes `--bisect`. */
export function stepAfterBlock(report: Report, hasBisectFlag: boolean): string {
  if (report.rewrite?.remaining.length) return "Make these edits by hand, and run again with --rewrite.";
  if (report.notices.some(({ kind }) => kind === "rewrite")) {
    return "Run again with --rewrite, or follow the advice under each.";
  }

  const bisections = describeBisections(report);
  if (bisections.length > 0) return bisections.join(" ");

  const followAdvice = "Follow the advice under each, and run again.";
  if (!hasBisectFlag || !couldBisectHelp(report)) return followAdvice;
  return `${followAdvice} To find the release that brings this, and one without it, add --bisect.`;
}

function couldBisectHelp({ stacks }: Report): boolean {
  const wasTried = stacks.flatMap(({ notices }) => notices).some(({ kind }) => kind === "bisect");
  return !wasTried && stacks.flatMap(bisectable).length > 0;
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
  const advice = (version: string): string => `\`${toFlag} ${version}\``;
  if (after && before) return `${cause}; ${before} is clean, and so is ${after}: ${advice(after)}.`;
  if (after) return `${cause}; ${after} is clean: ${advice(after)}.`;
  if (!before) return `${cause}, and no release that was tried is clean. Follow the advice above.`;
  return `${cause}, and no later release that was tried is clean. ${before} is: ${advice(before)}. To go further, follow the advice above.`;
}
