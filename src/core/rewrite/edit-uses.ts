import { Comparisons } from "./comparisons.js";
import { editAccess } from "./edit-accesses.js";
import { editNames } from "./edit-names.js";
import { editObjects } from "./edit-objects.js";
import { editOptions } from "./edit-options.js";
import { Edits } from "./edits.js";
import { ObjectFinder, unnested } from "./find-objects.js";
import type { Language } from "./language.js";
import { dotted } from "./sdk.js";
import { type SdkChange, Successors } from "./successors.js";
import type { Uses } from "./uses.js";

/** The edits that take a program's uses of one SDK to the target, and the places where none is certain. */
export function editUses(uses: Uses, language: Language, change: SdkChange): Edits {
  const edits = new Edits();
  const successors = new Successors(change);
  const comparisons = new Comparisons(change, successors);

  const finder = new ObjectFinder(language);
  for (const { type, value, options, derived, isLastResort } of uses.given) {
    if (isLastResort && finder.arrivals.some(({ object }) => object === value)) continue;
    const comparison = comparisons.of(type);
    if (!comparison) continue;
    finder.follow(value, comparison, derived);
    const owner = successors.ownerOf(type)?.owner;
    if (options) editOptions(edits, language, options, { inputs: comparison, outputs: owner && comparisons.of(owner) });
  }
  edits.problems.push(...finder.problems);
  editObjects(edits, language, finder, uses.properties);

  for (const use of uses.properties) {
    const comparison = comparisons.of(use.type);
    if (comparison) editAccess(edits, language, use, comparison);
  }

  for (const { object, comparison } of finder.arrivals) {
    const { old, target } = comparison.types;
    // Python takes any class that has the right properties, and the wrong one may stay for as long as it is there.
    const isDue = object.type && (dotted(object.type) === dotted(old ?? []) || !change.target.find(object.type));
    if (object.type && target && isDue) successors.pair(object.type, target);
  }
  for (const { name } of uses.names) {
    const isLost = name[0] === "types" && change.old.find(name)?.kind === "type" && !successors.nameOf(name);
    const target = isLost && comparisons.of(name)?.types.target;
    if (target) successors.pair(name, target);
  }
  // The class of an object whose properties have moved out goes with it.
  const emptied = finder.arrivals.flatMap(({ object, comparison }) =>
    object.entries.flatMap((entry) => unnested(entry, comparison) ?? []),
  );
  const names = uses.names.filter(
    (use) => !emptied.some(({ file, start }) => file === use.file && start === use.start),
  );
  editNames(edits, language, { ...uses, names }, { change, successors });
  return edits;
}
