import type { Status, Target } from "../../core/report.js";

/** Names, versions and times only: Temporal keeps all of this in a workflow's history. */
export interface Agenda {
  waves: AgendaWave[];
  /** The stacks that failed before any run: unreadable, or in a cycle. */
  failed: FailedStack[];
  concurrency: number;
  failureBudget: number;
  /** No run starts from this time on. */
  deadline?: number;
}

export interface AgendaWave {
  name: string;
  soakMs: number;
  needsApproval: boolean;
  /** When an earlier pass of the rollout last upgraded one of its stacks. */
  upgradedAt?: number;
  runs: AgendaRun[];
}

export interface AgendaRun {
  id: number;
  folder: string;
  project: string;
  /** Runs of one workspace share a lockfile, and so take turns. */
  workspace: string;
  /** Each after those that it references. */
  stacks: AgendaStack[];
  /** The runs of the same wave that must end first. */
  after: number[];
}

export interface AgendaStack {
  id: string;
  name: string;
  fullName?: string;
  targets: Target[];
  /** Ids of stacks. */
  references: string[];
}

export interface FailedStack {
  id: string;
  folder: string;
  label: string;
  wave: number;
}

/** A wave that cannot start yet. `until` is when its wait ends by itself: with the soak, or with the window. */
export type Hold = { kind: "soak"; wave: string; until: number } | { kind: "approval"; wave: string; until?: number };

export interface Outcome {
  status: Status;
  reason?: string;
  /** Only time or an approval stands in its way. */
  postponed?: true;
  hold?: Hold;
}
