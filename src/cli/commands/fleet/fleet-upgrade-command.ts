import { cancellation } from "../../../core/errors.js";
import type { Pass } from "../../../fleet/agenda/pass.js";
import type { FleetReport } from "../../../fleet/execution/fleet-report.js";
import { command } from "../../command.js";
import { exitCodeOf } from "../../exit-codes.js";
import {
  baselineFlag,
  copyFlags,
  pathFlags,
  pathOptions,
  reportFlags,
  rewriteFlag,
  stringFlag,
  wholeNumber,
  yesFlag,
} from "../../flags.js";
import { fleetFlags, fleetOptions, refuseWithTemporal, temporalFlags } from "./fleet-flags.js";

export const fleetUpgradeCommand = command({
  usage: "upgrade",
  summary: "Upgrade the fleet wave by wave, or continue where the last pass stopped",
  flags: {
    provider: { ...pathFlags.provider, describe: "The provider to move, in place of the file's upgrades (repeatable)" },
    to: { ...pathFlags.to, describe: "Its target: 8.3.1, 8, 8.x or latest" },
    "dry-run": { type: "boolean", alias: "preview-only", describe: "Rehearse every wave on copies, and write nothing" },
    ...yesFlag,
    ...rewriteFlag,
    ...baselineFlag,
    restart: { type: "boolean", describe: "Begin a new rollout: resolve the targets again, and forget approvals" },
    wait: { type: "boolean", describe: "Wait out a soak (on; --no-wait ends the pass there)" },
    "git-commit": { type: "boolean", describe: "Commit each run's edits to git" },
    concurrency: { ...stringFlag, describe: "How many runs are under way at once" },
    "failure-budget": { ...stringFlag, describe: "How many runs may fail before new work stops" },
    ...fleetFlags,
    ...reportFlags,
    ...temporalFlags,
  },
  async run(flags, terminal) {
    const request = {
      targets: pathOptions({ provider: flags.provider, to: flags.to }).targets,
      concurrency: wholeNumber("concurrency", flags.concurrency, 1),
      failureBudget: wholeNumber("failure-budget", flags["failure-budget"], 0, 1_000_000),
      dryRun: flags["dry-run"],
      rewrite: flags.rewrite,
      baseline: flags.baseline,
      restart: flags.restart,
      wait: flags.wait,
      commit: flags["git-commit"],
    };
    const { temporal: address, namespace } = flags;
    if (address) refuseWithTemporal(flags, ["plans", "timeout", ...Object.keys(copyFlags)]);
    const mustAsk = !request.dryRun && !flags.yes;
    if (mustAsk) terminal.requireSomeoneToAsk("Add --yes to upgrade, or --dry-run to rehearse.");

    const { signal, onEvent } = await terminal.startProgress();
    const { fleetListeners, runAndReport } = await import("./fleet-output.js");
    const options = { ...fleetOptions(flags), ...request, ...fleetListeners(flags, terminal, onEvent), signal };

    const runLocally = async (): Promise<FleetReport> => {
      const { upgradeFleet } = await import("../../../fleet/upgrade-fleet.js");
      const { renderPass } = await import("../../../report/fleet/fleet-terminal.js");
      const confirm = (pass: Pass): Promise<boolean> => {
        terminal.warn(renderPass(pass, terminal.colorsFor(process.stderr)));
        return terminal.confirm("Upgrade?");
      };
      return upgradeFleet({ ...options, confirm: mustAsk ? confirm : undefined });
    };
    const runOnTemporal = async (address: string): Promise<FleetReport> => {
      const { loadClient } = await import("../../../fleet/temporal/load.js");
      const { upgradeOnTemporal } = await loadClient();
      if (mustAsk) {
        const isConfirmed = await terminal.confirm(`Upgrade the fleet on the workers of ${address}?`);
        if (!isConfirmed) throw cancellation();
      }
      const onStarted = (id: string): void =>
        terminal.warn([`Started the workflow ${id}, for \`${terminal.commands.fleet("worker")}\` to run.`]);
      return upgradeOnTemporal({ address, namespace }, request, { ...options, onStarted });
    };
    const report = await runAndReport(flags, terminal, address ? () => runOnTemporal(address) : runLocally);
    return exitCodeOf(report);
  },
});
