import semver from "semver";
import type { ProviderStatus } from "../actions/status.js";
import type { Failure } from "../core/errors.js";
import { usableReleases } from "../core/path/requests.js";
import type { Notice } from "../core/report.js";
import type { FleetFile } from "./config/fleet-file.js";
import { type FleetOptions, openFleet } from "./config/open-fleet.js";
import { emptyWaves, waveOf } from "./config/selection.js";
import { type Fault, type Inventory, type ProviderFacts, UNKNOWN_STACKS } from "./inventory/inventory.js";
import { takeInventory } from "./inventory/take-inventory.js";

export interface FleetProviderStatus extends Omit<ProviderStatus, "advisories"> {
  /** From the oldest version in the state to `newest`. */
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
  const stacks = projects.flatMap(({ folder, project, stacks, error }): FleetStackStatus[] =>
    error
      ? [{ folder, project, name: UNKNOWN_STACKS, providers: [], error }]
      : stacks.map(({ name, fullName, providers, error }) => ({
          folder,
          project,
          name,
          fullName,
          wave: file.waves[waveOf(file, project, name) ?? -1]?.name,
          providers: providers.map((facts) => providerStatusOf(facts, releases.get(facts.provider)?.versions ?? [])),
          error,
        })),
  );
  const unfinished = projects.flatMap(({ folder, runs }) =>
    runs
      .filter(({ outcome }) => outcome === "unfinished")
      .map(({ id }): Notice => ({ kind: "recovery", message: `Run ${id} of ${folder} has not finished.` })),
  );
  return { formatVersion: 1, stacks, notices: [...unfinished, ...emptyWaves(file, stacks), ...notices] };
}

function providerStatusOf(facts: ProviderFacts, releases: readonly string[]): FleetProviderStatus {
  const { provider, versions, program, faults, hazards } = facts;
  const usable = usableReleases([...releases, ...versions], facts);
  const [oldest, newest] = [versions[0], usable.at(-1)];
  const behind =
    oldest && newest
      ? {
          majors: Math.max(0, semver.major(newest) - semver.major(oldest)),
          releases: usable.filter((version) => semver.gt(version, oldest)).length,
        }
      : undefined;
  return { provider, state: versions, program, newest, behind, faults, hazards };
}
