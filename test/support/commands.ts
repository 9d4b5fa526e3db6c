import { CommandLines } from "../../src/system/command-lines.js";

/** For a tool that was run with no flags. */
export const commandLines = new CommandLines();

export const commands = commandLines.forStack("dev");
