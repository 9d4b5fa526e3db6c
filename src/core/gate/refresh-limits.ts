// Limits on which resources a hop's refresh reads, and which values it may change. They are discovered during the
// rehearsal, and the hops that they affect are then made again.

import { UpgradeError } from "../errors.js";
import { movingResources } from "../path/held.js";
import type { Notice } from "../report.js";
import type { Resource, State } from "../state/state.js";
import { renamed, reversed } from "../state/urn.js";
import { NO_REFRESH_HINT } from "./anomalies.js";
import { compareRefresh } from "./compare-refresh.js";
import type { EngineError } from "./engine-errors.js";
import type { EngineLog, EngineStep, ResourceRecord } from "./engine-log.js";
import { isAllowed } from "./excuses.js";
import { lossAsDifference, renamesOf } from "./hop-findings.js";
import type { Attempt, Deciding, MadeHop, Upgrade } from "./observations.js";
import { isUnreadable, ruleAgainstRefresh, sharedTroubles, type Trouble, troublesIn } from "./old-refresh.js";

/** Both maps use the URNs that the resources had before the first hop. */
export interface RefreshLimits {
  /** The resources that the old version has trouble reading too. */
  unread: ReadonlyMap<string, Trouble>;
  /** The program's `ignoreChanges`, where the state does not have them yet. */
  ignoreChanges: ReadonlyMap<string, readonly string[]>;
}

export const NO_LIMITS: RefreshLimits = { unread: new Map(), ignoreChanges: new Map() };

export const NOTHING_READ_HINT = `This is not the upgrade's doing. Check the credentials, account and region; if the program supplies the provider's settings, add --run-program. ${NO_REFRESH_HINT}`;

/** The resources that a hop's refresh is to read. `made` are the hops before it. */
export function resourcesForHop(attempt: Attempt, made: readonly MadeHop[], { unread }: RefreshLimits): Resource[] {
  const { bump, version, repeats, extra } = attempt.hop;
  const atStart = reversed(renamesOf([...made, attempt]));
  const readable = movingResources(attempt.patched.state, bump, version).filter(
    (resource) => !unread.has(renamed(resource.urn, atStart)) && !ruleAgainstRefresh(resource, bump),
  );
  if (repeats !== "respelling") return readable;
  const respelled = new Set(extra.flatMap(({ urns = [] }) => urns));
  return readable.filter(({ urn }) => respelled.has(urn));
}

/** Completes a hop, given the state that its refresh has `read`. `upgrade` has the hops before it. */
export function settleHop(attempt: Attempt, read: State, upgrade: Upgrade, limits: RefreshLimits): MadeHop {
  const renames = renamesOf([...upgrade.hops, attempt]);
  const { state, findings } = compareRefresh(attempt.patched.state, read, {
    ignoreChanges: new Map([...limits.ignoreChanges].map(([urn, paths]) => [renamed(urn, renames), paths])),
    isLetGo: (loss) => isAllowed(lossAsDifference(loss), upgrade),
  });
  return { hop: attempt.hop, patched: attempt.patched, read, state, findings };
}

/** The resources that a hop's refresh has had trouble with, apart from the troubles that an allowance accepts. */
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
 * Returns new limits that leave out each resource which the old version has the same trouble with, or `undefined` if
 * there is no such resource. If no resource at all can be read, the credentials must be wrong, and none is left out.
 */
export function* leavingOut(
  result: MadeHop | (Attempt & { errors: EngineError[] }),
  upgrade: Upgrade,
  limits: RefreshLimits,
): Deciding<RefreshLimits | undefined> {
  const atStart = reversed(renamesOf([...upgrade.hops, result]));
  const tried = new Set(resourcesForHop(result, upgrade.hops, limits).map(({ urn }) => urn));
  const troubles = [...troublesOf(result, upgrade)].filter(([urn]) => tried.has(urn));
  const byStartUrn = new Map(troubles.map(([urn, trouble]) => [renamed(urn, atStart), trouble]));
  const shared = yield* sharedTroubles(byStartUrn, upgrade);
  if (shared.size === 0) return undefined;

  const unread = new Map([...limits.unread, ...shared]);
  const isNothingReadable = shared.size >= tried.size && [...unread.values()].every(isUnreadable);
  if (!isNothingReadable) return { ...limits, unread };
  // A failed refresh is left to the caller, since a repair may yet cure it.
  if (result.errors) return undefined;
  const message = `No resource of ${result.hop.bump.plugin.name} can be found, on the old version either.`;
  throw new UpgradeError("already-failing", message, NOTHING_READ_HINT);
}

/**
 * Adds to the limits the `ignoreChanges` that a preview shows and the state lacks. `standing` is the number of hops
 * whose result stays the same under the new limits. The later ones must be made again.
 */
export function withIgnoreChangesOf(
  preview: EngineLog,
  upgrade: Upgrade,
  limits: RefreshLimits,
): { limits: RefreshLimits; standing: number } {
  const { hops } = upgrade;
  const atStart = reversed(renamesOf(hops));
  const added = new Map<string, string[]>();
  for (const step of preview.steps) {
    const paths = newIgnoreChangesOf(step);
    if (paths.length > 0) added.set(renamed(step.old.urn ?? step.urn, atStart), paths);
  }
  if (added.size === 0) return { limits, standing: hops.length };

  const wider = { ...limits, ignoreChanges: new Map([...limits.ignoreChanges, ...added]) };
  const firstAffected = hops.findIndex((made, index) => {
    const settledAgain = settleHop(made, made.read, { ...upgrade, hops: hops.slice(0, index) }, wider);
    return countDamagedValues(settledAgain) > countDamagedValues(made);
  });
  return { limits: wider, standing: firstAffected < 0 ? hops.length : firstAffected };
}

function newIgnoreChangesOf(step: EngineStep): string[] {
  const stored = ignoreChangesIn(step.old);
  return ignoreChangesIn(step.new).filter((path) => !stored.includes(path));
}

function ignoreChangesIn({ fields }: ResourceRecord): string[] {
  const paths = fields?.ignoreChanges ?? [];
  return Array.isArray(paths) ? paths.map(String) : [String(paths)];
}

function countDamagedValues({ findings }: MadeHop): number {
  return findings.kept.length + findings.lost.length;
}

const TROUBLE_WORDS: Record<Trouble, string> = {
  failed: "neither version can read it",
  vanished: "neither version finds it",
  "id-changed": "both versions would change its id",
  exposed: "both versions would turn one of its secrets into plain text",
  lost: "both versions would drop one of its secrets, or an input under `ignoreChanges`",
};

/** Names each resource that has stayed out of the refresh. */
export function unreadNotices(attempts: readonly Attempt[], { unread }: RefreshLimits): Notice[] {
  const renames = renamesOf(attempts);
  const reasons = new Map<string, string>();
  for (const [urn, trouble] of unread) reasons.set(renamed(urn, renames), `${TROUBLE_WORDS[trouble]}.`);
  for (const [index, { hop, patched }] of attempts.entries()) {
    const laterRenames = renamesOf(attempts.slice(index + 1));
    for (const resource of movingResources(patched.state, hop.bump, hop.version)) {
      const rule = ruleAgainstRefresh(resource, hop.bump);
      if (rule) reasons.set(renamed(resource.urn, laterRenames), `the rule ${rule.id} forbids it. ${rule.reason}`);
    }
  }
  return [...reasons].map(([urn, reason]) => ({
    kind: "not-refreshed",
    urn,
    message: `Not refreshed, and judged by the preview alone: ${reason}`,
  }));
}
