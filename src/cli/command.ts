import type { Options } from "yargs";
import type { FlagValues, globalFlags } from "./flags.js";
import type { Terminal } from "./terminal.js";

/** A command imports its action inside `run`, so that `--help` and the offline commands start fast. */
export interface Command<T extends Record<string, Options> = Record<string, Options>> {
  /** In yargs' notation, such as `rollback [run]`. */
  usage: string;
  summary: string;
  /** Positional arguments are declared here too, under their names in `usage`. */
  flags: T;
  /** Returns the exit code. */
  run(flags: FlagValues<T> & FlagValues<typeof globalFlags>, terminal: Terminal): Promise<number>;
}

export interface CommandGroup {
  usage: string;
  summary: string;
  commands: readonly Command[];
}

export type CommandOrGroup = Command | CommandGroup;

/** Infers the types of the flags that `run` gets, and then erases them so that all commands fit in one list. */
export function command<const T extends Record<string, Options>>(definition: Command<T>): Command {
  return definition as Command;
}

/** A command's flags, without its positional arguments. */
export function optionsOf({ usage, flags }: Command): Record<string, Options> {
  const isPositional = (name: string): boolean => new RegExp(`[[<]${name}\\b`).test(usage);
  const options = Object.entries(flags).filter(([name]) => !isPositional(name));
  return Object.fromEntries(options);
}
