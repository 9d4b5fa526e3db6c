import { distinctBy, soleItem } from "../../core/collections.js";
import { own } from "../../core/json.js";
import { dotted, matchingWord, type Name, type Sdk } from "../../core/rewrite/sdk.js";
import type { Shape } from "../../core/state/schema.js";
import type { PythonNode } from "./python-nodes.js";
import type { PythonVariable } from "./python-scopes.js";

/** One thing that an expression can be. `depth` counts the lists and dicts around that thing. */
export type Meaning = { depth: number } & (
  | SdkNameMeaning
  | SdkObjectMeaning
  | ProgramMeaning
  | { kind: "string" }
  // Something from another library, such as the SDK of another provider.
  | { kind: "foreign" }
  | { kind: "other" }
);

/** One of the SDK's modules, classes or functions. */
interface SdkNameMeaning {
  kind: "sdkName";
  /** From the SDK's root, as Python spells it. */
  path: string[];
  /** The call of `functools.partial` that has given it some arguments. */
  partial?: PythonNode;
}

/** A value of one of the SDK's types. */
interface SdkObjectMeaning {
  kind: "sdkObject";
  type: Name;
  /** The value is known not to be a Pulumi output. */
  isPlain?: boolean;
}

/** A `definition` is one of the program's own modules, classes or functions. An `instance` is an object of such a class. */
interface ProgramMeaning {
  kind: "definition" | "instance";
  node: PythonNode;
}

/** The meanings of an expression about which nothing is known. */
export const OTHER: Meaning[] = [{ kind: "other", depth: 0 }];

/** The meanings of a list or a dict whose items have the given meanings. */
export function asCollection(items: readonly Meaning[]): Meaning[] {
  return items.map((item) => ({ ...item, depth: item.depth + 1 }));
}

export function asItem(collection: Meaning): Meaning[] {
  return collection.depth > 0 ? [{ ...collection, depth: collection.depth - 1 }] : OTHER;
}

export function asOutput(meanings: readonly Meaning[]): Meaning[] {
  return meanings.map((meaning) => ({ ...meaning, isPlain: false }));
}

/** The SDK's type that an expression has, if it can be nothing else. */
export function sdkTypeOf(meanings: readonly Meaning[]): Name | undefined {
  const types = meanings.map((each) => (each.kind === "sdkObject" && each.depth === 0 ? each.type : undefined));
  return soleItem(distinctBy(types, (type) => type && dotted(type)));
}

/** The meanings of a property of one of the SDK's types. `written` is the property's name in any spelling. */
export function meaningsOfProperty(sdk: Sdk, type: Name, written: string): Meaning[] {
  const properties = sdk.find(type)?.properties ?? {};
  const name = matchingWord(written, Object.keys(properties)) ?? "";
  return meaningsOfShape(own(properties, name));
}

function meaningsOfShape(shape: Shape | undefined): Meaning[] {
  if (shape && "item" in shape) return asCollection(meaningsOfShape(shape.item));
  if (shape?.kind === "string") return [{ kind: "string", depth: 0 }];
  return shape?.kind === "named" ? [{ kind: "sdkObject", type: shape.token.split("."), depth: 0 }] : OTHER;
}

/** After this many cycles, unfinished results are stored too. A very tangled program would otherwise take for ever. */
const MAX_CYCLES = 100_000;

/** Stores the meanings that have been inferred, and ends the inference for a variable that depends on itself. */
export class MeaningCache {
  readonly #meanings = new Map<PythonNode | PythonVariable, Meaning[]>();
  readonly #inProgress = new Set<PythonNode | PythonVariable>();
  #cycles = 0;

  get(key: PythonNode | PythonVariable, infer: () => Meaning[]): Meaning[] {
    const stored = this.#meanings.get(key);
    if (stored) return stored;
    if (this.#inProgress.has(key)) {
      // Depending on itself gives a variable no further meaning.
      this.#cycles++;
      return [];
    }

    const cyclesBefore = this.#cycles;
    this.#inProgress.add(key);
    const meanings = [...new Set(infer())];
    this.#inProgress.delete(key);
    // A result that met a cycle may lack the meanings of an outer inference that is still in progress.
    const isFinished = this.#cycles === cyclesBefore || this.#inProgress.size === 0;
    if (isFinished || this.#cycles > MAX_CYCLES) this.#meanings.set(key, meanings);
    return meanings;
  }
}
