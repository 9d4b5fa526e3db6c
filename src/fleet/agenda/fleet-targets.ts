import { distinctBy } from "../../core/collections.js";
import { UpgradeError, usageError } from "../../core/errors.js";
import { candidatesFor } from "../../core/path/requests.js";
import type { Notice, Target } from "../../core/report.js";
import type { FleetUpgrade } from "../config/fleet-file.js";
import { millisecondsIn } from "../config/times.js";
import { type Inventory, usesOf } from "../inventory/inventory.js";

export interface ResolvedTargets {
  targets: Target[];
  notices: Notice[];
}

/** Chooses one version of each provider for the whole fleet. A release that is blocked for any stack is skipped. */
export function fleetTargets(upgrades: readonly FleetUpgrade[], inventory: Inventory, now: number): ResolvedTargets {
  const used = upgrades.filter(({ provider }) => usesOf(inventory, provider).length > 0);
  const unused = upgrades.filter((upgrade) => !used.includes(upgrade)).map(({ provider }) => provider);
  const isAllRead = inventory.projects.every(({ error, stacks }) => !error && stacks.every((stack) => !stack.error));
  // A mistyped name must not pass as "nothing to do".
  if (used.length === 0 && isAllRead) {
    throw usageError(`No stack of the fleet uses ${unused.join(" or ")}.`, "See `fleet status`.");
  }

  const resolution: ResolvedTargets = {
    targets: [],
    notices: unused.map((provider) => ({ kind: "path", message: `No stack that could be read uses ${provider}.` })),
  };
  for (const upgrade of used) {
    const { provider, minimumReleaseAge } = upgrade;
    const candidates = fleetCandidates(upgrade, inventory);
    const to = candidates.findLast((version) => isOldEnough(version, upgrade, inventory, now));
    if (to) resolution.targets.push({ provider, to });
    const newest = candidates.at(-1);
    if (to === newest) continue;
    const message = `${provider} ${newest} is passed over: it is not known to be ${minimumReleaseAge} old.`;
    resolution.notices.push({ kind: "path", message });
  }
  return resolution;
}

function fleetCandidates(upgrade: FleetUpgrade, inventory: Inventory): string[] {
  const { provider } = upgrade;
  const uses = usesOf(inventory, provider);
  const released = inventory.releases.get(provider)?.versions ?? [];
  const inUse = uses.flatMap(({ versions }) => versions);
  const blocked = distinctBy(
    uses.flatMap((use) => use.blocked),
    (rule) => rule.versions,
  );
  // If no release is found, the likely cause is a registry that did not answer, which a notice describes.
  const hint = inventory.notices[0]?.message;
  return candidatesFor(upgrade, [...released, ...inUse], { blocked }, hint);
}

function isOldEnough(version: string, upgrade: FleetUpgrade, { releases, notices }: Inventory, now: number): boolean {
  const { provider, minimumReleaseAge } = upgrade;
  if (minimumReleaseAge === undefined) return true;
  const dates = releases.get(provider)?.dates;
  if (!dates) {
    throw new UpgradeError(
      "command-failed",
      `The age of the releases of ${provider} is unknown, so minimumReleaseAge cannot be kept.`,
      notices.at(-1)?.message ?? "Name a full version, and leave minimumReleaseAge out.",
    );
  }
  const publishedAt = dates[version];
  return publishedAt !== undefined && publishedAt <= now - millisecondsIn(minimumReleaseAge);
}
