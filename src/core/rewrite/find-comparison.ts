import { cached } from "../collections.js";
import { isOfType } from "../state/urn.js";
import { capitalized, companion, dotted, type Name, splitName } from "./sdk.js";
import type { SdkChange, Successors } from "./successors.js";
import { stepsOf, TypeComparison } from "./type-comparison.js";

/** Finds the comparison for any type of the old SDK. */
export class ComparisonFinder {
  readonly #found = new Map<string, TypeComparison | undefined>();

  constructor(
    private readonly change: SdkChange,
    private readonly successors: Successors,
  ) {}

  /** `undefined` for a type whose resource or function has no successor. */
  of(type: Name): TypeComparison | undefined {
    return cached(this.#found, dotted(type), () => (type[0] === "types" ? this.#nested(type) : this.#topLevel(type)));
  }

  #topLevel(type: Name): TypeComparison | undefined {
    const { change, successors } = this;
    const { owner, suffix } = successors.ownerOf(type) ?? { owner: type, suffix: "" };
    const successor = successors.nameOf(owner);
    // What an SDK has written by hand is left to the compiler.
    if (!successor || !change.old.find(type) || !change.old.find(owner)?.token) return undefined;
    const tokens = [change.old.find(owner)?.token, change.target.find(successor)?.token].flatMap((each) => each ?? []);
    const rules = change.rules.filter(({ types = [] }) => tokens.some((token) => isOfType(types, token)));
    const steps = stepsOf(rules, suffix === "" || suffix === "Result" ? "outputs" : "inputs");
    return new TypeComparison(change, owner, [], { old: type, target: companion(successor, suffix) }, steps);
  }

  /** Rules name a nested type by its path, and its name starts with that of its resource or function. */
  #nested(type: Name): TypeComparison | undefined {
    const { change, successors } = this;
    const { area, module, last } = splitName(type);
    const suffixes = area.includes("input") ? ["Args", "OutputArgs", "State"] : ["", "Result"];
    const owners = change.old.namesIn(module).filter((name) => last.startsWith(capitalized(name)));
    const pending = owners.flatMap((owner) =>
      suffixes.flatMap((suffix) => this.of(companion([...module, owner], suffix)) ?? []),
    );
    const seen = new Set<string>();
    for (const comparison of pending) {
      const name = dotted(comparison.types.old ?? []);
      if (name === dotted(type)) return comparison;
      if (seen.has(name)) continue;
      seen.add(name);
      pending.push(...Object.keys(comparison.old ?? {}).flatMap((each) => comparison.changeOf(each).inner ?? []));
    }
    const target = successors.nameOf(type);
    return target && new TypeComparison(change, type, [], { old: type, target }, []);
  }
}
