import { basename } from "node:path";
import { Readable } from "node:stream";
import { execa } from "execa";
import { cancellation, KILLED_HINT, UpgradeError } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import type { Redactor } from "../core/state/redactor.js";
import { atMost } from "../core/text.js";
import { isWithin, MAX_STATE_BYTES } from "./files.js";
import type { ProcessIdentity } from "./process-identity.js";
import { type Retry, retrying } from "./retry.js";
import { SupervisedChild } from "./supervised-child.js";

export type Environment = Readonly<Record<string, string>>;

export interface ChildCommand {
  file: string;
  args: readonly string[];
  cwd: string;
  /** A variable that is `undefined` is not inherited. */
  env?: Partial<Environment>;
  /** For stdin. A secret may reach a child only here or in its environment, since others can read its arguments. */
  input?: string | AsyncIterable<string>;
  /** The command's stdout may hold secrets, so no error quotes it. */
  confidential?: boolean;
  /** An interrupt would leave the command's lock behind, so on cancellation it first gets time to finish. */
  holdsLock?: boolean;
}

export interface Output {
  stdout: string;
  stderr: string;
}

/** A child that could not be started, usually because its program is not installed. */
export class StartError extends UpgradeError {
  constructor(file: string, code: string | undefined) {
    const cause = code === "ENOENT" ? "not found" : code;
    super(
      "command-failed",
      `Could not start ${file}: ${cause}.`,
      `Check that ${basename(file)} is installed and on PATH.`,
    );
  }
}

/** A child that exited with an error. */
export class CommandError extends UpgradeError {
  readonly #output: Output;

  constructor(
    title: string,
    /** What the child printed, with known secrets masked. */
    readonly complaint: string,
    output: Output,
    /** The child was killed from outside, so its failure says nothing about its work. */
    readonly wasKilled = false,
  ) {
    super("command-failed", `\`${title}\` failed: ${complaint}`, wasKilled ? KILLED_HINT : undefined);
    this.#output = output;
  }

  /** The output with its secrets unmasked. The field is private, so that logging the error cannot print it. */
  get output(): Output {
    return this.#output;
  }
}

export interface ProcessOptions {
  env: Environment;
  /** The time limit of each child. */
  timeoutMs: number;
  signal?: AbortSignal;
  redactor: Redactor;
  emit: Listener;
}

interface FailedChild extends Output {
  exitCode?: number;
  signal?: string;
  isMaxBuffer: boolean;
}

const MAX_COMPLAINT_LINES = 30;

/**
 * Starts the child processes of one command. None outlives it: each is stopped on cancellation or time-out, and waited
 * for.
 */
export class Processes {
  readonly #running = new Set<SupervisedChild>();
  readonly #watchers = new Set<(children: ProcessIdentity[]) => void>();
  readonly #variablesWithin = new Map<string, Environment>();
  readonly #background: Promise<unknown>[] = [];
  readonly #cancel = (): void => this.stopAll();
  #temporaryFolderEnv: Environment = {};
  #stopped = false;
  readonly redactor: Redactor;
  readonly retry: Retry;

  constructor(private readonly options: ProcessOptions) {
    this.redactor = options.redactor;
    this.retry = retrying(options.emit);
    this.#heedSignal();
  }

