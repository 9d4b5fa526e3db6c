import semver from "semver";
import { own } from "../../core/json.js";
import type { RunSummary } from "../../core/options.js";
import type { Target } from "../../core/report.js";
import { type ProjectFacts, type ProviderFacts, type StackFacts, stackId } from "../inventory/inventory.js";
import type { StackOutcome } from "./agenda.js";

/** The parts of a rollout that identify its runs in a project's history. */
export interface Goal {
  startedAt: string;
  targets: readonly Target[];
  upgradedAt?: Readonly<Record<string, string>>;
  followsPrograms?: boolean;
}

type StackNames = Pick<StackFacts, "name" | "fullName">;

/** Either the targets that the stack is to be run for, or why it needs no run. */
export type Triage = { targets: Target[]; outcome?: undefined } | { outcome: StackOutcome };

export function isPartOf({ startedAt, targets }: Goal, run: RunSummary): boolean {
  const isRolloutTarget = ({ provider, to }: Target): boolean =>
    targets.some((target) => target.provider === provider && target.to === to);
  return run.startedAt >= startedAt && run.targets.every(isRolloutTarget);
}

/** The rollout's latest run that upgraded the stack and has not been rolled back. */
export function upgradeOf(goal: Goal, runs: readonly RunSummary[], stack: StackNames): RunSummary | undefined {
  return runs.find((run) => run.outcome === "upgraded" && isPartOf(goal, run) && includesStack(run, stack));
}

/**
 * When a stack reached the targets. If nothing records that, the estimate is the last write of its state, which can
 * only be later than the upgrade.
 */
export function upgradeTimeOf(
  goal: Goal,
  { folder, runs }: ProjectFacts,
  stack: StackFacts,
): { time: string; isEstimate: boolean } | undefined {
  // A restart does not cut a soak short, so runs from before the rollout count too.
  const finishedAt = upgradeOf({ ...goal, startedAt: "" }, runs, stack)?.finishedAt;
  if (finishedAt) return { time: finishedAt, isEstimate: false };
  if (!isOnTarget(goal, stack)) return undefined;
  const remembered = own(goal.upgradedAt ?? {}, stackId(folder, stack.name));
  if (remembered) return { time: remembered, isEstimate: false };
  return stack.savedAt ? { time: stack.savedAt, isEstimate: true } : undefined;
}

export function isOnTarget({ targets }: Goal, { providers }: StackFacts): boolean {
  return targets.some(({ provider, to }) =>
    providers.some((use) => use.provider === provider && use.versions[0] === to),
  );
}

/** A component can hold some resources on an older version for good, so only the state's newest version counts. */
export function isAheadOfState({ program, versions }: ProviderFacts): boolean {
  const newest = versions.at(-1);
  return program !== undefined && newest !== undefined && semver.gt(program, newest);
}

/** Whether the stack's program must be edited to reach these targets. */
export function isProgramBehind({ providers }: StackFacts, targets: readonly Target[]): boolean {
  return targets.some(({ provider, to }) =>
    providers.some((use) => use.provider === provider && use.program && semver.lt(use.program, to)),
  );
}

export function upgradedEarlier({ id }: RunSummary): StackOutcome {
  return { status: "upgraded", reason: `Upgraded earlier in this rollout, by run ${id}.` };
}

function includesStack(run: RunSummary, stack: StackNames): boolean {
  return run.stacks.some(({ name }) => name === stack.fullName || name === stack.name);
}

/**
 * Decides whether a stack needs a run. This goes by its state, so a stack that was rolled back by hand is due again.
 */
export function triage(goal: Goal, { runs }: ProjectFacts, stack: StackFacts): Triage {
  if (stack.error) return { outcome: { status: "failed", reason: stack.error.message } };
  const isCutOff = runs.some((run) => run.outcome === "unfinished" && includesStack(run, stack));
  const allUses = goal.targets.flatMap((target) =>
    stack.providers.filter(({ provider }) => provider === target.provider).map((facts) => ({ ...facts, target })),
  );
  const uses = goal.followsPrograms ? allUses.filter(({ program, target }) => program === target.to) : allUses;
  const due = uses.filter((use) => isDue(use, use.target.to, isCutOff));

  const overtaken = due.find(({ target, program }) => program && semver.gt(program, target.to));
  if (overtaken) {
    const { provider, program, target } = overtaken;
    const reason = `Its program is on ${provider} ${program}, past the target ${target.to}. Upgrade it on its own.`;
    return { outcome: { status: "skipped", reason } };
  }
  if (due.length > 0) return { targets: due.map(({ target }) => target) };

  const run = upgradeOf(goal, runs, stack);
  if (run) return { outcome: upgradedEarlier(run) };
  if (uses.length === 0 && allUses.some(isAheadOfState)) {
    return {
      outcome: { status: "skipped", reason: "Its program is on another version, which a later rollout takes." },
    };
  }
  const reason = allUses.length === 0 ? "It uses no provider that is being upgraded." : undefined;
  return { outcome: { status: "up-to-date", reason } };
}

function isDue({ versions, program, hazards }: ProviderFacts, to: string, isCutOff: boolean): boolean {
  const [oldest] = versions;
  if (!oldest || semver.lt(oldest, to)) return true;
  if (oldest !== to) return false;
  if (isCutOff) return true;
  if (program && semver.lt(program, to)) return true;
  // With the state and the program both on the target, a hazard means that the state still needs a patch, or that the
  // release is blocked. A run finds out which.
  return program === to && hazards.length > 0;
}
