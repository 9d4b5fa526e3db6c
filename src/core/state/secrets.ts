import { isObject, type Json, type JsonObject, mapValues } from "../json.js";

/** The key that marks Pulumi's special values: secrets, assets and resource references. */
export const SIGNATURE = "4dabf18193072939515e22adb298388d";
const SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270";

/** The text that reports and the engine's events show in place of a secret. */
export const MASK = "[secret]";

/** Thrown on an attempt to look inside a secret of an export that was not decrypted. */
export class EncryptedValueError extends Error {
  override readonly name = "EncryptedValueError";
}

/** Returns the result of `read`, or `undefined` if it needs a value that is encrypted. */
export function unlessEncrypted<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof EncryptedValueError) return undefined;
    throw error;
  }
}

export function isSecret(value: Json | undefined): boolean {
  return isObject(value) && value[SIGNATURE] === SECRET_SIGNATURE;
}

export function isEncrypted(value: Json | undefined): boolean {
  return isSecret(value) && typeof (value as JsonObject).plaintext !== "string";
}

/** Wraps a value as a secret, in the form that a decrypted export has. */
export function seal(value: Json): Json {
  return isSecret(value) ? value : { [SIGNATURE]: SECRET_SIGNATURE, plaintext: JSON.stringify(value) };
}

export function encrypted(ciphertext: string): Json {
  return { [SIGNATURE]: SECRET_SIGNATURE, ciphertext };
}

/** The value inside a secret, or the value itself. Secrets further down stay wrapped. */
export function unseal<T extends Json | undefined>(value: T): Json | T {
  if (!isSecret(value)) return value;
  if (isEncrypted(value)) throw new EncryptedValueError();
  return unseal<Json>(JSON.parse((value as JsonObject).plaintext as string));
}

export function containsSecret(value: Json | undefined): boolean {
  if (typeof value !== "object" || value === null) return false;
  return isSecret(value) || Object.values(value).some(containsSecret);
}

export function containsEncrypted(value: Json | undefined): boolean {
  if (typeof value !== "object" || value === null) return false;
  return isEncrypted(value) || Object.values(value).some(containsEncrypted);
}

export function replaceSecrets(value: Json, replace: (secret: Json) => Json): Json {
  if (isSecret(value)) return replace(value);
  if (Array.isArray(value)) return value.map((item) => replaceSecrets(item, replace));
  return isObject(value) ? mapValues(value, (child) => replaceSecrets(child, replace)) : value;
}

export function mask(value: Json): Json {
  return replaceSecrets(value, () => MASK);
}

/** Unwraps every secret in a value, at any depth. */
export function reveal(value: Json): Json {
  return replaceSecrets(value, (secret) => reveal(unseal(secret)));
}

/** Changes each string, within secrets too. */
export function mapTexts(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (isSecret(value)) return isEncrypted(value) ? value : seal(mapTexts(unseal(value), change));
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  return isObject(value) ? mapValues(value, (child) => mapTexts(child, change)) : value;
}

/** The strings in a value, split into those within a secret and those outside. Encrypted secrets are skipped. */
export function textsIn(value: Json): { secret: Set<string>; plain: Set<string> } {
  const texts = { secret: new Set<string>(), plain: new Set<string>() };
  const visit = (node: Json, into: Set<string>): void => {
    if (isEncrypted(node)) return;
    if (isSecret(node)) {
      visit(unseal(node), texts.secret);
    } else if (typeof node === "string") {
      into.add(node);
    } else if (typeof node === "object" && node !== null) {
      for (const child of Object.values(node)) visit(child, into);
    }
  };
  visit(value, texts.plain);
  return texts;
}

/** The strings in a value, both within and outside its secrets. */
export function allTextsIn(value: Json): string[] {
  const { secret, plain } = textsIn(value);
  return [...secret, ...plain];
}
