import { addTo, type Group } from "../collections.js";
import { type Alternative, alternatives } from "./alternatives.js";
import { canFollowEntry, editAccess } from "./edit-accesses.js";
import { editEntries } from "./edit-entries.js";
import { editItems, entryPrinter, type ItemPrinter } from "./edit-items.js";
import type { Edits } from "./edits.js";
import { entriesOf, type ObjectFinder, type ObjectUse } from "./find-objects.js";
import type { Code, Language } from "./language.js";
import { aboutChange } from "./messages.js";
import { type AddedEntry, type EntryTools, missingEntries } from "./missing-entries.js";
import { isSameName, type Name } from "./sdk.js";
import type { SettingReader } from "./setting-reads.js";
import { siblingEntries } from "./sibling-entries.js";
import { type Span, spanOf } from "./source-spans.js";
import type { TypeComparison } from "./type-comparison.js";
import type { Access, Entry, ObjectValue, PropertyUse } from "./uses.js";

/** Rewrites each object that reaches the SDK, if every use of that object calls for the same edits. */
export function editObjects(
  { edits, language, settings }: EntryTools,
  finder: ObjectFinder,
  propertyUses: readonly PropertyUse[],
): void {
  new ObjectEditor(edits, language, settings, finder, propertyUses).editAll();
}

/** All the uses of one object. */
type UsesOfObject = Group<ObjectUse>;

class ObjectEditor {
  readonly #usesByObject = new Map<ObjectValue, UsesOfObject>();
  readonly #usesByWhole = new Map<ObjectValue, ObjectUse[]>();

  constructor(
    private readonly edits: Edits,
    private readonly language: Language,
    private readonly settings: SettingReader,
    private readonly finder: ObjectFinder,
    private readonly propertyUses: readonly PropertyUse[],
  ) {
    for (const use of finder.objectUses) {
      addTo(this.#usesByObject, use.object, use);
      addTo(this.#usesByWhole, use.whole, use);
    }
  }

  editAll(): void {
    for (const [object, uses] of this.#usesByObject) {
      const isOnlyForSdk = !uses.some((use) => this.finder.isUsedElsewhere(use));
      const fromSiblings = this.#siblingEntries(uses, isOnlyForSdk);
      const removed = this.#editProperties(uses, isOnlyForSdk);
      const added = [...fromSiblings, ...this.#missingEntries(uses, isOnlyForSdk)];
      this.#addAndRemove(object, added, removed);
    }
  }

  /** Edits the object's entries and the program's accesses to them. Returns the entries that are to be taken out. */
  #editProperties(uses: UsesOfObject, isOnlyForSdk: boolean): Span[] {
    const [use] = uses;
    const { object, comparison } = use;
    const accesses = accessesTo(uses);
    const changedAccesses = accesses.filter(({ name }) => comparison.needsEdit(name));
    const isEditable =
      isOnlyForSdk &&
      allAgree(uses, (each) => outcomesOf([...object.entries, ...accesses], each.comparison)) &&
      changedAccesses.every((access) => canFollowEntry(access, comparison.changeOf(access.name), this.language));
    if (!isEditable) {
      for (const each of uses) this.#reportShared(each, accesses);
      return [];
    }

    const sitesBefore = this.edits.remaining.length;
    const removed = editEntries(this.edits, this.language, use, this.#entriesSpreadBeside(uses));
    // If an entry was left as it is, an access under the new name would no longer find it.
    if (this.edits.remaining.length === sitesBefore) {
      for (const access of changedAccesses) editAccess(this.edits, this.language, access, comparison);
    }
    return removed;
  }

  #reportShared(use: ObjectUse, accesses: readonly Access[]): void {
    const { comparison } = use;
    const obstacle = "The object that has it is used in another way too.";
    for (const property of [...entriesOf(use), ...accesses]) {
      if (!comparison.needsEdit(property.name)) continue;
      this.edits.report(property, aboutChange(comparison, comparison.changeOf(property.name), this.language, obstacle));
    }
  }

  /** The entries of the other objects that spreads merge with this one. */
  #entriesSpreadBeside(uses: UsesOfObject): Entry[] {
    const [{ object }] = uses;
    const merged = uses.flatMap(({ whole }) => this.#usesByWhole.get(whole) ?? []);
    return merged.filter((use) => use.object !== object).flatMap(entriesOf);
  }

  #siblingEntries(uses: UsesOfObject, isOnlyForSdk: boolean): AddedEntry[] {
    const canAdd = isOnlyForSdk && allAgree(uses, ({ comparison }) => comparison.stepsFromSiblings());
    return (canAdd ? [uses[0]] : uses).flatMap((use) => siblingEntries(this.edits, this.language, use, canAdd));
  }

  /** An object that is spread into another gets no new entries, because that other object gets them. */
  #missingEntries(uses: UsesOfObject, isOnlyForSdk: boolean): AddedEntry[] {
    const [firstUse] = uses;
    const isWhole = ({ object, whole }: ObjectUse): boolean => object === whole;
    const canAdd = isOnlyForSdk && allAgree(uses, (use) => [isWhole(use), use.comparison.defaults(use.mapKey)]);
    const helperFallsBack = (name: string): boolean =>
      firstUse.derived !== undefined && this.#helperFallsBack(name, firstUse);

    // If the uses agree, the first stands for all of them. Otherwise each reports what it lacks.
    const usesToCheck = canAdd ? [firstUse] : uses;
    const tools = { edits: this.edits, language: this.language, settings: this.settings };
    return usesToCheck.filter(isWhole).flatMap((use) => missingEntries(tools, use, { canAdd, helperFallsBack }));
  }

