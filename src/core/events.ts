import type { HopReport, Report } from "./report.js";

export type TaskName =
  | "inspect"
  | "install"
  | "rewrite"
  | "hop"
  | "repair"
  | "bisect"
  | "preview"
  | "baseline"
  | "propose"
  | "commit"
  | "confirm"
  | "rollback";

export interface Task {
  /** Unique within a run. Tasks can overlap. */
  id: number;
  name: TaskName;
  stack?: string;
  /** A description for people, whose wording may change. */
  label: string;
}

/** The steps that change something. Each is in the run's journal before it starts. */
export const JOURNAL_STEPS = [
  "backup",
  "import",
  "files",
  "install",
  "confirm",
  "restore-state",
  "restore-files",
  "restore-install",
] as const;

export type JournalStep = (typeof JOURNAL_STEPS)[number];

/** No event holds a secret. Kinds may be added, so ignore those that you do not know. */
export type UpgradeEvent =
  | { type: "path"; stack: string; hops: HopReport[] }
  | { type: "task-started"; task: Task }
  | { type: "task-progress"; task: Task; done: number; total: number }
  | { type: "task-running"; task: Task; milliseconds: number; done?: number; total?: number }
  | { type: "task-ended"; task: Task; ok: boolean; cancelled?: boolean; milliseconds: number }
  | { type: "retry"; reason: string; attempt: number }
  | { type: "command"; command: string; exitCode?: number; milliseconds: number }
  | { type: "journal"; run: string; step: JournalStep; stack?: string }
  | { type: "finished"; report: Report };

export type Listener = (event: UpgradeEvent) => void;

/** Says how far a running task has got: `45 s, 30/100 resources`. */
export function describeRunning({
  milliseconds,
  done,
  total,
}: {
  milliseconds: number;
  done?: number;
  total?: number;
}): string {
  const time = `${Math.floor(milliseconds / 1000)} s`;
  return total === undefined ? time : `${time}, ${done}/${total} resources`;
}
