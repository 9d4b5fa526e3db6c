// A provider that took a value in any case may come to take only the spelling that it documents.

import { soleItem } from "../collections.js";
import { own } from "../json.js";
import { isOfType } from "../state/urn.js";
import { alternatives } from "./alternatives.js";
import type { Edits } from "./edits.js";
import { entriesOf, type ObjectUse } from "./find-objects.js";
import { labelOf, type Spelling, targetOf } from "./messages.js";
import { dotted } from "./sdk.js";
import { isWithinSpan, textOf } from "./source-spans.js";
import type { TypeComparison } from "./type-comparison.js";
import type { ScalarValue, Value } from "./uses.js";

/** Gives each literal the case that the target lists for it, in the objects of the types that a `matchCase` rule names. */
export function matchCase(edits: Edits, spelling: Spelling, use: ObjectUse): void {
  const { comparison } = use;
  const advice = reasonToMatchCase(comparison);
  if (advice === undefined) return;
  for (const entry of entriesOf(use)) {
    const change = comparison.changeOf(entry.name);
    const listed = own(comparison.target, dotted(change.to))?.values ?? [];
    for (const literal of literalsIn(entry.value)) {
      const written = String(literal.value);
      const wanted = soleItem(listed.filter((value) => value.toLowerCase() === written.toLowerCase()));
      if (!wanted || wanted === written || change.conversions.length > 0) continue;

      const label = labelOf(comparison, spelling, change.name);
      const reason = `${label} takes ${wanted}, and not ${written}, in ${targetOf(comparison.change)}.`;
      const message = { reason, advice: `${advice} Write ${wanted}.`, subject: change.name };
      // A literal that is written elsewhere may serve other inputs too, and be part of a name.
      if (isWithinSpan(entry, literal) && !literal.isAnchored) {
        edits.replace(
          literal,
          textOf(literal).replace(written, () => wanted),
        );
        edits.explain(literal, message);
      } else {
        edits.report(entry, message);
      }
    }
  }
}

function reasonToMatchCase({ change, owner }: TypeComparison): string | undefined {
  const token = change.old.find(owner)?.token ?? "";
  const rules = change.rules.filter(({ operations }) => operations.some((operation) => operation.matchCase));
  return rules.find(({ types = [] }) => isOfType(types, token))?.reason;
}

/** The literals that a value can be, or can hold as the items of a list. */
function literalsIn(expression: Value): ScalarValue[] {
  const values = alternatives(expression).map(({ value }) => value);
  const items = values.flatMap((value) =>
    value.kind === "list" ? value.items.flatMap((item) => alternatives(item)) : [],
  );
  return [...values, ...items.map(({ value }) => value)].filter((value) => value.kind === "scalar");
}
