import type { Failure } from "../../core/errors.js";
import { normalizeRequests, parseVersionRequest } from "../../core/path/requests.js";
import type { FleetUpgrade } from "../config/fleet-file.js";
import { type Fleet, type Overrides, scheduleOf } from "../config/open-fleet.js";
import { matches } from "../config/selection.js";
import { windowEnd } from "../config/times.js";
import { type ReleaseLookup, takeInventory } from "../inventory/take-inventory.js";
import type { Agenda, AgendaRun, AgendaWave } from "./agenda.js";
import { buildAgenda, dueStackIds, type ListedAgenda } from "./build-agenda.js";
import { chooseRollout, mayContinue, mayResolveAgain } from "./choose-rollout.js";
import { type Rollout, RolloutStore } from "./rollout.js";
import { type GivenFlags, withGivenFlags, wordsOfFlags } from "./stack-flags.js";

export interface PassOptions extends GivenFlags {
  dryRun?: boolean;
  /** The dry run rehearses only the stacks in `forStacks`. */
  skipsOtherStacks?: boolean;
  /** Starts a new rollout and resolves its targets again, instead of continuing the unfinished one. */
  restart?: boolean;
  /** If false, the pass ends at a soak or an approval instead of waiting. */
  wait?: boolean;
  /** Proposes the edits, and moves a state only once they are merged. By default, as the fleet file says. */
  propose?: boolean;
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
  /** The flags with which `fleet upgrade` makes another pass like this one. */
  flagsToRepeat?: string[];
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
export async function preparePass(fleet: Fleet, options: PassOptions & Overrides): Promise<Pass> {
  const { file } = fleet;
  const { scheduled, via, from } = options;
  normalizeRequests({ targets: file.upgrades, via, from });
  const dryRun = isDryRun(fleet, options);
  const deadline = scheduled ? windowEnd(scheduleOf(fleet), Date.now()) : undefined;

  const store = new RolloutStore(fleet);
  const unfinished = options.restart ? undefined : await store.unfinished();
  const earlier = unfinished && mayContinue(unfinished, file, scheduled) ? unfinished : undefined;
  const proposes = options.propose ?? file.propose ?? earlier?.proposes ?? false;
  const choice = { earlier, scheduled, proposes };
  const urnsToForget = [options, ...Object.values(earlier?.stackFlags ?? {})].flatMap(({ forget = [] }) => forget);
  const inventory = await takeInventory(fleet, lookupFor(mayResolveAgain(choice) ? file.upgrades : []), urnsToForget);
  const { projects } = inventory;

  const chosen = chooseRollout(file, inventory, choice);
  const soFar = { remembered: chosen.rollout.stackFlags, dueIds: dueStackIds(projects, chosen.rollout) };
  const stackFlags = await withGivenFlags(fleet, projects, soFar, options);
  const rollout = { ...chosen.rollout, proposes, stackFlags };
  const listed = buildAgenda(file, projects, { ...rollout, proposes: proposes && !dryRun });
  const agenda = dryRun
    ? forDryRun(listed.agenda, options)
    : { ...withApprovals(listed.agenda, await store.approvedWaves(rollout)), deadline };
  const commit = Boolean(options.commit || scheduled) && !proposes;
  return {
    rollout: { ...rollout, upgradedAt: listed.upgradedAt },
    dryRun,
    commit,
    flagsToRepeat: flagsToRepeat(fleet, { ...options, dryRun, commit }),
    entries: listed.entries,
    agenda,
    notices: [...inventory.notices, ...chosen.notices, ...listed.notices],
  };
}

function withApprovals(agenda: Agenda, approved: readonly string[]): Agenda {
  const waves = agenda.waves.map((wave) => (approved.includes(wave.name) ? { ...wave, needsApproval: false } : wave));
  return { ...agenda, waves };
}

/** A dry run changes nothing, so it has no reason to wait for a soak or an approval, or to stop at a failure. */
function forDryRun(agenda: Agenda, { forStacks, skipsOtherStacks }: PassOptions): Agenda {
  const narrowed = (run: AgendaRun): AgendaRun => {
    if (!skipsOtherStacks || !forStacks) return run;
    return { ...run, stacks: run.stacks.filter(({ name }) => matches(forStacks, run.project, name)) };
  };
  const waves = agenda.waves.map(
    (wave): AgendaWave => ({ ...wave, soakMs: 0, needsApproval: false, runs: wave.runs.map(narrowed) }),
  );
  return { ...agenda, waves, writesNoState: true };
}

function flagsToRepeat({ file }: Fleet, options: PassOptions & Overrides): string[] {
  const named = options.targets?.length ? file.upgrades : [];
  const words = named.flatMap(({ provider, to }) => ["--provider", provider, "--to", to]);
  if (!options.dryRun) return [...words, "--yes", "--no-wait", ...(options.commit ? ["--git-commit"] : [])];
  // A dry run saves no rollout, so nothing remembers the flags that it was given.
  return [...words, "--dry-run", ...(options.restart ? ["--restart"] : []), ...wordsOfFlags(options)];
}

function lookupFor(upgrades: readonly FleetUpgrade[]): ReleaseLookup {
  return (provider) => {
    const upgrade = upgrades.find((each) => each.provider === provider);
    if (!upgrade) return "nothing";
    if (upgrade.minimumReleaseAge) return "dates";
    return "range" in parseVersionRequest(upgrade.to) ? "versions" : "nothing";
  };
}
