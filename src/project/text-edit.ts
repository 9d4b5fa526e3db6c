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
  return splices
    .toSorted((a, b) => b.start - a.start)
    .reduce((text, each) => text.slice(0, each.start) + each.text + text.slice(each.end), original);
}

/** Leaves alone a file that is missing, or that the edit does not change. */
export async function editFile(file: string, edit: (text: string) => string): Promise<void> {
  const text = await readSource(file);
  if (text === undefined) return;
  const edited = edit(text);
  if (edited !== text) await replaceFile(file, edited);
}

/** A package manager writes in place, and so fails on a read-only file. Each has its mode again afterwards. */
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
    for (const { file, bytes } of saved) {
      if (!bytes) await rm(file, { force: true });
      else if (!(await unlessMissing(readFile(file)))?.equals(bytes)) await replaceFile(file, bytes);
    }
  }
}
