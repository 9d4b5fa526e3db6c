import { isDeepStrictEqual } from "node:util";
import { type Failure, usageError } from "../../core/errors.js";
import { parseVersionRequest } from "../../core/path/requests.js";
import type { Target } from "../../core/report.js";
import type { FleetUpgrade } from "../config/fleet-file.js";
import { type Fleet, scheduleOf } from "../config/open-fleet.js";
import { windowEnd } from "../config/times.js";
import { type ReleaseLookup, takeInventory } from "../inventory/take-inventory.js";
import type { Agenda, AgendaWave } from "./agenda.js";
import { buildAgenda, type ListedAgenda } from "./build-agenda.js";
import { fleetTargets } from "./fleet-targets.js";
import { newRollout, type Rollout, RolloutStore } from "./rollout.js";

export interface PassOptions {
  dryRun?: boolean;
  /** Starts a new rollout and resolves its targets again, instead of continuing the unfinished one. */
  restart?: boolean;
  /** If false, the pass ends at a soak or an approval instead of waiting. */
  wait?: boolean;
  /** A git ref at which the projects' programs are on the old version. */
  baseline?: string;
  /** By default, as the fleet file says. */
  rewrite?: boolean;
  /** Commits each run's edits to git. */
  commit?: boolean;
  /**
   * The pass is a scheduled job, so the fleet file's schedule decides whether it is a dry run, and when it must stop.
   */
  scheduled?: boolean;
}

/** One attempt to advance a rollout, from reading the fleet to the report. */
export interface Pass extends ListedAgenda {
  rollout: Rollout;
  dryRun: boolean;
  commit: boolean;
  rewrite?: boolean;
  baseline?: string;
  /** The files that earlier runs had left uncommitted, relative to the fleet's root. */
  files?: string[];
  /** Why git refused to commit some of those files. */
  uncommitted?: Failure;
}

export function isDryRun(fleet: Fleet, { dryRun, scheduled }: PassOptions): boolean {
  if (dryRun) return true;
  return scheduled ? !scheduleOf(fleet).apply : false;
}

/** Reads the fleet, and decides what to do. It writes nothing. */
export async function preparePass(fleet: Fleet, options: PassOptions): Promise<Pass> {
  const { upgrades } = fleet.file;
  if (upgrades.length === 0) {
    throw usageError("There is nothing to upgrade.", "Give --provider and --to, or list `upgrades` in fleet.yaml.");
  }
  const schedule = options.scheduled ? scheduleOf(fleet) : undefined;
  const dryRun = isDryRun(fleet, options);
  const deadline = schedule && windowEnd(schedule, Date.now());

  const store = new RolloutStore(fleet);
  const requests = upgrades.map(({ provider, to }) => ({ provider, to }));
  const earlier = options.restart ? undefined : await rolloutToContinue(store, requests);
  // A scheduled job resolves a stuck rollout's targets again, or one blocked stack would keep the fleet from ever
  // getting a newer release.
  const isStuckJob = schedule !== undefined && earlier?.progress === "stuck";
  const pinnedTargets = isStuckJob ? undefined : earlier?.targets;

  const inventory = await takeInventory(fleet, lookupFor(pinnedTargets ? [] : upgrades));
  const { targets, notices } = pinnedTargets
    ? { targets: pinnedTargets, notices: [] }
    : fleetTargets(upgrades, inventory, Date.now());
  const continues = earlier !== undefined && isDeepStrictEqual(earlier.targets, targets);
  const rollout = continues ? earlier : newRollout(requests, targets, Date.now());

  const listed = buildAgenda(fleet.file, inventory.projects, rollout);
  const approved = await store.approvedWaves(rollout);
  const waves = listed.agenda.waves.map((wave) =>
    approved.includes(wave.name) ? { ...wave, needsApproval: false } : wave,
  );
  return {
    rollout: { ...rollout, upgradedAt: listed.upgradedAt },
    dryRun,
    commit: Boolean(options.commit || schedule),
    baseline: options.baseline,
    rewrite: options.rewrite ?? fleet.file.rewrite,
    entries: listed.entries,
    agenda: dryRun ? withoutLimits(listed.agenda) : { ...listed.agenda, waves, deadline },
    notices: [...inventory.notices, ...notices, ...listed.notices],
  };
}

/** The unfinished rollout, if it has targets and was started with the same requests. */
async function rolloutToContinue(store: RolloutStore, requests: readonly Target[]): Promise<Rollout | undefined> {
  const unfinished = await store.unfinished();
  if (!unfinished || unfinished.targets.length === 0) return undefined;
  return isDeepStrictEqual(unfinished.requests, requests) ? unfinished : undefined;
}

/** A dry run changes nothing, so it has no reason to wait for a soak or an approval, or to stop at a failure. */
function withoutLimits(agenda: Agenda): Agenda {
  const waves = agenda.waves.map((wave): AgendaWave => ({ ...wave, soakMs: 0, needsApproval: false }));
  return { ...agenda, waves, failureBudget: Number.MAX_SAFE_INTEGER };
}

function lookupFor(upgrades: readonly FleetUpgrade[]): ReleaseLookup {
  return (provider) => {
    const upgrade = upgrades.find((each) => each.provider === provider);
    if (!upgrade) return "nothing";
    if (upgrade.minimumReleaseAge) return "dates";
    return "range" in parseVersionRequest(upgrade.to) ? "versions" : "nothing";
  };
}
