import { groupBy } from "../collections.js";
import { heldIn, movingResources } from "../path/held.js";
import type { State } from "../state/state.js";
import { chainRenames, type Renames, renamed } from "../state/urn.js";
import type { AtHop, DifferenceAtHop } from "./anomalies.js";
import type { Difference } from "./changes.js";
import type { Loss } from "./lost-outputs.js";
import type { Attempt, MadeHop, Upgrade } from "./observations.js";
import type { VersionCheck } from "./version-check.js";

/** The URNs that the patches of these hops have changed, from each resource's first URN to its last. */
export function renamesOf(hops: readonly Attempt[]): Renames {
  return hops.map(({ patched }) => patched.renames).reduce(chainRenames, new Map());
}

/** The state after the last hop. */
export function endOf({ start, hops }: Pick<Upgrade, "start" | "hops">): State {
  return hops.at(-1)?.state ?? start;
}

/** Collects items from each hop. Each item gets its hop, and the URN that later hops have given its resource. */
function atHops<T extends { urn: string }>(
  hops: readonly MadeHop[],
  itemsOf: (made: MadeHop) => T[],
): (T & { hop: AtHop })[] {
  return hops.flatMap((made, index) => {
    const laterRenames = renamesOf(hops.slice(index + 1));
    return itemsOf(made).map((each) => ({ ...each, urn: renamed(each.urn, laterRenames), hop: made.hop }));
  });
}

/** One difference for each resource whose id has changed, from its first id to its last. */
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
  const received = atHops(upgrade.hops, patchesReceivedIn);
  const finalState = endOf(upgrade);
  return upgrade.bumps.map((bump) => ({
    bump,
    patches: received.filter(({ hop }) => hop.bump === bump),
    hasResources: movingResources(finalState, bump, bump.to).length > 0,
    held: new Set(heldIn(finalState, bump).map(({ urn }) => urn)),
  }));
}

function patchesReceivedIn({ hop, patched }: MadeHop): VersionCheck["patches"][number][] {
  return patched.applied.map(({ id, urn }) => {
    // A repair is in no plan, and is for the version of its hop.
    const inPlan = hop.bump.rules.patches.find((patch) => patch.id === id);
    return { id, urn: renamed(urn, patched.renames), at: inPlan?.at ?? hop.version };
  });
}
