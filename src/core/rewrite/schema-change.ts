import type { Bump } from "../path/hops.js";
import type { Rewrite } from "../rules/plan.js";
import { rewritesBetween } from "../rules/rewrites.js";
import type { Schema } from "../state/schema.js";
import { ComparisonFinder } from "./find-comparison.js";
import { likelyTypes, twinsOf } from "./likely-successors.js";
import { companion, type Name, nameOfToken, sdkOfSchema } from "./sdk.js";
import { type SdkChange, Successors } from "./successors.js";
import type { TypeComparison } from "./type-comparison.js";

/** Without `old`, a comparison can tell only which properties the target lacks and which it requires. */
export interface Schemas {
  old?: Schema;
  target: Schema;
}

/** The rewriter's comparison of two releases, for code that starts from the types in a state and not from source. */
export class SchemaChange {
  readonly sdks: SdkChange;
  readonly successors: Successors;
  readonly #comparisons: ComparisonFinder;

  constructor(
    { plugin, from, to, rules }: Pick<Bump, "plugin" | "from" | "to" | "rules">,
    readonly schemas: Schemas,
    moreRules: readonly Rewrite[] = [],
  ) {
    const target = sdkOfSchema(to, schemas.target);
    const old = schemas.old ? sdkOfSchema(from, schemas.old) : target;
    this.sdks = { provider: plugin.name, old, target, rules: [...rewritesBetween(rules, from, to), ...moreRules] };
    this.successors = new Successors(this.sdks);
    this.#comparisons = new ComparisonFinder(this.sdks, this.successors);
  }

  /** Returns `undefined` for a type that the old release does not list, or that has no successor. */
  inputsOf(type: string): TypeComparison | undefined {
    return this.#comparisons.of(companion(nameOfToken(type), "Args"));
  }

  outputsOf(type: string): TypeComparison | undefined {
    return this.#comparisons.of(nameOfToken(type));
  }

  /** The target's new types that have the very same inputs as one that is gone. */
  twinsOf(type: string): string[] {
    return this.#tokensOf(twinsOf(nameOfToken(type), this.sdks));
  }

  likelySuccessorsOf(type: string): string[] {
    return this.#tokensOf(likelyTypes(nameOfToken(type), this.sdks));
  }

  #tokensOf(names: readonly Name[]): string[] {
    return names.flatMap((name) => this.sdks.target.find(name)?.token ?? []);
  }
}
