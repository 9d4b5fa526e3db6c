import semver from "semver";
import { own } from "../../core/json.js";
import type { RunSummary } from "../../core/options.js";
import type { Target } from "../../core/report.js";
import { type ProjectFacts, type StackFacts, stackId } from "../inventory/inventory.js";
import type { Outcome } from "./agenda.js";

/** What tells a rollout's runs from others in a project's history. */
export interface Goal {
  startedAt: string;
  targets: readonly Target[];
  upgradedAt?: Readonly<Record<string, string>>;
}

type Named = Pick<StackFacts, "name" | "fullName">;

/** Either the targets that the stack is to be run for, or why it needs no run. */
export type Triage = { targets: Target[]; outcome?: undefined } | { outcome: Outcome };

export function isPartOf({ startedAt, targets }: Goal, run: RunSummary): boolean {
  return (
    run.startedAt >= startedAt &&
    run.targets.every(({ provider, to }) => targets.some((target) => target.provider === provider && target.to === to))
  );
}

/** The rollout's latest run that upgraded the stack, and still stands. */
export function upgradeOf(goal: Goal, runs: readonly RunSummary[], stack: Named): RunSummary | undefined {
  return runs.find((run) => run.outcome === "upgraded" && isPartOf(goal, run) && includes(run, stack));
}

/** When a stack reached the targets, and whether that is only the last write of its state, which cannot be earlier. */
export function upgradeTimeOf(
  goal: Goal,
  { folder, runs }: ProjectFacts,
  stack: StackFacts,
): { time: string; isEstimate: boolean } | undefined {
  // A restart does not cut a soak short, so runs from before the rollout count too.
  const finishedAt = upgradeOf({ ...goal, startedAt: "" }, runs, stack)?.finishedAt;
  if (finishedAt) return { time: finishedAt, isEstimate: false };
  const isOnTarget = goal.targets.some(({ provider, to }) =>
    stack.providers.some((use) => use.provider === provider && use.versions[0] === to),
  );
  if (!isOnTarget) return undefined;
  const remembered = own(goal.upgradedAt ?? {}, stackId(folder, stack.name));
  if (remembered) return { time: remembered, isEstimate: false };
  return stack.savedAt ? { time: stack.savedAt, isEstimate: true } : undefined;
}

export function upgradedEarlier({ id }: RunSummary): Outcome {
  return { status: "upgraded", reason: `Upgraded earlier in this rollout, by run ${id}.` };
}

function includes(run: RunSummary, stack: Named): boolean {
  return run.stacks.some(({ name }) => name === stack.fullName || name === stack.name);
}

/** The state decides what is left to do, so a stack that was rolled back by hand is due again. */
export function triage(goal: Goal, { runs }: ProjectFacts, stack: StackFacts): Triage {
  if (stack.error) return { outcome: { status: "failed", reason: stack.error.message } };
  const isCutOff = runs.some((run) => run.outcome === "unfinished" && includes(run, stack));
  const uses = goal.targets.flatMap((target) =>
    stack.providers.filter(({ provider }) => provider === target.provider).map((facts) => ({ ...facts, target })),
  );
  const due = uses.filter(({ target: { to }, versions: [oldest], program, hazards }) => {
    if (!oldest || semver.lt(oldest, to)) return true;
    return (
      oldest === to && (isCutOff || (program ? semver.lt(program, to) : false) || hasPatchDue(program, to, hazards))
    );
  });

  const overtaken = due.find(({ target, program }) => program && semver.gt(program, target.to));
  if (overtaken) {
    const { provider, program, target } = overtaken;
    const reason = `Its program is on ${provider} ${program}, past the target ${target.to}. Upgrade it on its own.`;
    return { outcome: { status: "skipped", reason } };
  }
  if (due.length > 0) return { targets: due.map(({ target }) => target) };

  const run = upgradeOf(goal, runs, stack);
  if (run) return { outcome: upgradedEarlier(run) };
  const reason = uses.length === 0 ? "It uses no provider that is being upgraded." : undefined;
  return { outcome: { status: "up-to-date", reason } };
}

/** With program and state both on the target, a hazard is an older shape or a blocked release: a run will tell. */
function hasPatchDue(program: string | undefined, to: string, hazards: readonly string[]): boolean {
  return program === to && hazards.length > 0;
}
