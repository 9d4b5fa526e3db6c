import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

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
export function sessionOf(leader: number): number[] {
  if (!HAS_PROC) return output("pgrep", "-s", String(leader)).split("\n").filter(Boolean).map(Number);
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return pids.filter((pid) => {
    const entry = procEntryOf(pid);
    return entry?.session === leader && !entry.isZombie;
  });
}

/** Differs after each restart of the machine. */
export function bootId(): string | undefined {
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