  /** The variables that children see. */
  get env(): Readonly<NodeJS.ProcessEnv> {
    return { ...process.env, ...this.options.env, ...this.#temporaryFolderEnv };
  }

  /** Providers leave credentials in the temporary folder, so every child gets this one, which is erased afterwards. */
  useTemporaryFolder(folder: string): void {
    this.#temporaryFolderEnv = { TMPDIR: folder };
  }

  /** Children that start in `folder`, or below it, get these variables too. */
  setVariablesWithin(folder: string, env: Environment): void {
    this.#variablesWithin.set(folder, { ...this.#variablesWithin.get(folder), ...env });
  }

  children(): ProcessIdentity[] {
    return [...this.#running].flatMap((child) => child.identities());
  }

  /**
   * Calls `watcher` for each new child before that gets its input, so that no child can write state unrecorded. Returns
   * the function that ends the watch.
   */
  watch(watcher: (children: ProcessIdentity[]) => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Stops the children that are running, and refuses new ones. */
  stopAll(): void {
    this.options.signal?.removeEventListener("abort", this.#cancel);
    this.#stopped = true;
    for (const child of this.#running) child.stop(cancellation());
  }

  async stopAndWait(): Promise<void> {
    this.stopAll();
    while (this.#background.length > 0) await Promise.all(this.#background.splice(0));
  }

  /** Registers work that the caller awaits later or never, so that `stopAndWait` waits for it. */
  background<T>(work: Promise<T>): Promise<T> {
    this.#background.push(work.catch(() => {}));
    return work;
  }

  /** Like `Promise.all`, but after one has failed, `stopAndWait` still waits for the others. */
  all<T extends readonly unknown[] | []>(works: T): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
    for (const work of works) this.background(Promise.resolve(work));
    return Promise.all(works);
  }

  /** From here on nothing is cancelled: a restore must run to its end. */
  ignoreCancellation(): void {
    this.options.signal?.removeEventListener("abort", this.#cancel);
    this.#stopped = false;
  }

  /** Runs work that follows a restore. Cancellation counts again, and the work is also cancelled after `limitMs`. */
  async cancellable<T>(limitMs: number, work: () => Promise<T>): Promise<T> {
    const timer = setTimeout(this.#cancel, limitMs);
    this.#heedSignal();
    return work().finally(() => clearTimeout(timer));
  }

  #heedSignal(): void {
    this.options.signal?.addEventListener("abort", this.#cancel);
    if (this.options.signal?.aborted) this.stopAll();
  }

  throwIfStopped(): void {
    if (this.#stopped) throw cancellation();
  }

  async run(command: ChildCommand): Promise<Output> {
    this.throwIfStopped();
    const { file, args, cwd, input } = command;
    // In a session of its own, a child gets no Ctrl-C from the terminal, only the orderly stop of `SupervisedChild`.
    const child = execa(file, args, {
      cwd,
      env: { ...this.options.env, ...this.#temporaryFolderEnv, ...command.env, ...this.#variablesIn(cwd) },
      detached: true,
      reject: false,
      stripFinalNewline: false,
      maxBuffer: MAX_STATE_BYTES,
    });
    if (child.pid === undefined) throw new StartError(file, (await child).code);

    const supervised = this.#supervise(child.pid, command);
    // A child may exit without reading its input.
    child.stdin.on("error", () => {});
    // Processes that the child leaves behind would outlive the run, and hold the child's pipes open.
    child.once("exit", () => supervised.killAll());
    await supervised.identified();
    Readable.from(input && !supervised.stopReason ? input : []).pipe(child.stdin);
    const result = await child;
    this.#running.delete(supervised);
    await supervised.end();

    const title = titleOf(command);
    const { exitCode, durationMs, stdout, stderr } = result;
    this.options.emit({ type: "command", command: title, exitCode, milliseconds: Math.round(durationMs) });
    if (supervised.stopReason) throw supervised.stopReason;
    if (!result.failed) return { stdout, stderr };
    throw new CommandError(title, this.#complaint(command, result), { stdout, stderr }, result.signal === "SIGKILL");
  }

  #variablesIn(cwd: string): Environment {
    for (const [folder, env] of this.#variablesWithin) {
      if (isWithin(folder, cwd)) return env;
    }
    return {};
  }

  #supervise(pid: number, command: ChildCommand): SupervisedChild {
    const child: SupervisedChild = new SupervisedChild(pid, {
      title: titleOf(command),
      timeoutMs: this.options.timeoutMs,
      holdsLock: command.holdsLock ?? false,
      onNewIdentity: () => this.#tellWatchersOf(child),
    });
    this.#running.add(child);
    return child;
  }

  /** A child that a watcher cannot record is stopped. */
  #tellWatchersOf(child: SupervisedChild): void {
    try {
      for (const watcher of this.#watchers) watcher(this.children());
    } catch (error) {
      child.stop(error);
    }
  }

  #complaint(command: ChildCommand, result: FailedChild): string {
    if (result.isMaxBuffer) return "it printed more than the limit of 500 MB";
    const streams = command.confidential ? [result.stderr] : [result.stderr, result.stdout];
    const printed = streams.map((text) => text.trim()).filter((text) => text !== "");
    const lines = this.redactor.redact(printed.join("\n")).split("\n");
    const quoted = atMost(MAX_COMPLAINT_LINES, lines, "line").join("\n");
    return quoted || `it ended with ${result.signal ?? result.exitCode}`;
  }
}

/** The program and its subcommand, such as `pulumi stack export`. */
function titleOf({ file, args }: ChildCommand): string {
  const subcommand = args.slice(0, 2).filter((word) => !word.startsWith("-"));
  return [basename(file), ...subcommand].join(" ");
}
