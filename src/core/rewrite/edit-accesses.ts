import { soleItem } from "../collections.js";
import { own } from "../json.js";
import type { MapFromList } from "../rules/source-operations.js";
import { readFromFunction, readFromLists } from "./computed-reads.js";
import { converted, replacementsFor } from "./convert-values.js";
import type { Edits, Replacement } from "./edits.js";
import type { Language, Position } from "./language.js";
import { aboutChange, aboutNewName, labelOf, targetOf } from "./messages.js";
import { editNewOutput } from "./new-outputs.js";
import type { ValueConversion } from "./rule-steps.js";
import { dotted, splitName } from "./sdk.js";
import { type Span, spanOf } from "./source-spans.js";
import { isRemovedByRule, isRenamed, type PropertyChange, type TypeComparison } from "./type-comparison.js";
import type { Access } from "./uses.js";

/** Whether an access to one of the program's own objects can follow the edit of that object's entries. */
export function canFollowEntry(access: Access, change: PropertyChange, language: Language): boolean {
  return isRenameOnly(change) || replacementsForAssignment(access, change, language) !== undefined;
}

function isRenameOnly(change: PropertyChange): boolean {
  const { to, isGone, joins, suffix, mapFromList, conversions, reshaped } = change;
  if (isGone || joins || suffix || mapFromList || reshaped) return false;
  return to.length === 1 && conversions.length === 0;
}

/** Rewrites the reading or writing of a property, so that it means the same with the target as it did before. */
export function editAccess(edits: Edits, language: Language, access: Access, comparison: TypeComparison): void {
  const change = comparison.changeOf(access.name);
  if (change.becomesOutput) editNewOutput(edits, language, access, comparison);
  if (change.isAlwaysSet) assertPresence(edits, language, access, comparison);
  if (!comparison.needsEdit(access.name)) {
    respellKey(edits, language, access, comparison);
    return;
  }
  if (readsNewShape(access, change)) return;
  if (access.form === "uncertain") {
    edits.report(access, aboutChange(comparison, change, language, "What is read here can be of another type too."));
    return;
  }
  const inAssignment = replacementsForAssignment(access, change, language);
  if (inAssignment?.length === 0) return;
  const replacements = inAssignment ?? replacementsForAccess(access, comparison, language);
  if (replacements.length > 0) {
    for (const replacement of replacements) edits.add(replacement);
    edits.explain(access, aboutChange(comparison, change, language));
  } else {
    edits.report(access, aboutChange(comparison, change, language, "The program uses it here."));
  }
}

/** Keeps the type of a read whose output the target declares as optional, though it is always there. */
function assertPresence(edits: Edits, language: Language, access: Access, comparison: TypeComparison): void {
  const { name, to, explanation = "" } = comparison.changeOf(access.name);
  const assertion = access.form === "member" ? language.assertionAfter?.(dotted(to), access) : undefined;
  if (!assertion || own(comparison.target, dotted(to))?.required) return;
  edits.replace(access, spanOf(access), assertion);
  const reason = `${labelOf(comparison, language, dotted(to))} is optional in ${targetOf(comparison.change)}.`;
  edits.explain(access, { reason, advice: explanation, subject: name });
}

/** Python's SDKs once gave a nested output as a dict with some keys in camel case. Now all its keys are in snake case. */
function respellKey(edits: Edits, language: Language, access: Access, comparison: TypeComparison): void {
  const isOutput = splitName(comparison.types.old ?? []).area.includes("output");
  if (!isOutput || access.form !== "key" || !/[A-Z]/.test(access.name) || !comparison.knows(access.name)) return;
  const key = language.property(comparison.changeOf(access.name).name);
  if (key === access.name) return;
  edits.replace(access, key);
  edits.explain(access, aboutNewName(access.name, key, comparison.change));
}

