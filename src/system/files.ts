import { createReadStream } from "node:fs";
import { access, constants, readdir, readFile, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { ZodType } from "zod";
import { messageOf, UpgradeError } from "../core/errors.js";
import { dig, parseJson } from "../core/json.js";
import { sha256 } from "../core/text.js";
import { writeWhole } from "./write-whole.js";

export const MEGABYTE = 1024 * 1024;

/** A state is read as one string, and this is a little under the longest that Node can hold. */
export const MAX_STATE_BYTES = 500 * MEGABYTE;
export const MAX_YAML_BYTES = 2 * MEGABYTE;

/** Reads a file that the user named. Any failure is reported as bad input, with `hint` if the file is not UTF-8. */
export async function readInput(path: string, maxBytes: number, hint = "Save the file as UTF-8."): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readAtMost(path, maxBytes));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw new UpgradeError("bad-input", `${path}: not UTF-8 text`, hint);
    }
    throw new UpgradeError("bad-input", `${path}: ${isMissing(error) ? "no such file" : messageOf(error)}`);
  }
}

async function readAtMost(path: string, maxBytes: number): Promise<Buffer> {
  const requireWithinLimit = (bytes: number): void => {
    if (bytes > maxBytes) throw new Error(`larger than the limit of ${maxBytes / MEGABYTE} MB`);
  };
  const { size } = await stat(path);
  requireWithinLimit(size);
  // A pipe has no size, so it is read to one byte past the limit.
  const stream = createReadStream(path, { end: maxBytes, highWaterMark: size || undefined });
  const content = Buffer.concat(await stream.toArray());
  requireWithinLimit(content.length);
  return content;
}

function isMissing(error: unknown): boolean {
  return error instanceof Error && "code" in error && (error.code === "ENOENT" || error.code === "ENOTDIR");
}

export async function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Keeps any byte order mark, so that an edit can leave the rest of the file alone. */
export function readIfPresent(path: string): Promise<string | undefined> {
  return unlessMissing(readFile(path, "utf8"));
}

/** Returns `undefined` if the file is missing, is not JSON, or does not fit the schema. */
export async function readJsonIfValid<T>(path: string, schema: ZodType<T>): Promise<T | undefined> {
  const text = await readIfPresent(path);
  return schema.safeParse(parseJson(text ?? "")).data;
}

/**
 * Reads a file that may be edited, with any byte order mark. It must be UTF-8, or it would not survive being written
 * back.
 */
export async function readSource(file: string): Promise<string | undefined> {
  const bytes = await unlessMissing(readFile(file));
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new UpgradeError("bad-input", `${file}: not UTF-8 text`, "Save the file as UTF-8.");
  }
}

export async function namesIn(folder: string): Promise<string[]> {
  const names = await unlessMissing(readdir(folder));
  return names?.sort() ?? [];
}

export function exists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}

export async function firstExisting(paths: readonly string[]): Promise<string | undefined> {
  for (const path of paths) {
    if (await exists(path)) return path;
  }
  return undefined;
}

/** Looks for one of `names` in `folder`, then in each folder above it. */
export function findUpwards(folder: string, names: readonly string[]): Promise<string | undefined> {
  return firstExisting(ancestorsOf(folder).flatMap((ancestor) => names.map((name) => join(ancestor, name))));
}

export async function isFolder(path: string): Promise<boolean> {
  const stats = await unlessMissing(stat(path));
  return stats?.isDirectory() ?? false;
}

/** Writes the whole content or none of it, and keeps the file's mode and owner. */
export async function replaceFile(path: string, content: string | Buffer): Promise<void> {
  writeWhole(path, content);
}

export async function writePrivate(path: string, content: string | Buffer): Promise<void> {
  writeWhole(path, content, 0o600);
}

/** Fails unless a folder can be written in or, if it is not there, made. */
export async function requireWritable(folder: string): Promise<void> {
  const nearest = (await firstExisting(ancestorsOf(folder))) ?? folder;
  await access(nearest, constants.W_OK).catch(() => {
    throw new UpgradeError("system", `${nearest} cannot be written to.`, "Make it writable.");
  });
}

/**
 * Fails unless the file's folder can be written in. A file is replaced by a rename, so its own mode does not matter.
 */
export async function requireReplaceable(path: string): Promise<void> {
  const file = (await unlessMissing(realpath(path))) ?? path;
  await requireWritable(dirname(file));
}

/** Returns `null` for a file that is not there. */
export async function digestOf(path: string): Promise<string | null> {
  const content = await unlessMissing(readFile(path));
  return content ? sha256(content) : null;
}

/** The folder itself, then each one above it. */
export function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

export function isWithin(folder: string, path: string): boolean {
  const fromFolder = relative(folder, path);
  return fromFolder !== ".." && !fromFolder.startsWith(`..${sep}`) && !isAbsolute(fromFolder);
}

/** The absolute path of a file or folder that ships with upgrade-stack. `path` starts at the package's root. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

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
  if (Number(dig(json, "formatVersion")) > FORMAT_VERSION) {
    throw new UpgradeError("bad-input", `${file}: written by a later upgrade-stack`, "Use that release here.");
  }
  throw new UpgradeError("bad-input", `${file}: not a valid ${ifDamaged.what}`, ifDamaged.hint);
}
