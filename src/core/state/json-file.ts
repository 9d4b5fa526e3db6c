import { visit } from "jsonc-parser";
import { type Json, MAX_NESTING, nestsDeeperThan } from "../json.js";
import { lineAndColumn } from "../text.js";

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