  /**
   * Whether the program's own function, which takes this object, seems to have a fallback for the property. A default in
   * the object would override that fallback.
   */
  #helperFallsBack(name: string, { comparison }: ObjectUse): boolean {
    const isSameType = (type: Name = []): boolean => isSameName(type, comparison.types.old ?? []);
    if (this.propertyUses.some((use) => use.name === name && isSameType(use.type))) return true;
    return this.finder.objectUses.some(
      (use) => isSameType(use.comparison.types.old) && letsCallerOverride(use.object, name),
    );
  }

  #addAndRemove(object: ObjectValue, added: readonly AddedEntry[], removed: readonly Span[]): void {
    const { edits, language } = this;
    const { style } = object;
    if (object.items.length === 0 && added.length > 0) {
      const filled: Code = { kind: "newObject", entries: added.map(({ entry }) => entry) };
      const position = { style, item: object };
      if (object.isOmitted) edits.replace(object, spanOf(object), ", ", ...language.value(filled, position));
      else edits.add(language.replaceValue(object, filled, position));
    }
    const printerOf = ({ entry }: AddedEntry): ItemPrinter => entryPrinter(language, style, entry);
    const prepended = added.filter(({ goesFirst }) => goesFirst).map(printerOf);
    const appended = added.filter(({ goesFirst }) => !goesFirst).map(printerOf);
    editItems(edits, object, { removed, prepended, appended });
  }
}

/** The reads and writes of the object's properties, through any variable that holds it. */
function accessesTo(uses: UsesOfObject): Access[] {
  const holders = uses.flatMap((use) => use.holders);
  return [...new Set(holders.flatMap((variable) => variable.accesses))];
}

function allAgree(uses: UsesOfObject, describe: (use: ObjectUse) => unknown): boolean {
  const descriptions = uses.map((use) => JSON.stringify(describe(use)));
  return new Set(descriptions).size === 1;
}

/** Where each property goes, and how its value is converted. */
function outcomesOf(properties: readonly { name: string }[], comparison: TypeComparison): unknown[] {
  return properties.map(({ name }) => {
    const { to, conversions } = comparison.changeOf(name);
    return [to, conversions];
  });
}

/** Whether the object has the form `{ name: fallback, ...args }`, where `args` may have that property of the SDK. */
function letsCallerOverride({ entries, spreads }: ObjectValue, name: string): boolean {
  const hasSdkProperty = ({ value }: Alternative): boolean => {
    const properties = value.kind === "unknown" ? value.properties?.() : undefined;
    return properties?.some((property) => property.name === name && property.followsSdk) ?? false;
  };
  const fallback = entries.find((entry) => entry.name === name);
  if (!fallback) return false;
  return spreads.some((spread) => spread.start > fallback.start && alternatives(spread).some(hasSdkProperty));
}
