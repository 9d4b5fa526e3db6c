import { isDeepStrictEqual } from "node:util";
import { cached } from "../collections.js";
import { type Json, type JsonObject, own } from "../json.js";
import type { Rewrite } from "../rules/plan.js";
import { type MapFromList, namesInPath, type SourceOperation } from "../rules/source-operations.js";
import { counterpartOf, type Field, type Fields, type Shape } from "../state/schema.js";
import type { Side } from "../state/state.js";
import { dotted, lastOf, matchingWord, type Name, type Sdk, startsWith } from "./sdk.js";
import type { SdkChange } from "./successors.js";
import type { Kind } from "./uses.js";

type Convert = NonNullable<SourceOperation["convert"]>;

/** With `each`, it is for the items of a list, or the values of a map. */
export type Conversion = Omit<Convert, "path" | "in"> & {
  key?: string;
  with?: JsonObject;
  values?: JsonObject;
  each: boolean;
};

/** A rule's operation, with its path from the object at hand. */
export interface RuleStep {
  path: Name;
  operation: SourceOperation;
  reason: string;
}

/** What the target does with one property. */
export interface PropertyChange {
  /** As the SDK spells it. */
  name: string;
  /** Its path from the same object. Empty if a rule drops it. */
  to: Name;
  /** The target has no place for it. */
  isGone: boolean;
  /** Its items join a list; or its properties, the object that holds it. */
  joins?: "list" | "parent";
  /** The properties that may join the parent. */
  unnested?: string[];
  suffix?: string;
  mapFromList?: MapFromList;
  conversions: Conversion[];
  /** Present if its kind changes. */
  reshaped?: { had: Kind[]; wanted: Kind[] };
  isMap: boolean;
  /** A resource's output that was always there has moved into an object that may lack it. */
  becomesOptional: boolean;
  /** For the objects that it holds. */
  inner?: TypeComparison;
  explanation?: string;
}

export function isChanged({ name, to, isGone, joins, conversions, reshaped }: PropertyChange): boolean {
  return isGone || dotted(to) !== name || joins !== undefined || conversions.length > 0 || reshaped !== undefined;
}

export function stepsOf(rules: readonly Rewrite[], side: Side): RuleStep[] {
  return rules.flatMap(({ operations, reason }) =>
    operations.flatMap((operation): RuleStep[] => {
      const { move, append, unnest, remove, default: fallback, convert, explain } = operation;
      const derive = operation.derive ?? operation.mapFromList;
      const path = (move ?? append)?.from ?? (unnest ?? remove ?? fallback ?? convert ?? derive ?? explain)?.path;
      const sides = (move ?? remove ?? convert)?.in ?? (explain || append ? "both" : derive ? "outputs" : "inputs");
      return path && (sides === "both" || sides === side) ? [{ path: namesInPath(path), operation, reason }] : [];
    }),
  );
}

/** One object type of the old SDK, beside what takes its place in the target. */
export class TypeComparison {
  readonly #changes = new Map<string, PropertyChange>();
  #changedPaths?: string[];

  constructor(
    readonly change: SdkChange,
    /** The resource or function that it belongs to. */
    readonly owner: Name,
    /** The old names of the properties that lead to it from there. */
    readonly path: Name,
    readonly types: { old?: Name; target?: Name },
    private readonly steps: readonly RuleStep[],
    /** What a rule says of the property that holds it. */
    private readonly explanation?: string,
  ) {}

  /** The same, for one declaration that needs more than its type's rules. */
  withSteps(more: readonly RuleStep[]): TypeComparison {
    if (more.length === 0) return this;
    const { change, owner, path, types, steps, explanation } = this;
    return new TypeComparison(change, owner, path, types, [...steps, ...more], explanation);
  }

  get old(): Fields | undefined {
    return this.types.old && this.change.old.find(this.types.old)?.properties;
  }

  get target(): Fields | undefined {
    if (!this.types.target) return undefined;
    const found = this.change.target.find(this.types.target);
    // A function that takes no arguments has no type for them.
    return found ? found.properties : {};
  }

