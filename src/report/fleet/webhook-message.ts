import type { FleetReport } from "../../fleet/execution/fleet-report.js";
import { digestOf } from "../outline/digest.js";
import { clipped, printable } from "../printable.js";
import { fleetVerdict } from "./fleet-verdict.js";

const MAX_LINE_CHARACTERS = 300;

/** A message for Slack's incoming webhooks, and for other services that accept the same format. */
export function webhookMessage(report: FleetReport): { text: string; mrkdwn: false } {
  const lines = digestOf(report, fleetVerdict(report));
  return { text: lines.map(escapedForSlack).join("\n"), mrkdwn: false };
}

/** Slack turns text between angle brackets into mentions and links. */
function escapedForSlack(line: string): string {
  const text = clipped(printable(line), MAX_LINE_CHARACTERS);
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
