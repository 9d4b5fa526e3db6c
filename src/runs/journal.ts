import { join } from "node:path";
import type { Session } from "../actions/open-project.js";
import type { JournalStep } from "../core/events.js";
import { writeWhole } from "../system/write-whole.js";
import type { RunRecord } from "./record.js";
import { RECORD_FILE, type StoredRun } from "./run-store.js";

/** Keeps a run's record on disk ahead of what the run does. */
export class Journal implements StoredRun {
  readonly directory: string;
  readonly record: RunRecord;

  constructor(
    private readonly session: Session,
    run: StoredRun,
  ) {
    this.directory = run.directory;
    this.record = run.record;
  }

  /** Records the step, and each child that it starts, before either can change anything. */
  async step<T>(step: JournalStep, stack: string | undefined, work: () => Promise<T>): Promise<T> {
    const { processes, emit } = this.session;
    const entry: RunRecord["journal"][number] = { step, stack, at: new Date().toISOString(), children: [] };
    // Undoing is safe to repeat and the run stands as unfinished, so a full disk must not keep the state from being restored.
    const save = step.startsWith("restore") ? () => this.trySave() : () => this.save();
    processes.throwIfStopped();
    this.record.journal.push(entry);
    save();
    emit({ type: "journal", run: this.record.id, step, stack });

    const unwatch = processes.watch((children) => {
      entry.children = children;
      save();
    });
    try {
      return await work();
    } finally {
      unwatch();
    }
  }

  finish(outcome: Exclude<RunRecord["outcome"], "unfinished">): void {
    const ending = { outcome, finishedAt: new Date().toISOString() };
    this.#write({ ...this.record, ...ending });
    Object.assign(this.record, ending);
  }

  /** Synchronous, so that nothing can overtake it. */
  save(): void {
    this.#write(this.record);
  }

  trySave(): void {
    try {
      this.save();
    } catch {}
  }

  #write(record: RunRecord): void {
    writeWhole(join(this.directory, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`, 0o600);
    this.session.runs.link(this.directory, record.outcome === "unfinished");
  }
}