  /** Whether the name, in any language's spelling, is one that the old SDK or a rule knows. */
  knows(written: string): boolean {
    return matchingWord(written, this.#oldNames()) !== undefined;
  }

  changeOf(written: string): PropertyChange {
    const name =
      matchingWord(written, [...this.#oldNames(), ...Object.keys(this.target ?? {}), ...this.#ruledNames()]) ?? written;
    return cached(this.#changes, name, () => this.#follow(name));
  }

  /** What a rule gives to each such object that lacks it. */
  defaults(): [string, Json][] {
    return this.steps.flatMap(({ path: [name = "", ...rest], operation: { default: fallback } }) =>
      fallback && rest.length === 0 ? [[name, fallback.value]] : [],
    );
  }

  newlyRequired(): string[] {
    const required = Object.entries(this.target ?? {}).filter(([, { required }]) => required);
    return required.map(([name]) => name).filter((name) => !own(this.old, name)?.required);
  }

  /** The old properties, at any depth, that cannot stay as they are. */
  changedPaths(): string[] {
    if (this.#changedPaths) return this.#changedPaths;
    this.#changedPaths = [];
    const seen = new Set<string>();
    const within = (comparison: TypeComparison | undefined, prefix: string): string[] => {
      const type = dotted(comparison?.types.old ?? []);
      if (!comparison || seen.has(type)) return [];
      seen.add(type);
      return Object.keys(comparison.old ?? {}).flatMap((name) => {
        const change = comparison.changeOf(name);
        return isChanged(change) ? [prefix + name] : within(change.inner, `${prefix}${name}.`);
      });
    };
    this.#changedPaths = within(this, "");
    return this.#changedPaths;
  }

  #oldNames(): string[] {
    return this.old ? Object.keys(this.old) : this.#ruledNames();
  }

  #ruledNames(): string[] {
    return this.steps.flatMap(({ path }) => path[0] ?? []);
  }

  #follow(name: string): PropertyChange {
    const { inner: steps, ...ruled } = applySteps(name, this.steps);
    const { old, target, change } = this;
    const was = own(old, name);
    const explanation = ruled.explanation ?? this.explanation;
    const isExplained =
      !ruled.explanation || this.steps.some(({ path, operation }) => operation.explain && dotted(path) === name);
    let { to, conversions } = ruled;
    if (target && was && dotted(to) === name && !own(target, name)) {
      const counterpart = counterpartOf(name, target);
      if (counterpart && !own(old, counterpart)) {
        to = [counterpart];
        steps.push(...applySteps(counterpart, this.steps).inner);
      }
    }

    const isResource = change.old.find(this.types.old ?? [])?.kind === "resource";
    const isPlaced = to.length > 0 && ruled.joins !== "parent";
    const now = target && isPlaced ? shapeAt(change.target, target, to) : undefined;
    const [had, wanted] = [was && kindsOf(was), now && kindsOf(now)];
    const isReshaped = had && wanted && had.some((kind, index) => kind !== (wanted[index] ?? kind));
    if (isReshaped && conversions.length === 0) conversions = provenConversions(had, wanted);
    const types = { old: objectTypeIn(was), target: objectTypeIn(now) };
    const isCompared = (types.target && (types.old || !was)) || steps.length > 0;
    return {
      ...ruled,
      name,
      to,
      explanation,
      conversions,
      // Every resource has an id, which no type lists.
      isGone: Boolean(target && isPlaced && !now && !ruled.suffix),
      reshaped: isReshaped ? { had, wanted } : undefined,
      becomesOptional: Boolean(isResource && was?.required && to.length > 1 && now && !now.required),
      isMap: [had, wanted].some((kinds) => kinds?.includes("map")),
      inner: isCompared
        ? new TypeComparison(
            change,
            this.owner,
            [...this.path, name],
            types,
            steps,
            isExplained ? explanation : undefined,
          )
        : undefined,
    };
  }
}

type Ruled = Pick<
  PropertyChange,
  "to" | "joins" | "unnested" | "suffix" | "mapFromList" | "conversions" | "explanation"
> & {
  inner: RuleStep[];
};

/** Follows one property through the rules, each of which knows it by the name that the earlier ones left. */
function applySteps(name: string, steps: readonly RuleStep[]): Ruled {
  const ruled: Ruled = { to: [name], conversions: [], inner: [] };
  for (const step of steps) {
    const { path, operation, reason } = step;
    if (ruled.to.length === 0 || !startsWith(path, ruled.to)) continue;
    if (path.length > ruled.to.length) {
      ruled.inner.push({ ...step, path: path.slice(ruled.to.length) });
      continue;
    }
    const { move, append, unnest, remove, convert, derive, mapFromList } = operation;
    const transfer = move ?? append;
    if (!operation.default) ruled.explanation = reason;
    if (transfer)
      ruled.to = [...ruled.to.slice(0, -1), ...namesInPath(transfer.to).slice(namesInPath(transfer.from).length - 1)];
    if (append || unnest) ruled.joins = append ? "list" : "parent";
    if (unnest) ruled.unnested = unnest.properties;
    for (const [key, value] of Object.entries(append?.with ?? {}))
      ruled.inner.push({ path: [key], operation: { default: { path: key, value } }, reason });
    if (remove) ruled.to = [];
    if (convert) ruled.conversions.push({ ...convert, each: /\*\]?$/.test(convert.path) });
    if (convert?.using === "listToMap")
      ruled.inner.push({ path: [convert.key], operation: { remove: { path: convert.key, in: "both" } }, reason });
    if (mapFromList) Object.assign(ruled, { to: [mapFromList.from], mapFromList });
    if (derive) Object.assign(ruled, { to: [derive.from], suffix: derive.suffix });
  }
  return ruled;
}

/** What the two shapes prove by themselves: a value becomes a list of one or the reverse, or a scalar changes type. */
function provenConversions(had: readonly Kind[], wanted: readonly Kind[]): Conversion[] {
  if (isDeepStrictEqual(wanted, ["list", ...had])) return [{ using: "wrapList", each: false }];
  if (isDeepStrictEqual(had, ["list", ...wanted])) return [{ using: "unwrapList", each: false }];
  const scalars = { string: "toString", number: "toNumber", boolean: "toBoolean" } as const;
  const using = own(scalars, lastOf(had)) && own(scalars, lastOf(wanted));
  const holder = had.slice(0, -1).join();
  const isHeldAlike = holder === wanted.slice(0, -1).join() && ["", "list"].includes(holder);
  return using && isHeldAlike ? [{ using, each: holder === "list" }] : [];
}

export function kindsOf(shape: Shape): Kind[] {
  if ("item" in shape) return [shape.kind, ...kindsOf(shape.item)];
  if (shape.kind === "any" || shape.kind === "union") return [];
  return [shape.kind === "named" ? "object" : shape.kind];
}

/** The object type that a shape is, or is a list or map of. */
export function objectTypeIn(shape: Shape | undefined): Name | undefined {
  if (shape && "item" in shape) return objectTypeIn(shape.item);
  return shape?.kind === "named" ? shape.token.split(".") : undefined;
}

function shapeAt(sdk: Sdk, properties: Fields | undefined, [name = "", ...rest]: Name): Field | undefined {
  const shape = own(properties, name);
  if (rest.length === 0) return shape;
  return shape?.kind === "named" ? shapeAt(sdk, sdk.find(shape.token.split("."))?.properties, rest) : undefined;
}
