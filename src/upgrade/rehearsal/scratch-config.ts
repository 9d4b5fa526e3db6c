import pLimit from "p-limit";
import type { Session } from "../../actions/open-project.js";
import { dig, isObject, type Json, type JsonObject, objectOr } from "../../core/json.js";
import type { InspectedStack } from "../../pulumi/backend.js";
import type { StackStore } from "../../pulumi/stack-store.js";
import { copyOfConfig } from "../config-copy.js";

/** Each is a CLI process that mostly derives a key. */
const SECRETS_AT_ONCE = 4;

type Encrypt = (plaintext: string) => Promise<string>;

/**
 * A stack's config with its secrets under another key, parted into what its file sets and what it inherits.
 * Structured values keep their shape, which patches and the project's config schema rely on.
 */
export async function reencryptConfig(
  session: Session,
  stack: InspectedStack,
  inFile: Json | undefined,
  to: { store: StackStore; key: Partial<JsonObject> },
): Promise<{ written: JsonObject; inherited: JsonObject }> {
  const limit = pLimit(SECRETS_AT_ONCE);
  const encrypt: Encrypt = (plaintext) =>
    session.background(
      limit(async () => to.store.encrypt(await copyOfConfig(session, "key.yaml", JSON.stringify(to.key)), plaintext)),
    );
  const byFullKey = new Map(
    Object.entries(objectOr(inFile)).map(([key, value]) => [fullKey(session.project.name, key), value]),
  );

  const entries = await session.all(
    Object.entries(stack.config).map(async ([key, { value, objectValue, secret }]): Promise<[string, Json]> => {
      const written = byFullKey.get(key);
      const structured = objectValue as Json | undefined;
      if (secret) return [key, await sealed(structured ?? value, written, encrypt)];
      // The listing makes text of numbers and booleans.
      const isTyped = written !== undefined && JSON.stringify(written) === value;
      return [key, structured ?? (isTyped ? written : value)];
    }),
  );
  return {
    written: Object.fromEntries(entries.filter(([key]) => byFullKey.has(key))),
    inherited: Object.fromEntries(entries.filter(([key]) => !byFullKey.has(key))),
  };
}

/** Pulumi reads `size` as `project:size`, and `aws:config:region` as `aws:region`. */
function fullKey(project: string, key: string): string {
  return key.includes(":") ? key.replace(/^([^:]+):config:/, "$1:") : `${project}:${key}`;
}

/** The listing does not say which parts of a value are secret, so only text that the file has in clear stays so. */
async function sealed(value: Json, written: Json | undefined, encrypt: Encrypt): Promise<Json> {
  if (typeof value === "string") return value === written ? value : { secure: await encrypt(value) };
  if (Array.isArray(value)) {
    const items = Array.isArray(written) ? written : [];
    return Promise.all(value.map((item, index) => sealed(item, items[index], encrypt)));
  }
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(async ([key, item]) => [
    key,
    await sealed(item, dig(written, key), encrypt),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}
