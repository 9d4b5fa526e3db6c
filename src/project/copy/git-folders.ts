import { basename } from "node:path";
import type { RawPath } from "../../system/raw-path.js";

/** The content of a file in which git keeps the path of another of its folders: `.git`, `commondir` or `gitdir`. */
export interface GitPointer {
  /** The text before the path. */
  prefix: string;
  path: RawPath;
  /** False for the pointer from a repository to one of its linked worktrees, since git works without that folder. */
  isNeeded: boolean;
}

export function isGitFolder(names: readonly string[]): boolean {
  const isOfLinkedWorktree = names.includes("commondir");
  const hasHistory = names.includes("objects") && names.includes("refs");
  return names.includes("HEAD") && (isOfLinkedWorktree || hasHistory);
}

/**
 * For a name in a git folder. Another process's lock would stop git in the copy, and LFS refills its store from the
 * files.
 */
export function isNeedlessInCopy(name: string): boolean {
  return name.endsWith(".lock") || name === "lfs";
}

export function mayBePointer(file: RawPath, isInGitFolder: boolean): boolean {
  const name = basename(file);
  if (name === ".git") return true;
  return isInGitFolder && (name === "commondir" || name === "gitdir");
}

export function pointerIn(file: RawPath, text: string): GitPointer | undefined {
  const prefix = basename(file) === ".git" ? "gitdir: " : "";
  if (!text.startsWith(prefix)) return undefined;
  const path = text.slice(prefix.length).replace(/[\r\n]+$/, "");
  return { prefix, path, isNeeded: basename(file) !== "gitdir" };
}

/** Matches the position just before an absolute path that is the value of `worktree`. */
const BEFORE_WORKTREE_PATH = /(?<=(?:^|\])[ \t]*worktree[ \t]*=[ \t]*)(?="?\/)/gim;

/** Returns a repository's config, with an absolute `core.worktree` moved below `copyRoot`. */
export function withWorktreeBelow(copyRoot: RawPath, config: string): string {
  const quoted = `"${copyRoot.replace(/["\\]/g, "\\$&")}"`;
  return config.replace(BEFORE_WORKTREE_PATH, () => quoted);
}
