// Words the message for each place that needs an edit, whether the rewriter makes that edit or leaves it to a person.

import { own } from "../json.js";
import type { SourceSite } from "../report.js";
import { atMost } from "../text.js";
import type { Message } from "./edits.js";
import type { Language } from "./language.js";
import { likelyProperties, likelyTypes, propertiesWithin } from "./likely-successors.js";
import { isAnotherType } from "./relocation.js";
import { dotted, lastOf, type Name } from "./sdk.js";
import type { SdkChange, Successor } from "./successors.js";
import { isRemovedByRule, isRenamed, type PropertyChange, type TypeComparison } from "./type-comparison.js";
import type { ValueKind } from "./uses.js";

/** A site as reports list it, with its subject. */
export type ListedSite = SourceSite & Pick<Message, "subject">;

export type Spelling = Pick<Language, "property">;

/** A comment with this word, on the line of a site or the one above, says that a person has checked the site. */
export const CHECKED = "upgrade-stack-checked";

const MAX_NAMED = 6;

export function targetOf({ provider, target }: SdkChange): string {
  return `${provider} ${target.version}`;
}

/** Names a type, as in `Record`, or a property within one, as in `Ruleset's rules.action`. */
export function labelOf({ owner, path }: TypeComparison, spelling: Spelling, property?: string): string {
  const names = property === undefined ? path : [...path, property];
  return names.length === 0 ? lastOf(owner) : `${lastOf(owner)}'s ${spelledPath(names, spelling)}`;
}

/** `obstacle` says why the edit was not made, although the change itself is known. */
export function aboutChange(
  comparison: TypeComparison,
  change: PropertyChange,
  spelling: Spelling,
  obstacle?: string,
): Message {
  const { name, isGone, joins } = change;
  const explanation = change.explanation && inProgramSpelling(change.explanation, comparison, change, spelling);
  const label = labelOf(comparison, spelling, name);
  const target = targetOf(comparison.change);
  const topic = { owner: comparison.owner, subject: name };
  if (isGone) {
    const advice = explanation ?? adviceForGone(comparison, change, spelling);
    return { ...topic, reason: `${label} is not in ${target}.`, advice };
  }
  if (joins === "parent" || isRemovedByRule(change)) {
    const advice =
      joins === "parent" || change.isSplitOff ? (explanation ?? "") : sentences(explanation, "Take it out.");
    return { ...topic, reason: sentences(`${label} is not in ${target}.`, obstacle), advice };
  }
  if (isReusedName(change)) {
    const reason = `${label} is another property in ${target}, which takes ${describeKinds(change.reshaped?.wanted ?? [])}.`;
    return { ...topic, reason, advice: explanation ?? adviceForGone(comparison, change, spelling) };
  }
  const isOnlyNewValue = !isRenamed(change) && !change.reshaped;
  // A value that a rule's table lacks may belong in another property, or in none.
  const hasNoSurePlace = obstacle !== undefined && change.conversions.some(({ using }) => using === "table");
  return {
    ...topic,
    reason: sentences(`${label} ${describeMove(change, spelling)} in ${target}.`, obstacle),
    advice:
      explanation && (isOnlyNewValue || hasNoSurePlace)
        ? explanation
        : sentences(explanation, adviceForMove(change, spelling)),
  };
}

/** No plain value can hold what an object did, so the advice to write one would lose that. */
function isReusedName({ reshaped, conversions }: PropertyChange): boolean {
  if (!reshaped || conversions.length > 0) return false;
  return reshaped.had.includes("object") && !reshaped.wanted.some((kind) => ["object", "map", "list"].includes(kind));
}

/** Rules and deprecation notes name properties and functions as the Node SDK does. This spells them as the program would. */
function inProgramSpelling(
  text: string,
  comparison: TypeComparison,
  { inner, to }: PropertyChange,
  spelling: Spelling,
): string {
  const withinTarget = inner?.target ?? propertiesWithin(own(comparison.target, dotted(to)), comparison.change.target);
  const known = [comparison.old, comparison.target, inner?.old, withinTarget];
  const functions = comparison.change.target.namesIn(comparison.owner.slice(0, -1));
  const isSdkName = (word: string): boolean =>
    functions.includes(word) || known.some((properties) => own(properties, word));
  return text.replace(/\b[a-z][a-z\d]*[A-Z]\w*/g, (word) => (isSdkName(word) ? spelling.property(word) : word));
}

function adviceForGone(comparison: TypeComparison, change: PropertyChange, spelling: Spelling): string {
  const likely = likelyProperties(comparison, change.name).map((each) => spelling.property(each));
  const note = own(comparison.old, change.name)?.deprecation;
  return sentences(
    quoteDeprecation(note && inProgramSpelling(note, comparison, change, spelling)),
    likely.length > 0 ? `Its value may belong in ${listNames(likely, " or ")}.` : undefined,
    "Use what takes its place, or take it out.",
  );
}

function describeMove(change: PropertyChange, spelling: Spelling): string {
  const { to, reshaped } = change;
  const changes: string[] = [];
  if (isRenamed(change)) changes.push(`becomes ${spelledPath(to, spelling)}`);
  if (reshaped) changes.push(`is ${describeKinds(reshaped.wanted)}`);
  return changes.length > 0 ? changes.join(" and ") : "changes";
}

function adviceForMove({ to, reshaped, inner }: PropertyChange, spelling: Spelling): string {
  const path = spelledPath(to, spelling);
  if (!reshaped) return `Write ${path}.`;
  const members = Object.keys(inner?.target ?? {}).map((each) => spelling.property(each));
  const withMembers = members.length > 0 ? `, with ${listNames(members)}` : "";
  return `Write ${path} as ${describeKinds(reshaped.wanted)}${withMembers}.`;
}

