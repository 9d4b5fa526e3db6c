import { groupBy } from "../../core/collections.js";
import { STATUSES, type Status } from "../../core/report.js";
import { counted } from "../../core/text.js";
import type { StackOutline } from "./stack-outline.js";

export interface WaveOutline {
  name: string;
  stacks: StackOutline[];
  /** `1 blocked, 3 upgraded` */
  statuses: string;
  /** `acme 1.0.0 → 2.0.0 (4 stacks)` for each different bump. */
  bumps: string[];
}

/** How many stacks have each status, gravest first. A status that no stack has is left out. */
export function countByStatus(stacks: readonly { status: Status }[]): { status: Status; count: number }[] {
  const counts = STATUSES.map((status) => ({ status, count: stacks.filter((each) => each.status === status).length }));
  return counts.filter(({ count }) => count > 0);
}

export function describeStatuses(stacks: readonly { status: Status }[]): string {
  const counts = countByStatus(stacks).map(({ status, count }) => `${count} ${status}`);
  return counts.join(", ");
}

export function wavesOf(fleetStacks: readonly StackOutline[]): WaveOutline[] {
  return groupBy(fleetStacks, ({ wave = "" }) => wave).map((stacks) => {
    const bumps = stacks.flatMap((stack) => stack.bumps);
    return {
      name: stacks[0].wave ?? "In no wave",
      stacks,
      statuses: describeStatuses(stacks),
      bumps: groupBy(bumps, String).map((same) => `${same[0]} (${counted(same.length, "stack")})`),
    };
  });
}
