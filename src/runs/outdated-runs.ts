// Finds the finished runs that can no longer be undone, and drops their saved packages.

import { fingerprint } from "../core/state/compare-states.js";
import type { State } from "../core/state/state.js";
import { isSameBackend } from "../pulumi/backend-address.js";
import type { Changeset } from "./changeset.js";
import type { RunRecord, StackRecord } from "./record.js";
import type { RunStore, StoredRun } from "./run-store.js";
import { discardPackages } from "./saved-packages.js";

/**
 * Call this once `latest` has upgraded the stacks of `changeset`. The earlier runs keep their records and their backups
 * of states and files. It never rejects, because a finished upgrade must not be reported as failed.
 */
export async function discardOutdatedPackages(runs: RunStore, latest: StoredRun, changeset: Changeset): Promise<void> {
  const { id, backend } = latest.record;
  try {
    const earlierRuns: StoredRun[] = [];
    for (const run of await runs.list()) {
      if (run.record.id === id || !run.record.backend || !backend) continue;
      if (await isSameBackend(run.record.backend, backend, runs.project.folder)) earlierRuns.push(run);
    }
    const states = new Map(changeset.stackChanges.map(({ stack }) => [stack.fullName ?? stack.name, stack.state]));
    for (const run of outdatedRuns(earlierRuns, states)) await discardPackages(run);
  } catch {
    // The next upgrade tries again.
  }
}

/**
 * A run can be undone while each of its stacks is as it left it, or can be brought there by undoing later runs.
 * `newestFirst` are the runs before the latest one, and `states` has what the latest one found, by the stack's name.
 */
export function outdatedRuns(newestFirst: readonly StoredRun[], states: ReadonlyMap<string, State>): StoredRun[] {
  const outdated: StoredRun[] = [];
  const stacksOfLaterRuns = new Set<string>();
  const stacksOfOutdatedRuns = new Set<string>();
  for (const run of newestFirst.filter(({ record }) => ["upgraded", "abandoned"].includes(record.outcome))) {
    const stacks = run.record.stacks.filter(({ written }) => written);
    const isOutdated = stacks.some((stack) => {
      const state = states.get(stack.name);
      if (state && isRestorable(run.record, stack, state)) return false;
      // The state that a later run found is not at hand, so this run is outdated only if that run is.
      if (stacksOfLaterRuns.has(stack.name)) return stacksOfOutdatedRuns.has(stack.name);
      return state !== undefined;
    });
    if (isOutdated) outdated.push(run);
    for (const { name } of stacks) {
      stacksOfLaterRuns.add(name);
      if (isOutdated) stacksOfOutdatedRuns.add(name);
    }
  }
  return outdated;
}

function isRestorable({ salt }: RunRecord, { before, intended, after = intended }: StackRecord, state: State): boolean {
  return [before, after].includes(fingerprint(state, salt));
}
