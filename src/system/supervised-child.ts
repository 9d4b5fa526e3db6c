import { UpgradeError } from "../core/errors.js";
import { killAllOf, noteGroups, type ProcessGroups } from "./descendants.js";
import { type ProcessIdentity, signal } from "./process-identity.js";
import { LISTS_SESSIONS } from "./process-table.js";

/** The time between the two interrupts, and from the second to the kill. */
const GRACE_MS = 4000;
/** How long a child that holds a lock may go on before its first interrupt. */
const LOCK_HOLDER_GRACE_MS = 30_000;
const WATCH_GROUPS_MS = 500;

interface SupervisionOptions {
  /** Names the command in the error of a time-out. */
  title: string;
  timeoutMs: number;
  holdsLock: boolean;
  /** Called when the child turns out to have started another process group. */
  onNewGroup(): void;
}

/** Stops one running child on request or when its time is up, together with all that it has started. */
export class SupervisedChild {
  readonly #groups: ProcessGroups = new Map();
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #holdsLock: boolean;
  #stopReason: unknown;
  #killing: Promise<void> | undefined;

  constructor(
    private readonly identity: ProcessIdentity,
    { title, timeoutMs, holdsLock, onNewGroup }: SupervisionOptions,
  ) {
    this.#holdsLock = holdsLock;
    this.#after(timeoutMs, () => {
      const message = `\`${title}\` did not finish within ${timeoutMs / 1000} s.`;
      this.#stopAfter(0, new UpgradeError("timed-out", message, "If it is only slow, raise --timeout."));
    });
    if (LISTS_SESSIONS) return;
    const watchGroups = (): void => {
      if (noteGroups(identity, this.#groups)) onNewGroup();
    };
    this.#timers.push(setInterval(watchGroups, WATCH_GROUPS_MS));
  }

  /** The error for which the child was stopped, if it was. */
  get stopReason(): unknown {
    return this.#stopReason;
  }

  /** The child, and the leaders of the process groups that it is known to have started. */
  identities(): ProcessIdentity[] {
    return [this.identity, ...this.#groups.values()];
  }

  stop(reason: unknown): void {
    this.#stopAfter(this.#holdsLock ? LOCK_HOLDER_GRACE_MS : 0, reason);
  }

  /** Kills the child, if it still runs, and its descendants. */
  killAll(): void {
    this.#killing ??= killAllOf(this.identity, this.#groups);
  }

  /** Ends the supervision of a child that has exited, and waits until its descendants are gone. */
  async end(): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer);
    await this.#killing;
  }

  /** Pulumi takes the first interrupt as "finish what is under way", and the second as "stop now". */
  #stopAfter(delayMs: number, reason: unknown): void {
    if (this.#stopReason) return;
    this.#stopReason = reason;
    // An interrupted child may end before its descendants, which could then no longer be traced to it.
    noteGroups(this.identity, this.#groups);
    const interrupt = (): void => {
      signal(this.identity.pid, "SIGINT");
    };
    if (delayMs === 0) interrupt();
    else this.#after(delayMs, interrupt);
    this.#after(delayMs + GRACE_MS, interrupt);
    this.#after(delayMs + 2 * GRACE_MS, () => this.killAll());
  }

  #after(delayMs: number, action: () => void): void {
    this.#timers.push(setTimeout(action, delayMs));
  }
}
