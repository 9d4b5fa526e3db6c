import { isOfType } from "../state/urn.js";
import { addAlias } from "./add-alias.js";
import { editAccess } from "./edit-accesses.js";
import { editNames } from "./edit-names.js";
import { editObjects } from "./edit-objects.js";
import { editOptions } from "./edit-options.js";
import { Edits } from "./edits.js";
import { ComparisonFinder } from "./find-comparison.js";
import { type Arrival, ObjectFinder, unnested } from "./find-objects.js";
import { type KeptResource, KeptValues } from "./kept-values.js";
import type { Language } from "./language.js";
import { dotted } from "./sdk.js";
import { type SdkChange, Successors } from "./successors.js";
import type { Declaration, NameUse, Uses } from "./uses.js";

/** What only a rehearsal can tell the rewriter, beyond the rules that it derives. */
export interface ResourceNeeds {
  kept: readonly KeptResource[];
  /** The types that are renamed, and whose successors do not claim them as aliases. */
  aliased: readonly string[];
}

export const NO_NEEDS: ResourceNeeds = { kept: [], aliased: [] };

/** The edits that take a program's uses of one SDK to the target, and the places where none is certain. */
export function editUses(uses: Uses, language: Language, change: SdkChange, needs = NO_NEEDS): Edits {
  const edits = new Edits();
  const successors = new Successors(change);
  const comparisons = new ComparisonFinder(change, successors);
  const declarations = uses.given.flatMap(({ declaration }) => declaration ?? []);
  const keptValues = new KeptValues(needs.kept, declarations);
  const tokenOf = ({ resource }: Declaration): string => change.old.find(resource)?.token ?? "";
  for (const declaration of declarations.filter((each) => isOfType(needs.aliased, tokenOf(each)))) {
    addAlias(edits, language, declaration, tokenOf(declaration));
  }

  const finder = new ObjectFinder(language);
  for (const { type, value, declaration, derived, isLastResort } of uses.given) {
    if (isLastResort && finder.arrivals.some(({ object }) => object === value)) continue;
    const ofType = comparisons.of(type);
    if (!ofType) continue;
    const inputs = declaration ? ofType.withSteps(keptValues.stepsFor(declaration, edits, language)) : ofType;
    finder.follow(value, inputs, derived);
    if (declaration?.options) {
      editOptions(edits, language, declaration.options, { inputs, outputs: comparisons.of(declaration.resource) });
    }
  }
  edits.remaining.push(...finder.problems);
  editObjects(edits, language, finder, uses.properties);

  for (const use of uses.properties) {
    const comparison = comparisons.of(use.type);
    if (comparison) editAccess(edits, language, use, comparison);
  }

  pairClassesInUse(finder.arrivals, change, successors);
  pairLostTypes(uses.names, change, successors, comparisons);
  const names = withoutEmptiedClasses(uses.names, finder.arrivals);
  editNames(edits, language, { ...uses, names }, { change, successors });
  return edits;
}

/** Python takes any class that has the right properties, so a wrong one may stay for as long as the target has it. */
function pairClassesInUse(arrivals: readonly Arrival[], change: SdkChange, successors: Successors): void {
  for (const { object, comparison } of arrivals) {
    const { old = [], target } = comparison.types;
    if (!object.type || !target) continue;
    if (dotted(object.type) === dotted(old) || !change.target.find(object.type)) successors.pair(object.type, target);
  }
}

/** A nested type whose name is gone takes the name of whatever the target has in its place. */
function pairLostTypes(
  names: readonly NameUse[],
  change: SdkChange,
  successors: Successors,
  comparisons: ComparisonFinder,
): void {
  for (const { name } of names) {
    const isLost = name[0] === "types" && change.old.find(name)?.kind === "type" && !successors.nameOf(name);
    const target = isLost ? comparisons.of(name)?.types.target : undefined;
    if (target) successors.pair(name, target);
  }
}

/** The class of an object whose properties have moved out of it is removed with that object. */
function withoutEmptiedClasses(names: readonly NameUse[], arrivals: readonly Arrival[]): NameUse[] {
  const emptied = arrivals.flatMap(({ object, comparison }) =>
    object.entries.flatMap((entry) => unnested(entry, comparison) ?? []),
  );
  return names.filter((use) => !emptied.some(({ file, start }) => file === use.file && start === use.start));
}
