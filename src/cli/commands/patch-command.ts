import { command } from "../command.js";
import { exitCodeOf } from "../exit-codes.js";
import { pathFlags, pathOptions, stringFlag } from "../flags.js";

export const patchCommand = command({
  usage: "patch",
  summary: "Patch an exported state, with no Pulumi",
  flags: {
    ...pathFlags,
    state: { ...stringFlag, demandOption: true, describe: "The output of `pulumi stack export`" },
    out: { ...stringFlag, demandOption: true, describe: "Where to write the patched state" },
    schema: { ...stringFlag, describe: "The target's schema, to repair the state from" },
    "old-schema": { ...stringFlag, describe: "The old version's schema, to tell which types are removed" },
  },
  async run(flags, terminal) {
    const { cwd, plans, state, out, schema, "old-schema": oldSchema } = flags;
    const { patchExport } = await import("../../actions/patch.js");
    const report = await patchExport({ ...pathOptions(flags), cwd, plans, state, out, schema, oldSchema });
    terminal.report(report, "patch");
    return exitCodeOf(report);
  },
});
