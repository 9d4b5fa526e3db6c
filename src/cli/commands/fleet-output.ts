import { mkdir, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf, UpgradeError } from "../../core/errors.js";
import type { Listener } from "../../core/events.js";
import type { FleetListener } from "../../fleet/events.js";
import type { FleetReport } from "../../fleet/report.js";
import { post } from "../../fleet/webhook.js";
import { renderFleetPage } from "../../report/fleet-page.js";
import { liveTable, plainLines } from "../../report/fleet-progress.js";
import { fleetVerdict } from "../../report/fleet-summary.js";
import { renderFleetReport } from "../../report/fleet-terminal.js";
import { webhookMessage } from "../../report/fleet-webhook.js";
import { renderFailure } from "../../report/terminal-report.js";
import { printable } from "../../report/text.js";
import type { Flags, globalFlags } from "../flags.js";
import { withMarkdown } from "../markdown-output.js";
import type { Terminal } from "../terminal.js";
import type { reportFlags } from "./fleet-flags.js";

type OutputFlags = Flags<typeof globalFlags & typeof reportFlags>;

/** Logs take the runs' own events. Progress is by stack, since the lines of several runs would mix. */
export function listeners(
  flags: OutputFlags,
  terminal: Terminal,
  log: Listener,
): { onEvent?: Listener; onFleetEvent?: FleetListener } {
  if (flags["log-level"]) return { onEvent: log };
  const isLive = process.stderr.isTTY && !flags["non-interactive"] && process.env.TERM !== "dumb";
  return { onFleetEvent: (isLive ? liveTable : plainLines)(process.stderr, terminal.colorsFor(process.stderr)) };
}

/** Runs a pass, and gives its report in each form that was asked for. */
export async function publishing(
  flags: OutputFlags,
  terminal: Terminal,
  pass: () => Promise<FleetReport>,
): Promise<FleetReport> {
  const page = flags.html && resolve(flags.cwd ?? ".", flags.html);
  // A pass that is killed must not leave an earlier one's page behind.
  if (page) await writePage(page, "");
  const report = await withMarkdown(flags, terminal, pass, fleetVerdict);
  if (page) await writePage(page, renderFleetPage(report)).catch((error) => warn(terminal, error));
  if (report.error) terminal.warn(renderFailure(report.error, terminal.colorsFor(process.stderr)));
  terminal.result(report, (colors) => (report.fleet ? renderFleetReport(report, colors) : []));
  return report;
}

/** A webhook that fails changes nothing about what the pass did, so it is a warning. */
export async function announce(webhook: URL | undefined, report: FleetReport, terminal: Terminal): Promise<void> {
  if (webhook) await post(webhook, webhookMessage(report)).catch((error) => warn(terminal, error));
}

function warn(terminal: Terminal, error: unknown): void {
  terminal.warn([printable(messageOf(error))]);
}

async function writePage(file: string, page: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, page);
  } catch (error) {
    throw new UpgradeError("usage", `--html cannot be written: ${messageOf(error)}`);
  }
}
