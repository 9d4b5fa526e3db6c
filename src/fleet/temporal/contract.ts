import type { Status } from "../../core/report.js";
import type { Agenda, AgendaRun, Hold, StackOutcome } from "../agenda/agenda.js";
import type { PassOptions } from "../agenda/pass.js";
import type { Overrides } from "../config/open-fleet.js";

// Everything that is sent through Temporal is declared here. The server keeps it in its history, so it is limited to
// names, versions, statuses and flags. Reports and error messages go through the shared runs folder.

export interface Server {
  address: string;
  namespace?: string;
}

export type PassRequest = PassOptions & Overrides;

export interface PassProgress {
  /** The stacks whose run is with a worker, or waiting for one. */
  working: string[];
  outcomes: [id: string, StackOutcome][];
  hold?: Hold;
}

export interface PassEnding extends Pick<PassProgress, "outcomes"> {
  approved: string[];
  stopped: boolean;
}

/** `pass` is the id of the workflow's run, which names its folder among the runs. */
export interface Activities {
  /** `undefined` if the pass cannot start; its report says why. */
  prepare(pass: string, request: PassRequest): Promise<Agenda | undefined>;
  upgrade(pass: string, run: AgendaRun): Promise<Status[]>;
  conclude(pass: string, request: PassRequest, ending: PassEnding): Promise<Status>;
}

export const APPROVE_SIGNAL = "approve";
export const STOP_SIGNAL = "stop";
export const PROGRESS_QUERY = "progress";

export const HEARTBEAT_TIMEOUT_MS = 30_000;
/** Enough attempts for the waits between them to outlast the lock of a machine that has died. */
export const MAX_ATTEMPTS = 8;

/** The name of a fleet's task queue, schedule and workflow. Temporal runs only one workflow with this id at a time. */
export function temporalName(fleet: string): string {
  return `upgrade-stack-${fleet}`;
}
