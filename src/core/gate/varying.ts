// A program can give another value, or another name, on every run: the time, a random suffix, a hash of its folder.
// The upgrade is not the cause of such differences. They are found by comparing two previews of the same program.

import { addTo } from "../collections.js";
import type { JsonObject } from "../json.js";
import { overlap, type Path } from "../state/property-path.js";
import { type Renames, renamed, reversed } from "../state/urn.js";
import type { Difference } from "./changes.js";
import type { CopyEffects, ValueLocation } from "./copy-effects.js";
import type { EngineLog } from "./engine-log.js";
import { leavesBetween } from "./leaves.js";
import { aliasesIn, pairByLikeness, pairCreates, plannedAs, plannedIn, withUrns } from "./planned.js";

/** The differences between two previews of the same program. */
export interface Variation {
  /** The values that differ. */
  places: ValueLocation[];
  /** The URNs of the resources that the first preview creates under another name than the second. */
  names: string[];
}

/** Assumes that nothing varies. It is used where no second preview was taken. */
export const STEADY: Variation = { places: [], names: [] };

export function isSteady({ places, names }: Variation): boolean {
  return places.length === 0 && names.length === 0;
}

export function variationBetween(first: EngineLog, second: EngineLog): Variation {
  const namesInFirst = pairCreates(second, first);
  const plannedInSecond = plannedIn(withUrns(second, namesInFirst));

  const inResources = [...plannedIn(first).values()].flatMap(({ urn, op, new: record }) => {
    const counterpart = plannedInSecond.get(urn)?.new;
    if (!counterpart) return [];
    const inInputs = differingValues(urn, record.inputs, counterpart.inputs);
    if (op === "same") return inInputs;
    return [...inInputs, ...differingValues(urn, record.outputs, counterpart.outputs)];
  });
  const { stackOutputs } = first;
  const inStackOutputs = differingValues(stackOutputs.urn, stackOutputs.new.inputs, second.stackOutputs.new.inputs);
  return { places: [...inResources, ...inStackOutputs], names: [...namesInFirst.values()] };
}

function differingValues(urn: string, first: JsonObject | undefined, second: JsonObject | undefined): ValueLocation[] {
  return leavesBetween(first, second).map(({ path }) => ({ urn, path }));
}

/** Returns a test of whether a value is one of these, lies within one, or contains one. */
export function isAmong(places: readonly ValueLocation[]): (place: ValueLocation) => boolean {
  const pathsByUrn = new Map<string, Path[]>();
  for (const { urn, path } of places) addTo(pathsByUrn, urn, path);
  return ({ urn, path }) => pathsByUrn.get(urn)?.some((each) => overlap(each, path)) ?? false;
}

/** Returns a test of whether a difference is in a value that varies. */
export function variesIn({ places }: Variation): (difference: Difference) => boolean {
  const isVarying = isAmong(places);
  return ({ urn, leaf }) => leaf !== undefined && isVarying({ urn, path: leaf.path });
}

/** For each resource whose name varies, maps its URN in `reference` to its URN in `preview`. */
export function namesIn(preview: EngineLog, reference: EngineLog, { names }: Variation): Renames {
  return new Map([...pairCreates(reference, preview)].filter(([urn]) => names.includes(urn)));
}

export function withNames({ places, names }: Variation, renames: Renames): Variation {
  return {
    places: places.map((place) => ({ ...place, urn: renamed(place.urn, renames) })),
    names: names.map((urn) => renamed(urn, renames)),
  };
}

/**
 * Leaves out the values of resources that are yet to be created. A resource whose name varies is kept, since it may be
 * deployed under another name.
 */
export function ofDeployed({ places, names }: Variation, preview: EngineLog): Variation {
  const created = new Set(plannedAs("create", preview).map(({ urn }) => urn));
  return { places: places.filter(({ urn }) => !created.has(urn) || names.includes(urn)), names };
}

/**
 * Finds the values and names that come from the folder: they differ between two copies, but not between two runs in
 * one.
 */
export function copyEffectsIn(
  preview: EngineLog,
  betweenCopies: Variation,
  betweenRuns: Variation,
): CopyEffects | undefined {
  const creates = plannedAs("create", preview);
  const createdUrns = creates.map(({ urn }) => urn);
  const isNamedByFolder = (urn: string): boolean =>
    betweenCopies.names.includes(urn) && !betweenRuns.names.includes(urn);
  // A deployed resource that has another name in the copy shows as a create and a delete.
  const namedByFolder = creates.filter(({ urn }) => isNamedByFolder(urn));
  const deployedAs = pairByLikeness(namedByFolder, plannedAs("delete", preview));
  const beforeAlias = reversed(aliasesIn(preview));
  const urnInState = (urn: string): string => deployedAs.get(urn) ?? renamed(urn, beforeAlias);

  const variesWithEachRun = isAmong(betweenRuns.places);
  const isDeployed = (urn: string): boolean => deployedAs.has(urn) || !createdUrns.includes(urn);
  const fromFolder = betweenCopies.places.filter((place) => isDeployed(place.urn) && !variesWithEachRun(place));
  if (fromFolder.length === 0 && deployedAs.size === 0) return undefined;
  return {
    values: fromFolder.map(({ urn, path }) => ({ urn: urnInState(urn), path })),
    names: [...deployedAs.values()],
    steadyCreates: createdUrns.filter((urn) => !betweenCopies.names.includes(urn)),
  };
}
