import { addTo } from "../collections.js";
import { isAbsent, mayBeAbsent } from "./convert-values.js";
import { editAccess, isRenameOnly } from "./edit-accesses.js";
import { editEntries } from "./edit-entries.js";
import { editItems } from "./edit-items.js";
import type { Edits, Part } from "./edits.js";
import { type Arrival, entriesOf, type ObjectFinder } from "./find-objects.js";
import { type Code, codeOf, type Language } from "./language.js";
import { aboutChange, aboutMissing, CHECKED } from "./messages.js";
import { dotted, type Name } from "./sdk.js";
import { isChanged, type PropertyChange } from "./type-comparison.js";
import {
  alternatives,
  type Entry,
  type ObjectValue,
  type PropertyUse,
  type Span,
  type Style,
  spanOf,
  textOf,
  type Value,
} from "./uses.js";

const SHARED = "The object that has it is used in another way too.";

/** Rewrites each object that reaches the SDK, if all that the program does with it calls for the same edits. */
export function editObjects(
  edits: Edits,
  language: Language,
  finder: ObjectFinder,
  reads: readonly PropertyUse[],
): void {
  const [byObject, byWhole] = [new Map<ObjectValue, Arrival[]>(), new Map<ObjectValue, Arrival[]>()];
  for (const arrival of finder.arrivals) {
    addTo(byObject, arrival.object, arrival);
    addTo(byWhole, arrival.whole, arrival);
  }
  for (const [object, arrivals] of byObject) {
    const [first] = arrivals;
    if (!first) continue;
    const accesses = [...new Set(arrivals.flatMap(({ holders }) => holders.flatMap(({ accesses }) => accesses)))];
    const changesIn = ({ comparison }: Arrival): PropertyChange[] =>
      [...object.entries, ...accesses].map(({ name }) => comparison.changeOf(name));
    const isAgreed = (of: (arrival: Arrival) => unknown): boolean =>
      new Set(arrivals.map((each) => JSON.stringify(of(each)))).size === 1;
    const isPrivate = !arrivals.some((each) => finder.isUsedElsewhere(each));
    const touched = accesses.filter(
      ({ name }) => first.comparison.knows(name) && isChanged(first.comparison.changeOf(name)),
    );
    const isEditable =
      isPrivate &&
      isAgreed((each) => changesIn(each).map(({ to, conversions }) => [to, conversions])) &&
      touched.every(({ name }) => isRenameOnly(first.comparison.changeOf(name)));

    const siblings = arrivals
      .flatMap(({ whole }) => byWhole.get(whole) ?? [])
      .flatMap((other) => (other.object === object ? [] : entriesOf(other)));
    const before = edits.remaining.length;
    const removed = isEditable ? editEntries(edits, language, first, siblings) : [];
    if (isEditable && edits.remaining.length === before)
      for (const access of touched) editAccess(edits, language, access, first.comparison);
    for (const arrival of isEditable ? [] : arrivals)
      for (const each of [...entriesOf(arrival), ...accesses]) {
        const change = arrival.comparison.changeOf(each.name);
        if (arrival.comparison.knows(each.name) && isChanged(change))
          edits.report(each, aboutChange(arrival.comparison, change, language, SHARED));
      }

    const isAddedToAlike = isPrivate && isAgreed((each) => [each.whole === object, each.comparison.defaults()]);
    const wholes = arrivals.filter(({ whole }) => whole === object).slice(0, isAddedToAlike ? 1 : undefined);
    const mayAdd = (name: string): boolean =>
      isAddedToAlike && !(first.derived && hasOwnFallback(name, first, finder.arrivals, reads));
    const added = wholes.flatMap((each) => lackedBy(edits, language, each, mayAdd));
    if (object.items.length === 0 && added.length > 0) {
      const code: Code = { kind: "newObject", entries: added.map(({ name, code }) => [name, code]) };
      edits.add(language.replaceValue(object, code, { style: object.style, item: object }));
    }
    const printed = (isFirst: boolean): ((item: Span) => Part[])[] =>
      added
        .filter((each) => each.isFirst === isFirst)
        .map(
          ({ name, code }) =>
            (item) =>
              language.entry(name, code, { style: object.style, item }),
        );
    editItems(edits, object, { removed, prepended: printed(true), appended: printed(false) });
  }
}

