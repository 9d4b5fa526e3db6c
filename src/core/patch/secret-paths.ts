import { distinctBy } from "../collections.js";
import { isObject, type Json, type JsonObject, mapValues } from "../json.js";
import type { Operands, Operation } from "../rules/operations.js";
import { ANY, formatPath, type Path, type Pattern, patternOf } from "../state/property-path.js";
import { Redactor } from "../state/redactor.js";
import { containsSecret, isEncrypted, isSecret, MASK, reveal, unlessEncrypted } from "../state/secrets.js";
import { type Resource, SIDES } from "../state/state.js";

type ResourceForm = Pick<Resource, "inputs" | "outputs" | "additionalSecretOutputs">;

/** A scalar, or a whole secret, and where it lies. */
interface LocatedValue {
  path: Path;
  value: Json;
}

/**
 * The properties of one resource that a report may not show. Besides its secrets, these are the places where the state
 * holds a secret in plain text: the input of a secret output, a value that contains a secret, and a value that a patch
 * will make secret. A path applies to inputs and outputs alike.
 */
export class SecretPaths {
  #paths: Pattern[] = [];
  readonly #texts: Set<string>;
  readonly #redactor = new Redactor();

  /**
   * `forms` are the resource before and after an edit. `operations` are those of every patch for its type, in order.
   * `otherSecrets` come from other resources.
   */
  constructor(
    forms: readonly ResourceForm[] = [],
    operations: readonly Operation[] = [],
    otherSecrets: readonly string[] = [],
  ) {
    this.#texts = new Set(otherSecrets);
    const sides = forms.flatMap((form) => SIDES.map((side): JsonObject => form[side] ?? {}));
    const secretOutputs = forms.flatMap((form) => form.additionalSecretOutputs ?? []).map((name) => [name]);
    const declared = [...secretOutputs, ...operations.flatMap(madeSecretBy)];
    if (declared.length === 0 && otherSecrets.length === 0 && !sides.some(containsSecret)) return;

    const values = sides.flatMap((side) => valuesIn(side, []));
    const secrets = values.filter(({ value }) => isSecret(value));
    this.#paths = [...declared, ...secrets.map(patternFor)];
    this.#learnTexts(values.filter(({ path }) => this.covers(path)));

    const copies = values.flatMap((value) => this.#pathsThatRepeatSecret(value));
    // A secret is followed back through the operations to where it came from, and then forward to where it goes.
    const withOrigins = operations.reduceRight(followOperation, [...this.#paths, ...copies]);
    this.#paths = operations.reduce(followOperation, withOrigins);
  }

  /** Whether the property is a secret, or lies within one. */
  covers(path: Pattern): boolean {
    return this.#paths.some((secret) => secret.length <= path.length && overlap(secret, path));
  }

  hidesAnyOf(ids: readonly (string | undefined)[]): boolean {
    return this.covers(["id"]) || ids.some((id) => this.#revealsSecret(id));
  }

  /**
   * The part of the path that a report may show. It ends at a secret, because the keys within a secret are secret too.
   */
  publicPath(path: Pattern): Pattern {
    const end = path.findIndex((_, index) => this.covers(path.slice(0, index + 1)));
    return end < 0 ? path : path.slice(0, end + 1);
  }

  mask(value: Json, path: Path): Json {
    if (isSecret(value) || this.covers(path)) return MASK;
    if (Array.isArray(value)) return value.map((item, index) => this.mask(item, [...path, index]));
    if (isObject(value)) return mapValues(value, (child, key) => this.mask(child, [...path, key]));
    // A secret's path can lead into JSON text, as it does in a provider's structured settings.
    const isJsonText = typeof value === "string" && /^\s*[[{]/.test(value);
    return isJsonText && this.#paths.some((secret) => overlap(secret, path)) ? MASK : value;
  }

  #learnTexts(secrets: readonly LocatedValue[]): void {
    for (const secret of secrets) {
      const content = unlessEncrypted(() => reveal(secret.value)) ?? null;
      for (const { value } of valuesIn(content, [])) {
        if (isTextOrNumber(value)) this.#texts.add(String(value));
      }
    }
    this.#redactor.learn(this.#texts);
  }

  /**
   * The path to hide if the value repeats a secret. If a key on its path does, the whole map with that key is hidden.
   */
  #pathsThatRepeatSecret({ path, value }: LocatedValue): Path[] {
    const secretKey = path.findIndex((key, index) => index > 0 && typeof key === "string" && this.#containsSecret(key));
    if (secretKey > 0) return [path.slice(0, secretKey)];
    return this.#revealsSecret(value) ? [path] : [];
  }

  #revealsSecret(value: Json | undefined): boolean {
    if (!isTextOrNumber(value)) return false;
    return this.#texts.has(String(value)) || this.#containsSecret(String(value));
  }

  #containsSecret(text: string): boolean {
    return this.#redactor.redact(text) !== text;
  }
}

/** Booleans, null and empty text are too common to give a secret away. */
function isTextOrNumber(value: Json | undefined): boolean {
  return typeof value === "number" || (typeof value === "string" && value !== "");
}

function valuesIn(value: Json, path: Path): LocatedValue[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => valuesIn(item, [...path, index]));
  if (!isObject(value) || isSecret(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([key, child]) => valuesIn(child, [...path, key]));
}

/**
 * A provider may reorder a list, and the plain copy of an encrypted secret cannot be found by its value. So for an
 * encrypted secret, the same property of every item of the list is hidden.
 */
function patternFor({ path, value }: LocatedValue): Pattern {
  if (!isEncrypted(value)) return path;
  return path.map((segment) => (typeof segment === "number" ? ANY : segment));
}

function madeSecretBy({ set, move, copy }: Operation): Pattern[] {
  const transfer = move ?? copy;
  if (transfer?.secret) return [patternOf(transfer.from), patternOf(transfer.to)];
  return set?.secret ? [patternOf(set.path)] : [];
}

/** Whether one pattern matches the other, or something within it. */
function overlap(a: Pattern, b: Pattern): boolean {
  return a.every((segment, index) => index >= b.length || segment === ANY || b[index] === ANY || segment === b[index]);
}

/** Adds to the paths of secrets those to which the operation takes a secret, and those from which it brings one. */
function followOperation(paths: Pattern[], { move, copy, convert }: Operation): Pattern[] {
  const transfer = move ?? copy;
  const followed = [...paths];
  if (transfer) {
    const from = patternOf(transfer.from);
    const to = patternOf(transfer.to);
    followed.push(...afterTransfer(paths, from, to), ...afterTransfer(paths, to, from));
  }
  if (convert) followed.push(...afterConversion(paths, convert));
  return distinctBy(followed, formatPath);
}

function afterTransfer(paths: readonly Pattern[], from: Pattern, to: Pattern): Pattern[] {
  return paths.filter((path) => overlap(path, from)).map((path) => [...to, ...path.slice(from.length)]);
}

/** A secret can be followed into or out of a list. After any other conversion, the whole converted value is hidden. */
function afterConversion(paths: readonly Pattern[], conversion: Operands<"convert">): Pattern[] {
  const converted = patternOf(conversion.path);
  const within = paths.filter((path) => path.length > converted.length && overlap(path, converted));
  if (within.length === 0) return [];
  const isOfList = conversion.using === "wrapList" || conversion.using === "unwrapList";
  return isOfList ? within.map((path) => toggleListIndex(path, converted.length)) : [converted];
}

/** Inserts a list index at this position of the path, or removes the one that is there. */
function toggleListIndex(path: Pattern, position: number): Pattern {
  return typeof path[position] === "string" ? path.toSpliced(position, 0, ANY) : path.toSpliced(position, 1);
}
