// When a required input becomes optional, the Node SDK declares its output as one that may be empty. A program that was written
// for the old SDK gives that input, so it still has the output, and only the compiler needs to be told.

import { own } from "../json.js";
import type { Edits } from "./edits.js";
import type { ComparisonFinder } from "./find-comparison.js";
import type { Language } from "./language.js";
import { labelOf, targetOf } from "./messages.js";
import { companion } from "./sdk.js";
import type { PropertyUse } from "./uses.js";

/** Asserts that the output is there, if it is of that kind. Returns whether it did. */
export function assertGivenOutput(
  edits: Edits,
  language: Language,
  read: PropertyUse,
  comparisons: ComparisonFinder,
): boolean {
  const { name, type, file } = read;
  const [outputs, inputs] = [comparisons.of(type), comparisons.of(companion(type, "Args"))];
  if (!outputs || read.form !== "member" || outputs.needsEdit(name)) return false;
  const wasCertain = own(inputs?.old, name)?.required && own(outputs.old, name)?.required;
  if (!wasCertain || own(outputs.target, name)?.required) return false;

  const asserted = language.asPresent?.([name], file);
  if (!asserted || file.text.startsWith(asserted, read.start)) return false;
  edits.replace(read, asserted);
  edits.explain(read, {
    reason: `${labelOf(outputs, language, name)} may be empty in ${targetOf(comparisons.change)}, since its input is now optional.`,
    advice: "The program gives that input, so assert that the output is there.",
    subject: name,
  });
  return true;
}
