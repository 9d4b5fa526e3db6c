import { cached } from "../collections.js";
import { isOfType } from "../state/urn.js";
import { stepsOf } from "./rule-steps.js";
import {
  capitalized,
  companion,
  companionIn,
  dotted,
  isInputType,
  isNestedType,
  isPropertyType,
  type Name,
  splitName,
} from "./sdk.js";
import { type SdkChange, Successors } from "./successors.js";
import { TypeComparison } from "./type-comparison.js";

const INPUT_SUFFIXES = ["Args", "OutputArgs", "State"];
/** A resource's outputs are those of its own class, which has no suffix. */
const OUTPUT_SUFFIXES = ["", "Result"];

/** Finds the comparison for any type of the old SDK. */
export class ComparisonFinder {
  readonly #comparisons = new Map<string, TypeComparison | undefined>();

  constructor(
    readonly change: SdkChange,
    readonly successors = new Successors(change),
  ) {}

  /** Returns `undefined` for a type whose resource or function has no successor. */
  of(type: Name): TypeComparison | undefined {
    const find = (): TypeComparison | undefined =>
      isPropertyType(type, this.change.old) ? this.#nested(type) : this.#topLevel(type);
    return cached(this.#comparisons, dotted(type), find);
  }

  /** The comparison for a resource's outputs, or for a function's result. */
  outputsOf(owner: Name): TypeComparison | undefined {
    const isFunction = this.change.old.find(owner)?.kind === "function";
    return this.of(isFunction ? companion(owner, "Result") : owner);
  }

  #topLevel(type: Name): TypeComparison | undefined {
    const { change, successors } = this;
    const { owner, suffix } = successors.ownerOf(type) ?? { owner: type, suffix: "" };
    const old = companionIn(change.old, owner, suffix);
    const successor = successors.nameOf(owner);
    // A name without a token was written by hand into the SDK, and not made from the schema. The type check covers those.
    const oldToken = change.old.find(owner)?.token;
    if (!successor || !change.old.find(old) || !oldToken) return undefined;

    const targetToken = change.target.find(successor)?.token ?? oldToken;
    const rules = change.rules.filter(({ types = [] }) => isOfType(types, oldToken) || isOfType(types, targetToken));
    const steps = stepsOf(rules, OUTPUT_SUFFIXES.includes(suffix) ? "outputs" : "inputs");
    // The state that `get` is given only helps to find a resource, so it has no input to default.
    const dueSteps =
      suffix === "State" ? steps.filter(({ path, operation }) => !operation.default || path.length > 1) : steps;
    const target = companionIn(change.target, successor, suffix);
    return new TypeComparison(change, owner, [], { old, target }, dueSteps);
  }

  #nested(type: Name): TypeComparison | undefined {
    const withinOwner = this.#findWithinOwners(type);
    if (withinOwner) return withinOwner;
    const target = this.successors.nameOf(type);
    return target && new TypeComparison(this.change, type, [], { old: type, target }, []);
  }

  /**
   * Rules reach a nested type by a path from its resource or function, so its comparison has to be found from there too.
   * The type's name starts with the name of that owner, unless it was written by hand. The search is breadth first.
   */
  #findWithinOwners(type: Name): TypeComparison | undefined {
    const { old } = this.change;
    const { module, last } = splitName(type);
    const suffixes = isInputType(type, old) ? INPUT_SUFFIXES : OUTPUT_SUFFIXES;
    const mayOwn = (name: string): boolean =>
      isNestedType(type) ? last.startsWith(capitalized(name)) : old.find([...module, name])?.kind === "resource";
    const owners = old.namesIn(module).filter(mayOwn);
    const topLevelTypes = owners.flatMap((owner) => suffixes.map((suffix) => companion([...module, owner], suffix)));

    const queue = topLevelTypes.flatMap((topLevelType) => this.of(topLevelType) ?? []);
    const visited = new Set<string>();
    for (const comparison of queue) {
      const name = dotted(comparison.types.old ?? []);
      if (name === dotted(type)) return comparison;
      if (visited.has(name)) continue;
      visited.add(name);
      for (const property of Object.keys(comparison.old ?? {})) {
        const { inner, variants } = comparison.changeOf(property);
        queue.push(...(inner ? [inner] : []), ...variants);
      }
    }
    return undefined;
  }
}
