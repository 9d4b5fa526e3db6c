import { readFileSync } from "node:fs";
import yargs, { type Argv, type Options } from "yargs";
import { UpgradeError, usageError } from "../core/errors.js";
import { packageFile } from "../system/files.js";
import { type Command, type CommandOrGroup, optionsOf } from "./command.js";
import { COMMANDS } from "./commands/all-commands.js";
import { globalFlags, type ParsedFlags, spellingsOf } from "./flags.js";
import { flagsFromVariables } from "./variables.js";

export interface ParsedCommandLine {
  command: Command;
  flags: Parameters<Command["run"]>[0];
}

/** Returns `undefined` if yargs has answered by itself, as it does for --help. */
export async function parseCommandLine(
  words: readonly string[],
  env: NodeJS.ProcessEnv = process.env,
): Promise<ParsedCommandLine | undefined> {
  refuseVersionWithValue(words);
  let parsed: ParsedCommandLine | undefined;
  const onMatch = (command: Command, flags: ParsedFlags): void => {
    const declared = { ...globalFlags, ...command.flags };
    requireTextValues(flags, declared);
    refuseMisreadWords(words, declared);
    parsed = { command, flags: flags as ParsedCommandLine["flags"] };
  };

  const parser = newParser(words);
  addCommands(parser, COMMANDS, env, onMatch);
  await parser.parseAsync();
  return parsed;
}

function newParser(words: readonly string[]): Argv {
  const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { version: string };
  return yargs([...words])
    .scriptName("upgrade-stack")
    .usage(
      "Moves Pulumi stacks to a new provider version, without touching the cloud.\n\n$0 --provider gcp --to 8.3.1 [--dry-run]",
    )
    .parserConfiguration({
      "parse-numbers": false,
      "parse-positional-numbers": false,
      "dot-notation": false,
      "camel-case-expansion": false,
    })
    .locale("en")
    .options(globalFlags)
    .group([...Object.keys(globalFlags), "help", "version"], "Options of every command:")
    .version(version)
    .alias("help", "h")
    .epilogue("Each flag has a variable: UPGRADE_STACK_DRY_RUN=true is --dry-run.")
    .wrap(Math.min(120, process.stdout.columns ?? 120))
    .strict()
    .exitProcess(false)
    .fail((message, error) => {
      if (error instanceof UpgradeError) throw error;
      throw usageError(message ?? error.message, usageHint(words));
    });
}

/** A first word that is no command is likely a guess, such as `upgrade`, so the hint then lists the commands. */
function usageHint(words: readonly string[]): string {
  const [first] = words;
  const names = COMMANDS.flatMap(({ usage }) => usage.match(/^\w+/) ?? []);
  if (first === undefined || first.startsWith("-") || names.includes(first)) return "See `upgrade-stack --help`.";
  return `An upgrade needs no command: \`upgrade-stack --provider gcp --to 8.3.1\`. The commands are ${names.join(", ")}.`;
}

function addCommands(
  parser: Argv,
  entries: readonly CommandOrGroup[],
  env: NodeJS.ProcessEnv,
  onMatch: (command: Command, flags: ParsedFlags) => void,
): void {
  for (const entry of entries) {
    if ("commands" in entry) {
      parser.command(entry.usage, entry.summary, (groupParser) => {
        addCommands(groupParser, entry.commands, env, onMatch);
        return groupParser.demandCommand(1, `${entry.usage} needs a subcommand.`);
      });
    } else {
      parser.command(
        entry.usage,
        entry.summary,
        (commandParser) => addFlags(commandParser, entry, env),
        (flags) => onMatch(entry, flags),
      );
    }
  }
}

function addFlags(parser: Argv, command: Command, env: NodeJS.ProcessEnv): Argv {
  const options = optionsOf(command);
  for (const [name, { describe }] of Object.entries(command.flags)) {
    if (!(name in options)) parser.positional(name, { type: "string", describe });
  }
  // yargs' own `env` would reject a variable that is meant for another command, as an unknown flag.
  const addVariables = (flags: ParsedFlags): void => {
    Object.assign(flags, flagsFromVariables({ ...globalFlags, ...options }, flags, env));
  };
  const beforeValidation = true;
  return parser.options(options).middleware(addVariables, beforeValidation);
}

/** `--version 8.3.1`, typed in place of `--to 8.3.1`, would print this tool's version and exit as a success. */
function refuseVersionWithValue(words: readonly string[]): void {
  const parts = words.flatMap((word) => word.split("="));
  const hasValue = parts.some((part, index) => parts[index - 1] === "--version" && /^(v?\d|latest$)/.test(part));
  if (hasValue) throw usageError("--version takes no value.", "Name the provider's version with --to.");
}

/** Even for a flag that takes one string, yargs gives a list if it is repeated, and `false` for `--no-NAME`. */
function requireTextValues(flags: ParsedFlags, declared: Record<string, Options>): void {
  for (const [name, { type, array }] of Object.entries(declared)) {
    if (type !== "string") continue;
    const values = [flags[name] ?? []].flat();
    if (!array && values.length > 1) throw usageError(`--${name} is given more than once.`);
    if (values.some((value) => typeof value !== "string" || value === "")) throw usageError(`--${name} needs a value.`);
  }
}

/**
 * yargs reads `--dry-run=1` and `--dry-run=True` as false, and ignores whatever follows `--`. Either would turn a
 * rehearsal into a real run.
 */
function refuseMisreadWords(words: readonly string[], declared: Record<string, Options>): void {
  const booleanFlags = Object.entries(declared).filter(([, { type }]) => type === "boolean");
  const switches = booleanFlags.flatMap(([name, flag]) => spellingsOf(name, flag));
  for (const [index, word] of words.entries()) {
    if (word === "--" && index < words.length - 1) throw usageError("Nothing may follow `--`.");
    const assignment = /^(--?([^=]+))=(.*)$/s.exec(word);
    if (!assignment) continue;
    const [, flag, name = "", value] = assignment;
    if (switches.includes(name) && value !== "true" && value !== "false") {
      throw usageError(`${flag} takes true, false or no value, not ${JSON.stringify(value)}.`);
    }
  }
}
