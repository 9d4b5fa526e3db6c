import type { Notice } from "../report.js";
import { resourcesOn } from "../state/providers.js";
import { seal } from "../state/secrets.js";
import type { State } from "../state/state.js";
import { chainRenames, type Renames } from "../state/urn.js";
import type { AtHop, DifferenceAtHop } from "./anomalies.js";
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
function atHops<T extends { urn: string }>(
  hops: readonly MadeHop[],
  found: (made: MadeHop) => T[],
): (T & { hop: AtHop })[] {
  return hops.flatMap((made, index) => {
    const later = renamesOf(hops.slice(index + 1));
    return found(made).map((each) => ({ ...each, urn: later.get(each.urn) ?? each.urn, hop: made.hop }));
  });
}

export function idChangesOf({ hops }: Upgrade): DifferenceAtHop[] {
  return atHops(hops, ({ findings }) => findings.idChanges);
}

export type LossAtHop = Loss & { hop: AtHop };

export function lossesIn(upgrade: Upgrade): LossAtHop[] {
  return stillLost(
    atHops(upgrade.hops, ({ findings }) => findings.losses),
    endOf(upgrade),
  );
}

export function lossAsDifference({ urn, path, shownPath, value, secret, hop }: LossAtHop): DifferenceAtHop {
  const leaf = { path, shownPath, before: secret ? seal(value) : value, after: undefined, isInput: false };
  return { kind: "output-lost", urn, leaf, hop };
}

export function lossNotice({ urn, shownPath }: Loss, why: string): Notice {
  return { kind: "output-removed", urn, message: `The output ${shownPath} is gone: ${why}` };
}

export function versionChecksOf(upgrade: Upgrade): VersionCheck[] {
  const received = atHops(upgrade.hops, ({ hop, patched }) =>
    patched.applied.map(({ id, urn }) => ({
      id,
      urn: patched.renames.get(urn) ?? urn,
      at: hop.bump.rules.patches.find((patch) => patch.id === id)?.at ?? hop.version,
    })),
  );
  return upgrade.bumps.map((bump) => ({
    bump,
    patches: received.filter(({ hop }) => hop.bump === bump),
    hasResources: resourcesOn(endOf(upgrade), bump.plugin.name, bump.to).length > 0,
  }));
}
