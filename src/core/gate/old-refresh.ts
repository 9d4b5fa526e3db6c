// If the old version also fails on a resource, loses it or changes its id, the upgrade is not the cause. Only the
// outcomes are compared, and not the two versions' messages. Such a resource stays out of the refresh.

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

/** An outcome of a refresh for one resource that must not be written to the state. */
export type Trouble = "failed" | "vanished" | "id-changed" | "exposed" | "lost";

/** The trouble of each resource, by its URN. If a resource has several, the one that is set last here counts. */
export function troublesIn(
  findings: RefreshFindings | undefined,
  errors: readonly EngineError[] = [],
): Map<string, Trouble> {
  const troubles = new Map<string, Trouble>();
  if (findings) {
    for (const { urn } of findings.lost) troubles.set(urn, "lost");
    for (const { urn } of findings.idChanges) troubles.set(urn, "id-changed");
    for (const { urn } of findings.exposed) troubles.set(urn, "exposed");
    for (const urn of findings.vanished) troubles.set(urn, "vanished");
  }
  for (const { urn } of errors.filter(isResourceFailure)) troubles.set(urn, "failed");
  return troubles;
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

/** Asks for a refresh on the old version. It has a result even if resources fail, since failures are compared too. */
export function* refreshOnOldVersion({ start, bumps }: Upgrade): Deciding<Observed<Refreshed>> {
  const urns = bumps.flatMap((bump) => resourcesToRead(start, bump)).map(({ urn }) => urn);
  return yield* ask({ about: "oldRefresh", urns });
}

/** Keeps those of the target's troubles that the old version has too. Both use the URNs of `upgrade.start`. */
export function* sharedTroubles(
  troubles: ReadonlyMap<string, Trouble>,
  upgrade: Upgrade,
): Deciding<Map<string, Trouble>> {
  if (troubles.size === 0) return new Map();
  const { value: refreshed } = yield* refreshOnOldVersion(upgrade);
  if (!refreshed) return new Map();
  const { findings } = compareRefresh(upgrade.start, refreshed.state);
  // A value that was put back counts as lost here. The old version has damaged it too, and only its shape still fitted.
  const onOld = troublesIn({ ...findings, lost: [...findings.lost, ...findings.kept] }, refreshed.errors);
  const isAlike = (first: Trouble | undefined, second: Trouble): boolean =>
    first === second || (isUnreadable(first) && isUnreadable(second));
  return new Map([...troubles].filter(([urn, trouble]) => isAlike(onOld.get(urn), trouble)));
}

export function isUnreadable(trouble: Trouble | undefined): boolean {
  return trouble === "failed" || trouble === "vanished";
}
