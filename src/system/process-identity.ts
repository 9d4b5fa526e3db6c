import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { z } from "zod";

/** Process ids are reused, so one is known by its machine and its time of start too. */
export const processIdentity = z.object({ pid: z.int().min(1), host: z.string(), startedAt: z.number() });

export type ProcessIdentity = z.output<typeof processIdentity>;

const START_TOLERANCE_MS = 30_000;
const POLL_MS = 100;

export function identify(pid: number): ProcessIdentity {
  return { pid, host: hostname(), startedAt: pid === process.pid ? performance.timeOrigin : Date.now() };
}

/** `unknown` on another machine, or where `ps` is missing. Such a process is never signalled. */
export async function livenessOf({ pid, host, startedAt }: ProcessIdentity): Promise<"running" | "gone" | "unknown"> {
  if (host !== hostname()) return "unknown";
  if (!signal(pid, 0)) return "gone";
  const listing = await execa("ps", ["-o", "stat=", "-o", "lstart=", "-p", String(pid)], {
    reject: false,
    env: { LC_ALL: "C" },
  });
  const [, state, start = ""] = /^\s*(\S+)\s+(.+)$/.exec(listing.stdout ?? "") ?? [];
  if (!state) return signal(pid, 0) ? "unknown" : "gone";
  const isSame = Math.abs(Date.parse(start) - startedAt) < START_TOLERANCE_MS;
  return isSame && !state.startsWith("Z") ? "running" : "gone";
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
  await execa("pkill", ["-KILL", "-s", String(leader)], { reject: false });
}

/** Gives a child of a killed run some time to finish, then ends it. False if it may still be running here. */
export async function outlast(child: ProcessIdentity, patienceMs: number): Promise<boolean> {
  if (child.host !== hostname()) return true;
  const deadline = Date.now() + patienceMs;
  let liveness = await livenessOf(child);
  while (liveness !== "gone" && Date.now() < deadline) {
    await sleep(POLL_MS);
    liveness = await livenessOf(child);
  }
  if (liveness === "unknown") return false;
  // The id stays taken while its session has members, unless another process now has it.
  if (liveness === "running" || !signal(child.pid, 0)) await killSession(child.pid);
  return true;
}
