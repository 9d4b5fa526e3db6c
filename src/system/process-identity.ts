import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { bootId, entryOf, sessionOf } from "./process-table.js";

/** Process ids are reused, so one is known by its machine and its birth too. No clock is involved, since clocks jump. */
export const processIdentity = z.object({
  pid: z.int().min(1),
  host: z.string(),
  boot: z.string().optional(),
  birth: z.string().optional(),
});

export type ProcessIdentity = z.output<typeof processIdentity>;

const POLL_MS = 50;
const MAX_KILL_ROUNDS = 100;

export function identify(pid: number): ProcessIdentity {
  return { pid, host: hostname(), boot: bootId(), birth: entryOf(pid)?.birth };
}

/** `unknown` on another machine, or where processes cannot be looked up. Such a process is never signalled. */
export function livenessOf({ pid, host, boot, birth }: ProcessIdentity): "running" | "gone" | "unknown" {
  if (host !== hostname()) return "unknown";
  if (boot !== bootId()) return "gone";
  const entry = entryOf(pid);
  if (!entry || birth === undefined) return signal(pid, 0) ? "unknown" : "gone";
  return entry.birth === birth && !entry.isZombie ? "running" : "gone";
}

/** Whether there was a process to receive it. A negative id means that process group. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Kills all that a child has started. Pulumi gives each plugin its own process group, but they share its session. */
export async function killSession(leader: number): Promise<void> {
  signal(-leader, "SIGKILL");
  for (let round = 0; round < MAX_KILL_ROUNDS; round++) {
    const members = sessionOf(leader);
    if (members.length === 0) return;
    for (const pid of members) signal(pid, "SIGKILL");
    await sleep(POLL_MS);
  }
}

/** Gives a child of a killed run some time to finish, then ends it. False if it may still be running here. */
export async function waitForOrphan(child: ProcessIdentity, waitMs: number): Promise<boolean> {
  if (child.host !== hostname() || child.boot !== bootId()) return true;
  const deadline = performance.now() + waitMs;
  while (livenessOf(child) !== "gone" && performance.now() < deadline) await sleep(POLL_MS);
  if (livenessOf(child) === "unknown") return false;
  // The id stays taken while its session has members, so if another process has it now, none is left.
  if (!signal(child.pid, 0) || entryOf(child.pid)?.birth === child.birth) await killSession(child.pid);
  return true;
}
