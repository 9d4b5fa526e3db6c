import { type EngineError, errorsBeyond } from "../gate/engine-errors.js";
import type { Failed } from "../gate/judge-failure.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { typeOf } from "../state/urn.js";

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
