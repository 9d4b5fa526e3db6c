// Blame goes by outcome. If the old version also fails on a resource, loses it or changes its id, that is not the
// upgrade's doing, in whatever words the two versions say so. Such a resource stays out of the refresh.

import { passesAll } from "../patch/conditions.js";
import { movingResources } from "../path/held.js";
import type { Bump } from "../path/hops.js";
import type { Plan } from "../rules/plan.js";
import { useOf } from "../state/providers.js";
import type { Resource, State } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { compareRefresh, type RefreshFindings } from "./compare-refresh.js";
import { type EngineError, isResourceFailure } from "./engine-errors.js";
import { ask, type Deciding, type Observed, type Refreshed, type Upgrade } from "./observations.js";

/** What a refresh has done to a resource, or failed to do, that its record must not follow. */
export type Trouble = "failed" | "vanished" | "id-changed" | "exposed" | "lost";

export function troublesIn(
  findings: RefreshFindings | undefined,
  errors: readonly EngineError[] = [],
): Map<string, Trouble> {
  const { vanished = [], idChanges = [], exposed = [], lost = [] } = findings ?? {};
  const named = (trouble: Trouble, found: readonly { urn: string }[]): [string, Trouble][] =>
    found.map(({ urn }) => [urn, trouble]);
  // Of several, the last counts.
  return new Map([
    ...named("lost", lost),
    ...named("id-changed", idChanges),
    ...named("exposed", exposed),
    ...vanished.map((urn): [string, Trouble] => [urn, "vanished"]),
    ...named("failed", errors.filter(isResourceFailure)),
  ]);
}

/** The plan's rule by which a resource must not be read. */
export function ruleAgainstRefresh(resource: Resource, { rules }: Bump): Plan["noRefresh"][number] | undefined {
  return rules.noRefresh.find(({ types, when = [] }) => isOfType(types, resource.type) && passesAll(when, resource));
}

/** The resources that a bump would read, on whichever version they are. */
function resourcesToRead(state: State, bump: Bump): Resource[] {
  const versions = useOf(state, bump.plugin.name)?.versions ?? [];
  return versions
    .flatMap((version) => movingResources(state, bump, version))
    .filter((resource) => !ruleAgainstRefresh(resource, bump));
}

/** A refresh in which resources have failed still counts, since that is an outcome too. */
export function* refreshOnOldVersion({ start, bumps }: Upgrade): Deciding<Observed<Refreshed>> {
  const urns = bumps.flatMap((bump) => resourcesToRead(start, bump)).map(({ urn }) => urn);
  return yield* ask({ about: "oldRefresh", urns });
}

/** Of the target's troubles, by the URNs of `upgrade.start`, those that the old version has too. */
export function* sharedTroubles(
  troubles: ReadonlyMap<string, Trouble>,
  upgrade: Upgrade,
): Deciding<Map<string, Trouble>> {
  if (troubles.size === 0) return new Map();
  const { value: refreshed } = yield* refreshOnOldVersion(upgrade);
  if (!refreshed) return new Map();
  const { findings } = compareRefresh(upgrade.start, refreshed.state);
  // That the old version's value could be put back is luck of its shape.
  const onOld = troublesIn({ ...findings, lost: [...findings.lost, ...findings.kept] }, refreshed.errors);
  const isAlike = (first: Trouble | undefined, second: Trouble): boolean =>
    first === second || (isUnreadable(first) && isUnreadable(second));
  return new Map([...troubles].filter(([urn, trouble]) => isAlike(onOld.get(urn), trouble)));
}

export function isUnreadable(trouble: Trouble | undefined): boolean {
  return trouble === "failed" || trouble === "vanished";
}
