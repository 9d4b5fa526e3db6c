import { type EngineError, errorsBeyond } from "../gate/engine-errors.js";
import type { Failed } from "../gate/judge-failure.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import type { Operation } from "../rules/operations.js";
import { patternOf } from "../state/property-path.js";
import type { Resource } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { mentions } from "../text.js";
import { changesScalar, deriveRepairs, pathsOf, type Release, type Repairs } from "./repairs.js";

/**
 * The repairs to try for a failure, from the least to the most. The provider's own migration may expect the other values
 * just as they are, so it gets its turn first: what the errors name, then the properties of a wrong structure, then all.
 */
export function repairsInOrder(
  resources: readonly Resource[],
  errors: readonly EngineError[],
  release: Release,
): Repairs[] {
  const isRefused = (name: string): boolean => errors.some(({ message }) => mentions(message, name));
  const namesIn = (operation: Operation): string[] =>
    pathsOf(operation)
      .flatMap(patternOf)
      .filter((each) => typeof each === "string");
  const rootsOf = (operation: Operation): unknown[] => pathsOf(operation).map((path) => patternOf(path)[0]);
  const propertiesWith =
    (isTelling: (operation: Operation) => boolean) =>
    (all: Operation[]): Operation[] => {
      const roots = all.filter(isTelling).flatMap(rootsOf);
      return all.filter((operation) => rootsOf(operation).some((root) => roots.includes(root)));
    };
  const choices = [
    (each: Operation) => namesIn(each).some(isRefused),
    (each: Operation) => !changesScalar(each),
    () => true,
  ];
  return choices.map((isTelling) =>
    deriveRepairs(resources, { ...release, isRefused, choose: propertiesWith(isTelling) }),
  );
}

/** The words in which the bridge, azure-native and the providers' SDKs refuse a type. */
const UNKNOWN_TYPE =
  /(unknown|unrecognized|unsupported) resource( type)?\b|resource type \S+ (is )?not (found|supported)/i;

export function refusesType(errors: readonly EngineError[], type: string): boolean {
  return errors.some(({ urn, message }) => urn && typeOf(urn) === type && UNKNOWN_TYPE.test(message));
}

type Outcome = Pick<Failed, "errors" | "during">;

export function failingTypes(errors: readonly EngineError[]): string[] {
  return errors.flatMap(({ urn }) => (urn ? [typeOf(urn)] : []));
}

/** Of the repairs that were made after one failure and led to another, those that cured something and broke nothing. */
export function repairsThatHelped(repairs: readonly TargetedPatch[], before: Outcome, after: Outcome): TargetedPatch[] {
  if (before.during === "preview" && after.during === "refresh") return [];
  if (before.during === "refresh" && after.during === "preview") return [...repairs];
  const [failed, failing] = [failingTypes(before.errors), failingTypes(after.errors)];
  const isAnyGone = errorsBeyond(before.errors, after.errors).length > 0;
  return repairs.filter(({ types, operations }) => {
    const names = [...types, ...operations.flatMap(({ renameType }) => renameType?.to ?? [])];
    if (names.some((type) => failing.includes(type))) return false;
    return types.some((type) => failed.includes(type)) || isAnyGone;
  });
}
