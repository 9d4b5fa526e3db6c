// Gives an object the properties that the target newly requires, or for which a rule has a default.

import { soleItem } from "../collections.js";
import { own } from "../json.js";
import { type Alternative, alternatives } from "./alternatives.js";
import { replacementsWithin } from "./convert-values.js";
import type { Edits, Message } from "./edits.js";
import type { ObjectUse } from "./find-objects.js";
import { type Code, codeOf, type Language, type NewEntry } from "./language.js";
import { isAbsent, mayBeAbsent } from "./match-kinds.js";
import { aboutMissing, CHECKED } from "./messages.js";
import type { SettingReader } from "./setting-reads.js";
import { type ContainerStyle, spanOf, textOf } from "./source-spans.js";
import { type Entry, isShorthand, type UnknownValue, type Value, type Variable } from "./uses.js";

export interface AddedEntry {
  entry: NewEntry;
  /** The entry goes before the object's spreads, so that a value in one of them overrides it. */
  goesFirst: boolean;
}

/** `unknown` means that only running the program can tell. */
type Presence = "present" | "absent" | "unknown";

type NameTest = (written: string) => boolean;

const MAX_SPREAD_DEPTH = 8;

export interface EntryTools {
  edits: Edits;
  language: Language;
  settings: SettingReader;
}

/** Returns the entries to add to an object. A property that it lacks, and that cannot be added, is reported. */
export function missingEntries(
  { edits, language, settings }: EntryTools,
  { object, comparison, derived, holders, mapKey }: ObjectUse,
  { canAdd, helperFallsBack }: { canAdd: boolean; helperFallsBack: NameTest },
): AddedEntry[] {
  const defaults = new Map(comparison.defaults(mapKey));
  const codeFor = (name: string): Code | undefined => {
    const [defaultValue, setting] = [defaults.get(name), comparison.settingBehind(name)];
    if (defaultValue !== undefined) return codeOf(defaultValue);
    return setting ? settings.read(setting, object) : undefined;
  };

  // The properties of these values move up into the object, and so count as its own.
  const movedUp = object.entries
    .filter(({ name }) => comparison.changeOf(name).joins === "parent")
    .map(({ value }) => value);

  // A type of the program's own that has all the SDK's properties gets the target's new ones too.
  const inheritsAll =
    !derived || Object.keys(comparison.old ?? {}).every((name) => derived.inheritedProperties.includes(name));

  const added: AddedEntry[] = [];
  for (const name of new Set([...defaults.keys(), ...comparison.newlyRequired()])) {
    const becomesName: NameTest = (written) => comparison.changeOf(written).to[0] === name;
    if (!inheritsAll && !derived?.inheritedProperties.some(becomesName)) continue;
    const hasFallback = helperFallsBack(name);
    if (hasFallback && !own(comparison.target, name)?.required) continue;
    const mayAdd = canAdd && !hasFallback;

    const code = codeFor(name);
    const existing = object.entries.findLast((entry) => becomesName(entry.name));
    const message = aboutMissing(comparison, name, language, JSON.stringify(defaults.get(name)));
    if (existing && code && mayAdd && addFallback(edits, language, existing, code, object.style)) {
      edits.explain(existing, message);
    }

    const presences = [object, ...movedUp].map((holder) => presenceIn(holder, becomesName));
    if (presences.includes("present")) continue;
    const presence = presences.includes("unknown") ? "unknown" : "absent";
    const mayBePresent = presence === "unknown" || isAssigned(holders, becomesName);
    if (!code && mayBePresent) continue;

    // A spread after the default overrides it. In a Python call that would be an error, as a keyword given twice.
    const isCall = object.style === "keywords";
    const mayBeGivenTwice = isCall && presence === "unknown";
    if (code && mayAdd && !mayBeGivenTwice) {
      edits.explain(object, message);
      for (const replacement of replacementsWithin(code)) edits.add(replacement);
      added.push({ entry: [name, code], goesFirst: object.spreads.length > 0 && !isCall });
    } else {
      edits.report(object, presence === "unknown" ? withAdviceToMarkChecked(message) : message);
    }
  }
  return added;
}

function withAdviceToMarkChecked(message: Message): Message {
  return { ...message, advice: `${message.advice} If it is always given, add the comment ${CHECKED} to this line.` };
}

/** Makes an entry fall back on the default, if the value that the entry has may be absent. Returns whether it did. */
function addFallback(
  edits: Edits,
  language: Language,
  entry: Entry,
  defaultCode: Code,
  style: ContainerStyle,
): boolean {
  const { name, value } = entry;
  const fallsBackAlready = defaultCode.kind === "newText" && textOf(value).endsWith(defaultCode.text);
  if (fallsBackAlready) return false;
  const printedDefault = language.value(defaultCode, { style, item: value });
  if (isAbsent(value)) {
    edits.replace(value, ...printedDefault);
  } else if (language.fallback && mayBeAbsent(value)) {
    const key = isShorthand(entry) ? `${name}: ` : "";
    const needsParentheses = /\s/.test(textOf(value));
    const operand = needsParentheses ? ["(", spanOf(value), ")"] : [spanOf(value)];
    edits.replace(value, key, ...operand, ` ${language.fallback} `, ...printedDefault);
  } else {
    return false;
  }
  for (const replacement of replacementsWithin(defaultCode)) edits.add(replacement);
  return true;
}

function isAssigned(variables: readonly Variable[], isWanted: NameTest): boolean {
  const accesses = variables.flatMap((variable) => variable.accesses);
  return accesses.some(({ name, assigned }) => assigned && isWanted(name));
}

/** Whether a value has a property whose name passes the test. */
export function presenceIn(value: Value, isWanted: NameTest, depth = 0): Presence {
  const presences = alternatives(value).map((alternative) => presenceInAlternative(alternative, isWanted, depth));
  return soleItem([...new Set(presences)]) ?? "unknown";
}

function presenceInAlternative({ value, through }: Alternative, isWanted: NameTest, depth: number): Presence {
  if (value.kind === "unknown") return presenceInType(value, isWanted);
  if (value.kind !== "object") return "absent";
  if (value.entries.some(({ name }) => isWanted(name))) return "present";
  if (value.spreads.length > 0 && depth >= MAX_SPREAD_DEPTH) return "unknown";

  const inSpreads = value.spreads.map((spread) => presenceIn(spread, isWanted, depth + 1));
  if (inSpreads.includes("present")) return "present";
  const holders = through.map(({ variable }) => variable);
  return inSpreads.includes("unknown") || isAssigned(holders, isWanted) ? "unknown" : "absent";
}

function presenceInType(value: UnknownValue, isWanted: NameTest): Presence {
  if (!value.properties) return "unknown";
  const property = value.properties().find(({ name }) => isWanted(name));
  if (!property) return "absent";
  return property.isOptional && !property.followsSdk ? "unknown" : "present";
}
