import type { Listener, Task } from "../core/events.js";

export type TaskProgress = (done: number, total: number) => void;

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
    let ok = false;
    this.emit({ type: "task-started", task });
    try {
      const result = await work((done, total) => this.emit({ type: "task-progress", task, done, total }));
      ok = succeeded(result);
      return result;
    } finally {
      this.emit({ type: "task-ended", task, ok, milliseconds: Date.now() - started });
    }
  }
}
