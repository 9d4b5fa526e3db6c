import { UpgradeError } from "../../core/errors.js";
import { type Command, type CommandGroup, command } from "../command.js";
import { EXIT } from "../exit-codes.js";

/** `commands` is asked for late, since this command is one of them. */
export function completionCommand(commands: () => readonly (Command | CommandGroup)[]): Command {
  return command({
    usage: "completion [shell]",
    summary: "Print a shell completion script",
    flags: { shell: { type: "string", describe: "bash (the default) or zsh" } },
    async run({ shell = "bash" }) {
      if (shell !== "bash" && shell !== "zsh")
        throw new UpgradeError("usage", `There is no completion for ${shell}.`, "Name bash or zsh.");
      const { completionScript } = await import("../completion.js");
      // A shell reads this, whatever UPGRADE_STACK_JSON says.
      process.stdout.write(`${completionScript(commands(), shell).join("\n")}\n`);
      return EXIT.ok;
    },
  });
}
