import { cancellation, usageError } from "../../../core/errors.js";
import type { Pass, PassOptions } from "../../../fleet/agenda/pass.js";
import type { FleetReport } from "../../../fleet/execution/fleet-report.js";
import { askForAllowances } from "../../ask-for-allowances.js";
import { command } from "../../command.js";
import { exitCodeOf } from "../../exit-codes.js";
import {
  baselineFlag,
  copyFlags,
  pathFlags,
  pathOptions,
  rehearsalFlags,
  repeatableFlag,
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
    propose: {
      type: "boolean",
      describe: "Open a pull request with each project's edits, and move states after the merge",
    },
    for: { ...repeatableFlag, describe: "The stacks that the flags from --allow to --via are for (default: all)" },
    allow: { ...stringFlag, describe: "Rehearse first, and allow the changes that are found, with this reason" },
    ...rewriteFlag,
    ...baselineFlag,
    ...rehearsalFlags,
    forget: pathFlags.forget,
    from: pathFlags.from,
    via: pathFlags.via,
    restart: {
      type: "boolean",
      describe: "Begin a new rollout: resolve the targets again, and forget approvals and flags",
    },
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
      acceptDrift: flags["accept-drift"],
      runProgram: flags["run-program"],
      previewInPlace: flags["preview-in-place"],
      forget: flags.forget,
      from: flags.from,
      via: flags.via,
      forStacks: flags.for,
      propose: flags.propose,
      restart: flags.restart,
      wait: flags.wait,
      commit: flags["git-commit"],
    };
    const { temporal: address, namespace, allow } = flags;
    if (flags.propose && request.commit) throw usageError("Give --propose or --git-commit, not both.");
    if (address) refuseWithTemporal(flags, ["plans", "timeout", ...Object.keys(copyFlags)]);
    const mustAsk = !request.dryRun && !flags.yes;
    if (mustAsk) terminal.requireSomeoneToAsk("Add --yes to upgrade, or --dry-run to rehearse.");
    if (allow !== undefined && !flags.yes) terminal.requireSomeoneToAsk("Add --yes to write the allowances.");

    const { signal, onEvent } = await terminal.startProgress();
    const { fleetListeners, runAndReport } = await import("./fleet-output.js");
    // Each pass gets listeners of its own, since a live table shows one pass only.
    const optionsOfPass = () => ({
      ...fleetOptions(flags),
      ...request,
      ...fleetListeners(flags, terminal, onEvent),
      signal,
    });

    const runLocally = async (changes: PassOptions): Promise<FleetReport> => {
      const { upgradeFleet } = await import("../../../fleet/upgrade-fleet.js");
      const { renderPass } = await import("../../../report/fleet/fleet-terminal.js");
      const confirm = (pass: Pass): Promise<boolean> => {
        terminal.warn(renderPass(pass, terminal.colorsFor(process.stderr)));
        return terminal.confirm("Upgrade?");
      };
      return upgradeFleet({ ...optionsOfPass(), ...changes, confirm: mustAsk ? confirm : undefined });
    };
    const runOnTemporal = async (address: string, changes: PassOptions): Promise<FleetReport> => {
      const { loadClient } = await import("../../../fleet/temporal/load.js");
      const { upgradeOnTemporal } = await loadClient();
      if (mustAsk && !changes.dryRun) {
        const isConfirmed = await terminal.confirm(`Upgrade the fleet on the workers of ${address}?`);
        if (!isConfirmed) throw cancellation();
      }
      const onStarted = (id: string): void =>
        terminal.warn([`Started the workflow ${id}, for \`${terminal.commands.fleet("worker")}\` to run.`]);
      return upgradeOnTemporal({ address, namespace }, { ...request, ...changes }, { ...optionsOfPass(), onStarted });
    };
    const runPass = (changes: PassOptions): Promise<FleetReport> =>
      address ? runOnTemporal(address, changes) : runLocally(changes);

    const report = await runAndReport(flags, terminal, async () => {
      if (allow === undefined) return runPass({});
      const { passWithAllowances } = await import("../../../fleet/allow-in-fleet.js");
      const approveAllowances = askForAllowances(terminal, flags, "Allow this?");
      return passWithAllowances({ ...fleetOptions(flags), allow, approveAllowances }, runPass);
    });
    return exitCodeOf(report);
  },
});
