import { hostname } from "node:os";
import * as z from "zod";
import { bootId, entryOf } from "./process-table.js";

/** Process ids are reused, so one is known by its machine and its birth too. No clock is involved, since clocks jump. */
export const processIdentity = z.object({
  pid: z.int().min(1),
  host: z.string(),
  boot: z.string().optional(),
  birth: z.string().optional(),
});

export type ProcessIdentity = z.output<typeof processIdentity>;

export function identify(pid: number): ProcessIdentity {
  return { pid, host: hostname(), boot: bootId(), birth: entryOf(pid)?.birth };
}

/** `unknown` on another machine, or where processes cannot be looked up. Such a process is never signalled. */
export function livenessOf(identity: ProcessIdentity): "running" | "gone" | "unknown" {
  const { pid, host, birth } = identity;
  if (host !== hostname()) return "unknown";
  if (isFromEarlierBoot(identity)) return "gone";
  const entry = entryOf(pid);
  if (!entry || birth === undefined) return signal(pid, 0) ? "unknown" : "gone";
  return entry.birth === birth && !entry.isZombie ? "running" : "gone";
}

export function isFromEarlierBoot({ boot }: ProcessIdentity): boolean {
  return boot !== undefined && boot !== (bootId() ?? boot);
}

/** Whether there was a process to receive it. A negative id means that process group. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
