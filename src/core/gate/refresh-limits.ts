// What a hop's refresh may read, and what it may change. Both are learned on the way, and the hop is then made again.

import { UpgradeError } from "../errors.js";
import { movingResources } from "../path/held.js";
import type { Notice } from "../report.js";
import type { Resource, State } from "../state/state.js";
import { renamed, reversed } from "../state/urn.js";
import { NO_REFRESH_HINT } from "./anomalies.js";
import { compareRefresh } from "./compare-refresh.js";
import type { EngineError } from "./engine-errors.js";
import type { EngineLog } from "./engine-log.js";
import { isAllowed } from "./excuses.js";
import { lossAsDifference, renamesOf } from "./hop-findings.js";
import type { Attempt, Deciding, MadeHop, Upgrade } from "./observations.js";
import { isUnreadable, ruleAgainstRefresh, sharedTroubles, type Trouble, troublesIn } from "./old-refresh.js";

/** By the URNs that the resources had before the first hop. */
export interface RefreshLimits {
  /** The resources that the old version has trouble reading too. */
  unread: ReadonlyMap<string, Trouble>;
  /** The program's `ignoreChanges`, where the state does not have them yet. */
  ignoreChanges: ReadonlyMap<string, readonly string[]>;
}

export const NO_LIMITS: RefreshLimits = { unread: new Map(), ignoreChanges: new Map() };

export const NOTHING_READ_HINT = `This is not the upgrade's doing. Check the credentials, account and region; if the program supplies the provider's settings, add --run-program. ${NO_REFRESH_HINT}`;

export function resourcesForHop(attempt: Attempt, made: readonly MadeHop[], { unread }: RefreshLimits): Resource[] {
  const { bump, version } = attempt.hop;
  const atStart = reversed(renamesOf([...made, attempt]));
  return movingResources(attempt.patched.state, bump, version).filter(
    (resource) => !unread.has(renamed(resource.urn, atStart)) && !ruleAgainstRefresh(resource, bump),
  );
}

/** The hop's result, from what its refresh has `read`. `upgrade` has the hops before it. */
export function settleHop(attempt: Attempt, read: State, upgrade: Upgrade, limits: RefreshLimits): MadeHop {
  const renames = renamesOf([...upgrade.hops, attempt]);
  const { state, findings } = compareRefresh(attempt.patched.state, read, {
    ignoreChanges: new Map([...limits.ignoreChanges].map(([urn, paths]) => [renamed(urn, renames), paths])),
    isLetGo: (loss) => isAllowed(lossAsDifference(loss), upgrade),
  });
  return { hop: attempt.hop, patched: attempt.patched, read, state, findings };
}

/** What a hop has had trouble with, unless an allowance accepts it. */
export function troublesOf(
  result: MadeHop | (Attempt & { errors: EngineError[] }),
  upgrade: Upgrade,
): Map<string, Trouble> {
  if (result.errors) return troublesIn(undefined, result.errors);
  const { findings } = result;
  return troublesIn({
    ...findings,
    idChanges: findings.idChanges.filter((change) => !isAllowed(change, { ...upgrade, varies: () => true })),
    lost: findings.lost.filter((loss) => !isAllowed(lossAsDifference(loss), upgrade)),
  });
}

/**
 * The limits that leave out each resource which the old version has the same trouble with, or `undefined` if there is
 * none. If no resource would be left that could be read, it is the credentials that are wrong, and none is left out.
 */
export function* leavingOut(
  result: MadeHop | (Attempt & { errors: EngineError[] }),
  upgrade: Upgrade,
  limits: RefreshLimits,
): Deciding<RefreshLimits | undefined> {
  const atStart = reversed(renamesOf([...upgrade.hops, result]));
  const tried = new Set(resourcesForHop(result, upgrade.hops, limits).map(({ urn }) => urn));
  const troubles = [...troublesOf(result, upgrade)].filter(([urn]) => tried.has(urn));
  const shared = yield* sharedTroubles(
    new Map(troubles.map(([urn, trouble]) => [renamed(urn, atStart), trouble])),
    upgrade,
  );
  if (shared.size === 0) return undefined;

  const unread = new Map([...limits.unread, ...shared]);
  if (shared.size < tried.size || ![...unread.values()].every(isUnreadable)) return { ...limits, unread };
  // A repair may yet cure a failure.
  if (result.errors) return undefined;
  const message = `No resource of ${result.hop.bump.plugin.name} can be found, on the old version either.`;
  throw new UpgradeError("already-failing", message, NOTHING_READ_HINT);
}

/** The limits with the `ignoreChanges` that a preview has shown, and the number of hops that stand under them. */
export function withIgnoreChangesOf(
  preview: EngineLog,
  upgrade: Upgrade,
  limits: RefreshLimits,
): { limits: RefreshLimits; standing: number } {
  const { hops } = upgrade;
  const atStart = reversed(renamesOf(hops));
  const given = preview.steps.flatMap(({ urn, old, new: next }) => {
    const [stored, paths] = [old, next].map(({ fields }) => [fields?.ignoreChanges ?? []].flat().map(String));
    const added = paths?.filter((path) => !stored?.includes(path)) ?? [];
    return added.length > 0 ? [[renamed(old.urn ?? urn, atStart), added] as const] : [];
  });
  if (given.length === 0) return { limits, standing: hops.length };

  const wider = { ...limits, ignoreChanges: new Map([...limits.ignoreChanges, ...given]) };
  const damageIn = ({ findings }: MadeHop): number => findings.kept.length + findings.lost.length;
  const changed = hops.findIndex(
    (made, index) =>
      damageIn(settleHop(made, made.read, { ...upgrade, hops: hops.slice(0, index) }, wider)) > damageIn(made),
  );
  return { limits: wider, standing: changed < 0 ? hops.length : changed };
}

const OUTCOMES: Record<Trouble, string> = {
  failed: "neither version can read it",
  vanished: "neither version finds it",
  "id-changed": "both versions would change its id",
  exposed: "both versions would turn one of its secrets into plain text",
  lost: "both versions would drop one of its secrets, or an input under `ignoreChanges`",
};

/** Names each resource that has stayed out of the refresh. */
export function unreadNotices(attempts: readonly Attempt[], { unread }: RefreshLimits): Notice[] {
  const renames = renamesOf(attempts);
  const byOutcome = [...unread].map(([urn, trouble]): [string, string] => [
    renamed(urn, renames),
    `${OUTCOMES[trouble]}.`,
  ]);
  const byRule = attempts.flatMap(({ hop: { bump, version }, patched }, index) => {
    const later = renamesOf(attempts.slice(index + 1));
    return movingResources(patched.state, bump, version).flatMap((resource): [string, string][] => {
      const rule = ruleAgainstRefresh(resource, bump);
      return rule ? [[renamed(resource.urn, later), `the rule ${rule.id} forbids it. ${rule.reason}`]] : [];
    });
  });
  return [...new Map([...byOutcome, ...byRule])].map(([urn, why]) => ({
    kind: "not-refreshed",
    urn,
    message: `Not refreshed, and judged by the preview alone: ${why}`,
  }));
}
