import { counted } from "../../core/text.js";
import type { FleetReport } from "../../fleet/execution/fleet-report.js";
import { describeStatuses } from "../outline/tallies.js";
import type { ReportVerdict } from "../verdict.js";

export function fleetVerdict(report: FleetReport): ReportVerdict {
  const { fleet, stacks } = report;
  if (!fleet) return { summary: "The fleet's pass did not get to its end." };
  const total = counted(stacks.length, "stack");
  const summary = stacks.length > 0 ? `${total}: ${describeStatuses(stacks)}.` : `${total}.`;
  return { summary, next: stepAfterPass(report) };
}

function stepAfterPass({ fleet, files, status }: FleetReport): string | undefined {
  if (status === "rollback-failed") {
    return "A project may be half upgraded. Do not run `pulumi up` there until it is restored.";
  }
  if (fleet?.dryRun) return "This was a rehearsal, and nothing was written.";

  const steps: string[] = [];
  if (files.length > 0) steps.push(`Get the edits to ${counted(files.length, "file")} merged before the next \`up\`.`);
  if (status !== "upgraded" && status !== "up-to-date") steps.push("Running again continues the rollout.");
  return steps.length > 0 ? steps.join(" ") : undefined;
}
