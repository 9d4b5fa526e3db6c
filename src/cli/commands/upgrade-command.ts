import { allowancesAsPlan, isDestructive } from "../../core/advice/new-allowances.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { NewAllowance, Report } from "../../core/report.js";
import { parseUrn } from "../../core/state/urn.js";
import { printable } from "../../report/printable.js";
import { renderAnomalies, renderReport } from "../../report/terminal-report.js";
import { command } from "../command.js";
import { exitCodeOf } from "../exit-codes.js";
import {
  allStacksFlag,
  baselineFlag,
  copyFlags,
  gitCommitFlag,
  pathFlags,
  pathOptions,
  projectFlags,
  projectOptions,
  reportFlags,
  rewriteFlag,
  stringFlag,
  wholeNumber,
  yesFlag,
} from "../flags.js";
import type { Terminal } from "../terminal.js";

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
    concurrency: { ...stringFlag, describe: "How many stacks are worked on at once (default 1)" },
    ...baselineFlag,
    "accept-drift": { type: "boolean", describe: "Accept changes that a refresh on the old version brings too" },
    "run-program": { type: "boolean", describe: "Run the program in each hop, for providers that it configures" },
    "preview-in-place": {
      type: "boolean",
      describe: "Where the preview cannot be rehearsed, let the confirming one decide",
    },
    repair: { type: "boolean", describe: "Respell values, repair a failing hop and search for a stop (on; --no-repair turns it off)" },
    bisect: { type: "boolean", describe: "If blocked, find the release that brings it, and a later one that is clean" },
    allow: {
      ...stringFlag,
      describe: "Write allowances for this run's changes to upgrade-stack.yaml, with this reason",
    },
    learn: { ...stringFlag, describe: "Write the stops, repairs, respellings and bad releases that were found to this plan file" },
    ...copyFlags,
    ...reportFlags,
    ...gitCommitFlag,
  },
  async run(flags, terminal) {
    let shownRehearsal: Report | undefined;
    const approve = (rehearsal: Report): Promise<boolean> => {
      shownRehearsal = rehearsal;
      terminal.warn(["", ...renderReport(rehearsal, "approval", terminal.colorsFor(process.stderr))]);
      return terminal.confirm("Upgrade?");
    };
    const { withReportFiles } = await import("../report-files.js");
    const report = await withReportFiles(flags, terminal, async () => {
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
      const mustAsk = !options.dryRun && !flags.yes;
      if (mustAsk) terminal.requireSomeoneToAsk("Add --yes to upgrade, or --dry-run to rehearse.");
      if (flags.allow !== undefined && !flags.yes) terminal.requireSomeoneToAsk("Add --yes to write the allowances.");
      const progress = await terminal.startProgress();
      const { upgrade } = await import("../../actions/upgrade.js");
      return upgrade({
        ...options,
        ...progress,
        approve: mustAsk ? approve : undefined,
        approveAllowances: askForAllowances(terminal, flags),
      });
    });
    terminal.report(report, "upgrade", hasGoneWrongSinceApproval(report) ? undefined : shownRehearsal);
    return exitCodeOf(report);
  },
});

/**
 * In these cases the rehearsal that the user approved no longer describes the outcome, so the whole report is printed.
 */
function hasGoneWrongSinceApproval({ status, gitCommit }: Report): boolean {
  return status === "rolled-back" || status === "rollback-failed" || gitCommit?.error !== undefined;
}

/** `--yes` approves allowances, except one for a replace or a delete: a person must confirm each of those. */
function askForAllowances(
  terminal: Terminal,
  { yes, allow: reason }: { yes?: boolean; allow?: string },
): UpgradeOptions["approveAllowances"] {
  let hasShownAnomalies = false;
  return (rules, blocked) => {
    const destructiveRule = rules.find(isDestructive);
    if (destructiveRule && !terminal.canAsk) return false;

    const anomalies = hasShownAnomalies ? [] : renderAnomalies(blocked, terminal.colorsFor(process.stderr));
    hasShownAnomalies = true;
    terminal.warn(["", ...anomalies, "", ...allowancesAsPlan(rules, reason).map(printable), ""]);

    if (destructiveRule) return terminal.confirm(questionAbout(destructiveRule));
    if (yes) return true;
    return terminal.confirm("Add this to upgrade-stack.yaml?");
  };
}

function questionAbout({ operation, urn = "" }: NewAllowance): string {
  return printable(`Let the next \`up\` ${operation} ${parseUrn(urn).name}?`);
}
