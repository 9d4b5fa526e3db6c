// A program can give another value, or another name, on every run: the time, a random suffix, a hash of its folder.
// That is no doing of the upgrade, and two previews of the same program show it.

import { addTo } from "../collections.js";
import type { JsonObject } from "../json.js";
import { overlap, type Path } from "../state/property-path.js";
import { type Renames, renamed, reversed } from "../state/urn.js";
import type { Difference } from "./changes.js";
import type { CopyEffects, Place } from "./copy-effects.js";
import type { EngineLog } from "./engine-log.js";
import { leavesBetween } from "./leaves.js";
import { aliasesIn, pairByLikeness, pairCreates, plannedAs, plannedIn, withUrns } from "./planned.js";

export interface Variation {
  places: Place[];
  /** The resources that the first preview creates under another name than the second. */
  names: string[];
}

export const STEADY: Variation = { places: [], names: [] };

export function variationBetween(first: EngineLog, second: EngineLog): Variation {
  const counterparts = pairCreates(second, first);
  const again = plannedIn(withUrns(second, counterparts));
  const placesOf = (urn: string, one?: JsonObject, other?: JsonObject): Place[] =>
    leavesBetween(one, other).map(({ path }) => ({ urn, path }));

  const inResources = [...plannedIn(first).values()].flatMap(({ urn, op, new: one }) => {
    const other = again.get(urn)?.new;
    if (!other) return [];
    return [
      ...placesOf(urn, one.inputs, other.inputs),
      ...(op === "same" ? [] : placesOf(urn, one.outputs, other.outputs)),
    ];
  });
  const { urn, new: outputs } = first.stackOutputs;
  const inOutputs = placesOf(urn, outputs.inputs, second.stackOutputs.new.inputs);
  return { places: [...inResources, ...inOutputs], names: [...counterparts.values()] };
}

export function isAmong(places: readonly Place[]): (place: Place) => boolean {
  const byUrn = new Map<string, Path[]>();
  for (const { urn, path } of places) addTo(byUrn, urn, path);
  return ({ urn, path }) => byUrn.get(urn)?.some((each) => overlap(each, path)) ?? false;
}

export function variesIn({ places }: Variation): (difference: Difference) => boolean {
  const isVarying = isAmong(places);
  return ({ urn, leaf }) => leaf !== undefined && isVarying({ urn, path: leaf.path });
}

/** For the resources whose names vary in `reference`: its name for each, to the one that `preview` has. */
export function namesIn(preview: EngineLog, reference: EngineLog, { names }: Variation): Renames {
  return new Map([...pairCreates(reference, preview)].filter(([urn]) => names.includes(urn)));
}

export function withNames({ places, names }: Variation, renames: Renames): Variation {
  return {
    places: places.map((place) => ({ ...place, urn: renamed(place.urn, renames) })),
    names: names.map((urn) => renamed(urn, renames)),
  };
}

/** The part of a variation that concerns what is deployed, and not only what is yet to be created. */
export function ofDeployed({ places, names }: Variation, preview: EngineLog): Variation {
  const created = new Set(plannedAs("create", preview).map(({ urn }) => urn));
  return { places: places.filter(({ urn }) => !created.has(urn) || names.includes(urn)), names };
}

/** What differs between two copies and not between two runs in one copy comes from the folder. */
export function copyEffectsIn(preview: EngineLog, inCopies: Variation, inRuns: Variation): CopyEffects | undefined {
  const creates = plannedAs("create", preview);
  const namedByFolder = creates.filter(({ urn }) => inCopies.names.includes(urn) && !inRuns.names.includes(urn));
  const deployedAs = pairByLikeness(namedByFolder, plannedAs("delete", preview));
  const beforeAlias = reversed(aliasesIn(preview));

  const changesByItself = isAmong(inRuns.places);
  const isDeployed = ({ urn }: Place): boolean => deployedAs.has(urn) || !creates.some((each) => each.urn === urn);
  const values = inCopies.places
    .filter((place) => isDeployed(place) && !changesByItself(place))
    .map(({ urn, path }) => ({ urn: deployedAs.get(urn) ?? renamed(urn, beforeAlias), path }));
  if (values.length + deployedAs.size === 0) return undefined;
  const steadyCreates = creates.map(({ urn }) => urn).filter((urn) => !inCopies.names.includes(urn));
  return { values, names: [...deployedAs.values()], steadyCreates };
}
