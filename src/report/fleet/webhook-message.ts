import { isFailure, nameStack, nameTargets } from "../../core/report.js";
import type { FleetReport } from "../../fleet/execution/fleet-report.js";
import { clipped } from "../markdown-text.js";
import { printable } from "../printable.js";
import { fleetVerdict } from "./summary.js";

const MAX_LISTED = 20;
const MAX_LINE_CHARACTERS = 300;

/** A message for Slack's incoming webhooks and their like. What providers said stays out of it, and out of the chat. */
export function webhookMessage(report: FleetReport): { text: string; mrkdwn: false } {
  const { summary, next } = fleetVerdict(report);
  const targets = nameTargets(report.targets, ", ");
  const failed = report.stacks.filter(({ status }) => isFailure(status));
  const waits = report.stacks.flatMap(({ postponed, reason }) => (postponed && reason ? [reason] : []));
  const lines = [
    `upgrade-stack: ${report.fleet?.name ?? "fleet"}: ${report.status}${targets ? ` (${targets})` : ""}`,
    summary,
    ...(report.error ? [`Error: ${report.error.code}. The job's log has the message.`] : []),
    ...failed.slice(0, MAX_LISTED).map((stack) => `• ${nameStack(stack)}: ${stack.status}`),
    ...(failed.length > MAX_LISTED ? [`• and ${failed.length - MAX_LISTED} more`] : []),
    ...new Set(waits),
    ...(next ? [next] : []),
  ];
  return { text: lines.map(escaped).join("\n"), mrkdwn: false };
}

/** Slack makes mentions and links of what stands between angle brackets. */
function escaped(line: string): string {
  const text = clipped(printable(line), MAX_LINE_CHARACTERS);
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
