import { isFailure, nameStack, nameTargets } from "../../core/report.js";
import type { FleetReport } from "../../fleet/execution/fleet-report.js";
import type { ReportVerdict } from "../verdict.js";

const MAX_FAILED_STACKS = 20;

/**
 * A few lines of plain text that announce a fleet's pass in a chat. More people read a chat than a job's log, so the
 * digest has names and statuses only, and no message or advice that could quote a provider.
 */
export function digestOf(report: FleetReport, { summary, next }: ReportVerdict): string[] {
  const lines = [headline(report), summary];
  if (report.error) lines.push(`Error: ${report.error.code}. The job's log has the message.`);
  lines.push(...failedStacks(report), ...reasonsForWaiting(report));
  if (next) lines.push(next);
  return lines;
}

function headline({ fleet, status, targets }: FleetReport): string {
  const outcome = `upgrade-stack: ${fleet?.name ?? "fleet"}: ${status}`;
  return targets.length > 0 ? `${outcome} (${nameTargets(targets, ", ")})` : outcome;
}

function failedStacks({ stacks }: FleetReport): string[] {
  const failed = stacks.filter(({ status }) => isFailure(status));
  const lines = failed.slice(0, MAX_FAILED_STACKS).map((stack) => `• ${nameStack(stack)}: ${stack.status}`);
  if (lines.length < failed.length) lines.push(`• and ${failed.length - lines.length} more`);
  return lines;
}

/** A postponed or proposed stack has not failed, so its reason comes from the fleet's own rules and not from a provider. */
function reasonsForWaiting({ stacks }: FleetReport): string[] {
  const waiting = stacks.filter(({ postponed, status }) => postponed || status === "proposed");
  return [...new Set(waiting.flatMap(({ reason }) => reason || []))];
}
