import type { ProjectStatus } from "../../actions/status.js";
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
    return flags.check ? exitCodeOfCheck(result) : EXIT.ok;
  },
});

function exitCodeOfCheck({ stacks, notices }: ProjectStatus): number {
  const hasHazard = stacks.flatMap(({ providers }) => providers).some(({ hazards }) => hazards.length > 0);
  const noticeKinds = notices.map(({ kind }) => kind);
  if (hasHazard || noticeKinds.includes("recovery")) return EXIT.anomaly;
  return noticeKinds.includes("not-checked") ? EXIT.inconclusive : EXIT.ok;
}
