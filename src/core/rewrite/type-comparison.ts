import { cached } from "../collections.js";
import { type Json, own } from "../json.js";
import { counterpartOf, type Field, type Fields } from "../state/schema.js";
import { inferredStep } from "./inferred-steps.js";
import { applySteps, type RuledChange, type RuleStep, type ValueConversion } from "./rule-steps.js";
import { dotted, lastOf, matchingWord, type Name, type Sdk } from "./sdk.js";
import type { SdkChange } from "./successors.js";
import { haveOneShape, holdsMap, objectTypeIn, provenConversions, type Reshaping, reshapingOf } from "./value-kinds.js";
import { pairVariants } from "./variants.js";

/** Describes how the target treats one property of the old SDK. */
export interface PropertyChange extends RuledChange {
  /** As the SDK spells it. */
  name: string;
  /** The target has no place for the property, and no rule removes it. */
  isGone: boolean;
  /** Present if the kind of its value changes. */
  reshaped?: Reshaping;
  /** The value is or holds a map, whose keys are the user's and not names of properties. */
  isMap: boolean;
  /** The property is a resource's output that was always there, and has moved into an object that may lack it. */
  becomesOptional: boolean;
  /** The comparison for the objects that the property holds. */
  inner?: TypeComparison;
  /** If the property takes one of several object types, the comparison for each. */
  variants: TypeComparison[];
}

export function isRenamed({ name, to }: PropertyChange): boolean {
  return dotted(to) !== name;
}

export function isRemovedByRule({ to }: RuledChange): boolean {
  return to.length === 0;
}

export function isChanged(change: PropertyChange): boolean {
  const { isGone, joins, conversions, reshaped } = change;
  return isGone || isRenamed(change) || joins !== undefined || conversions.length > 0 || reshaped !== undefined;
}

/** Compares one object type of the old SDK with the type that takes its place in the target. */
export class TypeComparison {
  readonly #changes = new Map<string, PropertyChange>();
  #changedPaths?: string[];

  constructor(
    readonly change: SdkChange,
    /** The resource or function that the type belongs to. */
    readonly owner: Name,
    /** The old names of the properties that lead from the owner to this type. */
    readonly path: Name,
    readonly types: { old?: Name; target?: Name },
    private readonly steps: readonly RuleStep[],
    /** A rule's explanation for the property that holds this type. It serves for the properties that have none. */
    private readonly explanation?: string,
  ) {}

  /** A copy of this comparison for one declaration, which needs more steps than the rules for its type give. */
  withSteps(moreSteps: readonly RuleStep[]): TypeComparison {
    if (moreSteps.length === 0) return this;
    const { change, owner, path, types, steps, explanation } = this;
    return new TypeComparison(change, owner, path, types, [...steps, ...moreSteps], explanation);
  }

  get old(): Fields | undefined {
    return this.types.old && this.change.old.find(this.types.old)?.properties;
  }

  get target(): Fields | undefined {
    if (!this.types.target) return undefined;
    const type = this.change.target.find(this.types.target);
    // A function that takes no arguments has no type for them.
    return type ? type.properties : {};
  }

  /** Whether the name, in any language's spelling, is a property of the old type. */
  knows(written: string): boolean {
    return matchingWord(written, this.#oldNames()) !== undefined;
  }

  /** Whether the name is a property of the old type that cannot stay as it is. */
  needsEdit(written: string): boolean {
    return this.knows(written) && isChanged(this.changeOf(written));
  }

  changeOf(written: string): PropertyChange {
    const allNames = [...this.#oldNames(), ...Object.keys(this.target ?? {}), ...this.#namesInRules()];
    const name = matchingWord(written, allNames) ?? written;
    return cached(this.#changes, name, () => this.#compare(name));
  }

  /**
   * The values that the old SDK or the rules give to any object of this type that lacks them, by the name of the property.
   * `mapKey` is the key under which a map holds the object.
   */
  defaults(mapKey?: string): [string, Json][] {
    const defaults = this.#lostDefaults();
    for (const { path, operation } of this.steps) {
      const value = operation.fromKey ? mapKey : operation.default?.value;
      const isForAll = value !== undefined && !operation.default?.beside;
      if (isForAll && path.length <= 1) defaults.push([lastOf(path), value]);
    }
    return defaults;
  }

  /** Whether a rule gives this property a value where the program leaves it out. */
  fillsIn(name: string): boolean {
    return this.steps.some(({ path, operation }) => operation.default && dotted(path) === name);
  }

  /** The defaults that the old SDK states for the properties which the target requires. */
  #lostDefaults(): [string, Json][] {
    const { old = {} } = this;
    return this.newlyRequired().flatMap((name): [string, Json][] => {
      const value = own(old, name)?.default;
      // A comment may say that one property defaults to another.
      const isValue = value !== undefined && !matchingWord(String(value), Object.keys(old));
      return isValue && !isChanged(this.changeOf(name)) ? [[name, value]] : [];
    });
  }

  /** The steps that give an object of this type a property only if it has a certain other one. */
  stepsFromSiblings(): RuleStep[] {
    return this.steps.filter(
      ({ path, operation }) => path.length === 1 && (operation.copy ?? operation.default?.beside),
    );
  }

  /** The provider's setting that this input used to fall back on, if a rule names one and the target requires the input. */
  settingBehind(name: string): string | undefined {
    const step = this.steps.find(({ path, operation }) => operation.fromSetting && dotted(path) === name);
    return own(this.target, name)?.required ? step?.operation.fromSetting?.setting : undefined;
  }

  newlyRequired(): string[] {
    const { old, target = {} } = this;
    return Object.keys(target).filter((name) => own(target, name)?.required && !own(old, name)?.required);
  }

  /** The paths of the old properties, at any depth, that cannot stay as they are. */
  changedPaths(): string[] {
    this.#changedPaths ??= this.#findChangedPaths(new Set());
    return this.#changedPaths;
  }

  /** Each type is visited once, because types can be recursive. */
  #findChangedPaths(visitedTypes: Set<string>): string[] {
    const type = dotted(this.types.old ?? []);
    if (visitedTypes.has(type)) return [];
    visitedTypes.add(type);
    return Object.keys(this.old ?? {}).flatMap((name) => {
      const change = this.changeOf(name);
      if (isChanged(change)) return [name];
      const innerPaths = change.inner ? change.inner.#findChangedPaths(visitedTypes) : [];
      return innerPaths.map((path) => `${name}.${path}`);
    });
  }

  /** Where the old SDK does not list the properties, the rules have to. */
  #oldNames(): string[] {
    return this.old ? Object.keys(this.old) : this.#namesInRules();
  }

