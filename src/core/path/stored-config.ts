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

/** What the patches of a path would do to one key. None holds a secret's value. */
export type KeyEdit = { key: string } & (
  | { action: "set"; value: Json }
  | { action: "copy-secret"; from: string }
  | { action: "remove" }
  // The new value has a secret somewhere inside it.
  | { action: "by-hand" }
);

export interface StoredConfigEdits {
  /** Of the patches that are due. */
  reasons: string[];
  /** In an order that loses nothing if it is cut short. */
  edits: KeyEdit[];
  /** Whether a patch would have had to read a secret, and so has no edits. */
  isPartial: boolean;
}

export function storedConfigEdits(
  config: StackConfig,
  upgrade: { start: State; bumps: readonly Bump[] },
  hops: readonly Hop[],
): StoredConfigEdits {
  // A secret stands for itself by its key, which shows where it has moved to.
  const before: JsonObject = mapValues(config, ({ value, objectValue, secret }, key) =>
    secret ? { secure: key } : ((objectValue as Json | undefined) ?? value),
  );
  const patched = configAlongPath({ name: "", text: JSON.stringify({ config: before }) }, upgrade, hops);
  const after = objectOr(dig(parseJson(patched.text ?? ""), "config"));
  const changed = Object.entries(after).filter(([key, value]) => !isDeepStrictEqual(value, own(before, key)));
  const written = changed.map(([key, value]): KeyEdit => {
    const from = dig(value, "secure");
    if (typeof from === "string") return { key, action: "copy-secret", from };
    return JSON.stringify(value).includes('{"secure":') ? { key, action: "by-hand" } : { key, action: "set", value };
  });
  const removed = Object.keys(before).flatMap((key): KeyEdit[] => (key in after ? [] : [{ key, action: "remove" }]));
  return {
    reasons: [...new Set([...patched.applied, ...patched.unapplied].map(({ id, reason }) => `${id}: ${reason}`))],
    edits: [...written, ...removed],
    isPartial: patched.unapplied.length > 0,
  };
}
