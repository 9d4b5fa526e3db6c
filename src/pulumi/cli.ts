import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Stack } from "@pulumi/pulumi/automation/index.js";
import semver from "semver";
import type { ZodType } from "zod";
import { UpgradeError, usageError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import type { CommandLines } from "../system/command-lines.js";
import { type ChildCommand, CommandError, type Environment, type Output, type Processes } from "../system/processes.js";

const OLDEST_CLI = "3.125.0";

/** Where a command runs, and against which backend. */
export interface Place {
  cwd: string;
  /** A variable that is `undefined` is not inherited. */
  env?: Partial<Environment>;
}

/** A hop must be the same whatever the user's shell sets. */
const FIXED_ENV: Environment = {
  PULUMI_SKIP_UPDATE_CHECK: "true",
  PULUMI_RUN_PROGRAM: "false",
  // Any value at all, even "false", makes the engine take the newest plugin in place of the one named.
  PULUMI_ENABLE_LEGACY_PLUGIN_SEARCH: "",
};

/** These would stand in for flags of the tool's own commands, or have secrets written to a file. */
const NOT_INHERITED = /^PULUMI_(OPTION_.*|CONTINUE_ON_ERROR|SKIP_CHECKPOINTS|DEBUG_GRPC)$/;

export interface PulumiOptions {
  /** The binary; `pulumi` on PATH unless a caller's workspace says otherwise. */
  command?: string;
  /** A caller's own Stack class, whose copy of the SDK is the one that an inline program has loaded. */
  stackClass?: typeof Stack;
  processes: Processes;
  /** For the commands that an error advises. */
  commands: CommandLines;
  /** Told of each folder in which the SDK has the engine log its events. A kill would leave it behind. */
  onEventLog?: (folder: string) => void;
}

/** One Pulumi CLI. Everything that it runs, through the Automation API or beside it, is a supervised child. */
export class PulumiCli {
  #version?: Promise<semver.SemVer>;

  constructor(readonly options: PulumiOptions) {}

  get processes(): Processes {
    return this.options.processes;
  }

  get commands(): CommandLines {
    return this.options.commands;
  }

  get env(): Readonly<NodeJS.ProcessEnv> {
    return this.processes.env;
  }

  get home(): string {
    return this.env.PULUMI_HOME || join(homedir(), ".pulumi");
  }

  get command(): string {
    return this.options.command ?? "pulumi";
  }

  version(): Promise<semver.SemVer> {
    this.#version ??= this.run({ cwd: process.cwd() }, ["version"]).then(({ stdout }) => {
      const version = semver.parse(stdout.trim());
      if (version && semver.gte(version, OLDEST_CLI)) return version;
      throw usageError(`Pulumi CLI ${stdout.trim()} is too old.`, `Install ${OLDEST_CLI} or later.`);
    });
    return this.#version;
  }

  async run(
    place: Place,
    args: readonly string[],
    more: Pick<ChildCommand, "input" | "confidential" | "holdsLock"> = {},
  ): Promise<Output> {
    const file = this.command;
    // Language hosts are installed beside the binary.
    const path: Environment = isAbsolute(file) ? { PATH: [dirname(file), this.env.PATH].join(delimiter) } : {};
    const dropped = Object.keys({ ...this.env, ...place.env }).filter((name) => NOT_INHERITED.test(name));
    const unset = Object.fromEntries(dropped.map((name) => [name, undefined]));
    const env = { ...FIXED_ENV, ...path, ...place.env, ...unset };
    try {
      return await this.processes.run({ file, args: ["--non-interactive", ...args], cwd: place.cwd, env, ...more });
    } catch (error) {
      throw error instanceof CommandError ? classify(error, this.commands) : error;
    }
  }

  /** For commands that change nothing, which can simply be tried again. */
  read(place: Place, args: readonly string[]): Promise<Output> {
    return this.processes.retry(() => this.run(place, args, { confidential: true }));
  }

  /** What a command that changes nothing prints as JSON. `subject` names that in an error, which quotes none of it. */
  async readJson<T>(place: Place, args: readonly string[], schema: ZodType<T>, subject: string): Promise<T> {
    const parsed = schema.safeParse(parseJson((await this.read(place, args)).stdout));
    if (parsed.success) return parsed.data;
    throw new UpgradeError("command-failed", `Could not read ${subject}.`);
  }
}

export function configFileFlag(file: string | undefined): string[] {
  return file ? ["--config-file", file] : [];
}

/** The CLI tells these apart by their wording alone. */
function classify(error: CommandError, commands: CommandLines): UpgradeError {
  // Unmasked, since a secret can be an ordinary word.
  const complaint = error.output.stderr;
  const said = error.complaint.replace(/^error: /, "");
  if (/the stack is currently locked by|\[409\] Conflict: Another update/.test(complaint))
    return new UpgradeError("locked", said);
  // A self-managed backend reads the stack's lock files first, and does not say which file it cannot parse.
  if (/^error: could not import deployment: unexpected end of JSON input/m.test(complaint))
    return new UpgradeError("locked", `the stack has a half-written lock, as after a kill or a full disk: ${said}`);
  if (/^error: (.*: )?no stack named/m.test(complaint))
    return new UpgradeError("no-such-stack", said, `\`${commands.pulumi(["stack", "ls"])}\` lists the stacks.`);
  if (/^error: .*(incorrect passphrase|passphrase must be set|PULUMI_CONFIG_PASSPHRASE_FILE)/m.test(complaint)) {
    const hint = "Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE to this stack's passphrase.";
    return new UpgradeError("secrets", said, hint);
  }
  if (/^error: PULUMI_ACCESS_TOKEN must be set/m.test(complaint)) {
    const hint = "Run `pulumi login`, or set PULUMI_BACKEND_URL or, for Pulumi Cloud, PULUMI_ACCESS_TOKEN.";
    return new UpgradeError("command-failed", "Pulumi is not logged in to a backend.", hint);
  }
  return error;
}
