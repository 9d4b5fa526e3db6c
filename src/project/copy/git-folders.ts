import { basename } from "node:path";
import type { RawPath } from "./raw-path.js";

/** A file in which git keeps the path of another of its folders. */
export interface GitPointer {
  prefix: string;
  path: RawPath;
  /** False for the way back to a linked worktree, which git can do without. */
  isNeeded: boolean;
}

export function isGitFolder(names: readonly string[]): boolean {
  return (
    names.includes("HEAD") && (names.includes("commondir") || ["objects", "refs"].every((name) => names.includes(name)))
  );
}

/** Another process's lock would stop git in the copy, and LFS fills its store again from the files. */
export function isTransientInGit(name: string): boolean {
  return name.endsWith(".lock") || name === "lfs";
}

export function mayBePointer(file: RawPath, isInGitFolder: boolean): boolean {
  return basename(file) === ".git" || (isInGitFolder && ["commondir", "gitdir"].includes(basename(file)));
}

export function pointerIn(file: RawPath, text: string): GitPointer | undefined {
  const prefix = basename(file) === ".git" ? "gitdir: " : "";
  if (!text.startsWith(prefix)) return undefined;
  return { prefix, path: text.slice(prefix.length).replace(/[\r\n]+$/, ""), isNeeded: basename(file) !== "gitdir" };
}

/** A repository's config, with an absolute `core.worktree` moved below `copyRoot`. */
export function withWorktreeBelow(copyRoot: RawPath, config: string): string {
  const quoted = `"${copyRoot.replace(/["\\]/g, "\\$&")}"`;
  return config.replace(/(?<=(?:^|\])[ \t]*worktree[ \t]*=[ \t]*)(?="?\/)/gim, () => quoted);
}
