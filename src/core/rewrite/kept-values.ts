// The values that a rehearsal has shown resources to need, matched to the places in the source that make those resources.

import { isDeepStrictEqual } from "node:util";
import { distinctBy, groupBy } from "../collections.js";
import type { Json } from "../json.js";
import { atMost, lineAndColumn } from "../text.js";
import type { Edits, Message } from "./edits.js";
import type { Spelling } from "./messages.js";
import { dotted, type Name, nameOfToken } from "./sdk.js";
import type { RuleStep } from "./type-comparison.js";
import { alternatives, type Declaration } from "./uses.js";

/** A deployed resource of a type of which at least one must be given a value, to stay as it is on the target. */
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
  /** What the resource has now. */
  value: Json;
  /** Without it, the target would change this resource. The others are listed so that no edit changes them. */
  isNeeded: boolean;
}

export class KeptValues {
  readonly #resources = new Map<Declaration, KeptResource[]>();

  constructor(resources: readonly KeptResource[], declarations: readonly Declaration[]) {
    for (const ofType of groupBy(resources, ({ type }) => type)) {
      const name = dotted(nameOfToken(ofType[0].type));
      this.#match(
        ofType,
        declarations.filter(({ resource }) => dotted(resource) === name),
      );
    }
  }

  /** The defaults to write at a declaration. Where its resources need different values, that is reported instead. */
  stepsFor(declaration: Declaration, edits: Edits, spelling: Spelling): RuleStep[] {
    const values = (this.#resources.get(declaration) ?? []).flatMap(({ name, values }) =>
      values.map((kept) => ({ ...kept, name })),
    );
    const steps: RuleStep[] = [];
    for (const atPath of groupBy(values, ({ path }) => dotted(path))) {
      if (!atPath.some(({ isNeeded }) => isNeeded)) continue;
      const [{ path, value }] = atPath;
      if (atPath.every((each) => isDeepStrictEqual(each.value, value))) steps.push(defaultStep(path, value));
      else edits.report(declaration, aboutRivalValues(path, atPath, spelling));
    }
    return steps;
  }

  /** By a name that is written out, then by the recorded position. The remaining declarations may make any of the rest. */
  #match(resources: readonly KeptResource[], declarations: readonly Declaration[]): void {
    const claimed = new Set<KeptResource>();
    const unnamed: Declaration[] = [];
    for (const declaration of declarations) {
      const names = namesGivenAt(declaration);
      if (!names) unnamed.push(declaration);
      const named = resources.filter(({ name }) => names?.includes(name));
      this.#resources.set(declaration, named);
      for (const resource of named) claimed.add(resource);
    }
    for (const resource of resources.filter((each) => !claimed.has(each))) {
      const atPosition = unnamed.filter((declaration) => isAt(declaration, resource));
      for (const declaration of atPosition.length > 0 ? atPosition : unnamed) {
        this.#resources.get(declaration)?.push(resource);
      }
    }
  }
}

/** `undefined` if only a run can tell. */
function namesGivenAt({ name }: Declaration): string[] | undefined {
  const values = name ? alternatives(name).map(({ value }) => value) : [];
  const names = values.flatMap((value) => (value.kind === "scalar" ? [String(value.value)] : []));
  return names.length > 0 && names.length === values.length ? names : undefined;
}

function isAt({ file, start }: Declaration, { position }: KeptResource): boolean {
  return position?.file === file.path && position.line === lineAndColumn(file.text, start).line;
}

function defaultStep(path: Name, value: Json): RuleStep {
  return { path, operation: { default: { path: dotted(path), value } }, reason: "The target has another default." };
}

const MAX_RIVALS_NAMED = 5;

function aboutRivalValues(path: Name, values: readonly { name: string; value: Json }[], spelling: Spelling): Message {
  const property = dotted(path.map((name) => spelling.property(name)));
  const needs = distinctBy(
    values.map(({ name, value }) => `${JSON.stringify(value)} for ${name}`),
    String,
  );
  return {
    reason: `${property} has a new default, and the resources that are made here have different values.`,
    advice: `Give each its own ${property}: ${atMost(MAX_RIVALS_NAMED, needs, "resource").join(", ")}.`,
    subject: path.at(-1),
  };
}
