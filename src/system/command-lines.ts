import { isAbsolute, relative, resolve } from "node:path";
import type { StackCommands } from "../core/commands.js";
import type { Target } from "../core/report.js";
import { isWithin } from "./files.js";

/** The flags that told the tool where things are. Every relative path other than `cwd` starts at `cwd`. */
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
  /** The places from which a fleet takes a stack's variables. Only these references are printed, never a value. */
  variables?: Readonly<Record<string, VariableReference>>;
}

interface VariableReference {
  env?: string;
  file?: string;
}

type PrintedFlags = Record<string, string | readonly string[] | undefined>;

/** The commands of Pulumi that take `--config-file`. */
const READS_CONFIG = ["refresh", "preview", "up", "config"];

/** Builds each command line that the tool prints, so that it works when pasted where the tool was run. */
export class CommandLines {
  constructor(private readonly invocation: Invocation = {}) {}

  with(changes: Invocation): CommandLines {
    return new CommandLines({ ...this.invocation, ...changes });
  }

  upgrade(stacks: readonly string[], targets: readonly Target[] = [], ...flags: readonly string[]): string {
    const { configFile, plans } = this.invocation;
    const words = [...flagWords({ stack: stacks }), ...targetWords(targets), ...flags];
    return this.#toolLine(words, { "config-file": configFile, plans });
  }

  rewrite(targets: readonly Target[]): string {
    const { cwd, plans } = this.invocation;
    return this.#line([toolCommand(), "rewrite", ...targetWords(targets), ...flagWords({ plans, cwd })]);
  }

  rollback(...words: readonly string[]): string {
    return this.#toolLine(["rollback", ...words]);
  }

  history(): string {
    return this.#toolLine(["history"]);
  }

  status(): string {
    const { stacks, configFile, plans } = this.invocation;
    return this.#toolLine(["status"], { stack: stacks, "config-file": configFile, plans });
  }

  fleet(command: string, ...words: readonly string[]): string {
    const { file, plans, temporal, namespace } = this.invocation;
    const takesPlans = command !== "approve";
    const serverFlags = temporal && command !== "status" ? { temporal, namespace } : {};
    return this.#toolLine(["fleet", command, ...words], { file, plans: takesPlans ? plans : [], ...serverFlags });
  }

  pulumi(words: readonly string[], stack?: string): string {
    const { cwd, configFile } = this.invocation;
    const readsConfig = READS_CONFIG.includes(words[0] ?? "");
    const config = readsConfig && configFile ? this.#pathForPulumi(configFile) : undefined;
    return this.#line(["pulumi", ...words, ...flagWords({ stack, "config-file": config, cwd })]);
  }

  importState(stack: string | undefined, file: string): string {
    return this.pulumi(["stack", "import", ...flagWords({ stack, file: this.#pathForPulumi(file) })]);
  }

  forStack(stack: string): StackCommands {
    return { pulumi: (...words) => this.pulumi(words, stack) };
  }

  /** Beside `--cwd` a path is made absolute, because some of Pulumi's commands read it before they change folder, and some after. */
  #pathForPulumi(path: string): string {
    return this.invocation.cwd === undefined ? path : resolve(this.invocation.cwd, path);
  }

  #toolLine(words: readonly string[], flags: PrintedFlags = {}): string {
    const { cwd, runsDir } = this.invocation;
    return this.#line([toolCommand(), ...words, ...flagWords({ ...flags, "runs-dir": runsDir, cwd })]);
  }

  #line(words: readonly string[]): string {
    const variables = Object.entries(this.invocation.variables ?? {});
    const assignments = variables.map(([name, reference]) => `${name}="${shellExpansion(reference)}"`);
    return [...assignments, shellLine(words)].join(" ");
  }
}

function shellExpansion({ env, file }: VariableReference): string {
  return file ? `$(${shellLine(["cat", "--", file])})` : `$${env}`;
}

export function shellLine(words: readonly string[]): string {
  return words.map(quote).join(" ");
}

function quote(word: string): string {
  if (/^(?!=)[\w@%+=:,./-]+$/.test(word)) return word;
  const escaped = word.replaceAll("'", "'\\''").replace(/[\p{Cc}`]/gu, (character) => `'${asShellEscape(character)}'`);
  return `'${escaped}'`;
}

/** Reports escape control characters and put commands in backticks, so neither can stand in a command as it is. */
function asShellEscape(character: string): string {
  // A command substitution would drop a line end.
  if (character === "\n") return "$'\\n'";
  const octalBytes = [...Buffer.from(character)].map((byte) => `\\${byte.toString(8)}`);
  return `"$(printf '${octalBytes.join("")}')"`;
}

function targetWords(targets: readonly Target[]): string[] {
  return targets.flatMap(({ provider, to }) => ["--provider", provider, "--to", to]);
}

function flagWords(flags: PrintedFlags): string[] {
  const words: string[] = [];
  for (const [name, values = []] of Object.entries(flags)) {
    for (const value of [values].flat()) {
      // As a word of its own, a value that starts with a dash would be read as another flag.
      if (value.startsWith("-")) words.push(`--${name}=${value}`);
      else words.push(`--${name}`, value);
    }
  }
  return words;
}

/** When the tool is run through `npx` or a package's script, it is not on the shell's PATH, so its own path is printed. */
function toolCommand(): string {
  const [, script = ""] = process.argv;
  if (!isAbsolute(script) || !script.endsWith("/node_modules/.bin/upgrade-stack")) return "upgrade-stack";
  return isWithin(process.cwd(), script) ? relative(process.cwd(), script) : script;
}
