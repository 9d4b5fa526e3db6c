import type { Options } from "yargs";
import { usageError } from "../../core/errors.js";
import { type Command, type CommandGroup, command, optionsOf } from "../command.js";
import { EXIT } from "../exit-codes.js";
import { globalFlags } from "../flags.js";

type Entry = Command | CommandGroup;

/** `commands` is asked for late, since this command is one of them. */
export function completionCommand(commands: () => readonly (Command | CommandGroup)[]): Command {
  return command({
    usage: "completion [shell]",
    summary: "Print a shell completion script",
    flags: { shell: { type: "string", describe: "bash (the default) or zsh" } },
    async run({ shell = "bash" }) {
      if (shell !== "bash" && shell !== "zsh")
        throw usageError(`There is no completion for ${shell}.`, "Name bash or zsh.");
      // A shell reads this, whatever UPGRADE_STACK_JSON says.
      process.stdout.write(`${completionScript(commands(), shell).join("\n")}\n`);
      return EXIT.ok;
    },
  });
}

const nameOf = ({ usage }: Entry): string => usage.split(" ", 1).join();
const isDefault = (entry: Entry): boolean => nameOf(entry) === "$0";

/** yargs' own completion leaves out the default command's flags, and starts Node at each key. This one is static. */
export function completionScript(entries: readonly Entry[], shell: "bash" | "zsh"): string[] {
  const valued = Object.entries(allFlags(entries)).filter(([, { type }]) => type !== "boolean");
  const free = valued.filter(([, { choices }]) => !choices).flatMap(spellings);
  return [
    ...(shell === "zsh" ? ["autoload -U +X bashcompinit && bashcompinit"] : []),
    "_upgrade_stack() {",
    "  local words",
    `  case "\${COMP_LINE:0:$COMP_POINT}" in`,
    ...branches(entries, "").map((branch) => `    ${branch}`),
    "  esac",
    `  case "\${COMP_WORDS[COMP_CWORD-1]}" in`,
    ...valued.flatMap(([name, { choices }]) => (choices ? [`    --${name}) words="${choices.join(" ")}" ;;`] : [])),
    `    ${free.join("|")}) words="" ;;`,
    "  esac",
    `  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))`,
    "}",
    "complete -o default -F _upgrade_stack upgrade-stack",
  ];
}

/** The longest command line comes first, since the first match is taken. */
function branches(entries: readonly Entry[], path: string): string[] {
  const named = entries.filter((entry) => !isDefault(entry));
  const branch = (line: string, words: readonly string[]): string =>
    `${line ? `*"${line} "*` : "*"}) words="${words.join(" ")}" ;;`;
  return [
    ...named.flatMap((entry) =>
      "commands" in entry
        ? branches(entry.commands, `${path} ${nameOf(entry)}`)
        : [branch(`${path} ${nameOf(entry)}`, longFlags([entry]))],
    ),
    branch(path, [...named.map(nameOf), ...longFlags(entries.filter(isDefault))]),
  ];
}

function allFlags(entries: readonly Entry[]): Record<string, Options> {
  const own = entries.map((entry) => ("commands" in entry ? allFlags(entry.commands) : optionsOf(entry)));
  return Object.assign({}, ...own, globalFlags);
}

function longFlags(entries: readonly Entry[]): string[] {
  return [...Object.keys(allFlags(entries)), "help"].map((name) => `--${name}`);
}

function spellings([name, { alias = [] }]: [string, Options]): string[] {
  return [name, alias].flat().map((each) => (each.length > 1 ? `--${each}` : `-${each}`));
}