  #namesInRules(): string[] {
    return this.steps.flatMap(({ path }) => path[0] ?? []);
  }

  #compare(name: string): PropertyChange {
    const { ruled, innerSteps } = applySteps(name, this.#stepsFor(name));
    const counterpart = dotted(ruled.to) === name ? this.#newCounterpartOf(name) : undefined;
    if (counterpart) innerSteps.push(...applySteps(counterpart, this.steps).innerSteps);
    const to = counterpart ? [counterpart] : ruled.to;

    const { target } = this;
    const needsPlaceInTarget = target !== undefined && !isRemovedByRule(ruled) && ruled.joins !== "parent";
    const oldField = own(this.old, name);
    const targetField = needsPlaceInTarget ? fieldAt(this.change.target, target, to) : undefined;
    // The name of an object whose properties move up may be given to a plain value.
    const reshaped = reshapingOf(oldField, ruled.joins === "parent" ? own(target, name) : targetField);
    const isNowOptional = targetField !== undefined && !targetField.required;

    const keepsShape = dotted(to) === name && haveOneShape(oldField, targetField);

    const innerTypes = { old: objectTypeIn(oldField), target: objectTypeIn(targetField) };
    const holdsObjects = innerTypes.target !== undefined && (innerTypes.old !== undefined || !oldField);
    const variantTypes = holdsObjects ? [] : pairVariants(this.change, oldField, targetField);
    return {
      ...ruled,
      name,
      to,
      explanation: ruled.explanation ?? this.explanation,
      conversions: conversionsFor(ruled, reshaped, keepsShape, targetField),
      isGone: needsPlaceInTarget && !targetField,
      reshaped,
      becomesOptional: this.#isResource() && Boolean(oldField?.required) && to.length > 1 && isNowOptional,
      isMap: holdsMap(oldField) || holdsMap(targetField),
      inner: holdsObjects || innerSteps.length > 0 ? this.#inner(name, innerTypes, innerSteps, ruled) : undefined,
      variants: variantTypes.map((types) => this.#inner(name, types, innerSteps, ruled)),
    };
  }

  /** A step is inferred only where no rule speaks of the property, since a rule may know a name or a note to mislead. */
  #stepsFor(name: string): readonly RuleStep[] {
    const hasRule = this.explanation !== undefined || applySteps(name, this.steps).ruled.explanation !== undefined;
    const inferred = hasRule || !this.target ? undefined : inferredStep(this, name);
    return inferred ? [inferred, ...this.steps] : this.steps;
  }

  /** The plural or singular of a property that is gone, if only the target has that name. */
  #newCounterpartOf(name: string): string | undefined {
    const { old, target } = this;
    if (!target || !own(old, name) || own(target, name)) return undefined;
    const counterpart = counterpartOf(name, target);
    return counterpart && !own(old, counterpart) ? counterpart : undefined;
  }

  #isResource(): boolean {
    return this.change.old.find(this.types.old ?? [])?.kind === "resource";
  }

  #inner(name: string, types: TypeComparison["types"], steps: readonly RuleStep[], ruled: RuledChange): TypeComparison {
    const explanation = this.#explanationWithin(name, ruled);
    return new TypeComparison(this.change, this.owner, [...this.path, name], types, steps, explanation);
  }

  /** An `explain` rule covers everything within its property. The reason for any other operation covers only the property. */
  #explanationWithin(name: string, { explanation }: RuledChange): string | undefined {
    if (!explanation) return this.explanation;
    const hasExplainRule = this.steps.some(({ path, operation }) => operation.explain && dotted(path) === name);
    return hasExplainRule ? explanation : undefined;
  }
}

/** A rule for a whole major may be ahead of the target, which then still takes the old shape. */
function conversionsFor(
  { conversions }: RuledChange,
  reshaped: Reshaping | undefined,
  keepsShape: boolean,
  target: Field | undefined,
): ValueConversion[] {
  if (target?.kind === "map" && conversions.some(({ using }) => using === "keysToList")) return [];
  if (keepsShape) return conversions.filter(({ using }) => using === "table" || using === "itemPerValue");
  return reshaped && conversions.length === 0 ? provenConversions(reshaped) : conversions;
}

function fieldAt(sdk: Sdk, properties: Fields | undefined, path: Name): Field | undefined {
  const [name = "", ...rest] = path;
  const field = own(properties, name);
  if (rest.length === 0) return field;
  if (field?.kind !== "named") return undefined;
  return fieldAt(sdk, sdk.find(field.token.split("."))?.properties, rest);
}
