import { isDeepStrictEqual } from "node:util";
import { isEmpty, type Json, kindOf } from "../json.js";
import type { ValueTest } from "../rules/fields.js";
import type { Condition } from "../rules/operations.js";
import type { Rules } from "../rules/rules.js";
import { slotsAt } from "../state/properties.js";
import { patternOf } from "../state/property-path.js";
import { packageProvidedBy } from "../state/providers.js";
import { isEncrypted, reveal, unlessEncrypted, unseal } from "../state/secrets.js";
import { type Resource, SIDES, type Side } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { schemaVersionOf } from "./bridge-metadata.js";
import { decodeSettings } from "./provider-settings.js";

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

/** A provider's settings are seen as values, not as the JSON text that they are stored in. */
export function passesAll(conditions: readonly Condition[], resource: Resource): boolean {
  const { type, inputs = {}, outputs = {} } = resource;
  const seen = packageProvidedBy(type)
    ? { ...resource, inputs: decodeSettings(inputs), outputs: decodeSettings(outputs) }
    : resource;
  return conditions.every((condition) => holds(condition, seen));
}

/** Leaves out the rules whose `when` no resource passes. A value that is still encrypted may pass. */
export function narrowToConditions(rules: Rules, resources: readonly Resource[]): Rules {
  const applies = ({ types, when }: { types?: string[]; when?: Condition[] }): boolean =>
    !when ||
    resources.some(
      (each) => (!types || isOfType(types, each.type)) && (unlessEncrypted(() => passesAll(when, each)) ?? true),
    );
  const { stops, blocked, advisories } = rules;
  return {
    ...rules,
    stops: stops.filter(applies),
    blocked: blocked.filter(applies),
    advisories: advisories.filter(applies),
  };
}
