import { readFileSync } from "node:fs";
import yargs, { type Argv, type Options } from "yargs";
import { UpgradeError, usageError } from "../core/errors.js";
import { isOn } from "../core/text.js";
import { packageFile } from "../system/files.js";
import { type Command, type CommandGroup, optionsOf } from "./command.js";
import { COMMANDS } from "./commands/all-commands.js";
import { globalFlags } from "./flags.js";

export interface Invocation {
  command: Command;
  flags: Parameters<Command["run"]>[0];
}

/** `undefined` if yargs has answered by itself, as for --help. */
export async function parseCommandLine(
  words: readonly string[],
  env: NodeJS.ProcessEnv = process.env,
): Promise<Invocation | undefined> {
  requireBareVersion(words);
  let invocation: Invocation | undefined;
  const register = (parser: Argv, entry: Command | CommandGroup): Argv => {
    if ("commands" in entry) {
      return parser.command(entry.usage, entry.summary, (group) =>
        entry.commands.reduce(register, group).demandCommand(1, `${entry.usage} needs a subcommand.`),
      );
    }
    return parser.command(
      entry.usage,
      entry.summary,
      (own) => declare(own, entry, env),
      (flags) => {
        requireWellFormed(flags, { ...globalFlags, ...entry.flags });
        requireNothingLost(words, { ...globalFlags, ...entry.flags });
        invocation = { command: entry, flags: flags as unknown as Invocation["flags"] };
      },
    );
  };

  const parser = yargs([...words])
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
    .version(JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version)
    .alias("help", "h")
    .epilogue("Each flag has a variable: UPGRADE_STACK_DRY_RUN=true is --dry-run.")
    .wrap(Math.min(120, process.stdout.columns ?? 120))
    .strict()
    .exitProcess(false)
    .fail((message, error) => {
      throw error instanceof UpgradeError ? error : usageError(message ?? error.message, hintFor(words));
    });
  await COMMANDS.reduce(register, parser).parseAsync();
  return invocation;
}

function hintFor([first = "-"]: readonly string[]): string {
  const names = COMMANDS.flatMap(({ usage }) => usage.match(/^\w+/) ?? []);
  if (first.startsWith("-") || names.includes(first)) return "See `upgrade-stack --help`.";
  return `An upgrade needs no command: \`upgrade-stack --provider gcp --to 8.3.1\`. The commands are ${names.join(", ")}.`;
}

function declare(parser: Argv, command: Command, env: NodeJS.ProcessEnv): Argv {
  const options = optionsOf(command);
  for (const [name, { describe }] of Object.entries(command.flags))
    if (!(name in options)) parser.positional(name, { type: "string", describe });
  // yargs' own `env` would make an unknown flag of every variable that is meant for another command.
  const addVariables = (given: Record<string, unknown>): void => {
    Object.assign(given, flagsFromVariables({ ...globalFlags, ...options }, given, env));
  };
  return parser.options(options).middleware(addVariables, true);
}

/** Given in place of `--to`, it would print this tool's version and pass for a success. */
function requireBareVersion(words: readonly string[]): void {
  const flat = words.flatMap((word) => word.split("="));
  if (flat.some((word, index) => flat[index - 1] === "--version" && /^(v?\d|latest$)/.test(word)))
    throw usageError("--version takes no value.", "Name the provider's version with --to.");
}

/** yargs makes a list of a repeated flag, and `false` of `--no-NAME`, whatever the flag's type. */
function requireWellFormed(given: Record<string, unknown>, flags: Record<string, Options>): void {
  for (const [name, { type, array }] of Object.entries(flags)) {
    const values = [given[name] ?? []].flat();
    if (type !== "string") continue;
    if (!array && values.length > 1) throw usageError(`--${name} is given more than once.`);
    if (values.some((value) => typeof value !== "string" || value === "")) throw usageError(`--${name} needs a value.`);
  }
}

/** yargs reads `--dry-run=1` and `--dry-run=True` as false, and ignores what follows `--`. Either would be a real run. */
function requireNothingLost(words: readonly string[], flags: Record<string, Options>): void {
  const switches = Object.entries(flags).flatMap(([name, { type, alias }]) =>
    type === "boolean" ? [name, alias ?? []].flat() : [],
  );
  for (const [index, word] of words.entries()) {
    if (word === "--" && index < words.length - 1) throw usageError("Nothing may follow `--`.");
    const [, flag, name = "", value = ""] = /^(--?([^=]+))=(.*)$/s.exec(word) ?? [];
    if (switches.includes(name) && !["true", "false"].includes(value))
      throw usageError(`${flag} takes true, false or no value, not ${JSON.stringify(value)}.`);
  }
}

type Given = Record<string, unknown>;

/** A variable also yields to a flag that makes the same choice in another way. */
const RIVALS: Record<string, readonly string[]> = {
  stack: ["all-stacks", "state"],
  "all-stacks": ["stack", "state"],
};

/** The values that `UPGRADE_STACK_*` variables give to those of a command's flags that were left out. */
function flagsFromVariables(flags: Record<string, Options>, given: Given, env: NodeJS.ProcessEnv): Given {
  const values: Given = {};
  for (const [name, flag] of Object.entries(flags)) {
    if ([name, ...(RIVALS[name] ?? [])].some((each) => given[each] !== undefined)) continue;
    // These versions were meant for the providers in the variable.
    if (name === "to" && given.provider !== undefined && env[variableOf("provider")]) continue;
    const names = [name, flag.alias ?? []].flat().filter(({ length }) => length > 1);
    const variable = names.map(variableOf).find((each) => env[each]);
    if (variable) values[name] = valueFor(flag, variable, env[variable] ?? "");
  }
  return values;
}

function variableOf(flag: string): string {
  return `UPGRADE_STACK_${flag.toUpperCase().replaceAll("-", "_")}`;
}

function valueFor({ type, array }: Options, variable: string, text: string): unknown {
  if (array) {
    const items = text.split(text.includes("\n") ? "\n" : ",");
    return items.map((item) => item.trim()).filter(Boolean);
  }
  if (type !== "boolean") return text;
  // A mistyped UPGRADE_STACK_DRY_RUN must not mean a real run.
  if (isOn(text) || /^(false|0)$/i.test(text.trim())) return isOn(text);
  throw usageError(`${variable} is ${JSON.stringify(text)}.`, "Set it to true, false, 1 or 0.");
}