/** Whether the index or name after the property shows that the program has been edited for the target already. */
function readsNewShape({ next, call }: Access, change: PropertyChange): boolean {
  const { reshaped, inner, conversions } = change;
  if (call?.next) return conversions.some(({ key }) => key === call.next?.step);
  if (!next || !reshaped || isRenamed(change)) return false;
  const wasList = reshaped.had[0] === "list";
  const isList = reshaped.wanted[0] === "list";
  if (typeof next.step === "number") return isList && !wasList;
  return !isList && inner?.target !== undefined && !inner.changeOf(next.step).isGone;
}

/** Renames a property that is assigned, and converts the value. Empty if the assignment suits the target as it is. */
function replacementsForAssignment(
  access: Access,
  change: PropertyChange,
  language: Language,
): Replacement[] | undefined {
  const { assigned } = access;
  const name = soleItem(change.to);
  if (!assigned || !name || change.isGone || change.joins) return undefined;
  const position: Position = { style: "brackets", item: assigned };
  const code = converted(assigned, change, language, position);
  if (!code) return undefined;
  const key = isRenamed(change) ? [replacedBy(access, language.property(name, access.name))] : [];
  return [...key, ...replacementsFor(assigned, code, language, position)];
}

/** Empty if the edit is not certain. */
function replacementsForAccess(access: Access, comparison: TypeComparison, language: Language): Replacement[] {
  const change = comparison.changeOf(access.name);
  if (change.fromFunction) return readFromFunction(access, change.fromFunction, comparison.change, language);
  if (change.fromLists) return readFromLists(access, change.fromLists, language);
  const replacement = replacementForAccess(access, change, language);
  return replacement ? [replacement] : [];
}

function replacementForAccess(access: Access, change: PropertyChange, language: Language): Replacement | undefined {
  const path = dotted(change.to.map((name) => language.property(name, access.name)));
  if (isRenameOnly(change)) {
    // A shorthand keeps the name of the variable that it declares.
    return replacedBy(access, access.form === "shorthand" ? `${path}: ${access.name}` : path);
  }
  if (access.form !== "member" || change.isGone || change.joins || isRemovedByRule(change)) return undefined;
  const [conversion] = change.conversions;
  if (change.conversions.length > 1 || conversion?.isForItems) return undefined;

  if (change.mapFromList) return readMapFromList(access, path, change.mapFromList, language);
  if (change.suffix) return language.withSuffix(access, path, change.suffix);
  if (conversion) return undoConversion(access, path, conversion, change, language);
  if (change.reshaped) return undefined;
  const asPresent = change.becomesOptional ? language.asPresent?.(change.to, access.file) : undefined;
  return replacedBy(access, asPresent ?? path);
}

function readMapFromList(access: Access, path: string, rule: MapFromList, language: Language): Replacement | undefined {
  const { receiver, readsFrom } = access;
  if (!receiver || readsFrom !== "plain") {
    const map = readsFrom === "output" ? language.mapFromList?.([path], rule, access) : undefined;
    const parts = map && language.applyTo?.(path, map);
    return parts && { ...spanOf(access), parts };
  }
  const receiverWithDot = { ...receiver, end: access.start };
  const parts = language.mapFromList?.([receiverWithDot, path], rule, access);
  return parts && { ...spanOf(receiver), end: access.end, parts };
}

/** Reads the old value out of the shape that the target gives it. */
function undoConversion(
  access: Access,
  path: string,
  { using, key = "" }: ValueConversion,
  change: PropertyChange,
  language: Language,
): Replacement | undefined {
  const { next, call } = access;
  switch (using) {
    case "wrapList":
      // With the same name and nothing after it, the read may already be meant to give the list.
      return next || isRenamed(change) ? replacedBy(access, `${path}[0]`) : undefined;
    case "wrapObject":
      if (call)
        return { ...spanOf(access), end: call.end, parts: [path, { start: access.end, end: call.end }, `.${key}`] };
      return replacedBy(access, `${path}.${language.property(key)}`);
    case "unwrapList":
      return next?.step === 0 ? replacedBy({ ...access, end: next.end }, path) : undefined;
    default:
      return undefined;
  }
}

function replacedBy(span: Span, text: string): Replacement {
  return { ...spanOf(span), parts: [text] };
}
