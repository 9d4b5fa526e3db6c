import { type Group, groupBy } from "../collections.js";
import { own } from "../json.js";
import { converted, replacementsFor, replacementsWithin } from "./convert-values.js";
import { editItems, entryPrinter } from "./edit-items.js";
import type { Edits } from "./edits.js";
import { entriesOf, type ObjectUse, spreadableObjectsOf, unnestedObjectOf } from "./find-objects.js";
import { canJoin, joinCollections } from "./join-collections.js";
import { asOperand, type Code, type Language, type NewEntry, nestedEntries } from "./language.js";
import { likelyProperties } from "./likely-successors.js";
import { isAbsent, mayBeAbsent } from "./match-kinds.js";
import { aboutChange, aboutPosition } from "./messages.js";
import { dotted, isSameName, isSameWord } from "./sdk.js";
import { type Span, textOf } from "./source-spans.js";
import { isChanged, isRemovedByRule, isRenamed, type PropertyChange, type TypeComparison } from "./type-comparison.js";
import { type Entry, isShorthand } from "./uses.js";

/** An entry, with its place in the target and the value that it has there. */
interface EntryMove {
  entry: Entry;
  /** Present if the entry moves up out of a nested object. It is the entry that holds that object. */
  parent?: Entry;
  change: PropertyChange;
  code: Code;
}

/** The entries whose paths in the target start with the same name, and which therefore become one entry. */
type MergedMoves = Group<EntryMove>;

/**
 * Rewrites the entries of one object, and returns those that are to be taken out of it. `spreadEntries` are the entries
 * of the other objects that spreads merge with this one.
 */
export function editEntries(edits: Edits, language: Language, use: ObjectUse, spreadEntries: readonly Entry[]): Span[] {
  return new EntryEditor(edits, language, use, spreadEntries).editAll();
}

class EntryEditor {
  constructor(
    private readonly edits: Edits,
    private readonly language: Language,
    private readonly use: ObjectUse,
    private readonly spreadEntries: readonly Entry[],
  ) {}

