import { hostname } from "node:os";
import * as z from "zod";
import { sha256 } from "../core/text.js";
import { askSystem } from "./ask-system.js";
import { IS_MACOS } from "./platform.js";
import { bootId, entryOf } from "./process-table.js";

/**
 * Process ids are reused, so a process is also identified by its machine, that machine's boot and its own start. These
 * are only compared for equality, never with a clock, since clocks jump.
 */
export const processIdentity = z.object({
  pid: z.int().min(1),
  host: z.string(),
  /** Identifies a Mac in place of `host`, because a Mac takes its host name from the network that it is on. */
  machine: z.string().optional(),
  boot: z.string().optional(),
  birth: z.string().optional(),
});

export type ProcessIdentity = z.output<typeof processIdentity>;

export async function identify(pid: number): Promise<ProcessIdentity> {
  const [machine, boot, entry] = await Promise.all([machineId(), bootId(), entryOf(pid)]);
  return { pid, host: hostname(), machine, boot, birth: entry?.birth };
}

let thisMachine: Promise<string | undefined> | undefined;

function machineId(): Promise<string | undefined> {
  thisMachine ??= readMachineId();
  return thisMachine;
}

/** Only a digest of the hardware's id is kept, because run records get shared. */
async function readMachineId(): Promise<string | undefined> {
  if (!IS_MACOS) return undefined;
  const properties = await askSystem("ioreg", ["-rd1", "-c", "IOPlatformExpertDevice"]);
  const hardwareId = /"IOPlatformUUID" = "([^"]+)"/.exec(properties)?.[1];
  return hardwareId && sha256(`upgrade-stack ${hardwareId}`);
}

export async function isOnThisMachine({ host, machine }: ProcessIdentity): Promise<boolean> {
  const currentMachine = await machineId();
  if (machine && currentMachine) return machine === currentMachine;
  return host === hostname();
}

/**
 * Returns `unknown` for a process on another machine, or one that cannot be looked up. Such a one is never signalled.
 */
export async function livenessOf(identity: ProcessIdentity): Promise<"running" | "gone" | "unknown"> {
  const { pid, birth } = identity;
  if (!(await isOnThisMachine(identity))) return "unknown";
  if (await isFromEarlierBoot(identity)) return "gone";
  const entry = await entryOf(pid);
  if (!entry || birth === undefined) return signal(pid, 0) ? "unknown" : "gone";
  return entry.birth === birth && !entry.isZombie ? "running" : "gone";
}

export async function isFromEarlierBoot({ boot }: ProcessIdentity): Promise<boolean> {
  if (boot === undefined) return false;
  const currentBoot = await bootId();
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
