import { statfs } from "node:fs/promises";
import { dirname, relative } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import { GIGABYTE, inUnits } from "../../system/free-space.js";
import { fromRaw } from "../../system/raw-path.js";
import type { CopyListing } from "./listing.js";

const FOLDERS_NAMED = 5;

export const DEFAULT_LIMIT_BYTES = 5 * GIGABYTE;

export interface CopyLimits {
  copyRoot: string;
  limitBytes: number;
  /** Messages give paths relative to this folder. */
  cwd: string;
  /** The project's parent folder, if that is copied because the project is in no repository. */
  copiedParent?: string;
}

/** Fails if the copy is over the limit, or if the disk cannot hold it. */
export async function requireRoom(listing: CopyListing, limits: CopyLimits): Promise<void> {
  const { copyRoot, limitBytes, cwd, copiedParent } = limits;
  const { bavail, bsize } = await statfs(copyRoot);
  const freeBytes = bavail * bsize;
  if (listing.bytes <= Math.min(limitBytes, freeBytes)) return;

  const size = `${listing.isComplete ? "" : "at least "}${inUnits(listing.bytes)}`;
  const isLimitTighter = limitBytes < freeBytes;
  const obstacle = isLimitTighter
    ? `the limit is ${inUnits(limitBytes)}`
    : `${dirname(copyRoot)} has ${inUnits(freeBytes)} free`;
  const cure = isLimitTighter ? "raise --copy-limit" : "set TMPDIR to a folder on a larger disk";
  const hints = [`Leave out what the program does not use with --copy-exclude PATH, or ${cure}.`];
  if (copiedParent) {
    hints.push(
      "The project is in no git repository, so the folders beside it are copied too.",
      `If it needs none of them, add --copy-exclude ${relative(cwd, copiedParent) || "."}, and name any exception with --copy-include PATH.`,
    );
  }
  throw new UpgradeError(
    "unsafe-start",
    `A copy of the project would take ${size}, and ${obstacle}. Its largest parts are ${nameLargestParts(listing, cwd)}.`,
    hints.join(" "),
  );
}

function nameLargestParts({ sizes }: CopyListing, cwd: string): string {
  const largest = [...sizes].sort(([, a], [, b]) => b - a).slice(0, FOLDERS_NAMED);
  return largest.map(([path, bytes]) => `${relative(cwd, fromRaw(path))} (${inUnits(bytes)})`).join(", ");
}
