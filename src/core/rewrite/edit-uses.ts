import { addTo, distinctBy, soleItem } from "../collections.js";
import { isOfType } from "../state/urn.js";
import { addAlias, typesToAlias } from "./add-alias.js";
import { editAccess } from "./edit-accesses.js";
import { editNames, type NameLookup } from "./edit-names.js";
import { editObjects } from "./edit-objects.js";
import { editOptions } from "./edit-options.js";
import { Edits } from "./edits.js";
import type { ComparisonFinder } from "./find-comparison.js";
import { ObjectFinder, type ObjectUse } from "./find-objects.js";
import { moveInvokeOptions } from "./invoke-options.js";
import { type KeptResource, KeptValues } from "./kept-values.js";
import type { Language } from "./language.js";
import { matchCase } from "./match-case.js";
import { aboutNewName } from "./messages.js";
import { stepsToParentIds } from "./parent-ids.js";
import { editIdReads } from "./resource-ids.js";
import { dotted, isPropertyType, isSameName, type Name } from "./sdk.js";
import { SettingReader } from "./setting-reads.js";
import type { Span } from "./source-spans.js";
import { isSplitAway, type Split, splitResource } from "./split-resources.js";
import type { SdkChange, Successors } from "./successors.js";
import { editTextValues } from "./text-values.js";
import type { Declaration, NameUse, Uses } from "./uses.js";

/** The needs of single resources, which a rehearsal has shown and which no rule for a whole type can express. */
export interface ResourceNeeds {
  kept: readonly KeptResource[];
  /** The types that are renamed, and whose successors do not list them as aliases. */
  aliased: readonly string[];
}

export const NO_NEEDS: ResourceNeeds = { kept: [], aliased: [] };

/** Finds the edits that take a program's uses of one SDK to the target, and the places where no edit is certain. */
export function editUses(uses: Uses, language: Language, comparisons: ComparisonFinder, needs = NO_NEEDS): Edits {
  const edits = new Edits();
  const { change, successors } = comparisons;
  const declarations = uses.given.flatMap(({ declaration }) => declaration ?? []);
  const keptValues = new KeptValues(needs.kept, declarations);
  const aliased = [...needs.aliased, ...typesToAlias(change.rules)];
  for (const declaration of declarations) {
    const oldToken = change.old.find(declaration.resource)?.token ?? "";
    if (isOfType(aliased, oldToken)) addAlias(edits, language, declaration, oldToken);
    editNameKeyword(edits, declaration, change);
  }

  const finder = new ObjectFinder(language);
  const splits: Split[] = [];
  for (const given of uses.given) {
    const { type, value, declaration, derived, isLastResort } = given;
    const split = splitResource({ edits, language, change, successors }, given);
    for (const moved of split?.objects ?? []) finder.follow(moved.value, moved.comparison);
    if (split) splits.push(split);
    if (isSplitAway(value, splits)) continue;
    if (isLastResort && finder.objectUses.some(({ object }) => object === value)) continue;
    const comparison = comparisons.of(type);
    if (!comparison) continue;
    const keptSteps = declaration ? keptValues.stepsFor(declaration, edits, language) : [];
    const idSteps = derived ? [] : stepsToParentIds(edits, value, comparison, uses.properties);
    const inputs = comparison.withSteps([...keptSteps, ...idSteps, ...(split?.steps ?? [])]);
    finder.follow(value, inputs, derived);
    if (declaration?.options) {
      editOptions(edits, language, declaration.options, { inputs, outputs: comparisons.of(declaration.resource) });
    }
  }
  edits.remaining.push(...finder.problems);
  editObjects({ edits, language, settings: new SettingReader(change, language, uses) }, finder, uses.properties);
  for (const use of finder.objectUses) {
    matchCase(edits, language, use);
    editTextValues(edits, language, use);
  }

  for (const use of editIdReads({ edits, language, comparisons }, uses, finder.objectUses)) {
    const comparison = comparisons.of(use.type);
    if (comparison) editAccess(edits, language, use, comparison);
  }

  const classWantedAt = pairClassesInUse(finder.objectUses, change, successors);
  pairLostTypes(uses.names, change, successors, comparisons);
  const names = uses.names.filter((use) => !edits.drops(use));
  for (const use of names) moveInvokeOptions(edits, language, use, comparisons);
  editNames(edits, language, { names, imports: uses.imports }, { change, successors, classWantedAt });
  return edits;
}

/** A generated Python class calls its first parameter `resource_name`. */
function editNameKeyword(edits: Edits, { nameKeyword, resource }: Declaration, change: SdkChange): void {
  if (!nameKeyword || change.target.find(resource)?.isCustomClass) return;
  edits.replace(nameKeyword, "resource_name");
  edits.explain(nameKeyword, aboutNewName("name", "resource_name", change));
}

/**
 * Gives each Python class that makes an object the name of the type that the target wants there. One class may go to
 * several modules, so the answer is for each call. Python accepts any class with the right properties, so a class that was
 * already the wrong one stays, as long as the target still has it.
 */
function pairClassesInUse(
  objectUses: readonly ObjectUse[],
  change: SdkChange,
  successors: Successors,
): NameLookup["classWantedAt"] {
  const placeOf = ({ file, start }: Span): string => `${start} ${file.path}`;
  const wantedByPlace = new Map<string, Name[]>();
  for (const { object, comparison } of objectUses) {
    const { old = [], target } = comparison.types;
    if (!object.type || !target) continue;
    if (!isSameName(object.type, old) && change.target.find(object.type)) continue;
    successors.pair(object.type, target);
    addTo(wantedByPlace, placeOf(object), target);
  }
  return (use) => soleItem(distinctBy(wantedByPlace.get(placeOf(use)) ?? [], dotted));
}

/** Gives each nested type whose name is gone the name of the type that the target has at the same property. */
function pairLostTypes(
  names: readonly NameUse[],
  change: SdkChange,
  successors: Successors,
  comparisons: ComparisonFinder,
): void {
  for (const { name } of names) {
    if (!isPropertyType(name, change.old) || change.old.find(name)?.kind !== "type" || successors.nameOf(name))
      continue;
    const target = comparisons.of(name)?.types.target;
    if (target) successors.pair(name, target);
  }
}
