// A function that takes no arguments has its options first. If the target gives it arguments, it would take the options for
// those, and run on the default provider.

import type { Edits } from "./edits.js";
import type { ComparisonFinder } from "./find-comparison.js";
import type { Language } from "./language.js";
import { targetOf } from "./messages.js";
import { presenceIn } from "./missing-entries.js";
import { companion, lastOf, matchingWord } from "./sdk.js";
import { spanOf } from "./source-spans.js";
import type { NameUse } from "./uses.js";

const INVOKE_OPTIONS = ["parent", "provider", "version", "pluginDownloadURL", "dependsOn", "async"];

export function moveInvokeOptions(
  edits: Edits,
  { afterNoArguments }: Language,
  { name, path, soleArgument }: NameUse,
  { change, successors }: ComparisonFinder,
): void {
  if (!soleArgument || !afterNoArguments) return;
  const invoked = successors.ownerOf(name)?.owner ?? name;
  const { kind, token } = change.old.find(invoked) ?? {};
  if (kind !== "function" || !token || change.old.find(companion(invoked, "Args"))) return;
  const successor = successors.nameOf(invoked);
  if (!successor || !change.target.find(companion(successor, "Args"))) return;

  // An object without any option, as in `getCallerIdentity({})`, serves as the arguments too.
  const options = soleArgument();
  if (presenceIn(options, (written) => matchingWord(written, INVOKE_OPTIONS) !== undefined) === "absent") return;

  edits.replace(options, afterNoArguments, spanOf(options));
  edits.explain(options, {
    reason: `${lastOf(path)} takes arguments before its options in ${targetOf(change)}.`,
    advice: `Write \`${afterNoArguments.trim()}\` before the options.`,
  });
}
