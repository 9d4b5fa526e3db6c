import type { JournalStep } from "../core/events.js";
import type { Project } from "../project/project.js";
import type { CommandLines } from "../system/command-lines.js";
import type { Events } from "../system/event-sender.js";
import type { Processes } from "../system/processes.js";
import type { RunRecord, StackRecord } from "./record.js";
import type { RunStore, StoredRun } from "./run-store.js";
import { advance, mustBeSaved, type Transition } from "./transitions.js";

/** The only writer of a run's record. It saves each step before the step starts, so that a killed run can be undone. */
export class Journal implements StoredRun {
  readonly directory: string;
  #record: RunRecord;

  constructor(
    run: StoredRun,
    private readonly runs: RunStore,
    private readonly processes: Processes,
    private readonly events: Events,
  ) {
    this.directory = run.directory;
    this.#record = run.record;
  }

  get record(): RunRecord {
    return this.#record;
  }

  get project(): Project {
    return this.runs.project;
  }

  get commands(): CommandLines {
    return this.runs.commands;
  }

  /** Like `commands`, but with the `--runs-dir` that is needed to find this run once it has finished. */
  get commandsOnceFinished(): CommandLines {
    return this.runs.commandsFor(this);
  }

  /** Deletes the run's folder, with its record and its backups. */
  removeRun(): Promise<void> {
    return this.runs.remove(this);
  }

  /** The stack's current entry in the record. */
  stack(name: string): StackRecord {
    const found = this.#record.stacks.find((stack) => stack.name === name);
    if (found) return found;
    throw new Error(`${name} is not part of run ${this.#record.id}.`);
  }

  /** If the transition must be saved and cannot be, this throws and the record stays as it was. */
  apply(transition: Transition): void {
    const record = advance(this.#record, transition);
    try {
      this.runs.save({ directory: this.directory, record });
    } catch (error) {
      if (mustBeSaved(record, transition)) throw error;
    }
    this.#record = record;
  }

  /** Records the step, and each child that it starts, before either can change anything. */
  async step<T>(step: JournalStep, stack: string | undefined, work: () => Promise<T>): Promise<T> {
    const { processes, events } = this;
    processes.throwIfStopped();
    this.apply({ name: "step-started", step, stack, at: new Date().toISOString(), children: processes.children() });
    events.emit({ type: "journal", run: this.#record.id, step, stack });

    const unwatch = processes.watch((children) => this.apply({ name: "children-changed", children }));
    try {
      return await work();
    } finally {
      unwatch();
    }
  }
}