  editAll(): Span[] {
    const moves = entriesOf(this.use).flatMap((entry) => this.#moveFor(entry) ?? []);
    const dropped = moves.filter(isDropped);
    const kept = moves.filter((move) => !isDropped(move));
    const groups = groupBy(kept, ({ change }) => change.to[0] ?? "").filter((group) => this.#checkMerge(group));

    const parents = new Set(moves.flatMap(({ parent }) => parent ?? []));
    const removed = dropped.filter(({ parent }) => !parent).map(({ entry }) => entry);
    for (const parent of parents) removed.push(...this.#unnest(parent, groups, dropped));

    if (this.#needsKeywords()) this.#explainKeywords(kept);
    for (const group of groups) {
      if (group.some(({ parent }) => parent) || isRepeatedKey(group)) continue;
      const [first, ...mergedIntoFirst] = group;
      if (isJoined(group)) this.#join(group);
      else this.#rewrite(first.entry, mergedEntry(group));
      removed.push(...mergedIntoFirst.map(({ entry }) => entry));
    }

    for (const { entry, change, code } of [...dropped, ...groups.flat()]) {
      const isEdited = code !== entry.value || isRenamed(change) || change.isGone;
      if (isEdited) this.edits.explain(entry, aboutChange(this.use.comparison, change, this.language));
    }
    return removed;
  }

  /** Returns `undefined` for an entry that stays as it is. If it needs an edit that is not certain, that is reported. */
  #moveFor(entry: Entry): EntryMove | undefined {
    const { object, comparison } = this.use;
    // An entry that could not be copied keeps its name, by which a later run finds it again.
    if (comparison.stepsFromSiblings().length > 0 && this.edits.remaining.some(({ span }) => span === entry))
      return undefined;
    const change = comparison.changeOf(entry.name);
    const code = converted(entry.value, change, this.language, { style: object.style, item: entry });
    const hasNoValue = code !== undefined && isAbsent(code);
    // A name that neither SDK knows is no concern of the upgrade.
    if (change.isGone && !comparison.knows(entry.name)) return undefined;
    if (change.isGone && !hasNoValue && !isLostDefault(entry, change, comparison)) return this.#refuse(entry);
    const hasNewMeaning = change.reshaped !== undefined && code === entry.value;
    if (change.joins === "parent" && hasNewMeaning) return undefined;
    if (change.joins === "parent" && !hasNoValue) return this.#spread(entry);
    if (isRemovedByRule(change) && !change.isSplitOff && textOf(entry.value).includes("(")) {
      return this.#refuse(entry, "Its value makes a call.");
    }
    if (!code) return this.#refuse(entry, "Its value cannot be converted for certain.");
    const staysInPlace = code === entry.value && change.to.length === 1 && !change.joins;
    if (entry.value.isAnchored && !staysInPlace) {
      return this.#refuse(entry, "Its value has an anchor, which others may use.");
    }
    const parent = object.entries.find((outer) => unnestedObjectOf(outer, comparison)?.entries.includes(entry));
    return { entry, parent, change, code };
  }

  /** Moves up the properties of an object that is not written in its entry. */
  #spread(entry: Entry): undefined {
    const { edits, language, use } = this;
    const { operators } = language;
    const objects = spreadableObjectsOf(entry, use);
    if (!objects || !operators) return this.#refuse(entry, "Its properties cannot all be moved for certain.");

    const spread = operators.spread("object", asOperand(entry.value), mayBeAbsent(entry.value));
    edits.replace(entry, ...language.value(spread, { style: use.object.style, item: entry }));
    for (const object of objects.filter(({ type }) => type)) {
      edits.replace({ ...object, end: object.start + textOf(object).indexOf("(") }, operators.plainObject ?? "");
    }
    edits.explain(entry, aboutChange(use.comparison, use.comparison.changeOf(entry.name), language));
    return undefined;
  }

  /** Whether an argument that is given by its position would reach another parameter of the target, or needs an edit. */
  #needsKeywords(): boolean {
    const { object, comparison } = this.use;
    // A generated resource takes no input by its position.
    const { kind, isCustomClass } = comparison.change.target.find(comparison.owner) ?? {};
    const takesPositions = kind !== "resource" || isCustomClass;
    const parameters = takesPositions ? Object.keys(comparison.target ?? {}) : [];
    return object.entries.some(({ name, position }) => {
      const change = comparison.changeOf(name);
      return position !== undefined && (isChanged(change) || parameters[position] !== change.name);
    });
  }

  #explainKeywords(moves: readonly EntryMove[]): void {
    for (const { entry, change } of moves) {
      if (entry.position === undefined || isChanged(change)) continue;
      this.edits.explain(entry, aboutPosition(this.use.comparison, change, this.language));
    }
  }

