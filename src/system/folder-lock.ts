import fs from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { callbackify } from "node:util";
import lockfile from "proper-lockfile";
import { UpgradeError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { firstExisting, readIfPresent } from "./files.js";
import { identify, livenessOf, type ProcessIdentity, processIdentity } from "./process-identity.js";
import { hideFromGit, removeDrafts } from "./write-whole.js";

export const LOCK_NAME = ".upgrade-stack.lock";
const HOLDER_FILE = "holder.json";

/** How long a holder on another machine may stay silent. One on this machine is simply looked up. */
const STALE_MS = 60_000;

const WHOLE = { recursive: true, force: true };

/** The library's lock is an empty folder. Ours names its holder and hides from git, before the library notes its time. */
const withContents = {
  ...fs,
  mkdir: callbackify(async (lock: string) => {
    await mkdir(lock);
    try {
      hideFromGit(lock);
      await writeFile(join(lock, HOLDER_FILE), JSON.stringify(identify(process.pid)));
    } catch (error) {
      await rm(lock, WHOLE);
      throw error;
    }
  }),
  rmdir: callbackify(async (lock: string) => removeLock(lock)),
  rmdirSync: removeLock,
};

/** The holder's record goes first, while git still ignores it. */
function removeLock(lock: string): void {
  for (const path of [join(lock, HOLDER_FILE), lock]) fs.rmSync(path, WHOLE);
}

/** Earlier releases keep the record beside the lock. */
async function holderOf(lock: string): Promise<{ record?: string; holder?: ProcessIdentity }> {
  const record = await firstExisting([join(lock, HOLDER_FILE), `${lock}.json`]);
  const text = record && (await readIfPresent(record));
  return { record, holder: processIdentity.safeParse(parseJson(text ?? "")).data };
}

function busy(folder: string, holder: ProcessIdentity | undefined): UpgradeError {
  const who = holder ? ` (process ${holder.pid} on ${holder.host})` : "";
  const message = `Another run of upgrade-stack${who} is at work in ${folder}.`;
  return new UpgradeError("locked", message, "Wait for it to end.");
}

/** For commands that only read, and so take no lock. */
export async function requireUnlocked(folder: string): Promise<void> {
  const lockfilePath = join(folder, LOCK_NAME);
  const { holder } = await holderOf(lockfilePath);
  const liveness = holder ? livenessOf(holder) : "unknown";
  if (liveness === "gone") return;
  if (liveness === "running" || (await lockfile.check(folder, { lockfilePath, stale: STALE_MS })))
    throw busy(folder, holder);
}

/** Runs that share a lockfile exclude each other. One that only reads takes no lock, so that it writes nothing. */
export async function exclusively<T>(folder: string, access: "read" | "write", work: () => Promise<T>): Promise<T> {
  if (access === "read") return requireUnlocked(folder).then(work);
  const unlock = await lockFolder(folder);
  return work().finally(unlock);
}

/** Returns the function that releases the lock. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const lockfilePath = join(folder, LOCK_NAME);
  const { record, holder } = await holderOf(lockfilePath);
  const liveness = holder && livenessOf(holder);
  if (liveness === "running") throw busy(folder, holder);
  // Only the one who removes the dead holder's record may remove its lock.
  if (record && liveness === "gone" && (await succeeds(rm(record)))) {
    removeDrafts(folder);
    removeLock(lockfilePath);
  }

  const release = await lockfile
    // A late heartbeat is no reason to abandon a run half way.
    .lock(folder, { lockfilePath, stale: STALE_MS, fs: withContents, onCompromised: () => {} })
    .catch((error: NodeJS.ErrnoException) => Promise.reject(error.code === "ELOCKED" ? busy(folder, holder) : error));
  await rm(`${lockfilePath}.json`, { force: true });
  return async () => {
    if (await succeeds(release())) return;
    // The library gives up on a lock whose heartbeat was late, but the record would go on naming a live process.
    const now = await holderOf(lockfilePath);
    if (now.record && now.holder?.pid === process.pid && livenessOf(now.holder) === "running")
      await succeeds(rm(now.record));
  };
}

function succeeds(action: Promise<void>): Promise<boolean> {
  return action.then(
    () => true,
    () => false,
  );
}
