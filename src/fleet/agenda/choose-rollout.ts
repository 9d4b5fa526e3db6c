import { isDeepStrictEqual } from "node:util";
import semver from "semver";
import { distinctBy } from "../../core/collections.js";
import { type Notice, nameTargets, type Target } from "../../core/report.js";
import type { FleetFile } from "../config/fleet-file.js";
import { waveOf } from "../config/selection.js";
import type { Inventory } from "../inventory/inventory.js";
import { fleetTargets } from "./fleet-targets.js";
import { newRollout, type Rollout } from "./rollout.js";
import { isAheadOfState } from "./triage.js";

export interface RolloutChoice {
  /** The unfinished rollout that this pass may continue. */
  earlier?: Rollout;
  /** The pass is a scheduled job. */
  scheduled?: boolean;
  proposes: boolean;
}

interface ChosenRollout {
  rollout: Rollout;
  notices: Notice[];
}

export function requestsIn({ upgrades }: FleetFile): Target[] {
  return upgrades.map(({ provider, to }) => ({ provider, to }));
}

/** Whether a pass over this fleet may continue the unfinished rollout. */
export function mayContinue(unfinished: Rollout, file: FleetFile, scheduled: boolean | undefined): boolean {
  if (unfinished.targets.length === 0) return false;
  if (isDeepStrictEqual(unfinished.requests, requestsIn(file))) return true;
  // Whoever has proposed with --provider and --to need not repeat them after the merge.
  return file.upgrades.length === 0 && Boolean(unfinished.proposes) && !scheduled;
}

/**
 * Whether the pass may have to look for releases. A scheduled job does so for a stuck rollout, or else one blocked stack
 * or one ignored proposal would keep the fleet from ever getting a newer release.
 */
export function mayResolveAgain({ earlier, scheduled }: RolloutChoice): boolean {
  if (!earlier) return true;
  return earlier.progress === "stuck" && (Boolean(scheduled) || earlier.requests.length === 0);
}

/** Continues the earlier rollout, or begins a new one. */
export function chooseRollout(file: FleetFile, inventory: Inventory, choice: RolloutChoice): ChosenRollout {
  const { earlier, proposes } = choice;
  if (earlier && (!mayResolveAgain(choice) || hasNewMerge(earlier, inventory))) {
    return { rollout: earlier, notices: [] };
  }
  const requests = requestsIn(file);
  const ahead = versionsAhead(file, inventory);
  const follow = (targets: Target[]): Rollout => ({
    ...newRollout(requests, targets, Date.now()),
    followsPrograms: true,
  });

  if (requests.length === 0) {
    if (earlier && ahead.every((target) => isAmong(earlier.targets, target))) return { rollout: earlier, notices: [] };
    const message = "No program is ahead of its state. To move to a release, name it with --provider and --to.";
    return { rollout: follow(ahead), notices: ahead.length === 0 ? [{ kind: "path", message }] : [] };
  }

  const { targets, notices } = fleetTargets(file.upgrades, inventory, Date.now());
  if (earlier && isDeepStrictEqual(earlier.targets, targets)) return { rollout: earlier, notices };
  // Without this, a merged upgrade would never reach its states if a newer release came out before the next pass.
  const merged = ahead.filter(({ provider, to }) =>
    targets.some((target) => target.provider === provider && semver.lte(to, target.to)),
  );
  if (proposes && !earlier && merged.some((target) => !isAmong(targets, target))) {
    const message = `The states first follow their programs to ${nameTargets(merged)}. The next rollout proposes ${nameTargets(targets)}.`;
    return { rollout: follow(merged), notices: [...notices, { kind: "path", message }] };
  }
  return { rollout: newRollout(requests, targets, Date.now()), notices };
}

function isAmong(targets: readonly Target[], { provider, to }: Target): boolean {
  return targets.some((target) => target.provider === provider && target.to === to);
}

/** Whether a project that was waiting for its merge has reached a target since, so that its states are due now. */
function hasNewMerge({ awaitingMerge = [], targets }: Rollout, { projects }: Inventory): boolean {
  const stacks = projects.filter(({ folder }) => awaitingMerge.includes(folder)).flatMap((facts) => facts.stacks);
  const uses = stacks.flatMap(({ providers }) => providers).filter(isAheadOfState);
  return uses.some(({ provider, program = "" }) => isAmong(targets, { provider, to: program }));
}

/** Each version that a program is on and one of its stacks is not yet. Projects can differ in it. */
function versionsAhead(file: FleetFile, { projects }: Inventory): Target[] {
  const stacks = projects.flatMap(({ project, stacks }) =>
    stacks.filter(({ name }) => waveOf(file, project, name) !== undefined),
  );
  const uses = stacks.flatMap(({ providers }) => providers).filter(isAheadOfState);
  const targets = uses.map(({ provider, program = "" }) => ({ provider, to: program }));
  return distinctBy(targets, ({ provider, to }) => `${provider} ${to}`);
}
