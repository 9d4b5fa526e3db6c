import { usageError } from "../../core/errors.js";
import { command } from "../command.js";
import { exitCodeOf } from "../exit-codes.js";
import { allStacksFlag, pathFlags, pathOptions, projectFlags, projectOptions, text } from "../flags.js";

export const pathCommand = command({
  usage: "path",
  summary: "Show the hops, patches and advisories",
  flags: {
    ...pathFlags,
    state: { ...text, describe: "An exported state to read, with no Pulumi, backend or network" },
    "schema-diff": {
      type: "boolean",
      describe: "List the edits that the program needs, from the two versions' schemas",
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
    const report =
      state === undefined
        ? await (await import("../../actions/path.js")).showPath({
            ...options,
            schemaDiff,
            ...(await terminal.startProgress()),
          })
        : await (await import("../../actions/path-of-export.js")).pathOfExport({ ...options, state });
    terminal.report(report, "path");
    return exitCodeOf(report);
  },
});
