import { isDeepStrictEqual } from "node:util";
import { type Failure, usageError } from "../../core/errors.js";
import { parseVersionRequest } from "../../core/path/requests.js";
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
  /** Resolves the targets afresh, in place of continuing the rollout. */
  restart?: boolean;
  /** False ends the pass at a soak or an approval. */
  wait?: boolean;
  /** A git ref at which the projects' programs are on the old version. */
  baseline?: string;
  /** By default, as the fleet file says. */
  rewrite?: boolean;
  /** Commits each run's edits to git. */
  commit?: boolean;
  /** The schedule's job: the fleet file decides whether it applies, and until when. */
  scheduled?: boolean;
}

/** One go at a rollout, from reading the fleet to the report. */
export interface Pass extends ListedAgenda {
  rollout: Rollout;
  dryRun: boolean;
  commit: boolean;
  rewrite?: boolean;
  baseline?: string;
  /** What earlier runs had left uncommitted, relative to the fleet's root, and why git refused any of it. */
  files?: string[];
  uncommitted?: Failure;
}

export function isDryRun(fleet: Fleet, { dryRun, scheduled }: PassOptions): boolean {
  return Boolean(dryRun || (scheduled && !scheduleOf(fleet).apply));
}

/** Reads the fleet, and decides what to do. It writes nothing. */
export async function preparePass(fleet: Fleet, options: PassOptions): Promise<Pass> {
  const { upgrades } = fleet.file;
  if (upgrades.length === 0)
    throw usageError("There is nothing to upgrade.", "Give --provider and --to, or list `upgrades` in fleet.yaml.");
  const schedule = options.scheduled ? scheduleOf(fleet) : undefined;
  const dryRun = isDryRun(fleet, options);
  const deadline = schedule && windowEnd(schedule, Date.now());

  const store = new RolloutStore(fleet);
  const requests = upgrades.map(({ provider, to }) => ({ provider, to }));
  const stored = options.restart ? undefined : await store.unfinished();
  const earlier = stored?.targets.length && isDeepStrictEqual(stored.requests, requests) ? stored : undefined;
  // Unattended, one stack that stays blocked must not hold the fleet on an old release for ever.
  const pinned = schedule && earlier?.progress === "stuck" ? undefined : earlier;

  const inventory = await takeInventory(fleet, lookupFor(pinned ? [] : upgrades));
  const { targets, notices } = pinned ? { ...pinned, notices: [] } : fleetTargets(upgrades, inventory, Date.now());
  const rollout =
    earlier && isDeepStrictEqual(earlier.targets, targets) ? earlier : newRollout(requests, targets, Date.now());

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
    agenda: dryRun ? ungated(listed.agenda) : { ...listed.agenda, waves, deadline },
    notices: [...inventory.notices, ...notices, ...listed.notices],
  };
}

/** A rehearsal changes nothing, so nothing is gained by waiting, or by stopping at the first finding. */
function ungated(agenda: Agenda): Agenda {
  const waves = agenda.waves.map((wave): AgendaWave => ({ ...wave, soakMs: 0, needsApproval: false }));
  return { ...agenda, waves, failureBudget: Number.MAX_SAFE_INTEGER };
}

function lookupFor(upgrades: readonly FleetUpgrade[]): ReleaseLookup {
  return (provider) => {
    const upgrade = upgrades.find((each) => each.provider === provider);
    if (upgrade?.minimumReleaseAge) return "dates";
    return upgrade && "range" in parseVersionRequest(upgrade.to) ? "versions" : "nothing";
  };
}
