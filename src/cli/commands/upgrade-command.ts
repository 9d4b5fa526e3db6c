import type { Report } from "../../core/report.js";
import { renderReport } from "../../report/terminal-report.js";
import { verdictOf } from "../../report/verdict.js";
import { askForAllowances } from "../ask-for-allowances.js";
import { command } from "../command.js";
import { exitCodeOf } from "../exit-codes.js";
import {
  allStacksFlag,
  baselineFlag,
  concurrencyFlag,
  copyFlags,
  gitCommitFlag,
  pathFlags,
  pathOptions,
  projectFlags,
  projectOptions,
  rehearsalFlags,
  reportFlags,
  rewriteFlag,
  stringFlag,
  wholeNumber,
  yesFlag,
} from "../flags.js";
import { pullRequestText } from "../proposing.js";

export const upgradeCommand = command({
  usage: "$0",
  summary: "Upgrade the selected stack",
  flags: {
    ...pathFlags,
    "dry-run": { type: "boolean", alias: "preview-only", describe: "Rehearse on a copy, and write nothing" },
    ...yesFlag,
    ...rewriteFlag,
    ...projectFlags,
    ...allStacksFlag,
    ...concurrencyFlag,
    ...baselineFlag,
    ...rehearsalFlags,
    repair: {
      type: "boolean",
      describe: "Respell values, repair a failing hop and search for a stop (on; --no-repair turns it off)",
    },
    bisect: { type: "boolean", describe: "If blocked, find the release that brings it, and a later one that is clean" },
    allow: {
      ...stringFlag,
      describe: "Write allowances for this run's changes to upgrade-stack.yaml, with this reason",
    },
    learn: {
      ...stringFlag,
      describe: "Write the stops, repairs, respellings and bad releases that were found to this plan file",
    },
    ...copyFlags,
    ...reportFlags,
    ...gitCommitFlag,
    propose: {
      type: "boolean",
      describe: "Rehearse every stack, open a pull request with the edits, and write no state",
    },
    "base-branch": { ...stringFlag, describe: "The branch to propose to (default: the remote's default branch)" },
  },
  async run(flags, terminal) {
    let shownRehearsal: Report | undefined;
    const approve = (rehearsal: Report): Promise<boolean> => {
      shownRehearsal = rehearsal;
      terminal.warn(["", ...renderReport(rehearsal, "approval", terminal.colorsFor(process.stderr))]);
      return terminal.confirm("Upgrade?");
    };
    const { withReportFiles } = await import("../report-files.js");
    const kind = flags.propose && !flags["dry-run"] ? "proposal" : "upgrade";
    const work = async (): Promise<Report> => {
      const options = {
        ...projectOptions(flags),
        ...pathOptions(flags),
        dryRun: flags["dry-run"],
        rewrite: flags.rewrite,
        concurrency: wholeNumber("concurrency", flags.concurrency, 1),
        baseline: flags.baseline,
        acceptDrift: flags["accept-drift"],
        runProgram: flags["run-program"],
        previewInPlace: flags["preview-in-place"],
        repair: flags.repair,
        bisect: flags.bisect,
        allow: flags.allow,
        learn: flags.learn,
        gitCommit: flags["git-commit"],
      };
      if (kind === "proposal") {
        const { proposeProject } = await import("../../actions/propose.js");
        const progress = await terminal.startProgress();
        return proposeProject({ ...options, ...progress, baseBranch: flags["base-branch"], pullRequestText });
      }
      const mustAsk = !options.dryRun && !flags.yes;
      if (mustAsk) terminal.requireSomeoneToAsk("Add --yes to upgrade, or --dry-run to rehearse.");
      if (flags.allow !== undefined && !flags.yes) terminal.requireSomeoneToAsk("Add --yes to write the allowances.");
      const progress = await terminal.startProgress();
      const { upgrade } = await import("../../actions/upgrade.js");
      const questions = {
        approve: mustAsk ? approve : undefined,
        approveAllowances: askForAllowances(terminal, flags),
      };
      return upgrade({ ...options, ...progress, ...questions }, { answersBeforeClearingUp: true });
    };
    const report = await withReportFiles(flags, terminal, work, (each) => verdictOf(each, kind, terminal.commands));
    terminal.report(report, kind, hasGoneWrongSinceApproval(report) ? undefined : shownRehearsal);
    return exitCodeOf(report);
  },
});

/**
 * In these cases the rehearsal that the user approved no longer describes the outcome, so the whole report is printed.
 */
function hasGoneWrongSinceApproval({ status, gitCommit }: Report): boolean {
  return status === "rolled-back" || status === "rollback-failed" || gitCommit?.error !== undefined;
}
