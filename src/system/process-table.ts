// What the system says of its processes: through /proc on Linux, where slim containers have no `ps`, and else through `ps`.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** macOS does not tell. */
  session?: number;
  /** When it started, in the system's own terms. Only equality means anything. */
  birth: string;
  /** It has ended, but nobody has collected it. */
  isZombie: boolean;
}

export const LISTS_SESSIONS = process.platform === "linux";

export function entryOf(pid: number): ProcessEntry | undefined {
  return LISTS_SESSIONS ? fromProc(pid) : fromPs("-p", String(pid))[0];
}

export function livingProcesses(): ProcessEntry[] {
  const entries = LISTS_SESSIONS
    ? readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && fromProc(Number(name))) || [])
    : fromPs("-A");
  return entries.filter(({ isZombie }) => !isZombie);
}

let boot: string | undefined;

/** Differs after each restart of the machine. */
export function bootId(): string | undefined {
  boot ??= LISTS_SESSIONS ? read("/proc/sys/kernel/random/boot_id")?.trim() : entryOf(1)?.birth;
  return boot;
}

function fromProc(pid: number): ProcessEntry | undefined {
  const line = read(`/proc/${pid}/stat`);
  // The program's name comes before these, in brackets, and may hold anything.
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
  const rows = output("ps", ...selection, ...columns).matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.+?) *$/gm);
  return [...rows].map(([, pid, parent, group, state = "", birth = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    birth,
    isZombie: state.startsWith("Z"),
  }));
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
