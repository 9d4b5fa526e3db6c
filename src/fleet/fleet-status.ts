import semver from "semver";
import type { ProviderStatus } from "../actions/status.js";
import type { Failure } from "../core/errors.js";
import { usableReleases } from "../core/path/requests.js";
import type { Notice } from "../core/report.js";
import type { FleetFile } from "./config/fleet-file.js";
import { type FleetOptions, openFleet } from "./config/open-fleet.js";
import { emptyWaves, waveOf } from "./config/selection.js";
import {
  type Fault,
  type Inventory,
  type ProjectFacts,
  type ProviderFacts,
  UNKNOWN_STACKS,
} from "./inventory/inventory.js";
import { takeInventory } from "./inventory/take-inventory.js";

export interface FleetProviderStatus extends Omit<ProviderStatus, "advisories"> {
  /** The distance from the oldest version in the state to `newest`. */
  behind?: { majors: number; releases: number };
  faults: Fault[];
}

export interface FleetStackStatus {
  folder: string;
  project: string;
  name: string;
  /** For a stack in Pulumi Cloud. */
  fullName?: string;
  wave?: string;
  providers: FleetProviderStatus[];
  error?: Failure;
}

export interface FleetStatus {
  formatVersion: 1;
  stacks: FleetStackStatus[];
  notices: Notice[];
}

/** Where each stack of a fleet stands. It decrypts nothing and writes nothing. */
export async function fleetStatus(options: FleetOptions): Promise<FleetStatus> {
  const fleet = await openFleet(options);
  return statusOf(fleet.file, await takeInventory(fleet, () => "versions"));
}

export function statusOf(file: FleetFile, { projects, releases, notices }: Inventory): FleetStatus {
  const stacks = projects.flatMap((facts) => stackStatusesOf(file, facts, releases));
  const unfinished = projects.flatMap(unfinishedRunNotices);
  return { formatVersion: 1, stacks, notices: [...unfinished, ...emptyWaves(file, stacks), ...notices] };
}

function stackStatusesOf(file: FleetFile, facts: ProjectFacts, releases: Inventory["releases"]): FleetStackStatus[] {
  const { folder, project } = facts;
  if (facts.error) return [{ folder, project, name: UNKNOWN_STACKS, providers: [], error: facts.error }];
  return facts.stacks.map((stack) => {
    const { name, fullName, error } = stack;
    const waveIndex = waveOf(file, project, name);
    const wave = waveIndex === undefined ? undefined : file.waves[waveIndex]?.name;
    const providers = stack.providers.map((use) => providerStatusOf(use, releases.get(use.provider)?.versions ?? []));
    return { folder, project, name, fullName, wave, providers, error };
  });
}

function unfinishedRunNotices({ folder, runs }: ProjectFacts): Notice[] {
  const unfinished = runs.filter(({ outcome }) => outcome === "unfinished");
  return unfinished.map(({ id }) => ({ kind: "recovery", message: `Run ${id} of ${folder} has not finished.` }));
}

function providerStatusOf(facts: ProviderFacts, releases: readonly string[]): FleetProviderStatus {
  const { provider, versions, program, faults, hazards } = facts;
  const usable = usableReleases([...releases, ...versions], facts);
  const behind = distanceBehind(versions[0], usable);
  return { provider, state: versions, program, newest: usable.at(-1), behind, faults, hazards };
}

/** `usable` is oldest first. */
function distanceBehind(current: string | undefined, usable: readonly string[]): FleetProviderStatus["behind"] {
  const newest = usable.at(-1);
  if (!current || !newest) return undefined;
  return {
    majors: Math.max(0, semver.major(newest) - semver.major(current)),
    releases: usable.filter((version) => semver.gt(version, current)).length,
  };
}
