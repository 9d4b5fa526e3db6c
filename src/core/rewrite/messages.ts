// What is said of a place that needs an edit, whether the rewriter makes that edit or leaves it to a person.
import { own } from "../json.js";
import type { SourceSite } from "../report.js";
import { atMost } from "../text.js";
import type { Message } from "./edits.js";
import type { Language } from "./language.js";
import { likelyProperties, likelyTypes } from "./likely-successors.js";
import { dotted, lastOf, type Name } from "./sdk.js";
import type { SdkChange, Successor } from "./successors.js";
import type { PropertyChange, TypeComparison } from "./type-comparison.js";
import type { Kind } from "./uses.js";

/** A site as reports list it, with its subject. */
export type ListedSite = SourceSite & Pick<Message, "subject">;

export type Spelling = Pick<Language, "property">;

/** A comment with this word, on the line of a site or the one above, says that someone has seen to it. */
export const CHECKED = "upgrade-stack-checked";

const MAX_NAMED = 6;

export function targetOf({ provider, target }: SdkChange): string {
  return `${provider} ${target.version}`;
}

/** `Record`, or for a property within it, `Ruleset's rules.action`. */
export function labelOf({ owner, path }: TypeComparison, spelling: Spelling, property?: string): string {
  const names = property === undefined ? path : [...path, property];
  return names.length === 0 ? lastOf(owner) : `${lastOf(owner)}'s ${spelledPath(names, spelling)}`;
}

/** `obstacle` is why the edit was not made, where the change itself is known. */
export function aboutChange(
  comparison: TypeComparison,
  change: PropertyChange,
  spelling: Spelling,
  obstacle?: string,
): Message {
  const { name, to, isGone, joins, explanation } = change;
  const label = labelOf(comparison, spelling, name);
  const target = targetOf(comparison.change);
  const about = { owner: comparison.owner, subject: name };
  if (isGone) {
    const advice = explanation ?? adviceForGone(comparison, name, spelling);
    return { ...about, reason: `${label} is not in ${target}.`, advice };
  }
  if (joins === "parent" || to.length === 0) {
    const advice = joins === "parent" ? (explanation ?? "") : sentences(explanation, "Take it out.");
    return { ...about, reason: sentences(`${label} is not in ${target}.`, obstacle), advice };
  }
  return {
    ...about,
    reason: sentences(`${label} ${describeMove(change, spelling)} in ${target}.`, obstacle),
    advice: sentences(explanation, adviceForMove(change, spelling)),
  };
}

function adviceForGone(comparison: TypeComparison, name: string, spelling: Spelling): string {
  const likely = likelyProperties(comparison, name).map((each) => spelling.property(each));
  return sentences(
    quoteDeprecation(own(comparison.old, name)?.deprecation),
    likely.length > 0 ? `Its value may belong in ${some(likely, " or ")}.` : undefined,
    "Use what takes its place, or take it out.",
  );
}

function describeMove({ name, to, reshaped }: PropertyChange, spelling: Spelling): string {
  const changes: string[] = [];
  if (dotted(to) !== name) changes.push(`becomes ${spelledPath(to, spelling)}`);
  if (reshaped) changes.push(`is ${describeKinds(reshaped.wanted)}`);
  return changes.join(" and ") || "changes";
}

function adviceForMove({ to, reshaped, inner }: PropertyChange, spelling: Spelling): string {
  const path = spelledPath(to, spelling);
  if (!reshaped) return `Write ${path}.`;
  const members = Object.keys(inner?.target ?? {}).map((each) => spelling.property(each));
  const withMembers = members.length > 0 ? `, with ${some(members)}` : "";
  return `Write ${path} as ${describeKinds(reshaped.wanted)}${withMembers}.`;
}

/** `value` is what to give it, as JSON, if that is known. */
export function aboutMissing(comparison: TypeComparison, name: string, spelling: Spelling, value?: string): Message {
  const property = spelling.property(name);
  if (value !== undefined && !own(comparison.target, name)?.required) {
    const reason = `${labelOf(comparison, spelling, name)} has another default in ${targetOf(comparison.change)}.`;
    return { reason, advice: `To keep it as it is, give it ${value}.`, subject: name };
  }
  const which = value === undefined ? "" : `, which is ${value} for one that had none`;
  return {
    reason: `${labelOf(comparison, spelling)} needs ${property} in ${targetOf(comparison.change)}.`,
    advice: `Give it ${property}${which}.`,
    subject: name,
  };
}

export function aboutUnseen(comparison: TypeComparison, spelling: Spelling): Message {
  const paths = comparison.changedPaths().map((path) => spelledPath(path.split("."), spelling));
  const label = labelOf(comparison, spelling);
  return {
    reason: `This value for ${label} cannot be seen from the source, and may hold what ${targetOf(comparison.change)} changes: ${some(paths)}.`,
    advice: `Check where it comes from, and then add the comment ${CHECKED} to this line.`,
  };
}

export function aboutLostName(written: string, name: Name, successor: Successor, change: SdkChange): Message {
  const explanation = "choices" in successor ? successor.explanation : undefined;
  return {
    reason: `${written} is not in ${targetOf(change)}.`,
    advice: explanation ?? adviceForLostName(name, choicesIn(successor), change),
    subject: lastOf(name),
  };
}

function choicesIn(successor: Successor): Name[] {
  if ("choices" in successor) return successor.choices;
  return "name" in successor ? [successor.name] : [];
}

function adviceForLostName(name: Name, choices: readonly Name[], change: SdkChange): string {
  const { deprecation, kind } = change.old.find(name) ?? {};
  if (choices.length > 0) {
    const use = `Use ${choices.length > 1 ? "one of " : ""}${some(choices.map(dotted))}.`;
    return sentences(use, quoteDeprecation(deprecation));
  }
  const guide = "Find what takes its place in the provider's migration guide.";
  if (kind !== "resource") return sentences(quoteDeprecation(deprecation), guide);

  const likely = likelyTypes(name, change).map(dotted);
  return sentences(
    quoteDeprecation(deprecation),
    likely.length > 0 ? `Its successor may be ${some(likely, " or ")}.` : undefined,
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

/** The bridge gives a property this note if the provider has none of its own. */
const EMPTY_NOTE = "Deprecated.";

function quoteDeprecation(note: string | undefined): string | undefined {
  return note && note !== EMPTY_NOTE ? `The old SDK says: ${note}` : undefined;
}

function spelledPath(names: Name, spelling: Spelling): string {
  return dotted(names.map((name) => spelling.property(name)));
}

function sentences(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

function some(names: readonly string[], separator = ", "): string {
  return atMost(MAX_NAMED, names, "name").join(separator);
}

function describeKinds([kind, ...inner]: readonly Kind[]): string {
  return `${kind === "object" ? "an" : "a"} ${kind}${inner.map((each) => ` of ${each}s`).join("")}`;
}
