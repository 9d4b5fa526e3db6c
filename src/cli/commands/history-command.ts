import { command } from "../command.js";
import { EXIT } from "../exit-codes.js";
import { projectFlags, projectOptions } from "../flags.js";

export const historyCommand = command({
  usage: "history",
  summary: "List the project's runs",
  flags: { stack: projectFlags.stack, "runs-dir": projectFlags["runs-dir"] },
  async run(flags, terminal) {
    const { history } = await import("../../actions/history.js");
    const { renderHistory } = await import("../../report/listings.js");
    const runs = await history(projectOptions(flags));
    terminal.result({ formatVersion: 1, runs }, (colors) => renderHistory(runs, colors, terminal.commands));
    return EXIT.ok;
  },
});
