import { isAbsolute, relative, resolve } from "node:path";
import type { StackCommands } from "../core/commands.js";
import type { Target } from "../core/report.js";
import { isWithin } from "./files.js";

/** What the user said about where things are. Paths other than `cwd` start at `cwd`. */
export interface Invocation {
  cwd?: string;
  stacks?: readonly string[];
  configFile?: string;
  runsDir?: string;
  plans?: readonly string[];
  /** The fleet file. */
  file?: string;
  temporal?: string;
  namespace?: string;
  /** Where a fleet takes a stack's variables from. Only these references are printed, never a value. */
  variables?: Readonly<Record<string, { env?: string; file?: string }>>;
}

type Flags = Record<string, string | readonly string[] | undefined>;

const READS_CONFIG = ["refresh", "preview", "up", "config"];

/** Builds each command line that the tool prints, so that it works when pasted where the tool was run. */
export class CommandLines {
  constructor(private readonly given: Invocation = {}) {}

  with(changes: Invocation): CommandLines {
    return new CommandLines({ ...this.given, ...changes });
  }

  upgrade(stacks: readonly string[], targets: readonly Target[] = [], ...flags: readonly string[]): string {
    const { configFile, plans } = this.given;
    return this.#own([...wordsOf({ stack: stacks }), ...wordsFor(targets), ...flags], {
      "config-file": configFile,
      plans,
    });
  }

  rewrite(targets: readonly Target[]): string {
    const { cwd, plans } = this.given;
    return this.#line([ownCommand(), "rewrite", ...wordsFor(targets), ...wordsOf({ plans, cwd })]);
  }

  rollback(...words: readonly string[]): string {
    return this.#own(["rollback", ...words]);
  }

  history(): string {
    return this.#own(["history"]);
  }

  status(): string {
    const { stacks, configFile, plans } = this.given;
    return this.#own(["status"], { stack: stacks, "config-file": configFile, plans });
  }

  fleet(command: string, ...words: readonly string[]): string {
    const { file, plans, temporal, namespace } = this.given;
    const server = command === "status" || !temporal ? {} : { temporal, namespace };
    return this.#own(["fleet", command, ...words], { file, plans: command === "approve" ? [] : plans, ...server });
  }

  pulumi(words: readonly string[], stack?: string): string {
    const { cwd, configFile } = this.given;
    const config = READS_CONFIG.includes(words[0] ?? "") ? configFile && this.#path(configFile) : undefined;
    return this.#line(["pulumi", ...words, ...wordsOf({ stack, "config-file": config, cwd })]);
  }

  importState(stack: string | undefined, file: string): string {
    return this.pulumi(["stack", "import", ...wordsOf({ stack, file: this.#path(file) })]);
  }

  forStack(stack: string): StackCommands {
    return { pulumi: (...words) => this.pulumi(words, stack) };
  }

  /** Some of Pulumi's commands read a file before they change folder, and some after. */
  #path(path: string): string {
    return this.given.cwd === undefined ? path : resolve(this.given.cwd, path);
  }

  #own(words: readonly string[], flags: Flags = {}): string {
    const { cwd, runsDir } = this.given;
    return this.#line([ownCommand(), ...words, ...wordsOf({ ...flags, "runs-dir": runsDir, cwd })]);
  }

  #line(words: readonly string[]): string {
    const variables = Object.entries(this.given.variables ?? {}).map(
      ([name, { env, file }]) => `${name}="${file ? `$(${shellLine(["cat", "--", file])})` : `$${env}`}"`,
    );
    return [...variables, shellLine(words)].join(" ");
  }
}

export function shellLine(words: readonly string[]): string {
  return words.map(quote).join(" ");
}

function quote(word: string): string {
  if (/^(?!=)[\w@%+=:,./-]+$/.test(word)) return word;
  const escaped = word.replaceAll("'", "'\\''").replace(/[\p{Cc}`]/gu, (character) => `'${spelled(character)}'`);
  return `'${escaped}'`;
}

/** Reports escape control characters and put commands in backticks, so neither can stand in a command as it is. */
function spelled(character: string): string {
  // A substitution would drop a line end.
  if (character === "\n") return "$'\\n'";
  return `"$(printf '${[...Buffer.from(character)].map((byte) => `\\${byte.toString(8)}`).join("")}')"`;
}

function wordsFor(targets: readonly Target[]): string[] {
  return targets.flatMap(({ provider, to }) => ["--provider", provider, "--to", to]);
}

function wordsOf(flags: Flags): string[] {
  return Object.entries(flags).flatMap(([name, values = []]) =>
    [values].flat().flatMap((value) => (value.startsWith("-") ? [`--${name}=${value}`] : [`--${name}`, value])),
  );
}

/** Run through `npx` or a package's script, the tool is not on the shell's own PATH. */
function ownCommand(): string {
  const [, script = ""] = process.argv;
  if (!isAbsolute(script) || !script.endsWith("/node_modules/.bin/upgrade-stack")) return "upgrade-stack";
  return isWithin(process.cwd(), script) ? relative(process.cwd(), script) : script;
}
