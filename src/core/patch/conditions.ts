import { isDeepStrictEqual } from "node:util";
import { isEmpty, type Json, kindOf } from "../json.js";
import type { ValueTest } from "../rules/fields.js";
import type { Condition } from "../rules/operations.js";
import { slotsAt } from "../state/properties.js";
import { patternOf } from "../state/property-path.js";
import { isEncrypted, reveal, unseal } from "../state/secrets.js";
import { type Resource, SIDES, type Side } from "../state/state.js";
import { schemaVersionOf } from "./bridge-metadata.js";

export function sidesOf(choice: Side | "both"): readonly Side[] {
  return choice === "both" ? SIDES : [choice];
}

export function passes(test: ValueTest | undefined, stored: Json | undefined): boolean {
  if (test === undefined) return true;
  // That a secret is there can be told without its key.
  if (isEncrypted(stored) && (test === "absent" || test === "present")) return test === "present";
  const value = unseal(stored) ?? null;
  switch (test) {
    case "absent":
      return value === null;
    case "present":
      return value !== null;
    case "empty":
      return isEmpty(value);
    case "filled":
      return !isEmpty(value);
    default:
      return kindOf(value) === test;
  }
}

/** With wildcards, or both sides, one passing value is enough. */
export function holds(condition: Condition, resource: Resource): boolean {
  if (condition.id !== undefined) return new RegExp(condition.id).test(resource.id ?? "");
  if (condition.path === undefined) return schemaVersionOf(resource) === condition.schemaVersion;
  const pattern = patternOf(condition.path);
  return sidesOf(condition.in).some((side) =>
    slotsAt(resource[side] ?? {}, pattern).some(({ value }) => accepts(condition, value)),
  );
}

function accepts({ is, equals, matches }: Condition, stored: Json | undefined): boolean {
  if (is !== undefined) return passes(is, stored);
  const value = reveal(stored ?? null);
  if (matches !== undefined) return typeof value === "string" && new RegExp(matches).test(value);
  return isDeepStrictEqual(value, equals);
}
