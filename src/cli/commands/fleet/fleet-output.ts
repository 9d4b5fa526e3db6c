import { messageOf } from "../../../core/errors.js";
import type { Listener } from "../../../core/events.js";
import type { FleetListener, FleetReport } from "../../../fleet/execution/fleet-report.js";
import { post } from "../../../fleet/execution/webhook.js";
import { liveTable, plainLines } from "../../../report/fleet/fleet-progress.js";
import { renderFleetReport } from "../../../report/fleet/fleet-terminal.js";
import { fleetVerdict } from "../../../report/fleet/fleet-verdict.js";
import { webhookMessage } from "../../../report/fleet/webhook-message.js";
import { printable } from "../../../report/printable.js";
import { renderFailure } from "../../../report/terminal-report.js";
import type { FlagValues, globalFlags, reportFlags } from "../../flags.js";
import { withReportFiles } from "../../report-files.js";
import type { Terminal } from "../../terminal.js";

type OutputFlags = FlagValues<typeof globalFlags & typeof reportFlags>;

/** With --log-level, every run's events are logged. Otherwise progress is shown by stack, since runs overlap. */
export function fleetListeners(
  flags: OutputFlags,
  terminal: Terminal,
  log: Listener,
): { onEvent?: Listener; onFleetEvent?: FleetListener } {
  if (flags["log-level"]) return { onEvent: log };
  const show = terminal.isLive ? liveTable : plainLines;
  return { onFleetEvent: show(process.stderr, terminal.colorsFor(process.stderr), terminal.commands) };
}

/** Runs a pass, and prints or writes its report in each form that was asked for. */
export async function runAndReport(
  flags: OutputFlags,
  terminal: Terminal,
  pass: () => Promise<FleetReport>,
): Promise<FleetReport> {
  const report = await withReportFiles(flags, terminal, pass, fleetVerdict);
  if (report.error) terminal.warn(renderFailure(report.error, terminal.colorsFor(process.stderr)));
  terminal.result(report, (colors) => (report.fleet ? renderFleetReport(report, colors) : []));
  return report;
}

/** Posts the outcome to the webhook. A failure to post does not change what the pass did, so it is only a warning. */
export async function announce(webhook: URL | undefined, report: FleetReport, terminal: Terminal): Promise<void> {
  if (!webhook) return;
  await post(webhook, webhookMessage(report)).catch((error) => terminal.warn([printable(messageOf(error))]));
}
