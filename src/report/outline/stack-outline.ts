import { nameStack, type Report, type StackReport, type Status, type Target } from "../../core/report.js";
import { counted } from "../../core/text.js";
import type { FleetStackReport } from "../../fleet/execution/fleet-report.js";
import { type OutlineBlock, type OutlineSection, withoutEmpty } from "./blocks.js";
import type { ReportForm } from "./forms.js";
import type { NumberedStack } from "./stack-names.js";
import { STACK_SECTIONS } from "./stack-sections.js";

/** One stack: the cells of its row in a table, and its own sections. */
export interface StackOutline {
  name: string;
  /** The stack's index in the report. */
  position: number;
  status: Status;
  /** Only the stacks of a fleet have a folder and a wave. */
  folder?: string;
  wave?: string;
  /** `acme 1.0.0 → 2.0.0` for each target provider that the stack uses, or `acme 1.0.0` if the stack did not move. */
  bumps: string[];
  anomalyCount: number;
  pendingCount: number;
  /** What the sections hold, as `2 anomalies, 1 hop`. */
  contents: string;
  /** Why the stack has its status. It is empty if the status says enough. */
  reason: OutlineBlock[];
  sections: OutlineSection[];
}

export function outlineOfStack(
  stack: NumberedStack & Partial<FleetStackReport>,
  report: Report,
  { inEachStack, limits }: ReportForm,
): StackOutline {
  const withRun = { ...stack, run: stack.run ?? report.run };
  return {
    name: nameStack(stack),
    position: stack.position,
    status: stack.status,
    folder: stack.folder,
    wave: stack.wave,
    bumps: report.targets.flatMap((target) => describeBump(stack, target) ?? []),
    anomalyCount: stack.anomalies.length,
    pendingCount: stack.pendingChanges.length,
    contents: describeContents(stack),
    reason: reasonOf(stack, report),
    sections: withoutEmpty(inEachStack.map((name) => STACK_SECTIONS[name](withRun, limits))),
  };
}

/** The stack that a run failed on has the error's message as its reason, and the same text is not shown twice. */
function reasonOf({ reason }: StackReport, { error }: Report): OutlineBlock[] {
  if (!reason || reason === error?.message) return [];
  return [{ kind: "message", text: reason }];
}

function describeBump(stack: StackReport & Partial<FleetStackReport>, { provider, to }: Target): string | undefined {
  const from = startingVersions(stack, provider);
  if (from === undefined) return undefined;
  const hasMoved = from !== to && ["upgraded", "rehearsed", "proposed"].includes(stack.status);
  return hasMoved ? `${provider} ${from} → ${to}` : `${provider} ${from}`;
}

/** A fleet records the versions that each stack started from. For one project, the provider's first hop tells. */
function startingVersions(
  { versions, hops }: StackReport & Partial<FleetStackReport>,
  provider: string,
): string | undefined {
  if (!versions) return hops.find((hop) => hop.provider === provider)?.from;
  if (!Object.hasOwn(versions, provider)) return undefined;
  return versions[provider]?.join(", ") || "?";
}

function describeContents({ anomalies, hops, pendingChanges, notices }: StackReport): string {
  const counts: string[] = [];
  if (anomalies.length > 0) counts.push(counted(anomalies.length, "anomaly", "anomalies"));
  counts.push(counted(hops.length, "hop"));
  if (pendingChanges.length > 0) counts.push(counted(pendingChanges.length, "pending change"));
  if (notices.length > 0) counts.push(counted(notices.length, "notice"));
  return counts.join(", ");
}
