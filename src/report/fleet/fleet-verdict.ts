import { counted } from "../../core/text.js";
import type { FleetReport, FleetStackReport } from "../../fleet/execution/fleet-report.js";
import { describeStatuses } from "../outline/tallies.js";
import type { ReportVerdict } from "../verdict.js";

export function fleetVerdict(report: FleetReport): ReportVerdict {
  const { fleet, stacks } = report;
  if (!fleet) return { summary: "The fleet's pass did not get to its end." };
  const total = counted(stacks.length, "stack");
  const summary = stacks.length > 0 ? `${total}: ${describeStatuses(stacks)}.` : `${total}.`;
  return { summary, next: stepAfterPass(report) };
}

function stepAfterPass({ fleet, files, status, stacks, notices }: FleetReport): string | undefined {
  if (status === "rollback-failed") {
    return "A project may be half upgraded. Do not run `pulumi up` there until it is restored.";
  }
  if (fleet?.dryRun) {
    const hasAllowed = notices.some(({ kind }) => kind === "allowed");
    return `This was a rehearsal, and ${hasAllowed ? "only the allowances were" : "nothing was"} written.`;
  }

  const steps: string[] = [];
  if (files.length > 0) steps.push(`Get the edits to ${counted(files.length, "file")} merged before the next \`up\`.`);
  steps.push(...new Set(stacks.flatMap((stack) => stepFor(stack) ?? [])));
  return steps.length > 0 ? steps.join(" ") : undefined;
}

/** What gets a stack further. Running again does that only for a stack that the pass has put off. */
function stepFor({ status, postponed, hold, unblocking }: FleetStackReport): string | undefined {
  if (status === "proposed") return "Merge the proposals, and the next pass moves their states.";
  if (status === "failed") return "Remove the cause of each failure before the next pass.";
  if (unblocking) return "A stack with anomalies stays where it is until you see to them.";
  if (hold?.kind === "approval") return `Approve the wave ${hold.wave}, and the next pass takes it up.`;
  if (hold) return "Running again after the soak continues the rollout.";
  return postponed ? "Running again continues the rollout." : undefined;
}