  #refuse(entry: Entry, obstacle?: string): undefined {
    const { comparison } = this.use;
    this.edits.report(entry, aboutChange(comparison, comparison.changeOf(entry.name), this.language, obstacle));
    return undefined;
  }

  /** Whether the entries can become one. If they cannot, each one that needs an edit is reported. */
  #checkMerge(group: MergedMoves): boolean {
    const changed = group.filter(({ change }) => isChanged(change));
    const obstacle = changed.length > 0 ? this.#obstacleToMerge(group) : undefined;
    if (!obstacle) return true;
    for (const { entry } of changed) this.#refuse(entry, obstacle);
    return false;
  }

  #obstacleToMerge(group: MergedMoves): string | undefined {
    const [{ change }] = group;
    const [targetName] = change.to;
    const spreadChanges = this.spreadEntries.map(({ name }) => this.use.comparison.changeOf(name));
    const rivals = spreadChanges.filter(({ to }) => to[0] === targetName);
    // Where a spread sets the very same property, one value overrides the other just as it did before.
    const isPlainOverride = group.length === 1 && rivals.every(({ name }) => name === change.name);
    if (rivals.length > 0 && !isPlainOverride) return `A spread object sets ${targetName} too.`;

    if (!isJoined(group)) return pathsOverlap(group) ? `${targetName} is set too.` : undefined;
    return rivals.length === 0 && canJoin(group, this.language)
      ? undefined
      : "The values cannot be joined for certain.";
  }

  /**
   * Replaces an entry with the entries of the object that it holds, if they can all move and merge with no others. Returns
   * that entry if it is to be taken out, because all of those are dropped.
   */
  #unnest(parent: Entry, allGroups: readonly MergedMoves[], allDropped: readonly EntryMove[]): Entry[] {
    const { edits, language } = this;
    const { object, comparison } = this.use;
    const groups = allGroups.filter((group) => group.some((move) => move.parent === parent));
    const moves = groups.flat();
    const dropped = allDropped.filter((move) => move.parent === parent);
    const movesAll = moves.length + dropped.length === unnestedObjectOf(parent, comparison)?.entries.length;
    if (!movesAll || moves.some((move) => move.parent !== parent)) {
      this.#refuse(parent, "Not all of its properties can be moved.");
      return [];
    }
    if (groups.length === 0) return [parent];
    const entries = groups.map(mergedEntry);
    const prepended = entries.map((entry) => entryPrinter(language, object.style, entry));
    editItems(edits, { ...object, items: [parent] }, { removed: [parent], prepended });
    for (const replacement of entries.flatMap(([, code]) => replacementsWithin(code))) edits.add(replacement);
    return [];
  }

  #rewrite(entry: Entry, [name, code]: NewEntry): void {
    const { edits, language } = this;
    const position = { style: this.use.object.style, item: entry };
    const newKey = isSameWord(name, entry.name) ? entry.name : language.property(name, entry.name);
    if (isShorthand(entry)) {
      const isEdited =
        newKey !== entry.name || code !== entry.value || (entry.position !== undefined && this.#needsKeywords());
      if (isEdited) edits.replace(entry, ...language.entry(name, code, position));
      for (const replacement of replacementsWithin(code)) edits.add(replacement);
      return;
    }
    if (newKey !== entry.name) edits.replace(entry.key, newKey);
    for (const replacement of replacementsFor(entry.value, code, language, position)) edits.add(replacement);
  }

  /** Renames the first entry, and gives it the items of the other entries' lists or maps too. */
  #join(group: MergedMoves): void {
    const [first] = group;
    const code = joinCollections(this.edits, this.language, group);
    this.#rewrite(first.entry, [dotted(first.change.to), code]);
  }
}

/** An input that has its old default says nothing. It is kept as a site if anything hints at a successor. */
function isLostDefault({ value }: Entry, { name, explanation }: PropertyChange, comparison: TypeComparison): boolean {
  const field = own(comparison.old, name);
  const hasHint = Boolean(explanation ?? field?.deprecation) || likelyProperties(comparison, name).length > 0;
  return value.kind === "scalar" && value.value === field?.default && !hasHint;
}

function isDropped({ change, code, entry }: EntryMove): boolean {
  const isConvertedToNothing = isAbsent(code) && !isAbsent(entry.value);
  return isRemovedByRule(change) || change.isGone || isConvertedToNothing;
}

/** JavaScript and Python let an object have a key twice. If the property does not change, both entries stay. */
function isRepeatedKey(group: MergedMoves): boolean {
  return group.length > 1 && !group.some(({ change }) => isChanged(change));
}

/** Several maps that get one name are joined too, since no key of one says anything about the others. */
function isJoined(group: MergedMoves): boolean {
  const [{ change: first }] = group;
  const isSameMap = ({ change }: EntryMove): boolean =>
    change.isMap && isRenamed(change) && isSameName(change.to, first.to);
  return (
    group.some(({ change }) => change.joins === "list") ||
    (group.length > 1 && first.to.length === 1 && group.every(isSameMap))
  );
}

/** Whether one entry's path in the target is the same as another's, or lies within it. */
function pathsOverlap(group: MergedMoves): boolean {
  const pathOf = ({ change }: EntryMove): string => `${dotted(change.to)}.`;
  return group.some((move) => group.some((other) => other !== move && pathOf(other).startsWith(pathOf(move))));
}

/** The one entry that holds the values of a group, each at its own path. */
function mergedEntry(group: MergedMoves): NewEntry {
  const [merged = ["", group[0].code]] = nestedEntries(group.map(({ change, code }) => [change.to, code]));
  return merged;
}
