import { createHash, scryptSync } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { dig, isEmpty, isObject, type Json, parseJson } from "../json.js";
import { isSecret, unseal } from "./secrets.js";
import { asJson, type Resource, resourcesOf, type State, withResources } from "./state.js";

/**
 * A hash of a decrypted state. An export's bytes cannot serve, because every import encrypts afresh. The hash is stored
 * on disk, so it is salted and slow to compute. Otherwise it would let someone test guesses at the secrets.
 */
export function fingerprint(state: State, salt: string): string {
  const content = [asJson(resourcesOf(state)), state.deployment?.pending_operations?.length ?? 0];
  const digest = createHash("sha256").update(JSON.stringify(content, canonical)).digest();
  return scryptSync(digest, salt, 32).toString("hex");
}

function canonical(_key: string, value: Json): Json {
  if (isSecret(value)) return { secret: unseal(value) };
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The state as an import is expected to store it: the CLI leaves out a resource's empty fields. */
export function asImported(state: State): State {
  return withResources(state, resourcesOf(state).map(withoutEmptyFields));
}

function withoutEmptyFields(resource: Resource): Resource {
  const fields = Object.entries(resource).filter(([, value]) => !isEmpty(value));
  return Object.fromEntries(fields) as Resource;
}

/** Whether two decrypted states have the same resources, apart from the bookkeeping that every refresh changes. */
export function hasSameContent(first: State, second: State): boolean {
  const contentOf = (state: State): unknown[] => resourcesOf(asImported(state)).map(withoutBookkeeping);
  return isDeepStrictEqual(contentOf(first), contentOf(second));
}

/** A refresh sets the time of change, and drops the entries of the properties that depend on nothing. */
function withoutBookkeeping({ propertyDependencies = {}, ...resource }: Resource): unknown {
  const dependent = Object.entries(propertyDependencies).filter(([, urns]) => !isEmpty(urns));
  return { ...resource, modified: "", propertyDependencies: Object.fromEntries(dependent) };
}

/** Whether two exports, secrets encrypted, hold the same state. */
export function isSameExport(first: string, second: string): boolean {
  return first === second || timeless(first) === timeless(second);
}

/** An export without the time in its manifest, which says only when it was saved. */
export function timeless(text: string): string {
  const document = parseJson(text);
  const manifest = dig(document, "deployment", "manifest");
  if (!isObject(manifest)) return text;
  delete manifest.time;
  return JSON.stringify(document);
}
