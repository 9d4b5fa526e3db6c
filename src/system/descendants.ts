// Kills the processes that a child has started. Each child leads a session, and Pulumi gives each plugin a process
// group of its own within that session.

import { setTimeout as sleep } from "node:timers/promises";
import { isFromEarlierBoot, isOnThisMachine, livenessOf, type ProcessIdentity, signal } from "./process-identity.js";
import { entryOf, LISTS_SESSIONS, livingProcesses, type ProcessEntry } from "./process-table.js";

const POLL_MS = 50;
const MAX_KILL_ROUNDS = 100;

/** The leaders of the process groups that descend from a child, by process id. */
export type ProcessGroups = Map<number, ProcessIdentity>;

/**
 * Adds the child's current process groups to `groups`, and returns true if one is new. This is for systems that do not
 * list sessions, where a descendant can be traced to the child only while its parents are alive.
 */
export async function noteGroups(child: ProcessIdentity, groups: ProcessGroups): Promise<boolean> {
  if (LISTS_SESSIONS) return false;
  const living = await livingProcesses();
  const sizeBefore = groups.size;
  const family = new Set(living.filter(({ group }) => group === child.pid));
  for (const { pid, group, birth } of family) {
    const leadsAnotherGroup = group === pid && pid !== child.pid;
    if (leadsAnotherGroup) groups.set(pid, { ...child, pid, birth });
    for (const other of living) {
      if (other.parent === pid) family.add(other);
    }
  }
  return groups.size > sizeBefore;
}

/**
 * Kills a child with its session, or with its noted groups where sessions are not listed. The child must be running or
 * have only just ended, so that no other process has its id.
 */
export async function killAllOf(child: ProcessIdentity, groups: ProcessGroups = new Map()): Promise<void> {
  await noteGroups(child, groups);
  signal(-child.pid, "SIGKILL");
  for (let round = 0; round < MAX_KILL_ROUNDS; round++) {
    const survivors = await livingDescendants(child, groups);
    if (survivors.length === 0) return;
    for (const { pid } of survivors) signal(pid, "SIGKILL");
    await sleep(POLL_MS);
  }
}

async function livingDescendants(child: ProcessIdentity, groups: ProcessGroups): Promise<ProcessEntry[]> {
  const living = await livingProcesses();
  const isIdReused = (leader: ProcessIdentity): boolean =>
    living.some(({ pid, birth }) => pid === leader.pid && birth !== leader.birth);
  const groupIds = [...groups.values()].filter((leader) => !isIdReused(leader)).map(({ pid }) => pid);
  return living.filter(({ session, group }) => session === child.pid || groupIds.includes(group));
}

/** Gives a child of a killed run some time to finish, then kills it. Returns false if it may still be running here. */
export async function waitForOrphan(child: ProcessIdentity, waitMs: number): Promise<boolean> {
  if (!(await isOnThisMachine(child)) || (await isFromEarlierBoot(child))) return true;
  const deadline = performance.now() + waitMs;
  while ((await livenessOf(child)) !== "gone" && performance.now() < deadline) await sleep(POLL_MS);
  if ((await livenessOf(child)) === "unknown") return false;
  // An id is not reused while its session or group has members. So if another process has it now, no descendant is
  // left.
  const isIdReused = signal(child.pid, 0) && (await entryOf(child.pid))?.birth !== child.birth;
  if (!isIdReused) await killAllOf(child);
  return true;
}
