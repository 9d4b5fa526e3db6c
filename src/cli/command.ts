import type { Options } from "yargs";
import type { Flags, globalFlags } from "./flags.js";
import type { Terminal } from "./terminal.js";

/** A command imports what it runs only when it runs, so that `--help` and the offline commands start fast. */
export interface Command<T extends Record<string, Options> = Record<string, Options>> {
  /** In yargs' notation, such as `rollback [run]`. */
  usage: string;
  summary: string;
  /** Positional arguments are declared here too, under their names in `usage`. */
  flags: T;
  /** Returns the exit code. */
  run(flags: Flags<T> & Flags<typeof globalFlags>, terminal: Terminal): Promise<number>;
}

export interface CommandGroup {
  usage: string;
  summary: string;
  commands: readonly Command[];
}

export function command<const T extends Record<string, Options>>(definition: Command<T>): Command {
  return definition as Command;
}

/** A command's flags, without its positional arguments. */
export function optionsOf({ usage, flags }: Command): Record<string, Options> {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => !new RegExp(`[[<]${name}\\b`).test(usage)));
}
