import type { Listener, Task } from "../core/events.js";

export type Progress = (done: number, total: number) => void;

/** Tells a caller's listener what a command is doing. */
export class Events {
  #tasks = 0;

  constructor(private readonly listener?: Listener) {}

  /** A listener that throws must not be able to break off a commit or a restore. */
  readonly emit: Listener = (event) => {
    try {
      this.listener?.(event);
    } catch (error) {
      process.emitWarning(error instanceof Error ? error : String(error));
    }
  };

  /** Runs `work` between a pair of events. `succeeded` is for work whose result can be a failure. */
  async task<T>(
    about: Omit<Task, "id"> & { succeeded?: (result: NoInfer<T>) => boolean },
    work: (progress: Progress) => Promise<T>,
  ): Promise<T> {
    const { succeeded = () => true, ...described } = about;
    const task = { id: ++this.#tasks, ...described };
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
