import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Stack } from "@pulumi/pulumi/automation/index.js";
import semver from "semver";
import type { ZodType } from "zod";
import { UpgradeError, usageError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import type { Redactor } from "../core/state/redactor.js";
import type { CommandLines } from "../system/command-lines.js";
import { type ChildCommand, CommandError, type Environment, type Output, type Processes } from "../system/processes.js";

const OLDEST_CLI = "3.125.0";

/** Where a command runs, and against which backend. */
export interface CommandPlace {
  cwd: string;
  /** A variable that is `undefined` is not inherited. */
  env?: Partial<Environment>;
}

/** Set for every command, so that a hop behaves the same whatever the user's shell has set. */
const FIXED_ENV: Environment = {
  PULUMI_SKIP_UPDATE_CHECK: "true",
  PULUMI_RUN_PROGRAM: "false",
  // Any value at all, even "false", makes the engine take the newest plugin in place of the one named.
  PULUMI_ENABLE_LEGACY_PLUGIN_SEARCH: "",
};

/** Variables that would add flags to the tool's own commands, or make the CLI write secrets to a file. */
const NOT_INHERITED = /^PULUMI_(OPTION_.*|CONTINUE_ON_ERROR|SKIP_CHECKPOINTS|DEBUG_GRPC)$/;

export interface PulumiOptions {
  /** The binary; `pulumi` on PATH unless a caller's workspace says otherwise. */
  command?: string;
  /** A caller's own Stack class, whose copy of the SDK is the one that an inline program has loaded. */
  stackClass?: typeof Stack;
  processes: Processes;
  /** Builds the commands that an error's hint suggests. */
  commands: CommandLines;
  /** Called with each folder that the SDK makes for the engine's event log, which a kill would leave behind. */
  onEventLog?: (folder: string) => void;
}

/** Runs the Pulumi CLI. Every command goes through `Processes`, including those that the Automation API starts. */
export class PulumiCli {
  readonly #redactor: Redactor;
  #version?: Promise<semver.SemVer>;

  constructor(private readonly options: PulumiOptions) {
    this.#redactor = options.processes.redactor;
  }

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
    return pulumiHomeIn(this.env);
  }

  get command(): string {
    return this.options.command ?? "pulumi";
  }

  get stackClass(): typeof Stack | undefined {
    return this.options.stackClass;
  }

  noteEventLogFolder(folder: string): void {
    this.options.onEventLog?.(folder);
  }

  /** Has these values masked in all later errors and reports. */
  learnSecrets(secrets: Iterable<string>): void {
    this.#redactor.learn(secrets);
  }

  /** Keeps the words of these names from being masked, because every report shows them anyway. */
  learnPublicNames(names: Iterable<string>): void {
    this.#redactor.exemptWordsOf(names);
  }

  redact(text: string): string {
    return this.#redactor.redact(text);
  }

  /** Repeats an attempt after each error that `mayPass` accepts: by default, a rate limit or a network fault. */
  retry<T>(attempt: () => Promise<T>, mayPass?: (error: Error) => boolean): Promise<T> {
    return this.processes.retry(attempt, mayPass);
  }

  /** Rejects if the CLI is too old. */
  version(): Promise<semver.SemVer> {
    this.#version ??= this.#readVersion();
    return this.#version;
  }

  async #readVersion(): Promise<semver.SemVer> {
    const { stdout } = await this.run({ cwd: process.cwd() }, ["version"]);
    const version = semver.parse(stdout.trim());
    if (version && semver.gte(version, OLDEST_CLI)) return version;
    throw usageError(`Pulumi CLI ${stdout.trim()} is too old.`, `Install ${OLDEST_CLI} or later.`);
  }

  async run(
    place: CommandPlace,
    args: readonly string[],
    options: Pick<ChildCommand, "input" | "confidential" | "holdsLock"> = {},
  ): Promise<Output> {
    const command = { file: this.command, args: ["--non-interactive", ...args], cwd: place.cwd };
    try {
      return await this.processes.run({ ...command, env: this.#environmentAt(place), ...options });
    } catch (error) {
      throw error instanceof CommandError ? classify(error, this.commands) : error;
    }
  }

  #environmentAt(place: CommandPlace): Partial<Environment> {
    const env: Record<string, string | undefined> = { ...FIXED_ENV };
    // The CLI looks for its language hosts on PATH, and they are installed beside its binary.
    if (isAbsolute(this.command)) env.PATH = [dirname(this.command), this.env.PATH].join(delimiter);
    Object.assign(env, place.env);
    for (const name of Object.keys({ ...this.env, ...place.env })) {
      if (NOT_INHERITED.test(name)) env[name] = undefined;
    }
    return env;
  }

  /** Runs a command that changes nothing, and so can be retried after a network fault. */
  read(place: CommandPlace, args: readonly string[]): Promise<Output> {
    return this.retry(() => this.run(place, args, { confidential: true }));
  }

  /** Like `read`, for a command that prints JSON. The output may hold secrets, so an error names only `subject`. */
  async readJson<T>(place: CommandPlace, args: readonly string[], schema: ZodType<T>, subject: string): Promise<T> {
    const { stdout } = await this.read(place, args);
    const parsed = schema.safeParse(parseJson(stdout));
    if (parsed.success) return parsed.data;
    throw new UpgradeError("command-failed", `Could not read ${subject}.`);
  }
}

export function pulumiHomeIn(env: Readonly<NodeJS.ProcessEnv>): string {
  return env.PULUMI_HOME || join(homedir(), ".pulumi");
}

export function configFileFlag(file: string | undefined): string[] {
  return file ? ["--config-file", file] : [];
}

/** Gives known failures their own error code. The CLI's error text is the only thing that tells them apart. */
function classify(error: CommandError, commands: CommandLines): UpgradeError {
  // The patterns are matched against the unmasked text, because a secret can be an ordinary word in it.
  const { stderr } = error.output;
  const message = error.complaint.replace(/^error: /, "");
  if (/the stack is currently locked by|\[409\] Conflict: Another update/.test(stderr)) {
    return new UpgradeError("locked", message);
  }
  // A self-managed backend reads the stack's lock files first, and does not say which file it cannot parse.
  if (/^error: could not import deployment: unexpected end of JSON input/m.test(stderr)) {
    return new UpgradeError("locked", `the stack has a half-written lock, as after a kill or a full disk: ${message}`);
  }
  if (/^error: (.*: )?no stack named/m.test(stderr)) {
    return new UpgradeError("no-such-stack", message, `\`${commands.pulumi(["stack", "ls"])}\` lists the stacks.`);
  }
  if (/^error: .*(incorrect passphrase|passphrase must be set|PULUMI_CONFIG_PASSPHRASE_FILE)/m.test(stderr)) {
    const hint = "Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE to this stack's passphrase.";
    return new UpgradeError("secrets", message, hint);
  }
  if (/^error: PULUMI_ACCESS_TOKEN must be set/m.test(stderr)) {
    const hint = "Run `pulumi login`, or set PULUMI_BACKEND_URL or, for Pulumi Cloud, PULUMI_ACCESS_TOKEN.";
    return new UpgradeError("command-failed", "Pulumi is not logged in to a backend.", hint);
  }
  return error;
}
