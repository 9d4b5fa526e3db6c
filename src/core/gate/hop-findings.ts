import type { Notice } from "../report.js";
import { resourcesOn } from "../state/providers.js";
import { seal } from "../state/secrets.js";
import type { State } from "../state/state.js";
import { chainRenames, type Renames } from "../state/urn.js";
import type { SightedDifference, Sighting } from "./anomalies.js";
import { type Loss, stillLost } from "./lost-outputs.js";
import type { MadeHop, Upgrade } from "./observations.js";
import type { VersionCheck } from "./version-check.js";

export function renamesOf(hops: readonly MadeHop[]): Renames {
  return hops.map(({ patched }) => patched.renames).reduce(chainRenames, new Map());
}

function endOf({ start, hops }: Upgrade): State {
  return hops.at(-1)?.state ?? start;
}

/** What each hop found, under the URNs that later hops have given its resources. */
function sighted<T extends { urn: string }>(
  hops: readonly MadeHop[],
  found: (made: MadeHop) => T[],
): (T & { seen: Sighting })[] {
  return hops.flatMap((made, index) => {
    const later = renamesOf(hops.slice(index + 1));
    return found(made).map((each) => ({ ...each, urn: later.get(each.urn) ?? each.urn, seen: made.leg }));
  });
}

export function idChangesOf({ hops }: Upgrade): SightedDifference[] {
  return sighted(hops, ({ findings }) => findings.idChanges);
}

export type SightedLoss = Loss & { seen: Sighting };

export function lossesIn(upgrade: Upgrade): SightedLoss[] {
  return stillLost(
    sighted(upgrade.hops, ({ findings }) => findings.losses),
    endOf(upgrade),
  );
}

export function lossAsDifference({ urn, path, shownPath, value, secret, seen }: SightedLoss): SightedDifference {
  const leaf = { path, shownPath, before: secret ? seal(value) : value, after: undefined, isInput: false };
  return { kind: "output-lost", urn, leaf, seen };
}

export function lossNotice({ urn, shownPath }: Loss, why: string): Notice {
  return { kind: "output-removed", urn, message: `The output ${shownPath} is gone: ${why}` };
}

export function versionChecksOf(upgrade: Upgrade): VersionCheck[] {
  const received = sighted(upgrade.hops, ({ leg, patched }) =>
    patched.applied.map(({ id, urn }) => ({
      id,
      urn: patched.renames.get(urn) ?? urn,
      at: leg.move.rules.patches.find((patch) => patch.id === id)?.at ?? leg.version,
    })),
  );
  return upgrade.moves.map((move) => ({
    move,
    patches: received.filter(({ seen }) => seen.move === move),
    hasResources: resourcesOn(endOf(upgrade), move.plugin.name, move.to).length > 0,
  }));
}
