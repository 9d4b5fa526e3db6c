import { toFailure } from "../../../core/errors.js";
import type { FleetReport } from "../../../fleet/execution/fleet-report.js";
import { renderFailure } from "../../../report/terminal-report.js";
import { command } from "../../command.js";
import { EXIT, exitCodeOf } from "../../exit-codes.js";
import { baselineFlag, copyFlags, reportFlags, text, wholeNumber } from "../../flags.js";
import { fleetFlags, fleetOptions, refuseWithTemporal, temporalFlags } from "./fleet-flags.js";

export const fleetScheduleCommand = command({
  usage: "schedule",
  summary: "Rehearse the fleet at its cron times, and upgrade it if the file says so",
  flags: {
    next: { ...text, describe: "Print the next N times, and run nothing" },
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
    const shown = (time: Date): string =>
      `${time.toISOString()}  ${time.toLocaleString("en-GB", { timeZone, dateStyle: "full", timeStyle: "short" })}, ${timeZone}`;

    if (count) {
      const times = nextTimes(schedule, count, Date.now());
      terminal.result({ formatVersion: 1, timeZone, times }, () => times.map(shown));
      return EXIT.ok;
    }
    if (address) {
      refuseWithTemporal(flags, [
        "once",
        "dry-run",
        "baseline",
        "plans",
        "timeout",
        "markdown",
        "html",
        ...Object.keys(copyFlags),
      ]);
      const { scheduleOnTemporal } = await (await import("../../../fleet/temporal/load.js")).loadClient();
      const { id, times } = await scheduleOnTemporal({ address, namespace }, fleet);
      terminal.result({ formatVersion: 1, schedule: id, timeZone, times }, () => [
        `The Temporal schedule ${id} runs next at:`,
        ...times.map(shown),
      ]);
      return EXIT.ok;
    }

    const { signal, onEvent } = await terminal.startProgress();
    const { upgradeFleet } = await import("../../../fleet/upgrade-fleet.js");
    const { runSchedule } = await import("../../../fleet/run-schedule.js");
    const { webhookOf } = await import("../../../fleet/execution/webhook.js");
    const { announce, listeners, publishing } = await import("./fleet-output.js");
    const webhook = await webhookOf(fleet);
    const job = async (): Promise<FleetReport> => {
      const options = { ...fleetOptions(flags), ...listeners(flags, terminal, onEvent), signal, scheduled: true };
      const report = await publishing(flags, terminal, () =>
        upgradeFleet({ ...options, dryRun: flags["dry-run"], baseline: flags.baseline }),
      );
      await announce(webhook, report, terminal);
      return report;
    };
    if (flags.once) return exitCodeOf(await job());

    let last: FleetReport | undefined;
    await runSchedule(schedule, {
      async job() {
        last = await job();
      },
      signal,
      onWaiting: (time) => terminal.warn([`Next: ${shown(time)}`]),
      onError: (error) => terminal.warn(renderFailure(toFailure(error), terminal.colorsFor(process.stderr))),
    });
    return last?.status === "rollback-failed" ? EXIT.rollbackFailed : EXIT.ok;
  },
});
