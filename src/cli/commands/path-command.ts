import { usageError } from "../../core/errors.js";
import type { Report } from "../../core/report.js";
import { command } from "../command.js";
import { exitCodeOf } from "../exit-codes.js";
import { allStacksFlag, pathFlags, pathOptions, projectFlags, projectOptions, stringFlag } from "../flags.js";

export const pathCommand = command({
  usage: "path",
  summary: "Show the hops, patches and advisories",
  flags: {
    ...pathFlags,
    state: { ...stringFlag, describe: "An exported state to read, with no Pulumi, backend or network" },
    "schema-diff": {
      type: "boolean",
      describe: "List the edits that the program and the stack's config need",
    },
    ...projectFlags,
    ...allStacksFlag,
  },
  async run(flags, terminal) {
    const options = { ...projectOptions(flags), ...pathOptions(flags) };
    const { state, "schema-diff": schemaDiff } = flags;
    if (state !== undefined && (schemaDiff || options.stacks || options.allStacks)) {
      throw usageError("--state works without Pulumi, so it cannot go with --stack, --all-stacks or --schema-diff.");
    }
    let report: Report;
    if (state === undefined) {
      const { showPath } = await import("../../actions/path.js");
      const progress = await terminal.startProgress();
      report = await showPath({ ...options, ...progress, schemaDiff });
    } else {
      const { pathOfExport } = await import("../../actions/path-of-export.js");
      report = await pathOfExport({ ...options, state });
    }
    terminal.report(report, "path");
    return exitCodeOf(report);
  },
});
