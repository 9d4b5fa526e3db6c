import type { Edits, Replacement } from "./edits.js";
import type { Language } from "./language.js";
import { aboutChange } from "./messages.js";
import { dotted } from "./sdk.js";
import { isChanged, type PropertyChange, type TypeComparison } from "./type-comparison.js";
import { type Access, spanOf } from "./uses.js";

export function isRenameOnly(change: PropertyChange): boolean {
  const { to, isGone, joins, suffix, mapFromList, conversions, reshaped } = change;
  return to.length === 1 && !(isGone || joins || suffix || mapFromList || reshaped) && conversions.length === 0;
}

/** Rewrites the reading of a property, so that it gives the value that it gave. */
export function editAccess(edits: Edits, language: Language, access: Access, comparison: TypeComparison): void {
  const change = comparison.changeOf(access.name);
  if (!comparison.knows(access.name) || !isChanged(change) || isInNewShape(access, change)) return;
  const isCertain = access.form !== "uncertain";
  const replacement = isCertain && replacementFor(access, change, language);
  if (replacement) {
    edits.add(replacement);
    edits.explain(access, aboutChange(comparison, change, language));
    return;
  }
  const obstacle = isCertain ? "The program uses it here." : "What is read here can be of another type too.";
  edits.report(access, aboutChange(comparison, change, language, obstacle));
}

/** Whether what is read next shows that the program has been edited for the target. */
function isInNewShape({ next }: Access, { name, to, reshaped, inner }: PropertyChange): boolean {
  if (!next || !reshaped || dotted(to) !== name) return false;
  const [wasList, isList] = [reshaped.had[0] === "list", reshaped.wanted[0] === "list"];
  if (typeof next.step === "number") return isList && !wasList;
  return !isList && inner?.target !== undefined && !inner.changeOf(next.step).isGone;
}

function replacementFor(access: Access, change: PropertyChange, language: Language): Replacement | undefined {
  const { to, suffix, reshaped, isGone, joins } = change;
  const { form, next } = access;
  const path = dotted(to.map((name) => language.property(name, access.name)));
  const as = (text: string, end = access.end): Replacement => ({ ...spanOf(access), end, parts: [text] });
  if (isRenameOnly(change)) return as(form === "shorthand" ? `${path}: ${access.name}` : path);

  const [conversion, second] = change.conversions;
  if (form !== "member" || isGone || joins || to.length === 0 || second || conversion?.each) return undefined;
  if (change.mapFromList) {
    const { plainReceiver: receiver } = access;
    const parts =
      receiver && language.mapFromList?.([{ ...receiver, end: access.start }, path], change.mapFromList, access);
    return receiver && parts && { ...spanOf(receiver), end: access.end, parts };
  }
  if (suffix) return language.withSuffix(access, path, suffix);
  switch (conversion?.using) {
    case undefined:
      return reshaped ? undefined : as((change.becomesOptional && language.asPresent?.(to, access.file)) || path);
    case "wrapList":
      return next || dotted(to) !== change.name ? as(`${path}[0]`) : undefined;
    case "wrapObject":
      return as(`${path}.${language.property(conversion.key ?? "")}`);
    case "unwrapList":
      return next?.step === 0 ? as(path, next.end) : undefined;
    default:
      return undefined;
  }
}
