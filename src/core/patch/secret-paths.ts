import { distinctBy } from "../collections.js";
import { isObject, type Json, type JsonObject, mapValues } from "../json.js";
import type { Operation } from "../rules/operations.js";
import { ANY, formatPath, type Path, type Pattern, patternOf } from "../state/property-path.js";
import { Redactor } from "../state/redactor.js";
import { containsSecret, isEncrypted, isSecret, MASK, reveal, unlessEncrypted } from "../state/secrets.js";
import { type Resource, SIDES } from "../state/state.js";

type Form = Pick<Resource, "inputs" | "outputs" | "additionalSecretOutputs">;

interface Leaf {
  path: Path;
  value: Json;
}

/**
 * What a report may not show of one resource. The state can hold a secret in plain as well: as the input of a secret
 * output, inside another value, or until a patch makes a secret of it. Paths are the same for inputs and outputs.
 */
export class SecretPaths {
  #paths: Pattern[] = [];
  readonly #texts: Set<string>;
  readonly #redactor = new Redactor();

  /**
   * `forms` are the resource before and after, `operations` are those of every patch for its type, in order, and `known`
   * are secrets of other resources.
   */
  constructor(forms: readonly Form[] = [], operations: readonly Operation[] = [], known: readonly string[] = []) {
    this.#texts = new Set(known);
    const sides = forms.flatMap((form) => SIDES.map((side): JsonObject => form[side] ?? {}));
    const listed = forms.flatMap((form) => form.additionalSecretOutputs ?? []).map((name) => [name]);
    const marked = [...listed, ...operations.flatMap(madeSecretBy)];
    if (marked.length + known.length === 0 && !sides.some(containsSecret)) return;

    const leaves = sides.flatMap((side) => leavesOf(side, []));
    const secrets = leaves.filter(({ value }) => isSecret(value));
    this.#paths = [...marked, ...secrets.map(placeOf)];
    const hidden = leaves.filter(({ path }) => this.covers(path));
    for (const { value } of hidden.flatMap((leaf) => leavesOf(unlessEncrypted(() => reveal(leaf.value)) ?? null, [])))
      if (isTelling(value)) this.#texts.add(String(value));
    this.#redactor.learn(this.#texts);

    const holders = leaves.flatMap(({ path, value }): Path[] => {
      const key = path.findIndex((segment, index) => index > 0 && typeof segment === "string" && this.#spells(segment));
      return key > 0 ? [path.slice(0, key)] : this.#isHeldBy(value) ? [path] : [];
    });
    this.#paths = operations.reduce(spread, operations.reduceRight(spread, [...this.#paths, ...holders]));
  }

  /** Whether the property is a secret, or lies within one. */
  covers(path: Pattern): boolean {
    return this.#paths.some((secret) => secret.length <= path.length && overlap(secret, path));
  }

  hidesAnyOf(ids: readonly (string | undefined)[]): boolean {
    return this.covers(["id"]) || ids.some((id) => this.#isHeldBy(id));
  }

  /** The path as far as it can be shown: the keys within a secret are secret too. */
  publicPath(path: Pattern): Pattern {
    const end = path.findIndex((_, index) => this.covers(path.slice(0, index + 1)));
    return end < 0 ? path : path.slice(0, end + 1);
  }

  mask(value: Json, path: Path): Json {
    if (isSecret(value) || this.covers(path)) return MASK;
    if (Array.isArray(value)) return value.map((item, index) => this.mask(item, [...path, index]));
    if (isObject(value)) return mapValues(value, (child, key) => this.mask(child, [...path, key]));
    // A path can lead into text, as it does in a provider's structured settings.
    return typeof value === "string" && /^\s*[[{]/.test(value) && this.#paths.some((each) => overlap(each, path))
      ? MASK
      : value;
  }

  /** Whether a plain text or number gives a secret away. */
  #isHeldBy(value: Json | undefined): boolean {
    return isTelling(value) && (this.#texts.has(String(value)) || this.#spells(String(value)));
  }

  #spells(text: string): boolean {
    return this.#redactor.redact(text) !== text;
  }
}

function isTelling(value: Json | undefined): boolean {
  return typeof value === "number" || (typeof value === "string" && value !== "");
}

function leavesOf(value: Json, path: Path): Leaf[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => leavesOf(item, [...path, index]));
  if (!isObject(value) || isSecret(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...path, key]));
}

/** A provider may reorder a list, and the twin of an encrypted item cannot be found by its value. */
function placeOf({ path, value }: Leaf): Pattern {
  return isEncrypted(value) ? path.map((segment) => (typeof segment === "number" ? ANY : segment)) : path;
}

function madeSecretBy({ set, move, copy }: Operation): Pattern[] {
  const transfer = move ?? copy;
  return (transfer?.secret ? [transfer.from, transfer.to] : set?.secret ? [set.path] : []).map(patternOf);
}

/** Whether one names the other, or something within it. */
function overlap(a: Pattern, b: Pattern): boolean {
  return a.every((segment, index) => index >= b.length || segment === ANY || b[index] === ANY || segment === b[index]);
}

/** Adds the paths to which an operation takes what is at these, and those from which it brings it. */
function spread(paths: Pattern[], { move, copy, convert }: Operation): Pattern[] {
  const transfer = move ?? copy;
  const carried = (from: Pattern, to: Pattern): Pattern[] =>
    paths.filter((path) => overlap(path, from)).map((path) => [...to, ...path.slice(from.length)]);
  const between = (a: Pattern, b: Pattern): Pattern[] => [...carried(a, b), ...carried(b, a)];
  const added = transfer ? between(patternOf(transfer.from), patternOf(transfer.to)) : [];
  if (convert) {
    const whole = patternOf(convert.path);
    const inner = paths.filter((path) => path.length > whole.length && overlap(path, whole));
    const isOfList = convert.using === "wrapList" || convert.using === "unwrapList";
    if (inner.length > 0) added.push(...(isOfList ? inner.map((path) => inOrOutOfList(path, whole.length)) : [whole]));
  }
  return distinctBy([...paths, ...added], formatPath);
}

function inOrOutOfList(path: Pattern, at: number): Pattern {
  return typeof path[at] === "string" ? path.toSpliced(at, 0, ANY) : path.toSpliced(at, 1);
}
