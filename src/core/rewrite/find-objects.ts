import { cached } from "../collections.js";
import { converted } from "./convert-values.js";
import type { Message, Site } from "./edits.js";
import type { Language } from "./language.js";
import { aboutChange, aboutUnseen } from "./messages.js";
import { matchingWord } from "./sdk.js";
import { isChanged, type TypeComparison } from "./type-comparison.js";
import {
  alternatives,
  type Entry,
  type Given,
  type ObjectValue,
  type Reached,
  type UnknownValue,
  type Value,
  type Variable,
} from "./uses.js";

/** An object in the source that reaches the SDK as a certain type. One object can do so more than once. */
export interface Arrival {
  object: ObjectValue;
  comparison: TypeComparison;
  /** The object that it is spread into, or else itself. */
  whole: ObjectValue;
  /** The variables that hold this very object. */
  holders: Variable[];
  /** The variables that hold something around it, each with the property that leads here, if it is not a list. */
  containers: { variable: Variable; property?: string }[];
  derived?: Given["derived"];
}

type Route = Omit<Arrival, "object" | "whole"> & { whole?: ObjectValue; isMap?: boolean };

/** Types can be recursive, both the SDK's and the program's. */
const MAX_DEPTH = 12;

/** Follows values back from where the SDK takes them, to the objects that the program writes out. */
export class ObjectFinder {
  readonly arrivals: Arrival[] = [];
  readonly problems: Site[] = [];
  readonly #followed = new Map<Variable, Set<Value>>();

  constructor(private readonly language: Language) {}

  follow(value: Value, comparison: TypeComparison, derived?: Given["derived"]): void {
    this.#follow(value, { comparison, holders: [], containers: [], derived }, 0);
  }

  /** Whether the program does something with the object besides giving it to the SDK. An edit could break that. */
  isUsedElsewhere({ holders, containers }: Arrival): boolean {
    const escapes = (variable: Variable): boolean => (this.#followed.get(variable)?.size ?? 0) < variable.references;
    const isReadThrough = ({ variable, property }: Arrival["containers"][number]): boolean =>
      variable.accesses.some(({ name, assigned }) => !assigned && (property ? name === property : name !== "length"));
    return holders.some(escapes) || containers.some((each) => escapes(each.variable) || isReadThrough(each));
  }

  #follow(value: Value, route: Route, depth: number): void {
    for (const { value: each, through } of depth < MAX_DEPTH ? alternatives(value) : []) {
      const next = { ...route, holders: [...route.holders, ...this.#passed(through)] };
      if (each.kind === "unknown") this.#unknown({ ...each, ...(route.whole && value), kind: "unknown" }, route, depth);
      if (each.kind === "list")
        for (const item of each.items) this.#follow(item, { ...inside(next), isMap: false }, depth + 1);
      if (each.kind !== "object") continue;
      if (route.isMap) this.#map(each, next, depth);
      // The SDK's own class is the same type wherever it goes.
      else this.#object(each, each.type ? { ...next, holders: [], containers: [] } : next, depth);
    }
  }

  #passed(through: Reached["through"]): Variable[] {
    for (const use of through) cached(this.#followed, use.variable, () => new Set()).add(use);
    return through.map(({ variable }) => variable);
  }

  #map({ entries, spreads }: ObjectValue, route: Route, depth: number): void {
    for (const { name, value } of entries) this.#follow(value, { ...inside(route, name), isMap: false }, depth + 1);
    for (const spread of spreads) this.#follow(spread, route, depth + 1);
  }

  #object(object: ObjectValue, route: Route, depth: number): void {
    const { comparison, holders, containers, derived, whole = object } = route;
    this.arrivals.push({ object, comparison, whole, holders, containers, derived });
    const assigned = holders.flatMap(({ accesses }) =>
      accesses.flatMap(({ name, assigned: value }) => (value ? [{ name, value }] : [])),
    );
    for (const { name, value } of [...entriesOf({ object, comparison, derived }), ...assigned]) {
      const change = comparison.changeOf(name);
      const { inner, isMap, isGone } = change;
      // What cannot take its new shape is left whole, for an edit by hand.
      const isStuck = isGone || !converted(value, change, this.language, { style: object.style, item: value });
      if (inner && !isStuck) this.#follow(value, { ...inside(route, name), comparison: inner, isMap }, depth + 1);
    }
    for (const spread of object.spreads) this.#follow(spread, { ...route, whole }, depth + 1);
  }

  #unknown(value: UnknownValue, { comparison, derived }: Pick<Route, "comparison" | "derived">, depth: number): void {
    if (depth >= MAX_DEPTH || comparison.changedPaths().length === 0) return;
    const report = (message: Message): number => this.problems.push({ ...message, span: value });
    if (!value.properties) report(aboutUnseen(comparison, this.language));
    for (const { name, value: held } of value.properties?.() ?? []) {
      if (!held || !comparison.knows(name) || derived?.extra.includes(name)) continue;
      const change = comparison.changeOf(name);
      const hasNewShape = change.reshaped && held.kinds?.join() === change.reshaped.wanted.join();
      if (isChanged(change) && !(hasNewShape && change.to.join() === name))
        report(aboutChange(comparison, change, this.language, "This value has it, from a type of the program's own."));
      else if (change.inner && !change.isMap) this.#unknown(held, { comparison: change.inner }, depth + 1);
    }
  }
}

function inside({ comparison, holders, containers, isMap, derived }: Route, property?: string): Route {
  const around = holders.map((variable) => ({ variable, property }));
  return {
    comparison,
    holders: [],
    containers: [...containers, ...around],
    isMap,
    derived: property === undefined ? derived : undefined,
  };
}

/** The object that an entry holds, if its properties are to join the entry's own object. */
export function unnested({ name, value }: Entry, comparison: TypeComparison): ObjectValue | undefined {
  const isPlain = value.kind === "object" && value.entries.length > 0 && value.spreads.length === 0;
  const { unnested: allowed = [] } = comparison.changeOf(name);
  return isPlain && value.entries.every((entry) => matchingWord(entry.name, allowed)) ? value : undefined;
}

/** The entries that the SDK takes as properties of this object. */
export function entriesOf({
  object,
  comparison,
  derived,
}: Pick<Arrival, "object" | "comparison" | "derived">): Entry[] {
  const entries = object.entries.filter(({ name }) => !derived?.extra.includes(name));
  return entries.flatMap((entry) => unnested(entry, comparison)?.entries ?? [entry]);
}
