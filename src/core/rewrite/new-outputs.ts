// When a Node SDK that was written by hand comes to be generated, a resource's plain properties become outputs. The other
// languages' SDKs had outputs all along.

import { own } from "../json.js";
import type { Edits, Replacement } from "./edits.js";
import type { Language } from "./language.js";
import { labelOf, targetOf } from "./messages.js";
import { spanOf, textOf } from "./source-spans.js";
import type { TypeComparison } from "./type-comparison.js";
import type { Access } from "./uses.js";

/** Edits the read of a property that has become an output which may be empty, so that it compiles and means the same. */
export function editNewOutput(edits: Edits, language: Language, access: Access, comparison: TypeComparison): void {
  const isReadAsOutput = access.next?.step === "apply";
  if (!language.asPresent || isReadAsOutput) return;

  const { name, explanation = "" } = comparison.changeOf(access.name);
  const reason = `${labelOf(comparison, language, name)} is an output in ${targetOf(comparison.change)}, which may be empty.`;
  const message = { reason, advice: explanation, subject: name };
  const replacement = replacementFor(access, comparison, language);
  if (!replacement) {
    edits.report(access, message);
  } else if (replacement.parts.join("") !== textOf(replacement)) {
    edits.add(replacement);
    edits.explain(access, message);
  }
}

function replacementFor(access: Access, comparison: TypeComparison, language: Language): Replacement | undefined {
  const { name, next, file } = access;
  if (access.form !== "member") return undefined;
  const idOutput = comparison.changeOf(name).becomesOutput?.id;
  if (next?.step === "id" && idOutput && own(comparison.target, idOutput)) {
    return { ...spanOf(access), end: next.end, parts: [idOutput] };
  }
  // A program may test whether an optional property is there, and an output always passes that test.
  const mayBeTested = !own(comparison.old, name)?.required && !next;
  if (mayBeTested) return undefined;
  const gap = /^[!?]?(?=\s*\.)/.exec(file.text.slice(access.end))?.[0] ?? "";
  const read = language.asPresent?.([name], file, gap);
  return read ? { ...spanOf(access), end: access.end + gap.length, parts: [read] } : undefined;
}
