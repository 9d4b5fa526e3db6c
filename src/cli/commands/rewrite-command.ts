import type { Report } from "../../core/report.js";
import { printable } from "../../report/printable.js";
import { renderDetails } from "../../report/terminal-report.js";
import { type ReportVerdict, verdictOf } from "../../report/verdict.js";
import { command } from "../command.js";
import { exitCodeOf } from "../exit-codes.js";
import { pathFlags, pathOptions, plansFlag, projectFlags, projectOptions, reportFlags, yesFlag } from "../flags.js";

export const rewriteCommand = command({
  usage: "rewrite",
  summary: "Edit a program's or a repository's source for another version, with no Pulumi",
  flags: {
    provider: pathFlags.provider,
    to: pathFlags.to,
    from: {
      ...pathFlags.from,
      describe: "The version that the source is for, as 5 or gcp@6.67.1 (default: the program's)",
    },
    ...plansFlag,
    "dry-run": { type: "boolean", alias: "preview-only", describe: "Show the edits, and write nothing" },
    ...yesFlag,
    timeout: projectFlags.timeout,
    markdown: reportFlags.markdown,
  },
  async run(flags, terminal) {
    let shownProposal: Report | undefined;
    const approve = (proposal: Report): Promise<boolean> => {
      terminal.requireSomeoneToAsk("Add --yes to write the edits, or --dry-run to see them.");
      shownProposal = proposal;
      // The question takes the place of the verdict's next step.
      const details = renderDetails(proposal, "rewrite", terminal.colorsFor(process.stderr));
      terminal.warn(["", ...details, printable(verdictOf(proposal, "rewrite").summary)]);
      return terminal.confirm("Write these edits?");
    };
    const [{ withReportFiles }, { rewrite }] = await Promise.all([
      import("../report-files.js"),
      import("../../actions/rewrite.js"),
    ]);
    const work = async (): Promise<Report> =>
      rewrite({
        ...projectOptions(flags),
        ...pathOptions(flags),
        ...(await terminal.startProgress()),
        dryRun: flags["dry-run"],
        approve: flags.yes ? undefined : approve,
      });
    const verdictFor = (report: Report): ReportVerdict => verdictOf(report, "rewrite", terminal.commands);
    const report = await withReportFiles(flags, terminal, work, verdictFor);
    // The edits move the lines of the sites that remain, so a blocked report is printed again in full.
    terminal.report(report, "rewrite", report.status === "blocked" ? undefined : shownProposal);
    return exitCodeOf(report);
  },
});
