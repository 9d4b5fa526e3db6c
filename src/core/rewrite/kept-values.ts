// A rehearsal can show that a resource needs its present value written out, because the target has another default. This
// file matches such resources to the declarations in the source that make them.

import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../collections.js";
import type { Json } from "../json.js";
import { atMost, lineAndColumn } from "../text.js";
import { alternatives } from "./alternatives.js";
import type { Edits, Message } from "./edits.js";
import type { Spelling } from "./messages.js";
import { defaultStep, type RuleStep } from "./rule-steps.js";
import { dotted, type Name, nameOfToken } from "./sdk.js";
import type { Declaration } from "./uses.js";

/** A deployed resource. It, or another resource of its type, must be given a value in order to stay as it is. */
export interface KeptResource {
  /** The old version's token. */
  type: string;
  name: string;
  /** Where Pulumi recorded that the program made it. Edits since then may have moved that line. */
  position?: { file: string; line: number };
  values: KeptValue[];
}

export interface KeptValue {
  /** In the target's names, without list indices. */
  path: string[];
  /** The value that the resource has now. */
  value: Json;
  /** Without the value, the target would change this resource. Other values are listed so that no edit overwrites them. */
  isNeeded: boolean;
}

export class KeptValues {
  readonly #resources = new Map<Declaration, KeptResource[]>();

  constructor(resources: readonly KeptResource[], declarations: readonly Declaration[]) {
    for (const ofType of groupBy(resources, ({ type }) => type)) {
      const name = dotted(nameOfToken(ofType[0].type));
      const declarationsOfType = declarations.filter(({ resource }) => dotted(resource) === name);
      this.#match(ofType, declarationsOfType);
    }
  }

  /** The defaults to write at a declaration. Where its resources need different values, that is reported instead. */
  stepsFor(declaration: Declaration, edits: Edits, spelling: Spelling): RuleStep[] {
    const resources = this.#resources.get(declaration) ?? [];
    const values = resources.flatMap((resource) => resource.values.map((kept) => ({ ...kept, name: resource.name })));
    const steps: RuleStep[] = [];
    for (const atPath of groupBy(values, ({ path }) => dotted(path))) {
      if (!atPath.some(({ isNeeded }) => isNeeded)) continue;
      const [{ path, value }] = atPath;
      const allAgree = atPath.every((kept) => isDeepStrictEqual(kept.value, value));
      if (allAgree) steps.push(defaultStep(path, value, "The target has another default."));
      else edits.report(declaration, aboutRivalValues(path, atPath, spelling));
    }
    return steps;
  }

  /**
   * Matches a resource by its name, if a declaration has that name written out, and otherwise by its recorded position.
   * Failing both, it may come from any declaration whose name is computed.
   */
  #match(resources: readonly KeptResource[], declarations: readonly Declaration[]): void {
    const matchedByName = new Set<KeptResource>();
    const unnamed: Declaration[] = [];
    for (const declaration of declarations) {
      const names = namesGivenAt(declaration);
      if (!names) unnamed.push(declaration);
      const named = resources.filter(({ name }) => names?.includes(name));
      this.#resources.set(declaration, named);
      for (const resource of named) matchedByName.add(resource);
    }
    for (const resource of resources.filter((each) => !matchedByName.has(each))) {
      const atPosition = unnamed.filter((declaration) => isAt(declaration, resource));
      for (const declaration of atPosition.length > 0 ? atPosition : unnamed) {
        this.#resources.get(declaration)?.push(resource);
      }
    }
  }
}

/** Returns `undefined` if the name is computed, so that only running the program can tell. */
function namesGivenAt({ name }: Declaration): string[] | undefined {
  const values = name ? alternatives(name).map(({ value }) => value) : [];
  const names = values.flatMap((value) => (value.kind === "scalar" ? [String(value.value)] : []));
  return names.length > 0 && names.length === values.length ? names : undefined;
}

function isAt({ file, start }: Declaration, { position }: KeptResource): boolean {
  return position?.file === file.path && position.line === lineAndColumn(file.text, start).line;
}

const MAX_RIVALS_NAMED = 5;

function aboutRivalValues(path: Name, values: readonly { name: string; value: Json }[], spelling: Spelling): Message {
  const property = dotted(path.map((name) => spelling.property(name)));
  const needs = new Set(values.map(({ name, value }) => `${JSON.stringify(value)} for ${name}`));
  const listed = atMost(MAX_RIVALS_NAMED, [...needs], "resource").join(", ");
  return {
    reason: `${property} has a new default, and the resources that are made here have different values.`,
    advice: `Give each its own ${property}: ${listed}.`,
    subject: path.at(-1),
  };
}
