import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";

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

export interface ProcessEntry {
  /** When it started, in the system's own terms. Only equality means anything. */
  birth: string;
  /** It has ended, but nobody has collected it. */
  isZombie: boolean;
}

/** Slim containers have neither `ps` nor `pkill`. */
const HAS_PROC = process.platform === "linux";

export function entryOf(pid: number): ProcessEntry | undefined {
  if (HAS_PROC) return procEntryOf(pid);
  const listing = output("ps", "-o", "stat=", "-o", "lstart=", "-p", String(pid));
  const [, state, birth] = /^\s*(\S+)\s+(.+?)\s*$/.exec(listing) ?? [];
  return state && birth ? { birth, isZombie: state.startsWith("Z") } : undefined;
}

/** The living processes of the session that `leader` began. */
function sessionOf(leader: number): number[] {
  if (!HAS_PROC) return output("pgrep", "-s", String(leader)).split("\n").filter(Boolean).map(Number);
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return pids.filter((pid) => {
    const entry = procEntryOf(pid);
    return entry?.session === leader && !entry.isZombie;
  });
}

/** Differs after each restart of the machine. */
function bootId(): string | undefined {
  return read("/proc/sys/kernel/random/boot_id")?.trim();
}

function procEntryOf(pid: number): (ProcessEntry & { session: number }) | undefined {
  const line = read(`/proc/${pid}/stat`);
  // The program's name comes before these, in brackets, and may hold anything.
  const fields = line?.slice(line.lastIndexOf(")") + 2).split(" ") ?? [];
  const birth = fields[19];
  return birth ? { birth, isZombie: fields[0] === "Z", session: Number(fields[3]) } : undefined;
}

function read(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

function output(file: string, ...args: string[]): string {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  try {
    return execFileSync(file, args, { encoding: "utf8", env, stdio: ["ignore", "pipe", "ignore"] });
  } catch {
    return "";
  }
}
