// Looks up the system's processes: in /proc on Linux, where slim containers have no `ps`, and with `ps` elsewhere.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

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

export function entryOf(pid: number): ProcessEntry | undefined {
  return LISTS_SESSIONS ? fromProc(pid) : fromPs("-p", String(pid))[0];
}

export function livingProcesses(): ProcessEntry[] {
  const entries = LISTS_SESSIONS ? allFromProc() : fromPs("-A");
  return entries.filter(({ isZombie }) => !isZombie);
}

let boot: string | undefined;

/** A value that differs after each restart of the machine. */
export function bootId(): string | undefined {
  boot ??= LISTS_SESSIONS ? tryRead("/proc/sys/kernel/random/boot_id")?.trim() : entryOf(1)?.birth;
  return boot;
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

/** POSIX defines the flags and the first three columns. The other two are in the manual of macOS. */
function fromPs(...selection: string[]): ProcessEntry[] {
  const columns = ["pid", "ppid", "pgid", "state", "lstart"].flatMap((name) => ["-o", `${name}=`]);
  const table = outputOf("ps", ...selection, ...columns);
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

/** Returns "" if the command fails. The locale and time zone are fixed, so that a start time always reads the same. */
function outputOf(file: string, ...args: string[]): string {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  try {
    return execFileSync(file, args, { encoding: "utf8", env, stdio: ["ignore", "pipe", "ignore"] });
  } catch {
    return "";
  }
}
