import { visit } from "jsonc-parser";
import { UpgradeError } from "../errors.js";
import { isObject, type Json, MAX_NESTING, nestsDeeperThan, parseJson } from "../json.js";
import { lineAndColumn } from "../text.js";
import { isSecret } from "./secrets.js";
import type { State } from "./state.js";
import { isUrn } from "./urn.js";

const KNOWN_VERSIONS: Json[] = [3, 4];

interface FieldCheck {
  /** Completes the sentence "The field must be …". */
  expected: string;
  accepts(value: Json | undefined): boolean;
}

function isText(value: Json | undefined): value is string {
  return typeof value === "string";
}

function isTextList(value: Json | undefined): boolean {
  return Array.isArray(value) && value.every(isText);
}

function optional({ expected, accepts }: FieldCheck): FieldCheck {
  return { expected, accepts: (value) => value === undefined || value === null || accepts(value) };
}

const text: FieldCheck = { expected: "a string", accepts: isText };
const flag: FieldCheck = { expected: "true or false", accepts: (value) => typeof value === "boolean" };
const urns: FieldCheck = { expected: "a list of URNs", accepts: isTextList };
const properties: FieldCheck = {
  expected: `an object whose secrets hold JSON text, at most ${MAX_NESTING} levels deep`,
  accepts: (value) => isObject(value) && !isSecret(value) && hasValidSecrets(value),
};

// The fields are checked without a schema library, which would copy every resource of a large state.
const RESOURCE_FIELDS = Object.entries<FieldCheck>({
  urn: { expected: "a URN", accepts: (value) => isText(value) && isUrn(value) },
  type: text,
  id: optional(text),
  inputs: optional(properties),
  outputs: optional(properties),
  parent: optional(text),
  provider: optional(text),
  deletedWith: optional(text),
  viewOf: optional(text),
  sourcePosition: optional(text),
  custom: optional(flag),
  delete: optional(flag),
  pendingReplacement: optional(flag),
  dependencies: optional(urns),
  replaceWith: optional(urns),
  additionalSecretOutputs: optional({ expected: "a list of names", accepts: isTextList }),
  propertyDependencies: optional({
    expected: "lists of URNs by property",
    accepts: (value) => isObject(value) && Object.values(value).every((list) => list === null || isTextList(list)),
  }),
});

/**
 * Whether every decrypted secret holds JSON, and the value is not nested too deeply. The depth includes what lies
 * within secrets, since secrets within secrets could otherwise nest without bound.
 */
function hasValidSecrets(value: Json, levelsLeft = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (levelsLeft === 0) return false;
  if (!isObject(value) || !isSecret(value)) {
    return Object.values(value).every((child) => hasValidSecrets(child, levelsLeft - 1));
  }
  if (typeof value.plaintext !== "string") return true;
  const inner = parseJson(value.plaintext);
  return inner !== undefined && hasValidSecrets(inner, levelsLeft - 1);
}

/** Reads an export. Errors name the place but quote nothing, since the text may hold secrets. */
export function parseState(json: string, source: string): State {
  const reject = (cause: string): UpgradeError =>
    new UpgradeError("bad-input", `${source}: ${cause}`, "Give the output of `pulumi stack export`.");

  const document = parseJsonFile(json, reject);
  if (isObject(document) && "checkpoint" in document) throw reject("this is a backend's checkpoint, not an export");
  if (!isObject(document) || !("deployment" in document)) throw reject('there is no "deployment" at the top');
  if (!KNOWN_VERSIONS.includes(document.version ?? null)) throw reject('"version" must be the number 3 or 4');

  const deployment = document.deployment ?? {};
  if (!isObject(deployment)) throw reject('"deployment" must be an object');
  if (!Array.isArray(deployment.pending_operations ?? [])) throw reject("deployment.pending_operations must be a list");
  const resources = deployment.resources ?? [];
  if (!Array.isArray(resources)) throw reject("deployment.resources must be a list");
  for (const [index, resource] of resources.entries()) {
    if (!isObject(resource)) throw reject(`deployment.resources[${index}] must be an object`);
    for (const [field, check] of RESOURCE_FIELDS) {
      if (check.accepts(resource[field])) continue;
      throw reject(`deployment.resources[${index}].${field} must be ${check.expected}`);
    }
  }
  return document as unknown as State;
}

/** Reads the JSON of a user's file. A cause names the place but quotes nothing, since the text may hold secrets. */
export function parseJsonFile(text: string, reject: (cause: string) => Error): Json {
  let document: Json;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw reject(text.trim() ? `not valid JSON${placeOfSyntaxError(text, error)}` : "the file is empty");
  }
  if (nestsDeeperThan(MAX_NESTING, document)) throw reject(`nested more than ${MAX_NESTING} levels deep`);
  return document;
}

function placeOfSyntaxError(text: string, error: unknown): string {
  const message = String(error);
  // Both tests are anchored, since other messages of `JSON.parse` quote the file's text, which could match them.
  if (message.startsWith("SyntaxError: Unexpected end")) return ": it ends too early";
  const position = /JSON at position (\d+)( \(line \d+ column \d+\))?$/.exec(message)?.[1];
  const offset = position ? Number(position) : firstErrorIn(text);
  if (offset === undefined) return "";
  if (offset >= text.trimEnd().length) return ": it ends too early";
  const { line, column } = lineAndColumn(text, offset);
  return ` at line ${line}, column ${column}`;
}

/** Finds the offset with a second parser, because `JSON.parse` gives no position for an unexpected token. */
function firstErrorIn(text: string): number | undefined {
  let first: number | undefined;
  const onError = (_code: number, offset: number): void => {
    first = offset;
    throw new SyntaxError();
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // The parser stops by throwing: either from `onError`, or because the nesting is too deep for it.
  }
  return first;
}
