import { groupBy } from "../../core/collections.js";
import { type Anomaly, nameStack, STATUSES, type Status } from "../../core/report.js";
import { typeOf } from "../../core/state/urn.js";
import { counted } from "../../core/text.js";
import type { FleetReport, FleetStackReport } from "../../fleet/execution/fleet-report.js";
import { describeValue } from "../anomaly-text.js";
import { printable } from "../printable.js";

/** One finding, however many stacks show it. */
export interface AnomalyGroup {
  /** The first of them. */
  anomaly: Anomaly;
  type: string;
  stacks: FleetStackReport[];
}

/** Gravest first. */
export function countsOf(stacks: readonly { status: Status }[]): { status: Status; count: number }[] {
  const counts = STATUSES.map((status) => ({ status, count: stacks.filter((each) => each.status === status).length }));
  return counts.filter(({ count }) => count > 0);
}

/** The same thing happening to the same type counts as one, whatever the resource is called. Most widespread first. */
export function groupAnomalies({ stacks }: FleetReport): AnomalyGroup[] {
  const found = stacks.flatMap((stack) =>
    stack.anomalies.map((anomaly) => ({ stack, anomaly, type: typeOf(anomaly.urn ?? "") })),
  );
  const groups = groupBy(found, ({ anomaly: { kind, provider, hop, paths, urn, message }, type }) =>
    JSON.stringify([kind, provider, hop, type, paths, urn ? message.replaceAll(urn, "") : message]),
  );
  return groups
    .map((group) => ({ ...group[0], stacks: [...new Set(group.map(({ stack }) => stack))] }))
    .sort((a, b) => b.stacks.length - a.stacks.length);
}

export function titleOf({ anomaly: { kind, provider, hop, paths }, type }: AnomalyGroup): string {
  const what = [type, paths.join(", ")].filter(Boolean).join(": ");
  return `${kind}${what ? ` of ${what}` : ""}${hop ? ` at ${provider} ${hop}` : ""}`;
}

/** Stacks can have other values, so it says whose these are. */
export function valuesOf({ anomaly: { values = [] }, stacks: [first, ...others] }: AnomalyGroup): string[] {
  const whose = first && others.length > 0 ? ` (in ${printable(nameStack(first))})` : "";
  return values.map((value) => describeValue(value) + whose);
}

/** `acme 1.0.0 → 2.0.0` for each provider of the rollout that the stack uses; with no arrow if it did not move. */
export function bumpsOf({ versions, status }: FleetStackReport, { targets }: FleetReport): string[] {
  return targets.flatMap(({ provider, to }) => {
    const from = Object.hasOwn(versions, provider) ? versions[provider]?.join(", ") || "?" : undefined;
    const hasMoved = from !== to && (status === "upgraded" || status === "rehearsed");
    return from ? [`${provider} ${from}${hasMoved ? ` → ${to}` : ""}`] : [];
  });
}

/** How things stand, and what to do next. Both are plain text. */
export function fleetVerdict({ stacks, fleet, files, status }: FleetReport): { summary: string; next?: string } {
  if (!fleet) return { summary: "The fleet's pass did not get to its end." };
  const counts = countsOf(stacks).map(({ status, count }) => `${count} ${status}`);
  const summary = `${counted(stacks.length, "stack")}${counts.length > 0 ? `: ${counts.join(", ")}` : ""}.`;
  if (status === "rollback-failed")
    return { summary, next: "A project may be half upgraded. Do not run `pulumi up` there until it is restored." };
  if (fleet.dryRun) return { summary, next: "This was a rehearsal, and nothing was written." };
  const isDone = status === "upgraded" || status === "up-to-date";
  const next = [
    ...(files.length > 0 ? [`Get the edits to ${counted(files.length, "file")} merged before the next \`up\`.`] : []),
    ...(isDone ? [] : ["Running again continues the rollout."]),
  ];
  return { summary, next: next.join(" ") || undefined };
}
