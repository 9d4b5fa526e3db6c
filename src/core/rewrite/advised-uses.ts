// Finds the lines that the plans' advisories are about. An upgrade tests an advisory's conditions on the state, and the
// `rewrite` command has only what the program writes.

import { accepts } from "../patch/conditions.js";
import type { Condition } from "../rules/operations.js";
import type { AdvisoryRule } from "../rules/plan.js";
import { ANY, type Pattern, patternOf } from "../state/property-path.js";
import { isOfType } from "../state/urn.js";
import { alternatives } from "./alternatives.js";
import type { Site } from "./edits.js";
import type { ComparisonFinder } from "./find-comparison.js";
import { presenceIn } from "./missing-entries.js";
import { companion, dotted, isSameName, isSameWord, type Name } from "./sdk.js";
import type { Span } from "./source-spans.js";
import type { TypeComparison } from "./type-comparison.js";
import { type TypeUse, tokenOf } from "./type-uses.js";
import { entryNamed, type ObjectValue, scalarAt, type Uses, unknownAt, type Value, type WrittenValue } from "./uses.js";

export function advisedUses(
  uses: Uses,
  typeUses: readonly TypeUse[],
  advisories: readonly AdvisoryRule[],
  comparisons: ComparisonFinder,
): Site[] {
  return advisories.flatMap(({ types = [], when, reason, source }) => {
    const spans = when
      ? declarationsThatMayPass(when, types, uses, comparisons)
      : typeUses.filter(({ token }) => isOfType(types, token)).map(({ span }) => span);
    return spans.map((span) => ({ span, reason, advice: source ? `See ${source}` : "" }));
  });
}

function declarationsThatMayPass(
  conditions: readonly Condition[],
  types: readonly string[],
  { given }: Uses,
  comparisons: ComparisonFinder,
): Span[] {
  return given.flatMap(({ declaration, type, value }) => {
    if (!declaration || !isOfType(types, tokenOf(declaration.resource, comparisons.change) ?? "")) return [];
    const isLookup = isSameName(type, companion(declaration.resource, "State"));
    const comparison = isLookup ? undefined : comparisons.of(type);
    const mayPass = comparison && conditions.every((condition) => mayHold(condition, value, comparison));
    return mayPass ? [declaration] : [];
  });
}

/** The source shows nothing of an id or an output. */
function mayHold(condition: Condition, inputs: Value, comparison: TypeComparison): boolean {
  if (condition.path === undefined || condition.in === "outputs") return false;
  const pattern = patternOf(condition.path);
  const names = pattern.filter((segment) => typeof segment === "string");
  if (getsEdit(names, condition.is === "omitted", comparison)) return false;
  return valuesAt(inputs, pattern).some((value) => mayAccept(condition, value));
}

/** An input that gets an edit or a site needs no advisory as well. */
function getsEdit([name, ...below]: Name, isOmitted: boolean, comparison: TypeComparison | undefined): boolean {
  if (!name || !comparison) return false;
  const { to, inner } = comparison.changeOf(name);
  const isEdited = isOmitted ? comparison.fillsIn(dotted(to)) : comparison.needsEdit(name);
  return isEdited || getsEdit(below, isOmitted, inner);
}

/** A condition tells only the kind of a list or an object and whether it is empty, so any contents can stand for its own. */
function mayAccept(condition: Condition, value: WrittenValue): boolean {
  const { is } = condition;
  switch (value.kind) {
    case "scalar":
      return accepts(condition, value.value);
    case "list":
      return accepts(condition, value.items.length > 0 ? [null] : []);
    case "object":
      return accepts(condition, value.entries.length + value.spreads.length > 0 ? { "": null } : {});
    default:
      return is === "absent" || is === "omitted" || is === "empty" ? Boolean(value.mayBeAbsent) : true;
  }
}

/** Every value that the property can have. It is a null where its object leaves it out. */
function valuesAt(value: Value, [segment, ...rest]: Pattern): WrittenValue[] {
  const values = alternatives(value).map((alternative) => alternative.value);
  if (segment === undefined) return values;
  return values.flatMap((holder) => valuesWithin(holder, segment)).flatMap((held) => valuesAt(held, rest));
}

function valuesWithin(holder: WrittenValue, segment: Pattern[number]): Value[] {
  if (holder.kind === "scalar") return [];
  if (holder.kind === "list") return holder.items;
  if (typeof segment !== "string") {
    return segment === ANY && holder.kind === "object" ? holder.entries.map(({ value }) => value) : [unknownAt(holder)];
  }
  const written = holder.kind === "object" ? writtenIn(holder, segment) : [];
  if (written.length > 0) return written;
  const isLeftOut = presenceIn(holder, (name) => isSameWord(name, segment)) === "absent";
  return [isLeftOut ? scalarAt(holder, null) : { ...unknownAt(holder), mayBeAbsent: true }];
}

/** The values that an object's own entry gives a property, or else those that the objects spread into it give. */
function writtenIn(object: ObjectValue, name: string): Value[] {
  const entry = entryNamed(object, name);
  if (entry) return [entry.value];
  const spread = object.spreads.flatMap((each) => alternatives(each));
  return spread.flatMap(({ value }) => (value.kind === "object" ? (entryNamed(value, name)?.value ?? []) : []));
}
