import type { JournalStep } from "../core/events.js";
import type { Events } from "../system/event-sender.js";
import type { Processes } from "../system/processes.js";
import type { RunRecord } from "./record.js";
import type { RunStore, StoredRun } from "./run-store.js";

/** Keeps a run's record on disk ahead of what the run does. */
export class Journal implements StoredRun {
  readonly directory: string;
  readonly record: RunRecord;

  constructor(
    run: StoredRun,
    readonly runs: RunStore,
    private readonly processes: Processes,
    private readonly events: Events,
  ) {
    this.directory = run.directory;
    this.record = run.record;
  }

  /** Records the step, and each child that it starts, before either can change anything. */
  async step<T>(step: JournalStep, stack: string | undefined, work: () => Promise<T>): Promise<T> {
    const { processes, events } = this;
    const children = processes.children();
    const entry: RunRecord["journal"][number] = { step, stack, at: new Date().toISOString(), children };
    // Undoing is safe to repeat and the run stands as unfinished, so a full disk must not keep the state from being restored.
    const save = step.startsWith("restore") ? () => this.trySave() : () => this.save();
    processes.throwIfStopped();
    this.record.journal.push(entry);
    save();
    events.emit({ type: "journal", run: this.record.id, step, stack });

    const unwatch = processes.watch((running) => {
      // Steps of several stacks overlap, and a rollback looks at the last.
      (this.record.journal.at(-1) ?? entry).children = running;
      save();
    });
    try {
      return await work();
    } finally {
      unwatch();
    }
  }

  /** Changes nothing unless the record could be saved. */
  finish(outcome: Exclude<RunRecord["outcome"], "unfinished">, changes: Partial<RunRecord> = {}): void {
    const ending = { ...changes, outcome, finishedAt: new Date().toISOString() };
    this.runs.save({ directory: this.directory, record: { ...this.record, ...ending } });
    Object.assign(this.record, ending);
  }

  save(): void {
    this.runs.save(this);
  }

  trySave(): void {
    this.runs.trySave(this);
  }
}
