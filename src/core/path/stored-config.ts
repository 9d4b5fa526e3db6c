import { isDeepStrictEqual } from "node:util";
import { dig, type Json, type JsonObject, mapValues, objectOr, own, parseJson } from "../json.js";
import type { StackConfig } from "../state/credentials.js";
import type { State } from "../state/state.js";
import { configAlongPath } from "./config-along-path.js";
import type { Bump, Hop } from "./hops.js";

/** Config that Pulumi Cloud keeps in an environment: `remote` for `--remote-config`, `managed` for `--esc-config`. */
export interface StoredConfig {
  kind: "remote" | "managed";
  /** `org/project/name` */
  environment: string;
}

/** An edit that the patches of a path would make to one key. It never contains a secret's value. */
export type KeyEdit = { key: string } & (
  | { action: "set"; value: Json }
  | { action: "copy-secret"; from: string }
  | { action: "remove" }
  // The new value has a secret somewhere inside it.
  | { action: "by-hand" }
);

export interface StoredConfigEdits {
  /** The id and reason of each patch that is due. */
  reasons: string[];
  /** Keys are written before any is removed, so that no value is lost if the user stops half way. */
  edits: KeyEdit[];
  /** Whether a patch would have had to read a secret, and so has no edits. */
  isPartial: boolean;
}

export function storedConfigEdits(
  config: StackConfig,
  upgrade: { start: State; bumps: readonly Bump[] },
  hops: readonly Hop[],
): StoredConfigEdits {
  // Each secret gets its own key in place of its ciphertext, so the patched config shows where it was moved from.
  const before: JsonObject = mapValues(config, ({ value, objectValue, secret }, key) => {
    if (secret) return { secure: key };
    return (objectValue as Json | undefined) ?? value;
  });
  const patched = configAlongPath({ name: "", text: JSON.stringify({ config: before }) }, upgrade, hops);
  const after = objectOr(dig(parseJson(patched.text ?? ""), "config"));

  const edits: KeyEdit[] = [];
  for (const [key, value] of Object.entries(after)) {
    if (!isDeepStrictEqual(value, own(before, key))) edits.push(editThatWrites(key, value));
  }
  for (const key of Object.keys(before)) {
    if (!(key in after)) edits.push({ key, action: "remove" });
  }
  const reasons = [...patched.applied, ...patched.unapplied].map(({ id, reason }) => `${id}: ${reason}`);
  return { reasons: [...new Set(reasons)], edits, isPartial: patched.unapplied.length > 0 };
}

function editThatWrites(key: string, value: Json): KeyEdit {
  const from = dig(value, "secure");
  if (typeof from === "string") return { key, action: "copy-secret", from };
  const hasSecretInside = JSON.stringify(value).includes('{"secure":');
  return hasSecretInside ? { key, action: "by-hand" } : { key, action: "set", value };
}
