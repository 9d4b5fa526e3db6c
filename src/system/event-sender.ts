import { isCancellation } from "../core/errors.js";
import type { Listener, Task } from "../core/events.js";

export type TaskProgress = (done: number, total: number) => void;

/** How often a long task says that it is still running. */
const HEARTBEAT_MS = 15_000;

/** Tells a caller's listener what a command is doing. */
export class Events {
  #lastTaskId = 0;

  constructor(private readonly listener?: Listener) {}

  /** A listener that throws must not be able to break off a commit or a restore. */
  readonly emit: Listener = (event) => {
    try {
      this.listener?.(event);
    } catch (error) {
      process.emitWarning(error instanceof Error ? error : String(error));
    }
  };

  /**
   * Runs `work` between a `task-started` and a `task-ended` event. `succeeded` is for work that can fail without
   * throwing.
   */
  async task<T>(
    description: Omit<Task, "id"> & { succeeded?: (result: NoInfer<T>) => boolean },
    work: (progress: TaskProgress) => Promise<T>,
  ): Promise<T> {
    const { succeeded = () => true, ...fields } = description;
    const task = { id: ++this.#lastTaskId, ...fields };
    const started = Date.now();
    const elapsed = (): number => Date.now() - started;
    let outcome: { ok: boolean; cancelled?: boolean } = { ok: false };
    let count: { done: number; total: number } | undefined;
    this.emit({ type: "task-started", task });
    const beat = (): void => this.emit({ type: "task-running", task, milliseconds: elapsed(), ...count });
    const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
    try {
      const result = await work((done, total) => {
        count = { done, total };
        this.emit({ type: "task-progress", task, ...count });
      });
      outcome = { ok: succeeded(result) };
      return result;
    } catch (error) {
      if (isCancellation(error)) outcome = { ok: false, cancelled: true };
      throw error;
    } finally {
      clearInterval(heartbeat);
      this.emit({ type: "task-ended", task, ...outcome, milliseconds: elapsed() });
    }
  }
}

/** Makes a callback that takes the URN of each resource that is done, and reports how many of `urns` those are. */
export function countingAmong(urns: readonly string[], progress: TaskProgress | undefined): (urn: string) => void {
  const expected = new Set(urns);
  const done = new Set<string>();
  return (urn) => {
    if (expected.has(urn) && !done.has(urn)) progress?.(done.add(urn).size, expected.size);
  };
}
