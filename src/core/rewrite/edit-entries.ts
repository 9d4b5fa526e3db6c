import { type Group, groupBy } from "../collections.js";
import { converted, editsWithin, isAbsent, replacementsFor } from "./convert-values.js";
import { editItems } from "./edit-items.js";
import type { Edits } from "./edits.js";
import { type Arrival, entriesOf, unnested } from "./find-objects.js";
import type { Code, Language } from "./language.js";
import { aboutChange } from "./messages.js";
import { dotted, isSameWord, type Name } from "./sdk.js";
import { isChanged, type PropertyChange, type TypeComparison } from "./type-comparison.js";
import { type Entry, type ListValue, type ObjectValue, type Span, textOf } from "./uses.js";

/** An entry, with where it goes and what it holds there. */
interface Move {
  entry: Entry;
  /** The entry of the object itself that it is, or lies within. */
  top: Entry;
  change: PropertyChange;
  code: Code;
}

/** Rewrites the entries of one object, and gives those that are to be taken out of it. */
export function editEntries(edits: Edits, language: Language, arrival: Arrival, siblings: readonly Entry[]): Span[] {
  const { object, comparison } = arrival;
  const refuse = (entry: Entry, obstacle?: string): [] => {
    edits.report(entry, aboutChange(comparison, comparison.changeOf(entry.name), language, obstacle));
    return [];
  };
  const topOf = (entry: Entry): Entry =>
    object.entries.find((each) => unnested(each, comparison)?.entries.includes(entry)) ?? entry;

  const moves = entriesOf(arrival).flatMap((entry): Move[] => {
    const change = comparison.changeOf(entry.name);
    // What neither SDK knows is no concern of the upgrade.
    const isStray = !comparison.knows(entry.name);
    const code = converted(entry.value, change, language, { style: object.style, item: entry });
    if (change.isGone && !(code && isAbsent(code))) return isStray ? [] : refuse(entry);
    if (change.joins === "parent") return refuse(entry, "Its properties cannot all be moved for certain.");
    if (change.to.length === 0 && textOf(entry.value).includes("(")) return refuse(entry, "Its value makes a call.");
    if (!code) return refuse(entry, "Its value cannot be converted for certain.");
    const isMoved = code !== entry.value || change.to.length !== 1 || change.joins;
    if (entry.value.isAnchored && isMoved) return refuse(entry, "Its value has an anchor, which others may use.");
    return [{ entry, top: topOf(entry), change, code }];
  });
  const isDropped = ({ change, code, entry }: Move): boolean =>
    change.to.length === 0 || change.isGone || (isAbsent(code) && !isAbsent(entry.value));
  const removed: Span[] = moves.filter(isDropped).map(({ entry }) => entry);

  const groups = groupBy(
    moves.filter((move) => !isDropped(move)),
    ({ change }) => change.to[0] ?? "",
  );
  const placed = groups.flatMap((group) => {
    const obstacle = obstacleIn(group, comparison, siblings);
    if (!obstacle) return [group];
    for (const { entry, change } of group) if (isChanged(change)) refuse(entry, obstacle);
    return [];
  });

  for (const top of new Set(moves.filter(({ entry, top }) => entry !== top).map(({ top }) => top))) {
    const own = placed.filter((group) => group.some((move) => move.top === top));
    const isWhole = own.flat().length === unnested(top, comparison)?.entries.length;
    if (isWhole && own.flat().every((move) => move.top === top)) replaceEntry(edits, language, object, top, own);
    else refuse(top, "Not all of its properties can be moved.");
  }
  for (const group of placed.filter((each) => each.every(({ entry, top }) => entry === top))) {
    const [first, ...others] = group;
    if (group.some(({ change }) => change.joins === "list")) joinLists(edits, language, object, group);
    else rewriteEntry(edits, language, object, first.entry, nested(group));
    removed.push(...others.map(({ entry }) => entry));
  }
  for (const { entry, change, code } of [...moves.filter(isDropped), ...placed.flat()]) {
    const isEdited = code !== entry.value || dotted(change.to) !== change.name || change.isGone;
    if (isEdited) edits.explain(entry, aboutChange(comparison, change, language));
  }
  return removed;
}

