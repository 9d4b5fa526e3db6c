import type { Status, Target } from "../../core/report.js";

/** The runs of one pass, in order. It has only names, versions and times, because Temporal stores it in its history. */
export interface Agenda {
  /** One run for each project whose edits are to be proposed. These come before the waves. */
  proposals?: AgendaRun[];
  waves: AgendaWave[];
  /** The stacks that failed before any run: unreadable, or in a cycle. */
  failed: FailedStack[];
  concurrency: number;
  failureBudget: number;
  /** The runs cannot do harm, so a failure holds back no other stack, and counts against no budget. */
  writesNoState?: boolean;
  /** No run starts from this time on. */
  deadline?: number;
}

export interface AgendaWave {
  name: string;
  soakMs: number;
  needsApproval: boolean;
  /** When an earlier pass of the rollout last upgraded one of its stacks. */
  upgradedAt?: number;
  /** None of its stacks can try the targets before a proposal is merged, so the later waves must wait for that. */
  awaitsMerge?: boolean;
  runs: AgendaRun[];
}

export interface AgendaRun {
  id: number;
  folder: string;
  project: string;
  /** Runs of one workspace share a lockfile, and so take turns. */
  workspace: string;
  /** Each stack comes after the stacks that it references. */
  stacks: AgendaStack[];
  /** The runs of the same wave that must end first. */
  after: number[];
  /** The run only rehearses its stacks, and proposes their edits. */
  proposes?: boolean;
}

export function runsIn({ proposals = [], waves }: Agenda): AgendaRun[] {
  return [...proposals, ...waves.flatMap(({ runs }) => runs)];
}

export interface AgendaStack {
  id: string;
  name: string;
  fullName?: string;
  targets: Target[];
  /** The ids of the stacks that it references. */
  references: string[];
}

export interface FailedStack {
  id: string;
  folder: string;
  label: string;
  wave: number;
}

/** Why a wave cannot start yet. `until` is the end of the soak or, for an approval, of the maintenance window. */
export type Hold = { kind: "soak"; wave: string; until: number } | { kind: "approval"; wave: string; until?: number };

export interface StackOutcome {
  status: Status;
  reason?: string;
  /** The stack has not failed, and a later pass can run it once the wait is over or the approval is given. */
  postponed?: true;
  hold?: Hold;
}
