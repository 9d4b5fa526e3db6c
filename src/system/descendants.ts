// Ends what a child has started. Each child leads a session. Pulumi gives each plugin a process group of its own within it.

import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { isFromEarlierBoot, livenessOf, type ProcessIdentity, signal } from "./process-identity.js";
import { entryOf, LISTS_SESSIONS, livingProcesses } from "./process-table.js";

const POLL_MS = 50;
const MAX_KILL_ROUNDS = 100;

/** The leaders of the process groups that descend from a child, by id. */
export type Groups = Map<number, ProcessIdentity>;

/**
 * Where sessions cannot be listed, descendants can be found only while their parents live, so their groups are noted then.
 * True if there is a new one.
 */
export function noteGroups(child: ProcessIdentity, groups: Groups): boolean {
  if (LISTS_SESSIONS) return false;
  const { size } = groups;
  const all = livingProcesses();
  const family = new Set(all.filter(({ group }) => group === child.pid));
  for (const { pid, group, birth } of family) {
    if (group === pid && pid !== child.pid) groups.set(pid, { ...child, pid, birth });
    for (const each of all) if (each.parent === pid) family.add(each);
  }
  return groups.size > size;
}

/** Kills a child that is not collected yet or has just ended, with its session, or else with its noted groups. */
export async function killAllOf(child: ProcessIdentity, groups: Groups = new Map()): Promise<void> {
  noteGroups(child, groups);
  signal(-child.pid, "SIGKILL");
  for (let round = 0; round < MAX_KILL_ROUNDS; round++) {
    const all = livingProcesses();
    const own = [...groups.values()].filter(
      ({ pid, birth }) => !all.some((it) => it.pid === pid && it.birth !== birth),
    );
    const left = all.filter(({ session, group }) => session === child.pid || own.some(({ pid }) => pid === group));
    if (left.length === 0) return;
    for (const { pid } of left) signal(pid, "SIGKILL");
    await sleep(POLL_MS);
  }
}

/** Gives a child of a killed run some time to finish, then ends it. False if it may still be running here. */
export async function waitForOrphan(child: ProcessIdentity, waitMs: number): Promise<boolean> {
  if (child.host !== hostname() || isFromEarlierBoot(child)) return true;
  const deadline = performance.now() + waitMs;
  while (livenessOf(child) !== "gone" && performance.now() < deadline) await sleep(POLL_MS);
  if (livenessOf(child) === "unknown") return false;
  // The id stays taken while its session or group has members, so if another process has it now, none is left.
  if (!signal(child.pid, 0) || entryOf(child.pid)?.birth === child.birth) await killAllOf(child);
  return true;
}