/** What keeps entries from sharing one name in the target. `siblings` are those that spreads bring to the same object. */
function obstacleIn(group: Group<Move>, comparison: TypeComparison, siblings: readonly Entry[]): string | undefined {
  const [{ change: first }] = group;
  if (!group.some(({ change }) => isChanged(change))) return undefined;
  const rivals = siblings.map(({ name }) => comparison.changeOf(name)).filter(({ to }) => to[0] === first.to[0]);
  const isOverridden = group.length === 1 && rivals.every(({ name }) => name === first.name);
  if (rivals.length > 0 && !isOverridden) return `A spread object sets ${first.to[0]} too.`;

  if (group.some(({ change }) => change.joins === "list")) {
    const styles = group.map(({ entry: { value } }) => value.kind === "list" && value.items.length > 0 && value.style);
    const isAlike = group.length === 1 || (styles[0] && new Set(styles).size === 1);
    return isAlike && rivals.length === 0 ? undefined : "The lists to join are not all written out here, in one style.";
  }
  const paths = group.map(({ change }) => `${dotted(change.to)}.`);
  const overlaps = paths.some((path, index) => paths.some((other, at) => at !== index && other.startsWith(path)));
  return overlaps ? `${first.to[0]} is set too.` : undefined;
}

/** The one entry that holds a group's values, each at its own path. */
function nested(group: Group<Move>): [string, Code] {
  const build = (items: Group<{ path: Name; code: Code }>): [string, Code] => {
    const [{ path, code }] = items;
    if (path.length === 1) return [dotted(path), code];
    const inner = items.map((item) => ({ ...item, path: item.path.slice(1) }));
    return [path[0] ?? "", { kind: "newObject", entries: groupBy(inner, (item) => item.path[0] ?? "").map(build) }];
  };
  const place = ({ change, code }: Move): { path: Name; code: Code } => ({ path: change.to, code });
  const [first, ...others] = group;
  return build([place(first), ...others.map(place)]);
}

function rewriteEntry(
  edits: Edits,
  language: Language,
  { style }: ObjectValue,
  entry: Entry,
  [name, code]: [string, Code],
): void {
  const position = { style, item: entry };
  const spelt = isSameWord(name, entry.name) ? entry.name : language.property(name, entry.name);
  if (entry.key.start === entry.value.start) {
    if (spelt !== entry.name || code !== entry.value) edits.replace(entry, ...language.entry(name, code, position));
    return;
  }
  if (spelt !== entry.name) edits.replace(entry.key, spelt);
  for (const each of replacementsFor(entry.value, code, language, position)) edits.add(each);
}

function replaceEntry(edits: Edits, language: Language, object: ObjectValue, top: Entry, groups: Group<Move>[]): void {
  const entries = groups.map(nested);
  const prepended = entries.map(
    ([name, code]) =>
      (item: Span) =>
        language.entry(name, code, { style: object.style, item }),
  );
  editItems(edits, { ...object, items: [top] }, { removed: [top], prepended });
  for (const each of entries.flatMap(([, code]) => editsWithin(code))) edits.add(each);
}

function joinLists(
  edits: Edits,
  language: Language,
  object: ObjectValue,
  [{ entry, change }, ...others]: Group<Move>,
): void {
  rewriteEntry(edits, language, object, entry, [dotted(change.to), entry.value]);
  if (entry.value.kind !== "list") return;
  const list: ListValue = entry.value;
  const items = others.flatMap(({ entry: { value } }) => (value.kind === "list" ? value.items : []));
  const dash = list.style === "block" ? "- " : "";
  const appended = items.map((item) => (beside: Span) => {
    const start = beside.start + dash.length;
    return [dash, ...language.value(item, { style: list.style, item: { ...beside, start } })];
  });
  // In a block, an item starts at its dash.
  const withDashes = list.items.map((item) => ({
    ...item,
    start: dash ? item.file.text.lastIndexOf("-", item.start - 1) : item.start,
  }));
  editItems(edits, { ...list, items: withDashes }, { appended });
}
