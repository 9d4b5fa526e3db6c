import { addTo, cached, distinctBy } from "../collections.js";
import type { Rewrite } from "../rules/plan.js";
import { isOfType, matchType } from "../state/urn.js";
import { companion, dotted, lastOf, lookUp, type Name, nameOfToken, type Sdk, splitName, startsWith } from "./sdk.js";

/** One provider's change of version, as far as the source is concerned. */
export interface SdkChange {
  provider: string;
  old: Sdk;
  target: Sdk;
  rules: readonly Rewrite[];
}

export type Successor =
  | { name: Name }
  | { constant: string }
  // An alias of the language's own `string`.
  | { builtIn: string }
  | { choices: Name[]; explanation?: string };

const COMPANION = /^(.+?)(OutputArgs|Args|State|Result)$/;

/** Says what each name of the old SDK has become in the target. */
export class Successors {
  readonly #found = new Map<string, Successor>();
  readonly #typesInUse = new Map<string, Name[]>();
  readonly #modulesInUse = new Set<string>();

  constructor(private readonly change: SdkChange) {}

  /** Notes that a value of the old type goes where the target wants this one. */
  pair(old: Name, target: Name): void {
    addTo(this.#typesInUse, dotted(old), target);
  }

  of(name: Name): Successor {
    const wanted = distinctBy(this.#typesInUse.get(dotted(name)) ?? [], dotted);
    if (wanted[0] && wanted.length === 1) return { name: wanted[0] };
    return cached(this.#found, dotted(name), () => this.#find(name));
  }

  nameOf(name: Name): Name | undefined {
    const successor = this.of(name);
    return "name" in successor ? successor.name : undefined;
  }

  /** The resource or function that a type such as `RecordArgs` goes with, or the function of a `getZoneOutput`. */
  ownerOf(name: Name): { owner: Name; suffix: string } | undefined {
    const [, stem = "", suffix = ""] = COMPANION.exec(lastOf(name)) ?? /^([a-z].*)(Output)$/.exec(lastOf(name)) ?? [];
    const owner = [stem, stem.charAt(0).toLowerCase() + stem.slice(1)]
      .map((each) => [...name.slice(0, -1), each])
      .find((each) => this.change.old.find(each)?.token);
    return owner && { owner, suffix };
  }

  #find(name: Name): Successor {
    const { old, target } = this.change;
    const { token, constant, kind } = old.find(name) ?? {};
    const owned = this.ownerOf(name);
    if (owned) {
      const owner = this.of(owned.owner);
      if (!("name" in owner)) return owner;
      const isFunction = owned.suffix === "Output";
      const renamed = [...owner.name.slice(0, -1), `${lastOf(owner.name)}Output`];
      return this.#chosen(name, [isFunction ? renamed : companion(owner.name, owned.suffix)]);
    }
    const byRule = token && this.#byTypeRule(token);
    if (byRule && target.find(byRule)) return { name: byRule };
    if (target.find(name)) return { name };

    const renamed = this.#byNameRule(name);
    if (renamed && dotted(renamed) === "string") return { builtIn: "string" };
    const claimants = this.#narrowed(name, (token && target.aliases().get(token)) || []);
    const candidates = renamed ? [renamed] : kind === "resource" ? claimants : this.#inMovedModules(name);
    if (constant === undefined) return this.#chosen(name, candidates);
    const siblings = candidates.flatMap((each) => {
      const group = each.slice(0, -1);
      return [each, ...target.namesIn(group).map((last) => [...group, last])];
    });
    const same = siblings.find((each) => target.find(each)?.constant === constant);
    return same ? { name: same } : { constant };
  }

  /** Of several types that claim one alias, one with the same name that requires the very same inputs is that type. */
  #narrowed(name: Name, claimants: readonly Name[]): readonly Name[] {
    const required = (sdk: Sdk, owner: Name): string =>
      Object.entries(sdk.find(companion(owner, "Args"))?.properties ?? {})
        .flatMap(([property, { required }]) => (required ? [property] : []))
        .sort()
        .join();
    const { old, target } = this.change;
    const same = claimants.filter(
      (each) => lastOf(each) === lastOf(name) && required(target, each) === required(old, name),
    );
    return same.length === 1 ? same : claimants;
  }

  #chosen(name: Name, candidates: readonly Name[]): Successor {
    const choices = distinctBy(candidates, dotted).filter((each) => this.change.target.find(each));
    const [only, other] = choices;
    if (!only || other) return { choices, explanation: this.#explanation(name) };
    this.#modulesInUse.add(dotted(splitName(only).module));
    return { name: only };
  }

  #byTypeRule(token: string): Name | undefined {
    let renamed = token;
    for (const { types = [], operations } of this.change.rules)
      for (const { renameType } of isOfType(types, renamed) ? operations : []) {
        const rest = renameType && (renameType.from ? matchType(renameType.from, renamed) : "");
        if (renameType && rest !== undefined) renamed = renameType.to.replace("*", rest);
      }
    return renamed === token ? undefined : lookUp(this.change.target, nameOfToken(renamed));
  }

  #byNameRule(name: Name): Name | undefined {
    for (const { rename } of this.change.rules.flatMap(({ operations }) => operations)) {
      const match = rename && matchName(rename.from, name);
      if (rename && match) return [...rename.to.replace("*", match.star).split("."), ...match.rest];
    }
    return undefined;
  }

  /** Functions, types and enums have no aliases. They follow the resources of their module. */
  #inMovedModules(name: Name): Name[] {
    const { old, target } = this.change;
    const { area } = splitName(name);
    const depth = name.findLastIndex((_, index) => old.find(name.slice(0, index + 1))?.kind === "module") + 1;
    const module = name.slice(area.length, depth);
    if (module.length === 0) return [];
    const isFromModule = (alias: string): boolean => {
      const { length, ...from } = nameOfToken(alias);
      return length === module.length + 1 && module.every((word, index) => word === from[index]);
    };
    const homes = [...target.aliases()].flatMap(([alias, claimants]) => (isFromModule(alias) ? claimants : []));
    const modules = distinctBy(
      homes.map((home) => home.slice(0, -1)),
      dotted,
    );
    const candidates = modules
      .map((each) => [...area, ...each, ...name.slice(depth)])
      .filter((each) => target.find(each));
    const inUse = candidates.filter((each) =>
      [...this.#modulesInUse].some((used) => startsWith(each.slice(area.length), used.split("."))),
    );
    // A constant can be written as its value, which is plainer than a module that the program has no other use for.
    const mustBeInUse = old.find(name)?.constant !== undefined && target.find(module);
    return inUse.length === 1 || mustBeInUse ? inUse : candidates;
  }

  #explanation(name: Name): string | undefined {
    const { token = "" } = this.change.old.find(name) ?? {};
    return this.change.rules.find(({ types = [], operations }) =>
      operations.some(({ explain }) =>
        explain?.name ? matchName(explain.name, name) : explain && !explain.path && isOfType(types, token),
      ),
    )?.reason;
  }
}

/** A pattern stands for the names within it too. */
function matchName(pattern: string, name: Name): { star: string; rest: Name } | undefined {
  const { length } = pattern.split(".");
  const star = matchType(pattern, dotted(name.slice(0, length)));
  return star === undefined ? undefined : { star, rest: name.slice(length) };
}
