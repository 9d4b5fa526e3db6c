import { UpgradeError } from "../core/errors.js";
import { killAllOf, noteGroups, type ProcessGroups } from "./descendants.js";
import { identify, type ProcessIdentity, signal } from "./process-identity.js";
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
  /** Called when `identities` has grown: once for the child, and then for the process groups that it starts. */
  onNewIdentity(): void;
}

/** Stops one running child on request or when its time is up, together with all that it has started. */
export class SupervisedChild {
  readonly #groups: ProcessGroups = new Map();
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #lookup: Promise<ProcessIdentity>;
  #identity: ProcessIdentity | undefined;
  #stopReason: unknown;
  #killing: Promise<void> | undefined;

  constructor(
    private readonly pid: number,
    private readonly options: SupervisionOptions,
  ) {
    const { title, timeoutMs } = options;
    this.#lookup = this.#identify();
    this.#after(timeoutMs, () => {
      const message = `\`${title}\` did not finish within ${timeoutMs / 1000} s.`;
      this.#stopAfter(0, new UpgradeError("timed-out", message, "If it is only slow, raise --timeout."));
    });
    if (!LISTS_SESSIONS) this.#timers.push(setInterval(() => this.#noteGroups(), WATCH_GROUPS_MS));
  }

  /** Resolves once the child has been looked up, and `onNewIdentity` has been told unless the child has ended. */
  async identified(): Promise<void> {
    await this.#lookup;
  }

  /** The error for which the child was stopped, if it was. */
  get stopReason(): unknown {
    return this.#stopReason;
  }

  /** The child, and the leaders of the process groups that it is known to have started. */
  identities(): ProcessIdentity[] {
    return this.#identity ? [this.#identity, ...this.#groups.values()] : [];
  }

  stop(reason: unknown): void {
    this.#stopAfter(this.options.holdsLock ? LOCK_HOLDER_GRACE_MS : 0, reason);
  }

  /** Kills the child, if it still runs, and its descendants. */
  killAll(): void {
    this.#killing ??= this.#lookup.then((identity) => killAllOf(identity, this.#groups));
  }

  /** Ends the supervision of a child that has exited, and waits until its descendants are gone. */
  async end(): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer);
    await this.#killing;
  }

  async #identify(): Promise<ProcessIdentity> {
    const identity = await identify(this.pid);
    // A child that has ended already has no start time, so its record could be mistaken for a later process.
    if (this.#killing) return identity;
    this.#identity = identity;
    this.options.onNewIdentity();
    return identity;
  }

  async #noteGroups(): Promise<void> {
    const hasNewGroup = await noteGroups(await this.#lookup, this.#groups);
    if (hasNewGroup && !this.#killing) this.options.onNewIdentity();
  }

  /** Pulumi takes the first interrupt as "finish what is under way", and the second as "stop now". */
  #stopAfter(delayMs: number, reason: unknown): void {
    if (this.#stopReason) return;
    this.#stopReason = reason;
    if (delayMs === 0) this.#interrupt();
    else this.#after(delayMs, () => this.#interrupt());
    this.#after(delayMs + GRACE_MS, () => this.#interrupt());
    this.#after(delayMs + 2 * GRACE_MS, () => this.killAll());
  }

  async #interrupt(): Promise<void> {
    // An interrupted child may end before its descendants, which could then no longer be traced to it.
    await this.#noteGroups();
    if (!this.#killing) signal(this.pid, "SIGINT");
  }

  #after(delayMs: number, action: () => void): void {
    this.#timers.push(setTimeout(action, delayMs));
  }
}
