// When a provider changes the form of its ids, a rule moves each read of `id` to the output that still has the old value.
// Some places want the new id instead: a lookup with `get`, a resource's options, and the inputs that a `takesId` rule names.

import type { Edits } from "./edits.js";
import type { ComparisonFinder } from "./find-comparison.js";
import { entriesOf, type ObjectUse } from "./find-objects.js";
import type { Language } from "./language.js";
import { aboutChange, aboutIdInput } from "./messages.js";
import { matchingWord } from "./sdk.js";
import { isWithinSpan, type Span, textOf } from "./source-spans.js";
import type { PropertyUse, Uses, Value } from "./uses.js";

interface IdContext {
  edits: Edits;
  language: Language;
  comparisons: ComparisonFinder;
}

/** The texts that may come before the name of a read whose result is passed on as it is. */
const LEADS_TO_READ = [
  // `apps[0].id`, and YAML's `${app.id}`
  /^(["']?\$\{)?[\w$!?.[\]"'-]*$/,
  // `getApplication(…).id`
  /^[\w$.]+\(.*\)\.$/s,
  // `found.apply((app) => app.id)`, and its form in Python
  /\.(apply|then)\([^=:]*(=>|:)\s*[\w$!?.[\]]*$/,
];
/** A text that begins as the new id does. The program then builds that id by itself. */
const STARTS_PATH = /(^|["'`])\/\w+\//;
const FOLLOWS_READ = /^[\s!,)\]}"']*$/;

/** Sees to the reads that give an id where one is wanted. Returns the other uses of properties, which are edited as usual. */
export function editIdReads(context: IdContext, uses: Uses, objectUses: readonly ObjectUse[]): PropertyUse[] {
  const { edits, language, comparisons } = context;
  const idReads = uses.properties.filter(({ name, type }) => name === "id" && comparisons.of(type)?.needsEdit(name));
  const readsWithin = (place: Span): PropertyUse[] => idReads.filter((read) => isWithinSpan(place, read));
  const options = uses.given.flatMap(({ declaration }) => declaration?.options ?? []);
  const settled = new Set([...(uses.lookupIds ?? []), ...options].flatMap(readsWithin));

  let hasUnseenId = false;
  for (const objectUse of objectUses) {
    const { comparison } = objectUse;
    for (const entry of entriesOf(objectUse)) {
      const change = comparison.changeOf(entry.name);
      const { takesId } = change;
      if (!takesId) continue;
      const message = aboutIdInput(comparison, change, language);
      const reads = uses.properties.filter(
        (read) => isWithinSpan(entry.value, read) && matchingWord(read.name, ["id", takesId]),
      );
      for (const read of reads) settled.add(read);
      const isWrittenPath = STARTS_PATH.test(textOf(entry.value)) && reads.every(({ name }) => name !== "id");
      if (isWrittenPath) continue;
      if (reads.length === 0 || !reads.every((read) => isGivenUnchanged(read, entry.value))) {
        edits.report(entry, message);
        hasUnseenId ||= reads.length === 0;
        continue;
      }
      for (const read of reads.filter(({ name }) => name !== "id")) {
        edits.replace(read, "id");
        edits.explain(read, message);
      }
    }
  }

  // An id that reaches its input through a variable could be any of the reads that are left.
  for (const read of hasUnseenId ? idReads : []) {
    const comparison = comparisons.of(read.type);
    if (!comparison || settled.has(read)) continue;
    const obstacle = "It must stay as it is if it reaches an input that takes the new id.";
    edits.report(read, aboutChange(comparison, comparison.changeOf("id"), language, obstacle));
    settled.add(read);
  }
  return uses.properties.filter((use) => !settled.has(use));
}

/** Whether a read is the whole value or one of its items. A value that is computed from the old id could not use the new one. */
function isGivenUnchanged(read: PropertyUse, value: Value): boolean {
  if (value.kind === "list") return value.items.some((item) => isGivenUnchanged(read, item));
  if (value.kind === "either") return value.options.some((option) => isGivenUnchanged(read, option));
  if (!isWithinSpan(value, read)) return false;
  const { text } = read.file;
  const [before, after] = [text.slice(value.start, read.start), text.slice(read.end, value.end)];
  return LEADS_TO_READ.some((pattern) => pattern.test(before)) && FOLLOWS_READ.test(after);
}
