import { chmod, readFile, rm, stat } from "node:fs/promises";
import { readSource, replaceFile, unlessMissing } from "../system/files.js";

const OWNER_WRITES = 0o200;

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Changes the given ranges and no other byte. */
export function splice(original: string, splices: readonly Splice[]): string {
  // Working from the end keeps the offsets of the remaining splices valid.
  const lastFirst = splices.toSorted((a, b) => b.start - a.start);
  let edited = original;
  for (const { start, end, text } of lastFirst) edited = edited.slice(0, start) + text + edited.slice(end);
  return edited;
}

/** Leaves alone a file that is missing, or that the edit does not change. */
export async function editFile(file: string, edit: (text: string) => string): Promise<void> {
  const text = await readSource(file);
  if (text === undefined) return;
  const edited = edit(text);
  if (edited !== text) await replaceFile(file, edited);
}

/** Makes read-only files writable while `action` runs. A package manager writes in place, and would fail on them. */
export async function whileWritable<T>(files: readonly string[], action: () => Promise<T>): Promise<T> {
  const readOnly: { file: string; mode: number }[] = [];
  for (const file of files) {
    const mode = (await unlessMissing(stat(file)))?.mode;
    if (mode !== undefined && !(mode & OWNER_WRITES)) readOnly.push({ file, mode });
  }
  try {
    for (const { file, mode } of readOnly) await chmod(file, mode | OWNER_WRITES);
    return await action();
  } finally {
    for (const { file, mode } of readOnly) await unlessMissing(chmod(file, mode));
  }
}

/** Undoes what `action` does to the files, whether it succeeds or not. */
export async function keepingFiles<T>(files: readonly string[], action: () => Promise<T>): Promise<T> {
  const saved = await Promise.all(files.map(async (file) => ({ file, bytes: await unlessMissing(readFile(file)) })));
  try {
    return await action();
  } finally {
    for (const { file, bytes } of saved) await restoreContent(file, bytes);
  }
}

/** `bytes` is `undefined` for a file that did not exist. */
async function restoreContent(file: string, bytes: Buffer | undefined): Promise<void> {
  if (!bytes) return rm(file, { force: true });
  const current = await unlessMissing(readFile(file));
  if (!current?.equals(bytes)) await replaceFile(file, bytes);
}