/** Whether a helper seems to fall back on a value of its own, which a default given to that helper would override. */
function hasOwnFallback(
  name: string,
  { comparison }: Arrival,
  arrivals: readonly Arrival[],
  reads: readonly PropertyUse[],
): boolean {
  const isSameType = (type: Name = []): boolean => dotted(type) === dotted(comparison.types.old ?? []);
  const isGivenByCaller = (spread: Value): boolean =>
    alternatives(spread).some(
      ({ value }) =>
        value.kind === "unknown" && value.properties?.().some((each) => each.name === name && each.followsSdk),
    );
  const isOverridable = ({ entries, spreads }: ObjectValue): boolean =>
    entries.some(
      (entry) => entry.name === name && spreads.some((spread) => spread.start > entry.start && isGivenByCaller(spread)),
    );
  return (
    reads.some((read) => read.name === name && isSameType(read.type)) ||
    arrivals.some((each) => isSameType(each.comparison.types.old) && isOverridable(each.object))
  );
}

/** The entries to add to an object. What it lacks and cannot be given is reported. */
function lackedBy(
  edits: Edits,
  language: Language,
  { object, comparison, derived, holders }: Arrival,
  mayAdd: (name: string) => boolean,
): { name: string; code: Code; isFirst: boolean }[] {
  const defaults = new Map(comparison.defaults());
  const names = [...new Set([...defaults.keys(), ...comparison.newlyRequired()])];
  return names.flatMap((name) => {
    if (derived && !derived.expected.some((each) => comparison.changeOf(each).to[0] === name)) return [];
    const leadsHere = (written: string): boolean => comparison.changeOf(written).to[0] === name;
    const fallback = defaults.get(name);
    const own = object.entries.findLast((entry) => leadsHere(entry.name));
    if (own && fallback !== undefined && mayAdd(name))
      addFallback(edits, language, own, codeOf(fallback), object.style);
    const isAssigned = holders.some(({ accesses }) => accesses.some((each) => each.assigned && leadsHere(each.name)));
    const held = holds(object, leadsHere);
    const isUnsure = held === undefined;
    if (held || (fallback === undefined && (isUnsure || isAssigned))) return [];

    // A spread that comes later overrides the default, but a keyword argument cannot be given twice.
    const isCall = object.style === "keywords";
    const message = aboutMissing(comparison, name, language, JSON.stringify(fallback));
    if (fallback !== undefined && mayAdd(name) && !(isUnsure && isCall)) {
      edits.explain(object, message);
      return [{ name, code: codeOf(fallback), isFirst: object.spreads.length > 0 && !isCall }];
    }
    const otherwise = isUnsure ? ` If it is always given, add the comment ${CHECKED} to this line.` : "";
    edits.report(object, { ...message, advice: message.advice + otherwise });
    return [];
  });
}

/** For an entry that is there, and whose value may be absent all the same. */
function addFallback(edits: Edits, language: Language, { name, key, value }: Entry, code: Code, style: Style): void {
  const fallback = language.value(code, { style, item: value });
  if (isAbsent(value)) edits.replace(value, ...fallback);
  else if (language.fallback && mayBeAbsent(value)) {
    const given = /\s/.test(textOf(value)) ? ["(", spanOf(value), ")"] : [spanOf(value)];
    edits.replace(value, key.start === value.start ? `${name}: ` : "", ...given, ` ${language.fallback} `, ...fallback);
  }
}

/** Whether a value has a property; `undefined` if only a run can tell. */
function holds(value: Value, isMeant: (name: string) => boolean, depth = 0): boolean | undefined {
  const results = alternatives(value).map(({ value: each, through }): boolean | undefined => {
    if (each.kind === "unknown") {
      const known = each.properties?.();
      const found = known?.find(({ name }) => isMeant(name));
      return known && !found ? false : found && (!found.isOptional || found.followsSdk) ? true : undefined;
    }
    if (each.kind !== "object") return false;
    if (each.entries.some(({ name }) => isMeant(name))) return true;
    const inSpreads = each.spreads.map((spread) => (depth < 8 ? holds(spread, isMeant, depth + 1) : undefined));
    const isAssigned = through.some(({ variable }) => variable.accesses.some((at) => at.assigned && isMeant(at.name)));
    return inSpreads.includes(true) || (isAssigned || inSpreads.includes(undefined) ? undefined : false);
  });
  return new Set(results).size === 1 ? results[0] : undefined;
}
