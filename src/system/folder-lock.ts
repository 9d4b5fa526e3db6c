import fs from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { callbackify } from "node:util";
import lockfile from "proper-lockfile";
import { UpgradeError } from "../core/errors.js";
import { readJsonIfValid } from "./files.js";
import { identify, livenessOf, type ProcessIdentity, processIdentity } from "./process-identity.js";
import { hideFromGit, removeDrafts } from "./write-whole.js";

export const LOCK_NAME = ".upgrade-stack.lock";
const HOLDER_FILE = "holder.json";

/** How long a holder on another machine may go without a heartbeat. A holder on this machine is looked up instead. */
const STALE_MS = 60_000;

/**
 * The lock of `proper-lockfile` is an empty folder. With these functions in place of Node's, the folder also names its
 * holder and is hidden from git. It is filled within `mkdir`, because the library then notes its modification time.
 */
const lockFileSystem = {
  ...fs,
  mkdir: callbackify(createLock),
  rmdir: callbackify(async (lock: string) => removeLock(lock)),
  rmdirSync: removeLock,
};

async function createLock(lock: string): Promise<void> {
  const holder = await identify(process.pid);
  await mkdir(lock);
  try {
    hideFromGit(lock);
    await writeFile(join(lock, HOLDER_FILE), JSON.stringify(holder));
  } catch (error) {
    await rm(lock, { recursive: true, force: true });
    throw error;
  }
}

function removeLock(lock: string): void {
  // The holder's file goes before the .gitignore beside it, so that a kill in between leaves git nothing to add.
  fs.rmSync(join(lock, HOLDER_FILE), { force: true });
  fs.rmSync(lock, { recursive: true, force: true });
}

function holderOf(lock: string): Promise<ProcessIdentity | undefined> {
  return readJsonIfValid(join(lock, HOLDER_FILE), processIdentity);
}

function lockedError(folder: string, holder: ProcessIdentity | undefined): UpgradeError {
  const who = holder ? ` (process ${holder.pid} on ${holder.host})` : "";
  const message = `Another run of upgrade-stack${who} is at work in ${folder}.`;
  return new UpgradeError("locked", message, "Wait for it to end.");
}

/** Fails if another run holds the folder's lock, without taking the lock. */
export async function requireUnlocked(folder: string): Promise<void> {
  const lock = join(folder, LOCK_NAME);
  const holder = await holderOf(lock);
  const liveness = holder ? await livenessOf(holder) : "unknown";
  if (liveness === "gone") return;
  const isLocked = liveness === "running" || (await lockfile.check(folder, { lockfilePath: lock, stale: STALE_MS }));
  if (isLocked) throw lockedError(folder, holder);
}

/**
 * Runs `work` unless another run is at work in the folder. Work that only reads takes no lock, so that it writes
 * nothing.
 */
export async function exclusively<T>(folder: string, access: "read" | "write", work: () => Promise<T>): Promise<T> {
  if (access === "read") return requireUnlocked(folder).then(work);
  const unlock = await lockFolder(folder);
  return work().finally(unlock);
}

/** Returns the function that releases the lock. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const lock = join(folder, LOCK_NAME);
  const holder = await holderOf(lock);
  const liveness = holder && (await livenessOf(holder));
  if (liveness === "running") throw lockedError(folder, holder);
  if (liveness === "gone") await clearAbandonedLock(folder, lock);

  try {
    // A late heartbeat "compromises" the lock, which is no reason to abandon a run half way.
    const options = { lockfilePath: lock, stale: STALE_MS, fs: lockFileSystem, onCompromised: () => {} };
    const release = await lockfile.lock(folder, options);
    return () => release().catch(() => disownLock(lock));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") throw lockedError(folder, holder);
    throw error;
  }
}

/**
 * Several runs may find the dead holder at once. Only the one that removes the holder's file goes on to remove the
 * lock.
 */
async function clearAbandonedLock(folder: string, lock: string): Promise<void> {
  if (!(await tryRemoveHolderFile(lock))) return;
  removeDrafts(folder);
  removeLock(lock);
}

/** The library does not release a compromised lock, which would then block others for as long as this process lives. */
async function disownLock(lock: string): Promise<void> {
  const holder = await holderOf(lock);
  if (holder?.pid === process.pid && (await livenessOf(holder)) === "running") await tryRemoveHolderFile(lock);
}

async function tryRemoveHolderFile(lock: string): Promise<boolean> {
  try {
    await rm(join(lock, HOLDER_FILE));
    return true;
  } catch {
    return false;
  }
}
