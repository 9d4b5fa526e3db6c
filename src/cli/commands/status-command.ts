import { command } from "../command.js";
import { EXIT } from "../exit-codes.js";
import { allStacksFlag, copyFlags, plansFlag, projectFlags, projectOptions } from "../flags.js";

export const statusCommand = command({
  usage: "status",
  summary: "Show provider versions in state, in the program, and the newest",
  flags: {
    check: { type: "boolean", describe: "Exit 7 if a `pulumi up` could do harm, and 11 if that cannot be told" },
    ...projectFlags,
    ...allStacksFlag,
    ...plansFlag,
    ...copyFlags,
  },
  async run(flags, terminal) {
    const progress = await terminal.startProgress();
    const { status } = await import("../../actions/status.js");
    const { renderStatus } = await import("../../report/listings.js");
    const result = await status({ ...projectOptions(flags), ...progress, thorough: flags.check });
    terminal.result(result, (colors) => renderStatus(result, colors, terminal.commands));

    if (!flags.check) return EXIT.ok;
    const hazards = result.stacks.flatMap(({ providers }) => providers).flatMap((provider) => provider.hazards);
    const kinds = result.notices.map(({ kind }) => kind);
    if (hazards.length > 0 || kinds.includes("recovery")) return EXIT.anomaly;
    return kinds.includes("not-checked") ? EXIT.inconclusive : EXIT.ok;
  },
});
