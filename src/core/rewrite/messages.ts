// What is said of a place that needs an edit by hand.
import { own } from "../json.js";
import { atMost } from "../text.js";
import type { Comparison, PropertyChange } from "./comparison.js";
import type { Language } from "./language.js";
import { dotted, type Name } from "./sdk.js";
import type { SdkChange, Successor } from "./successors.js";
import type { Kind } from "./uses.js";

/** A reason, what to write, and the resource or function whose property it is about. */
export type Message = [reason: string, advice: string, owner?: Name];

/** A comment with this word, on the line of a site or the one above, says that someone has seen to it. */
export const CHECKED = "upgrade-stack-checked";

export function targetOf({ provider, target }: SdkChange): string {
  return `${provider} ${target.version}`;
}

function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

function some(names: readonly string[], noun: string): string {
  return atMost(6, names, noun).join(", ");
}

function describeKinds([kind, ...inner]: readonly Kind[]): string {
  return `${kind === "object" ? "an" : "a"} ${kind}${inner.map((each) => ` of ${each}s`).join("")}`;
}

/** `obstacle` is why the edit was not made, where the change itself is known. */
export function aboutChange(
  comparison: Comparison,
  change: PropertyChange,
  { property }: Pick<Language, "property">,
  obstacle?: string,
): Message {
  const { name, to, isGone, joins, reshaped, inner, explanation } = change;
  const subject = `${comparison.label}${comparison.label.includes("'s ") ? "." : "'s "}${property(name)}`;
  const [target, { owner }] = [targetOf(comparison.change), comparison];
  const spelt = (names: readonly string[]): string[] => names.map((each) => property(each));
  if (isGone) {
    const added = Object.keys(comparison.target ?? {}).filter((each) => !own(comparison.old, each));
    const deprecation = own(comparison.old, name)?.deprecation;
    const advice = sentences(
      deprecation && `The old SDK says: ${deprecation}`,
      added.length > 0 && `New there: ${some(spelt(added), "name")}.`,
      "Use what takes its place, or take it out.",
    );
    return [`${subject} is not in ${target}.`, explanation ?? advice, owner];
  }
  if (joins === "parent") return [sentences(`${subject} is not in ${target}.`, obstacle), explanation ?? "", owner];
  if (to.length === 0) return [sentences(`${subject} is not in ${target}.`, obstacle), "Take it out.", owner];

  const path = dotted(spelt(to));
  const what = [dotted(to) !== name && `becomes ${path}`, reshaped && `is ${describeKinds(reshaped.wanted)}`];
  const members = reshaped && inner?.target ? `, with ${some(spelt(Object.keys(inner.target)), "name")}` : "";
  const advice = `Write ${path}${reshaped ? ` as ${describeKinds(reshaped.wanted)}${members}` : ""}.`;
  return [
    sentences(`${subject} ${what.filter(Boolean).join(" and ") || "changes"} in ${target}.`, obstacle),
    sentences(explanation, advice),
    owner,
  ];
}

export function aboutUnseen(comparison: Comparison, { property }: Pick<Language, "property">): Message {
  const paths = comparison.changedPaths().map((path) => dotted(path.split(".").map((each) => property(each))));
  return [
    `This value for ${comparison.label} cannot be seen from the source, and may hold what ${targetOf(comparison.change)} changes: ${some(paths, "name")}.`,
    `Check where it comes from, and then add the comment ${CHECKED} to this line.`,
  ];
}

export function aboutLostName(written: string, name: Name, successor: Successor, change: SdkChange): Message {
  const choices = "choices" in successor ? successor.choices : "name" in successor ? [successor.name] : [];
  const { deprecation, kind } = change.old.find(name) ?? {};
  const advice = sentences(
    choices.length > 0 && `Use ${choices.length > 1 ? "one of " : ""}${some(choices.map(dotted), "name")}.`,
    deprecation && `The old SDK says: ${deprecation}`,
    choices.length === 0 && "Find what takes its place in the provider's migration guide.",
    choices.length === 0 && kind === "resource" && "Do not just take it out, which would delete the real resource.",
  );
  const explanation = "choices" in successor ? successor.explanation : undefined;
  return [`${written} is not in ${targetOf(change)}.`, explanation ?? advice];
}

export function aboutWaitingName(written: string, successor: string, change: SdkChange): Message {
  return [
    `${written} becomes ${successor} in ${targetOf(change)}, and some of its properties need an edit first.`,
    "Make those edits and run this again, or rename it with them.",
  ];
}
