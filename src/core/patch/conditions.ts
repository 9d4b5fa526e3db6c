import { isDeepStrictEqual } from "node:util";
import { isEmpty, type Json, type JsonObject, kindOf } from "../json.js";
import type { ValueTest } from "../rules/fields.js";
import type { Condition } from "../rules/operations.js";
import type { Patch } from "../rules/plan.js";
import type { Rules } from "../rules/rules.js";
import { slotsAt, valueAt } from "../state/properties.js";
import { type Pattern, patternOf } from "../state/property-path.js";
import { packageProvidedBy } from "../state/providers.js";
import { isEncrypted, reveal, unlessEncrypted, unseal } from "../state/secrets.js";
import { type Resource, SIDES, type Side } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { defaultsBeside, schemaVersionOf } from "./bridge-metadata.js";
import { decodeSettings } from "./provider-settings.js";

export function sidesOf(choice: Side | "both"): readonly Side[] {
  return choice === "both" ? SIDES : [choice];
}

export function passes(test: ValueTest | undefined, stored: Json | undefined): boolean {
  if (test === undefined) return true;
  // These two tests do not need to decrypt a secret.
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

/** The conditions that a resource must pass for the patch to edit it. */
export function conditionsOf({ detect = [], when = [] }: Patch): Condition[] {
  return [...detect, ...when];
}

/** If the condition names several values, through wildcards or both sides, it holds when any one of them passes. */
export function holds(condition: Condition, resource: Resource): boolean {
  if (condition.id !== undefined) return new RegExp(condition.id).test(resource.id ?? "");
  if (condition.path === undefined) return schemaVersionOf(resource) === condition.schemaVersion;
  const pattern = patternOf(condition.path);
  if (condition.is === "omitted") return isOmitted(resource.inputs ?? {}, pattern);
  return sidesOf(condition.in).some((side) =>
    slotsAt(resource[side] ?? {}, pattern).some(({ value }) => accepts(condition, value)),
  );
}

/** The bridge writes a default among the inputs, and lists its name. An object that is not there omits nothing. */
function isOmitted(inputs: JsonObject, pattern: Pattern): boolean {
  return slotsAt(inputs, pattern).some(({ path, value }) => {
    const isDefault = defaultsBeside(inputs, path)?.includes(path.at(-1) ?? "");
    return isDefault || (passes("absent", value) && passes("present", valueAt(inputs, path.slice(0, -1))));
  });
}

export function accepts({ is, equals, matches }: Condition, stored: Json | undefined): boolean {
  if (is !== undefined) return passes(is === "omitted" ? "absent" : is, stored);
  const value = reveal(stored ?? null);
  if (matches !== undefined) return typeof value === "string" && new RegExp(matches).test(value);
  return isDeepStrictEqual(value, equals);
}

/** The conditions see a provider's settings as values, and not as the JSON text in which they are stored. */
export function passesAll(conditions: readonly Condition[], resource: Resource): boolean {
  const { type, inputs = {}, outputs = {} } = resource;
  const decoded = packageProvidedBy(type)
    ? { ...resource, inputs: decodeSettings(inputs), outputs: decodeSettings(outputs) }
    : resource;
  return conditions.every((condition) => holds(condition, decoded));
}

/** Leaves out the rules whose `when` no resource passes. A value that is still encrypted counts as passing. */
export function narrowToConditions(rules: Rules, resources: readonly Resource[]): Rules {
  const applies = ({ types, when }: { types?: string[]; when?: Condition[] }): boolean => {
    if (!when) return true;
    const candidates = types ? resources.filter(({ type }) => isOfType(types, type)) : resources;
    return candidates.some((resource) => unlessEncrypted(() => passesAll(when, resource)) ?? true);
  };
  const { stops, blocked, advisories } = rules;
  return {
    ...rules,
    stops: stops.filter(applies),
    blocked: blocked.filter(applies),
    advisories: advisories.filter(applies),
  };
}
