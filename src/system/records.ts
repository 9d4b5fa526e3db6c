import type { ZodType } from "zod";
import { UpgradeError } from "../core/errors.js";
import { dig, parseJson } from "../core/json.js";
import { readIfPresent } from "./files.js";

const FORMAT_VERSION = 1;

/** Reads a JSON file that upgrade-stack has stored, if it is there. */
export async function readRecord<T>(
  file: string,
  schema: ZodType<T>,
  ifDamaged: { what: string; hint: string },
): Promise<T | undefined> {
  const text = await readIfPresent(file);
  if (text === undefined) return undefined;
  const json = parseJson(text);
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  if (Number(dig(json, "formatVersion")) > FORMAT_VERSION)
    throw new UpgradeError("bad-input", `${file}: written by a later upgrade-stack`, "Use that release here.");
  throw new UpgradeError("bad-input", `${file}: not a valid ${ifDamaged.what}`, ifDamaged.hint);
}
