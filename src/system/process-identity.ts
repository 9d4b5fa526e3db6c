import { hostname } from "node:os";
import * as z from "zod";
import { bootId, entryOf } from "./process-table.js";

/**
 * Process ids are reused, so a process is also identified by its machine, that machine's boot and its own start. These
 * are only compared for equality, never with a clock, since clocks jump.
 */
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

/**
 * Returns `unknown` for a process on another machine, or one that cannot be looked up. Such a one is never signalled.
 */
export function livenessOf(identity: ProcessIdentity): "running" | "gone" | "unknown" {
  const { pid, host, birth } = identity;
  if (host !== hostname()) return "unknown";
  if (isFromEarlierBoot(identity)) return "gone";
  const entry = entryOf(pid);
  if (!entry || birth === undefined) return signal(pid, 0) ? "unknown" : "gone";
  return entry.birth === birth && !entry.isZombie ? "running" : "gone";
}

export function isFromEarlierBoot({ boot }: ProcessIdentity): boolean {
  if (boot === undefined) return false;
  const currentBoot = bootId();
  return currentBoot !== undefined && currentBoot !== boot;
}

/**
 * Sends a signal, and returns whether the process exists. Signal 0 only checks, and a negative id names a process
 * group.
 */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
