import { readlinkSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import { bytesOf, ifReadable, RAW, type RawPath } from "./raw-path.js";

/** Linux gives up after as many. */
const MAX_LINKS = 40;

/** Where a path leads, whether or not anything is there. */
export interface Way {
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
export function wayFrom(folder: RawPath, path: RawPath, links: { left: number } = { left: MAX_LINKS }): Way {
  const way: Way = { steps: [], end: isAbsolute(path) ? sep : folder, passesRoot: false };
  for (const name of path.split(sep)) {
    way.passesRoot ||= name === ".." && way.end === sep;
    const step = join(way.end, name);
    const text = linkText(step);
    const onward = text !== undefined && links.left-- > 0 ? wayFrom(way.end, text, links) : undefined;
    way.steps.push(step, ...(onward?.steps ?? []));
    way.end = onward?.end ?? step;
  }
  return way;
}
