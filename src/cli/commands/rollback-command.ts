import type { RunSummary } from "../../core/options.js";
import { command } from "../command.js";
import { EXIT, exitCodeOf } from "../exit-codes.js";
import { concurrencyFlag, projectFlags, projectOptions, wholeNumber, yesFlag } from "../flags.js";

export const rollbackCommand = command({
  usage: "rollback [run]",
  summary: "Undo a run: the unfinished one, or else the latest upgrade",
  flags: {
    run: { type: "string", describe: "The run's id, from `history`" },
    ...yesFlag,
    "dry-run": { type: "boolean", alias: "preview-only", describe: "Check that it can be undone, and write nothing" },
    abandon: { type: "boolean", describe: "Close an unfinished run, and restore nothing" },
    stack: { ...projectFlags.stack, describe: "Take the latest upgrade that this stack was part of" },
    ...concurrencyFlag,
    "runs-dir": projectFlags["runs-dir"],
    timeout: projectFlags.timeout,
  },
  async run(flags, terminal) {
    const { run, abandon, yes, "dry-run": dryRun } = flags;
    if (!yes && !dryRun) terminal.requireSomeoneToAsk("Add --yes to roll back, or --dry-run to check.");
    const progress = await terminal.startProgress();
    const { rollback } = await import("../../actions/rollback.js");
    const { renderRuns } = await import("../../report/listings.js");
    const approve = (summary: RunSummary): Promise<boolean> => {
      terminal.warn(renderRuns([summary], terminal.colorsFor(process.stderr)));
      return terminal.confirm(abandon ? "Close this run without restoring anything?" : "Roll this run back?");
    };
    const concurrency = wholeNumber("concurrency", flags.concurrency, 1);
    const options = { ...projectOptions(flags), ...progress, run, abandon, dryRun, concurrency };
    const report = await rollback({ ...options, approve: yes ? undefined : approve });
    terminal.report(report, "rollback");
    // For an upgrade, `rolled-back` is a failure. For this command it is the goal.
    return report.status === "rolled-back" ? EXIT.ok : exitCodeOf(report);
  },
});