export function aboutPosition(comparison: TypeComparison, { name }: PropertyChange, spelling: Spelling): Message {
  return {
    reason: `The parameters of ${labelOf(comparison, spelling)} have another order in ${targetOf(comparison.change)}.`,
    advice: `Give this argument as ${spelling.property(name)}.`,
    subject: name,
  };
}

export function aboutIdInput(
  comparison: TypeComparison,
  { name, explanation }: PropertyChange,
  spelling: Spelling,
): Message {
  return {
    reason: `${labelOf(comparison, spelling, name)} takes a resource's id in ${targetOf(comparison.change)}.`,
    advice: sentences(
      explanation,
      `Give it the output id. If it has that already, add the comment ${CHECKED} to this line.`,
    ),
    subject: name,
  };
}

/** `value` is the value to give the property, as JSON, if one is known. */
export function aboutMissing(comparison: TypeComparison, name: string, spelling: Spelling, value?: string): Message {
  const property = spelling.property(name);
  if (value !== undefined && !own(comparison.target, name)?.required) {
    const reason = `${labelOf(comparison, spelling, name)} has another default in ${targetOf(comparison.change)}.`;
    return { reason, advice: `To keep it as it is, give it ${value}.`, subject: name };
  }
  const valueClause = value === undefined ? "" : `, which is ${value} for one that had none`;
  return {
    reason: `${labelOf(comparison, spelling)} needs ${property} in ${targetOf(comparison.change)}.`,
    advice: sentences(
      `Give it ${property}${valueClause}.`,
      value === undefined ? settingBehind(comparison, name) : undefined,
    ),
    subject: name,
  };
}

/** An input that was optional may have fallen back on the provider's setting of the same name, such as gcp's `project`. */
function settingBehind(comparison: TypeComparison, name: string): string | undefined {
  const { change, old, path } = comparison;
  const known = comparison.settingBehind(name);
  if (known) return `It took the setting ${known} of the resource's provider, so give it that value.`;
  const settings = change.old.find(["ProviderArgs"])?.properties;
  if (path.length > 0 || !own(old, name) || !own(settings, name)) return undefined;
  return `If it had none, it probably took the provider's setting ${change.provider}:${name}, so give it that value.`;
}

export function aboutUnseen(comparison: TypeComparison, spelling: Spelling): Message {
  const paths = comparison.changedPaths().map((path) => spelledPath(path.split("."), spelling));
  const label = labelOf(comparison, spelling);
  const target = targetOf(comparison.change);
  return {
    reason: `This value for ${label} cannot be seen from the source, and may hold what ${target} changes: ${listNames(paths)}.`,
    advice: `Check where it comes from, and then add the comment ${CHECKED} to this line.`,
  };
}

/** `spellName` writes one of the target's names as the program would. */
export function aboutLostName(
  written: string,
  name: Name,
  successor: Successor,
  change: SdkChange,
  spellName: (name: Name) => string = dotted,
): Message {
  const explanation = "choices" in successor ? successor.explanation : undefined;
  const fate = isAnotherType(name, change) ? "makes another type, which would replace the resource," : "is not";
  return {
    reason: `${written} ${fate} in ${targetOf(change)}.`,
    advice: explanation ?? adviceForLostName(name, choicesIn(successor).map(spellName), change),
    subject: lastOf(name),
  };
}

function choicesIn(successor: Successor): Name[] {
  if ("choices" in successor) return successor.choices;
  return "name" in successor ? [successor.name] : [];
}

function adviceForLostName(name: Name, choices: readonly string[], change: SdkChange): string {
  const { deprecation, kind } = change.old.find(name) ?? {};
  if (choices.length > 0) {
    const listed = listNames(choices);
    return sentences(choices.length > 1 ? `Use one of ${listed}.` : `Use ${listed}.`, quoteDeprecation(deprecation));
  }
  const guide = "Find what takes its place in the provider's migration guide.";
  if (kind !== "resource") return sentences(quoteDeprecation(deprecation), guide);

  const likely = likelyTypes(name, change).map(dotted);
  return sentences(
    quoteDeprecation(deprecation),
    likely.length > 0 ? `Its successor may be ${listNames(likely, " or ")}.` : undefined,
    guide,
    "Do not just take it out, which would delete the real resource.",
  );
}

export function aboutNewName(written: string, successor: string, change: SdkChange): Message {
  const reason = `${written} becomes ${successor} in ${targetOf(change)}.`;
  return { reason, advice: `Write ${successor}.`, subject: written.split(/\W/).at(-1) };
}

export function aboutWaitingName(written: string, successor: string, change: SdkChange): Message {
  return {
    ...aboutNewName(written, successor, change),
    reason: `${written} becomes ${successor} in ${targetOf(change)}, and some of its properties need an edit first.`,
    advice: "Make those edits and run this again, or rename it with them.",
  };
}

/** Pulumi's Terraform bridge gives a deprecated property this note if the provider has none of its own. */
const EMPTY_NOTE = "Deprecated.";

function quoteDeprecation(note: string | undefined): string | undefined {
  return note && note !== EMPTY_NOTE ? `The old SDK says: ${note}` : undefined;
}

function spelledPath(names: Name, spelling: Spelling): string {
  return dotted(names.map((name) => spelling.property(name)));
}

export function sentences(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

function listNames(names: readonly string[], separator = ", "): string {
  return atMost(MAX_NAMED, names, "name").join(separator);
}

/** `["list", "string"]` gives "a list of strings". */
function describeKinds([kind, ...inner]: readonly ValueKind[]): string {
  const article = kind === "object" ? "an" : "a";
  const ofItems = inner.map((itemKind) => ` of ${itemKind}s`).join("");
  return `${article} ${kind}${ofItems}`;
}
