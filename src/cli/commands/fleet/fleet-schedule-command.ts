import { toFailure } from "../../../core/errors.js";
import type { FleetReport } from "../../../fleet/execution/fleet-report.js";
import { renderFailure } from "../../../report/terminal-report.js";
import { command } from "../../command.js";
import { EXIT, exitCodeOf } from "../../exit-codes.js";
import { baselineFlag, copyFlags, reportFlags, stringFlag, wholeNumber } from "../../flags.js";
import { fleetFlags, fleetOptions, refuseWithTemporal, temporalFlags } from "./fleet-flags.js";

/** The flags for a job that runs in this process. A Temporal schedule cannot pass them on to its workers. */
const LOCAL_FLAGS = ["once", "dry-run", "baseline", "plans", "timeout", "markdown", "html", ...Object.keys(copyFlags)];

export const fleetScheduleCommand = command({
  usage: "schedule",
  summary: "Rehearse the fleet at its cron times, and upgrade it if the file says so",
  flags: {
    next: { ...stringFlag, describe: "Print the next N times, and run nothing" },
    once: { type: "boolean", describe: "Run the job now and exit, for cron or CI" },
    "dry-run": { type: "boolean", alias: "preview-only", describe: "Only rehearse, even if the file says to apply" },
    ...baselineFlag,
    ...fleetFlags,
    ...reportFlags,
    ...temporalFlags,
  },
  async run(flags, terminal) {
    const { temporal: address, namespace } = flags;
    const count = wholeNumber("next", flags.next, 1);
    const { openFleet, scheduleOf } = await import("../../../fleet/config/open-fleet.js");
    const { nextTimes } = await import("../../../fleet/config/times.js");
    const fleet = await openFleet(fleetOptions(flags));
    const schedule = scheduleOf(fleet);
    const { timeZone } = schedule;

    if (count) {
      const times = nextTimes(schedule, count, Date.now());
      terminal.result({ formatVersion: 1, timeZone, times }, () => times.map((time) => describeTime(time, timeZone)));
      return EXIT.ok;
    }
    if (address) {
      refuseWithTemporal(flags, LOCAL_FLAGS);
      const { loadClient } = await import("../../../fleet/temporal/load.js");
      const { scheduleOnTemporal } = await loadClient();
      const { id, times } = await scheduleOnTemporal({ address, namespace }, fleet);
      terminal.result({ formatVersion: 1, schedule: id, timeZone, times }, () => [
        `The Temporal schedule ${id} runs next at:`,
        ...times.map((time) => describeTime(time, timeZone)),
      ]);
      return EXIT.ok;
    }

    const { signal, onEvent } = await terminal.startProgress();
    const { upgradeFleet } = await import("../../../fleet/upgrade-fleet.js");
    const { runSchedule } = await import("../../../fleet/run-schedule.js");
    const { webhookOf } = await import("../../../fleet/execution/webhook.js");
    const { announce, fleetListeners, runAndReport } = await import("./fleet-output.js");
    const webhook = await webhookOf(fleet);
    const job = async (): Promise<FleetReport> => {
      const options = {
        ...fleetOptions(flags),
        ...fleetListeners(flags, terminal, onEvent),
        signal,
        scheduled: true,
        dryRun: flags["dry-run"],
        baseline: flags.baseline,
      };
      const report = await runAndReport(flags, terminal, () => upgradeFleet(options));
      await announce(webhook, report, terminal);
      return report;
    };
    if (flags.once) return exitCodeOf(await job());

    let lastReport: FleetReport | undefined;
    await runSchedule(schedule, {
      async job() {
        lastReport = await job();
      },
      signal,
      onWaiting: (time) => terminal.warn([`Next: ${describeTime(time, timeZone)}`]),
      onError: (error) => terminal.warn(renderFailure(toFailure(error), terminal.colorsFor(process.stderr))),
    });
    return lastReport?.status === "rollback-failed" ? EXIT.rollbackFailed : EXIT.ok;
  },
});

/** A time in UTC, and then in the schedule's time zone. */
function describeTime(time: Date, timeZone: string): string {
  const localTime = time.toLocaleString("en-GB", { timeZone, dateStyle: "full", timeStyle: "short" });
  return `${time.toISOString()}  ${localTime}, ${timeZone}`;
}
