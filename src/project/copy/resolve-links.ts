import { readlinkSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import { bytesOf, RAW, type RawPath } from "../../system/raw-path.js";

const UNREADABLE_CODES = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP", "EINVAL", "ENAMETOOLONG"];

/**
 * Returns `undefined` if the path has vanished, or this user cannot read it. The program could not read such a path
 * either, so a copy can do without it.
 */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (UNREADABLE_CODES.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** Linux follows at most this many links in one path. */
const MAX_LINKS = 40;

/** Where a path leads, whether or not anything exists there. */
export interface ResolvedPath {
  /** Each folder and link that the path goes through. The parent folders of each are free of links. */
  steps: RawPath[];
  end: RawPath;
  /**
   * The path has more `..` than there are folders above it. At `/` that is harmless, but it would lead out of a copy.
   */
  climbsAboveRoot: boolean;
}

/** The target of a link as it is written, or `undefined` if the path is not a link. */
export function linkTarget(path: RawPath): RawPath | undefined {
  return ifReadable(() => readlinkSync(bytesOf(path), RAW));
}

/** Follows `path` from `folder` as the kernel does. */
export function resolveLinks(
  folder: RawPath,
  path: RawPath,
  budget: { links: number } = { links: MAX_LINKS },
): ResolvedPath {
  const steps: RawPath[] = [];
  let end = isAbsolute(path) ? sep : folder;
  let climbsAboveRoot = false;
  for (const name of path.split(sep)) {
    if (name === ".." && end === sep) climbsAboveRoot = true;
    const step = join(end, name);
    steps.push(step);
    const target = linkTarget(step);
    if (target === undefined || budget.links === 0) {
      end = step;
      continue;
    }
    budget.links--;
    const behindLink = resolveLinks(end, target, budget);
    steps.push(...behindLink.steps);
    end = behindLink.end;
  }
  return { steps, end, climbsAboveRoot };
}
