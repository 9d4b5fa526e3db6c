import { readFile, rm } from "node:fs/promises";
import { UpgradeError } from "../core/errors.js";
import { replaceFile, unlessMissing } from "../system/files.js";

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Changes the given ranges and no other byte. */
export function splice(original: string, splices: readonly Splice[]): string {
  return splices
    .toSorted((a, b) => b.start - a.start)
    .reduce((text, each) => text.slice(0, each.start) + each.text + text.slice(each.end), original);
}

/** A file that may be edited, with any byte order mark. Text in another encoding would not survive being written back. */
export async function readSource(file: string): Promise<string | undefined> {
  const bytes = await unlessMissing(readFile(file));
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new UpgradeError("bad-input", `${file}: not UTF-8 text`, "Save the file as UTF-8.");
  }
}

/** Leaves alone a file that is missing, or that the edit does not change. */
export async function editFile(file: string, edit: (text: string) => string): Promise<void> {
  const text = await readSource(file);
  if (text === undefined) return;
  const edited = edit(text);
  if (edited !== text) await replaceFile(file, edited);
}

/** Undoes what `action` does to the files, whether it succeeds or not. */
export async function keepingFiles<T>(files: readonly string[], action: () => Promise<T>): Promise<T> {
  const saved = await Promise.all(files.map(async (file) => ({ file, bytes: await unlessMissing(readFile(file)) })));
  try {
    return await action();
  } finally {
    for (const { file, bytes } of saved) {
      if (!bytes) await rm(file, { force: true });
      else if (!(await unlessMissing(readFile(file)))?.equals(bytes)) await replaceFile(file, bytes);
    }
  }
}
