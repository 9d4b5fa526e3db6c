// Reads an output that is gone through the function that gives its value now.

import type { FromFunction } from "../rules/source-operations.js";
import type { Replacement } from "./edits.js";
import type { Language } from "./language.js";
import { lastOf, lookUp, nameOfToken } from "./sdk.js";
import { isReference, spanOf, textOf } from "./source-spans.js";
import type { SdkChange } from "./successors.js";
import type { Access } from "./uses.js";

/**
 * Returns no replacements if the read cannot be written for certain. The resource is named once for each argument, so it must
 * be a plain reference. It is also the call's parent, which gives the call the resource's own provider.
 */
export function readFromFunction(
  access: Access,
  rule: FromFunction,
  { target }: SdkChange,
  language: Language,
): Replacement[] {
  const { plainReceiver: receiver, form } = access;
  const name = lookUp(target, nameOfToken(rule.function));
  const outputForm = name?.with(-1, `${lastOf(name)}Output`);
  if (form !== "member" || !receiver || !isReference(receiver) || !outputForm || !target.find(outputForm)) return [];

  const read = language.readFunction?.(outputForm, rule, textOf(receiver), access);
  return read ? [{ ...spanOf(receiver), end: access.end, parts: [read.text] }, ...read.imports] : [];
}
