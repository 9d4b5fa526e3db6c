import { basename } from "node:path";
import { Readable } from "node:stream";
import { execa } from "execa";
import pRetry from "p-retry";
import { cancellation, isTransient, KILLED_HINT, UpgradeError } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import type { Redactor } from "../core/state/redactor.js";
import { atMost, firstLine } from "../core/text.js";
import { type Groups, killAllOf, noteGroups } from "./descendants.js";
import { isWithin, MAX_STATE_BYTES } from "./files.js";
import { identify, type ProcessIdentity, signal } from "./process-identity.js";
import { LISTS_SESSIONS } from "./process-table.js";

export type Environment = Readonly<Record<string, string>>;

export interface ChildCommand {
  file: string;
  args: readonly string[];
  cwd: string;
  /** A variable that is `undefined` is not inherited. */
  env?: Partial<Environment>;
  /** The only way that a secret may reach a child, apart from its environment. */
  input?: string | AsyncIterable<string>;
  /** What it prints on stdout may hold secrets, so no error quotes that. */
  confidential?: boolean;
  /** An interrupt would leave its lock behind, so on cancellation it first gets time to finish. */
  holdsLock?: boolean;
}

export interface Output {
  stdout: string;
  stderr: string;
}

/** A child that exited with an error. */
export class CommandError extends UpgradeError {
  readonly #output: Output;

  constructor(
    title: string,
    /** What it said, with known secrets masked. */
    readonly complaint: string,
    output: Output,
    /** Something else ended it, so its failure says nothing about its work. */
    readonly wasKilled = false,
  ) {
    super("command-failed", `\`${title}\` failed: ${complaint}`, wasKilled ? KILLED_HINT : undefined);
    this.#output = output;
  }

  /** Unmasked. Private, so that logging the error cannot print it. */
  get output(): Output {
    return this.#output;
  }
}

export interface ProcessOptions {
  env: Environment;
  /** For each child. */
  timeoutMs: number;
  signal?: AbortSignal;
  redactor: Redactor;
  emit: Listener;
}

/** Pulumi takes the first interrupt as "finish what is under way", and the second as "stop now". */
const GRACE_MS = 4000;
const LOCK_HOLDER_GRACE_MS = 30_000;
const WATCH_GROUPS_MS = 500;
const MAX_COMPLAINT_LINES = 30;

/** Runs a run's children. None outlives it: each is stopped on cancellation or time-out, and waited for. */
export class Processes {
  readonly #running = new Map<ProcessIdentity, { stop(reason: UpgradeError): void; groups: Groups }>();
  readonly #watchers = new Set<(children: ProcessIdentity[]) => void>();
  readonly #variablesWithin = new Map<string, Environment>();
  readonly #background: Promise<unknown>[] = [];
  readonly #cancel = (): void => this.stopAll();
  #temporary: Environment = {};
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
    return { ...process.env, ...this.options.env, ...this.#temporary };
  }

  /** Providers leave credentials in the temporary folder, so every child gets this one, which is erased afterwards. */
  useTemporaryFolder(folder: string): void {
    this.#temporary = { TMPDIR: folder };
  }

  /** Children that start in `folder`, or below it, get these variables too. */
  setVariablesWithin(folder: string, env: Environment): void {
    this.#variablesWithin.set(folder, env);
  }

