import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { UpgradeError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { readIfPresent } from "./files.js";
import { identify, livenessOf, type ProcessIdentity, processIdentity } from "./process-identity.js";

export const LOCK_NAME = ".upgrade-stack.lock";

/** How long a holder on another machine may stay silent. One on this machine is simply looked up. */
const STALE_MS = 60_000;

function placesIn(folder: string): { lock: string; holder: string } {
  return { lock: join(folder, LOCK_NAME), holder: join(folder, `${LOCK_NAME}.json`) };
}

async function holderOf(folder: string): Promise<ProcessIdentity | undefined> {
  return processIdentity.safeParse(parseJson((await readIfPresent(placesIn(folder).holder)) ?? "")).data;
}

function busy(folder: string, holder: ProcessIdentity | undefined): UpgradeError {
  const who = holder ? ` (process ${holder.pid} on ${holder.host})` : "";
  return new UpgradeError(
    "locked",
    `Another run of upgrade-stack${who} is at work in ${folder}.`,
    "Wait for it to end.",
  );
}

/** For commands that only read, and so take no lock. */
export async function requireUnlocked(folder: string): Promise<void> {
  const holder = await holderOf(folder);
  const liveness = holder ? livenessOf(holder) : "unknown";
  if (liveness === "gone") return;
  if (
    liveness === "running" ||
    (await lockfile.check(folder, { lockfilePath: placesIn(folder).lock, stale: STALE_MS }))
  ) {
    throw busy(folder, holder);
  }
}

/** Returns the function that releases the lock. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const places = placesIn(folder);
  const holder = await holderOf(folder);
  const liveness = holder && livenessOf(holder);
  if (liveness === "running") throw busy(folder, holder);
  // Only the one who removes the dead holder's record may remove its lock.
  if (liveness === "gone" && (await succeeds(rm(places.holder))))
    await rm(places.lock, { recursive: true, force: true });

  const release = await lockfile
    // A late heartbeat is no reason to abandon a run half way.
    .lock(folder, { lockfilePath: places.lock, stale: STALE_MS, onCompromised: () => {} })
    .catch((error: NodeJS.ErrnoException) => Promise.reject(error.code === "ELOCKED" ? busy(folder, holder) : error));
  const unlock = async (): Promise<void> => {
    await succeeds(rm(places.holder));
    await succeeds(release());
  };
  await writeFile(places.holder, JSON.stringify(identify(process.pid))).catch(async (error) => {
    await unlock();
    throw error;
  });
  return unlock;
}

function succeeds(action: Promise<void>): Promise<boolean> {
  return action.then(
    () => true,
    () => false,
  );
}
