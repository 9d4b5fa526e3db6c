import { type EngineError, errorsBeyond } from "../gate/engine-errors.js";
import type { Failed } from "../gate/judge-failure.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import type { Operation } from "../rules/operations.js";
import { namesInPath } from "../rules/source-operations.js";
import { type Pattern, patternOf } from "../state/property-path.js";
import type { Resource } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { mentions } from "../text.js";
import { changesScalar, deriveRepairs, pathsOf, type Release, type Repairs } from "./repairs.js";

/**
 * Three sets of repairs to try for a failure: of the properties that the errors name, of those with a wrong structure, and
 * of all. The smallest comes first, because the provider's own migration may expect the other values just as they are.
 */
export function repairsInOrder(
  resources: readonly Resource[],
  errors: readonly EngineError[],
  release: Release,
): Repairs[] {
  const isRefused = (name: string): boolean => errors.some(({ message }) => mentions(message, name));
  const isNamedInErrors = (operation: Operation): boolean => pathsOf(operation).flatMap(namesInPath).some(isRefused);
  const changesStructure = (operation: Operation): boolean => !changesScalar(operation);
  const choices: Release["choose"][] = [
    (operations) => forWholeProperties(operations, isNamedInErrors),
    (operations) => forWholeProperties(operations, changesStructure),
    (operations) => operations,
  ];
  return choices.map((choose) => deriveRepairs(resources, { ...release, isRefused, choose }));
}

/** The chosen operations, and all others within the same top-level properties, so that none is left half repaired. */
function forWholeProperties(operations: Operation[], isChosen: (operation: Operation) => boolean): Operation[] {
  const properties = operations.filter(isChosen).flatMap(topLevelProperties);
  return operations.filter((operation) => topLevelProperties(operation).some((name) => properties.includes(name)));
}

function topLevelProperties(operation: Operation): Pattern {
  return pathsOf(operation).flatMap((path) => patternOf(path).slice(0, 1));
}

/** The words in which the bridge, azure-native and the providers' SDKs refuse a type. */
const UNKNOWN_TYPE =
  /(unknown|unrecognized|unsupported) resource( type)?\b|resource type \S+ (is )?not (found|supported)/i;

export function refusesType(errors: readonly EngineError[], type: string): boolean {
  return errors.some(({ urn, message }) => urn && typeOf(urn) === type && UNKNOWN_TYPE.test(message));
}

export function failingTypes(errors: readonly EngineError[]): string[] {
  return errors.flatMap(({ urn }) => (urn ? [typeOf(urn)] : []));
}

type FailedStep = Pick<Failed, "errors" | "during">;

/** Of the repairs that were made between two failures, picks those that have cured something and broken nothing. */
export function repairsThatHelped(
  repairs: readonly TargetedPatch[],
  before: FailedStep,
  after: FailedStep,
): TargetedPatch[] {
  // The preview comes after the refresh, so these two cases are a step back and a step forward.
  if (before.during === "preview" && after.during === "refresh") return [];
  if (before.during === "refresh" && after.during === "preview") return [...repairs];

  const failedBefore = failingTypes(before.errors);
  const failingNow = failingTypes(after.errors);
  // An error may name no resource, so any repair may be what has cured it.
  const isAnyErrorGone = errorsBeyond(before.errors, after.errors).length > 0;
  return repairs.filter(({ types, operations }) => {
    const newTypes = operations.flatMap(({ renameType }) => renameType?.to ?? []);
    if ([...types, ...newTypes].some((type) => failingNow.includes(type))) return false;
    return isAnyErrorGone || types.some((type) => failedBefore.includes(type));
  });
}