  children(): ProcessIdentity[] {
    return [...this.#running].flatMap(([child, { groups }]) => [child, ...groups.values()]);
  }

  /** Told of each new child before it is given its input, so that none can write state unrecorded. */
  watch(watcher: (children: ProcessIdentity[]) => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Stops the children that are running, and refuses new ones. */
  stopAll(): void {
    this.options.signal?.removeEventListener("abort", this.#cancel);
    this.#stopped = true;
    for (const { stop } of this.#running.values()) stop(cancellation());
  }

  async stopAndWait(): Promise<void> {
    this.stopAll();
    while (this.#background.length > 0) await Promise.all(this.#background.splice(0));
  }

  /** Work that is awaited later, or never. Either way, `stopAndWait` waits for it. */
  background<T>(work: Promise<T>): Promise<T> {
    this.#background.push(work.catch(() => {}));
    return work;
  }

  /** Like `Promise.all`, but what is still running after a failure is not forgotten. */
  all<T extends readonly unknown[] | []>(works: T): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
    for (const work of works) this.background(Promise.resolve(work));
    return Promise.all(works);
  }

  /** From here on nothing is cancelled: a restore must run to its end. */
  ignoreCancellation(): void {
    this.options.signal?.removeEventListener("abort", this.#cancel);
    this.#stopped = false;
  }

  /** For what follows a restore: cancellation counts again, and so does a time limit. */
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
    const { file, args, cwd, env } = command;
    const title = [basename(file), ...args.slice(0, 2).filter((word) => !word.startsWith("-"))].join(" ");
    const [, local] = [...this.#variablesWithin].find(([folder]) => isWithin(folder, cwd)) ?? [];
    // In a session of its own, a child gets no Ctrl-C from the terminal, only the orderly stop below.
    const child = execa(file, args, {
      cwd,
      env: { ...this.options.env, ...this.#temporary, ...env, ...local },
      detached: true,
      reject: false,
      stripFinalNewline: false,
      maxBuffer: MAX_STATE_BYTES,
    });
    if (child.pid === undefined) {
      const { code } = await child;
      throw new UpgradeError(
        "command-failed",
        `Could not start ${file}: ${code === "ENOENT" ? "not found" : code}.`,
        `Check that ${basename(file)} is installed and on PATH.`,
      );
    }

    const supervision = this.#supervise(identify(child.pid), title, command.holdsLock ? LOCK_HOLDER_GRACE_MS : 0);
    Readable.from((!supervision.reason() && command.input) || []).pipe(child.stdin.on("error", () => {}));
    // What a child leaves behind would outlive the run, and hold its pipes open.
    child.once("exit", supervision.sweep);
    const result = await child;
    await supervision.end();

    const { exitCode, durationMs, stdout, stderr } = result;
    this.options.emit({ type: "command", command: title, exitCode, milliseconds: Math.round(durationMs) });
    const reason = supervision.reason();
    if (reason) throw reason;
    if (!result.failed) return { stdout, stderr };
    throw new CommandError(title, this.#complaint(command, result), { stdout, stderr }, result.signal === "SIGKILL");
  }

  #supervise(
    child: ProcessIdentity,
    title: string,
    waitMs: number,
  ): { reason(): unknown; sweep(): void; end(): Promise<void> } {
    const { timeoutMs } = this.options;
    const timers: NodeJS.Timeout[] = [];
    const groups: Groups = new Map();
    let reason: unknown;
    let sweeping: Promise<void> | undefined;
    const sweep = (): void => {
      sweeping ??= killAllOf(child, groups);
    };
    const stop = (why: unknown, delayMs = waitMs): void => {
      if (reason) return;
      reason = why;
      // An interrupted child may end before what it has started.
      noteGroups(child, groups);
      const interrupt = (): boolean => signal(child.pid, "SIGINT");
      if (delayMs === 0) interrupt();
      else timers.push(setTimeout(interrupt, delayMs));
      timers.push(setTimeout(interrupt, delayMs + GRACE_MS), setTimeout(sweep, delayMs + 2 * GRACE_MS));
    };
    const late = `\`${title}\` did not finish within ${timeoutMs / 1000} s.`;
    timers.push(
      setTimeout(() => stop(new UpgradeError("timed-out", late, "If it is only slow, raise --timeout."), 0), timeoutMs),
    );

    const record = (): void => {
      try {
        for (const watcher of this.#watchers) watcher(this.children());
      } catch (error) {
        stop(error);
      }
    };
    this.#running.set(child, { stop, groups });
    record();
    if (!LISTS_SESSIONS) timers.push(setInterval(() => noteGroups(child, groups) && record(), WATCH_GROUPS_MS));
    const end = async (): Promise<void> => {
      this.#running.delete(child);
      timers.forEach(clearTimeout);
      await sweeping;
    };
    return { reason: () => reason, sweep, end };
  }

  #complaint(
    command: ChildCommand,
    result: Output & { exitCode?: number; signal?: string; isMaxBuffer: boolean },
  ): string {
    if (result.isMaxBuffer) return "it printed more than the limit of 500 MB";
    const said = [result.stderr, command.confidential ? "" : result.stdout].map((text) => text.trim()).filter(Boolean);
    const lines = this.redactor.redact(said.join("\n")).split("\n");
    return atMost(MAX_COMPLAINT_LINES, lines, "line").join("\n") || `it ended with ${result.signal ?? result.exitCode}`;
  }
}

/** With waits of 1, 2, 4 and 8 seconds. */
const RETRIES = 4;

/** By default, after a rate limit or a network fault. */
type Retry = <T>(attempt: () => Promise<T>, mayPass?: (error: Error) => boolean) => Promise<T>;

/** The next attempt notices a cancellation, so no wait is ever cut short in the middle of a restore. */
function retrying(emit: Listener): Retry {
  return (attempt, mayPass = isTransient) =>
    pRetry(attempt, {
      retries: RETRIES,
      shouldRetry: ({ error, attemptNumber }) => {
        if (!mayPass(error)) return false;
        emit({ type: "retry", reason: firstLine(error.message), attempt: attemptNumber });
        return true;
      },
    });
}
