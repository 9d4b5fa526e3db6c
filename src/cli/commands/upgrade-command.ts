import type { Report } from "../../core/report.js";
import { renderReport } from "../../report/terminal-report.js";
import { command } from "../command.js";
import { exitCodeOf } from "../exit-codes.js";
import {
  allStacksFlag,
  copyFlags,
  gitCommitFlag,
  markdownFlag,
  pathFlags,
  pathOptions,
  projectFlags,
  projectOptions,
  text,
  yesFlag,
} from "../flags.js";

export const upgradeCommand = command({
  usage: "$0",
  summary: "Upgrade the selected stack",
  flags: {
    ...pathFlags,
    "dry-run": { type: "boolean", alias: "preview-only", describe: "Rehearse on a copy, and write nothing" },
    ...yesFlag,
    ...projectFlags,
    ...allStacksFlag,
    baseline: { ...text, describe: "A git ref whose program is on the old version" },
    "accept-drift": { type: "boolean", describe: "Accept changes that a refresh on the old version brings too" },
    "run-program": { type: "boolean", describe: "Run the program in each hop, for providers that it configures" },
    "preview-in-place": {
      type: "boolean",
      describe: "Where the preview cannot be rehearsed, let the confirming one decide",
    },
    repair: { type: "boolean", describe: "Repair a failing hop and search for a stop (on; --no-repair turns it off)" },
    learn: { ...text, describe: "Write the stops and repairs that were found to this plan file" },
    ...copyFlags,
    ...markdownFlag,
    ...gitCommitFlag,
  },
  async run(flags, terminal) {
    let hasShown = false;
    const approve = (rehearsal: Report): Promise<boolean> => {
      hasShown = true;
      terminal.warn(["", ...renderReport(rehearsal, "approval", terminal.colorsFor(process.stderr))]);
      return terminal.confirm("Upgrade?");
    };
    const { withMarkdown } = await import("../report-files.js");
    const report = await withMarkdown(flags, terminal, async () => {
      const options = {
        ...projectOptions(flags),
        ...pathOptions(flags),
        dryRun: flags["dry-run"],
        baseline: flags.baseline,
        acceptDrift: flags["accept-drift"],
        runProgram: flags["run-program"],
        previewInPlace: flags["preview-in-place"],
        repair: flags.repair,
        learn: flags.learn,
        gitCommit: flags["git-commit"],
      };
      const mustAsk = !options.dryRun && !flags.yes;
      if (mustAsk) terminal.requireSomeoneToAsk("Add --yes to upgrade, or --dry-run to rehearse.");
      const progress = await terminal.startProgress();
      const { upgrade } = await import("../../actions/upgrade.js");
      return upgrade({ ...options, ...progress, approve: mustAsk ? approve : undefined });
    });
    const hasNews =
      report.status === "rolled-back" || report.status === "rollback-failed" || report.gitCommit?.error !== undefined;
    terminal.report(report, "upgrade", hasShown && !hasNews && process.stdout.isTTY);
    return exitCodeOf(report);
  },
});
