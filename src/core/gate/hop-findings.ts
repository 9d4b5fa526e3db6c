import { groupBy } from "../collections.js";
import { heldIn, movingResources } from "../path/held.js";
import type { State } from "../state/state.js";
import { chainRenames, type Renames, renamed } from "../state/urn.js";
import type { AtHop, DifferenceAtHop } from "./anomalies.js";
import type { Difference } from "./changes.js";
import type { Loss } from "./lost-outputs.js";
import type { Attempt, MadeHop, Upgrade } from "./observations.js";
import type { VersionCheck } from "./version-check.js";

export function renamesOf(hops: readonly Attempt[]): Renames {
  return hops.map(({ patched }) => patched.renames).reduce(chainRenames, new Map());
}

export function endOf({ start, hops }: Pick<Upgrade, "start" | "hops">): State {
  return hops.at(-1)?.state ?? start;
}

/** What each hop found, under the URNs that later hops have given its resources. */
function atHops<T extends { urn: string }>(
  hops: readonly MadeHop[],
  found: (made: MadeHop) => T[],
): (T & { hop: AtHop })[] {
  return hops.flatMap((made, index) => {
    const later = renamesOf(hops.slice(index + 1));
    return found(made).map((each) => ({ ...each, urn: renamed(each.urn, later), hop: made.hop }));
  });
}

/** One for each resource, from its first id to its last. */
export function idChangesOf({ hops }: Upgrade): DifferenceAtHop[] {
  const all = atHops(hops, ({ findings }) => findings.idChanges);
  return groupBy(all, ({ urn }) => urn).map(([first, ...later]) => {
    const last = later.at(-1) ?? first;
    return { ...first, leaf: first.leaf && { ...first.leaf, after: last.leaf?.after } };
  });
}

export type LossAtHop = Loss & { hop: AtHop };

export function lossesIn({ hops }: Upgrade, kind: "kept" | "lost" | "emptied"): LossAtHop[] {
  return atHops(hops, ({ findings }) => findings[kind]);
}

export function lossAsDifference<L extends Loss>(loss: L): L & Difference {
  const { path, shownPath, value } = loss;
  return { ...loss, kind: "output-lost", leaf: { path, shownPath, before: value, after: undefined, isInput: false } };
}

export function versionChecksOf(upgrade: Upgrade): VersionCheck[] {
  const received = atHops(upgrade.hops, ({ hop, patched }) =>
    patched.applied.map(({ id, urn }) => ({
      id,
      urn: renamed(urn, patched.renames),
      at: hop.bump.rules.patches.find((patch) => patch.id === id)?.at ?? hop.version,
    })),
  );
  return upgrade.bumps.map((bump) => ({
    bump,
    patches: received.filter(({ hop }) => hop.bump === bump),
    hasResources: movingResources(endOf(upgrade), bump, bump.to).length > 0,
    held: new Set(heldIn(endOf(upgrade), bump).map(({ urn }) => urn)),
  }));
}
