import { createHash, scryptSync } from "node:crypto";
import { isObject, type Json } from "../json.js";
import { isSecret, unseal } from "./secrets.js";
import { asJson, resourcesOf, type State } from "./state.js";

/**
 * Identifies a decrypted state however it is encrypted; every import encrypts afresh. It is stored, so it is salted
 * and slow to compute, or it would let someone test guesses at the secrets.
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
