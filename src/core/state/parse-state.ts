import { visit } from "jsonc-parser";
import { UpgradeError } from "../errors.js";
import { isObject, type Json, MAX_NESTING, nestsDeeperThan, parseJson } from "../json.js";
import { lineAndColumn } from "../text.js";
import { isSecret } from "./secrets.js";
import type { State } from "./state.js";
import { isUrn } from "./urn.js";

const KNOWN_VERSIONS: Json[] = [3, 4];

type Check = [expected: string, holds: (value: Json | undefined) => boolean];

const isText = (value: Json | undefined): boolean => typeof value === "string";
const isTextList = (value: Json | undefined): boolean => Array.isArray(value) && value.every(isText);
const optional = ([expected, holds]: Check): Check => [expected, (value) => value == null || holds(value)];
const text: Check = ["a string", isText];
const flag: Check = ["true or false", (value) => typeof value === "boolean"];
const urns: Check = ["a list of URNs", isTextList];
const properties: Check = [
  `an object whose secrets hold JSON text, at most ${MAX_NESTING} levels deep`,
  (value) => isObject(value) && !isSecret(value) && secretsParse(value),
];

// Checked without a schema library, which would copy every resource of a large state.
const RESOURCE_FIELDS = Object.entries<Check>({
  urn: ["a URN", (value) => typeof value === "string" && isUrn(value)],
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
  additionalSecretOutputs: optional(["a list of names", isTextList]),
  propertyDependencies: optional([
    "lists of URNs by property",
    (value) => isObject(value) && Object.values(value).every((list) => list === null || isTextList(list)),
  ]),
});

/** Levels count on through a secret, or secrets within secrets could nest without bound. */
function secretsParse(value: Json, levels = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (levels === 0) return false;
  if (!isObject(value) || !isSecret(value)) return Object.values(value).every((each) => secretsParse(each, levels - 1));
  if (typeof value.plaintext !== "string") return true;
  const inner = parseJson(value.plaintext);
  return inner !== undefined && secretsParse(inner, levels - 1);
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
    for (const [field, [expected, holds]] of RESOURCE_FIELDS) {
      if (!holds(resource[field])) throw reject(`deployment.resources[${index}].${field} must be ${expected}`);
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
  // Anchored, since other messages quote the text.
  if (message.startsWith("SyntaxError: Unexpected end")) return ": it ends too early";
  const stated = /JSON at position (\d+)( \(line \d+ column \d+\))?$/.exec(message)?.[1];
  const offset = stated ? Number(stated) : firstErrorIn(text);
  if (offset === undefined) return "";
  if (offset >= text.trimEnd().length) return ": it ends too early";
  const { line, column } = lineAndColumn(text, offset);
  return ` at line ${line}, column ${column}`;
}

/** For an unexpected token, `JSON.parse` gives no position. */
function firstErrorIn(text: string): number | undefined {
  let first: number | undefined;
  const onError = (_code: number, offset: number): void => {
    first = offset;
    throw new SyntaxError();
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // Either the first error, or nesting too deep to follow.
  }
  return first;
}
