import { readlinkSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";

/** A path with one character for each byte, since a file's name need not be UTF-8. `node:path` works on it as usual. */
export type RawPath = string;

export const RAW = "latin1";

export const toRaw = (path: string): RawPath => Buffer.from(path).toString(RAW);

/** For people. */
export const fromRaw = (path: RawPath): string => bytesOf(path).toString();

/** For `node:fs`. */
export const bytesOf = (path: RawPath): Buffer => Buffer.from(path, RAW);

const OUT_OF_REACH = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP", "EINVAL", "ENAMETOOLONG"];

/** What has just vanished, or what this user cannot read, the program could not read either. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (OUT_OF_REACH.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** Linux gives up after as many. */
const MAX_LINKS = 40;

/** Where a path leads, whether or not anything is there. */
export interface ResolvedPath {
  /** Each folder and link that it passes, with no link among the parents of any. */
  steps: RawPath[];
  end: RawPath;
  /** It has more `..` than there are folders above it, and so would climb out of a copy. */
  passesRoot: boolean;
}

export function linkText(path: RawPath): RawPath | undefined {
  return ifReadable(() => readlinkSync(bytesOf(path), RAW));
}

/** Follows `path` from `folder` as the kernel does. */
export function resolveLinks(
  folder: RawPath,
  path: RawPath,
  links: { left: number } = { left: MAX_LINKS },
): ResolvedPath {
  const way: ResolvedPath = { steps: [], end: isAbsolute(path) ? sep : folder, passesRoot: false };
  for (const name of path.split(sep)) {
    way.passesRoot ||= name === ".." && way.end === sep;
    const step = join(way.end, name);
    const text = linkText(step);
    const onward = text !== undefined && links.left-- > 0 ? resolveLinks(way.end, text, links) : undefined;
    way.steps.push(step, ...(onward?.steps ?? []));
    way.end = onward?.end ?? step;
  }
  return way;
}
