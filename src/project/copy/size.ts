import { statfs } from "node:fs/promises";
import { dirname, relative } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import { MEGABYTE } from "../../system/files.js";
import type { Listing } from "./listing.js";
import { fromRaw } from "./raw-path.js";

const GIGABYTE = 1024 * MEGABYTE;
const FOLDERS_NAMED = 5;

export const DEFAULT_LIMIT_BYTES = 5 * GIGABYTE;

export interface CopyLimits {
  copyRoot: string;
  limitBytes: number;
  /** Paths are named from here. */
  cwd: string;
  /** The folder around a project that has no repository. */
  surroundings?: string;
}

/** Stops a copy that is over the limit, or that the disk cannot hold. */
export async function requireRoom(
  listing: Listing,
  { copyRoot, limitBytes, cwd, surroundings }: CopyLimits,
): Promise<void> {
  const { bavail, bsize } = await statfs(copyRoot);
  const freeBytes = bavail * bsize;
  if (listing.bytes <= Math.min(limitBytes, freeBytes)) return;

  const largest = [...listing.sizes].sort(([, a], [, b]) => b - a).slice(0, FOLDERS_NAMED);
  const named = largest.map(([path, bytes]) => `${relative(cwd, fromRaw(path))} (${inUnits(bytes)})`);
  const size = `${listing.isComplete ? "" : "at least "}${inUnits(listing.bytes)}`;
  const [obstacle, cure] =
    limitBytes < freeBytes
      ? [`the limit is ${inUnits(limitBytes)}`, "raise --copy-limit"]
      : [`${dirname(copyRoot)} has ${inUnits(freeBytes)} free`, "set TMPDIR to a folder on a larger disk"];
  const hints = [`Leave out what the program does not use with --copy-exclude PATH, or ${cure}.`];
  if (surroundings) {
    hints.push(
      "The project is in no git repository, so the folders beside it are copied too.",
      `If it needs none of them, add --copy-exclude ${relative(cwd, surroundings) || "."}, and name any exception with --copy-include PATH.`,
    );
  }
  throw new UpgradeError(
    "unsafe-start",
    `A copy of the project would take ${size}, and ${obstacle}. Its largest parts are ${named.join(", ")}.`,
    hints.join(" "),
  );
}

function inUnits(bytes: number): string {
  return bytes < GIGABYTE ? `${+(bytes / MEGABYTE).toFixed(1)} MB` : `${+(bytes / GIGABYTE).toFixed(1)} GB`;
}
