// Looks up the system's processes: in /proc on Linux, where slim containers have no `ps`, and with `ps` elsewhere.

import { readdirSync, readFileSync } from "node:fs";
import { askSystem } from "./ask-system.js";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** macOS does not report the session. */
  session?: number;
  /** When the process started, in the system's own format. It can only be compared for equality. */
  birth: string;
  /** The process has ended, but its parent has not collected its exit status. */
  isZombie: boolean;
}

export const LISTS_SESSIONS = process.platform === "linux";

export async function entryOf(pid: number): Promise<ProcessEntry | undefined> {
  if (LISTS_SESSIONS) return fromProc(pid);
  const [entry] = await fromPs("-p", String(pid));
  return entry;
}

export async function livingProcesses(): Promise<ProcessEntry[]> {
  const entries = LISTS_SESSIONS ? allFromProc() : await allFromPs();
  return entries.filter(({ isZombie }) => !isZombie);
}

let boot: Promise<string | undefined> | undefined;

/** A value that differs after each restart of the machine. */
export function bootId(): Promise<string | undefined> {
  boot ??= readBootId();
  return boot;
}

async function readBootId(): Promise<string | undefined> {
  if (LISTS_SESSIONS) return tryRead("/proc/sys/kernel/random/boot_id")?.trim();
  const firstProcess = await entryOf(1);
  return firstProcess?.birth;
}

function allFromProc(): ProcessEntry[] {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => fromProc(Number(pid)) ?? []);
}

function fromProc(pid: number): ProcessEntry | undefined {
  const line = tryRead(`/proc/${pid}/stat`);
  // The program's name comes before these fields, in parentheses, and may hold any character.
  const fields = line?.slice(line.lastIndexOf(")") + 2).split(" ") ?? [];
  const [state, parent, group, session] = fields;
  const birth = fields[19];
  if (!birth) return undefined;
  return {
    pid,
    parent: Number(parent),
    group: Number(group),
    session: Number(session),
    birth,
    isZombie: state === "Z",
  };
}

let latestListing: Promise<unknown> = Promise.resolve();
let waitingListing: Promise<ProcessEntry[]> | undefined;

/**
 * Runs one `ps` at a time, however many children are watched. Callers share the next listing and never the one that is
 * under way, which may lack a process that has just started.
 */
function allFromPs(): Promise<ProcessEntry[]> {
  waitingListing ??= latestListing.then(() => {
    waitingListing = undefined;
    return fromPs("-A");
  });
  latestListing = waitingListing;
  return waitingListing;
}

/** POSIX defines the flags and the first three columns. The other two are in the manual of macOS. */
async function fromPs(...selection: string[]): Promise<ProcessEntry[]> {
  const columns = ["pid", "ppid", "pgid", "state", "lstart"].flatMap((name) => ["-o", `${name}=`]);
  const table = await askSystem("ps", [...selection, ...columns]);
  const rows = table.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.+?) *$/gm);
  return [...rows].map(([, pid, parent, group, state = "", birth = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    birth,
    isZombie: state.startsWith("Z"),
  }));
}

function tryRead(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}
