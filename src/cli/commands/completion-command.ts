import type { Options } from "yargs";
import { usageError } from "../../core/errors.js";
import { type Command, type CommandOrGroup, command, optionsOf } from "../command.js";
import { EXIT } from "../exit-codes.js";
import { globalFlags, spellingsOf } from "../flags.js";

/** The list of commands includes this one, so it is passed as a function and read only when this command runs. */
export function completionCommand(allCommands: () => readonly CommandOrGroup[]): Command {
  return command({
    usage: "completion [shell]",
    summary: "Print a shell completion script",
    flags: { shell: { type: "string", describe: "bash (the default) or zsh" } },
    async run({ shell = "bash" }) {
      if (shell !== "bash" && shell !== "zsh") {
        throw usageError(`There is no completion for ${shell}.`, "Name bash or zsh.");
      }
      // A shell reads the script, so it is never printed as JSON, even with UPGRADE_STACK_JSON set.
      process.stdout.write(`${completionScript(allCommands(), shell).join("\n")}\n`);
      return EXIT.ok;
    },
  });
}

/** The script is static. yargs' own leaves out the default command's flags, and starts Node at each press of Tab. */
export function completionScript(entries: readonly CommandOrGroup[], shell: "bash" | "zsh"): string[] {
  const preamble = shell === "zsh" ? ["autoload -U +X bashcompinit && bashcompinit"] : [];
  return [
    ...preamble,
    "_upgrade_stack() {",
    "  local words",
    `  case "\${COMP_LINE:0:$COMP_POINT}" in`,
    ...commandBranches(entries, ""),
    "  esac",
    `  case "\${COMP_WORDS[COMP_CWORD-1]}" in`,
    ...valueBranches(entries),
    "  esac",
    `  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))`,
    "}",
    "complete -o default -F _upgrade_stack upgrade-stack",
  ];
}

/** Offers each command's flags and subcommands. A `case` takes the first match, so a group comes after its commands. */
function commandBranches(entries: readonly CommandOrGroup[], groupWords: string): string[] {
  const named = entries.filter((entry) => !isDefaultCommand(entry));
  const branches: string[] = [];
  for (const entry of named) {
    const commandWords = `${groupWords} ${nameOf(entry)}`;
    if ("commands" in entry) branches.push(...commandBranches(entry.commands, commandWords));
    else branches.push(caseBranch(patternFor(commandWords), longFlags([entry])));
  }
  const defaultFlags = longFlags(entries.filter(isDefaultCommand));
  return [...branches, caseBranch(patternFor(groupWords), [...named.map(nameOf), ...defaultFlags])];
}

/** After a flag that takes a value, offers the flag's choices. With no words to offer, the shell offers file names. */
function valueBranches(entries: readonly CommandOrGroup[]): string[] {
  const branches: string[] = [];
  const flagsWithoutChoices: string[] = [];
  for (const [name, flag] of Object.entries(allFlags(entries))) {
    if (flag.type === "boolean") continue;
    if (flag.choices) branches.push(caseBranch(`--${name}`, flag.choices.map(String)));
    else flagsWithoutChoices.push(...spellingsOf(name, flag).map(withDashes));
  }
  return [...branches, caseBranch(flagsWithoutChoices.join("|"), [])];
}

function caseBranch(pattern: string, words: readonly string[]): string {
  return `    ${pattern}) words="${words.join(" ")}" ;;`;
}

function patternFor(commandWords: string): string {
  return commandWords ? `*"${commandWords} "*` : "*";
}

function nameOf({ usage }: CommandOrGroup): string {
  const [name = ""] = usage.split(" ");
  return name;
}

function isDefaultCommand(entry: CommandOrGroup): boolean {
  return nameOf(entry) === "$0";
}

function allFlags(entries: readonly CommandOrGroup[]): Record<string, Options> {
  const ofEntries = entries.map((entry) => ("commands" in entry ? allFlags(entry.commands) : optionsOf(entry)));
  return Object.assign({}, ...ofEntries, globalFlags);
}

function longFlags(entries: readonly CommandOrGroup[]): string[] {
  return [...Object.keys(allFlags(entries)), "help"].map((name) => `--${name}`);
}

function withDashes(spelling: string): string {
  return spelling.length > 1 ? `--${spelling}` : `-${spelling}`;
}
