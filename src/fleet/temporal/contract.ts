import type { Status } from "../../core/report.js";
import type { Agenda, AgendaRun, Hold, Outcome } from "../agenda/agenda.js";
import type { PassOptions } from "../agenda/pass.js";
import type { Overrides } from "../config/open-fleet.js";

// All that crosses Temporal is declared here. It stays in the server's history, so it is names, versions and statuses;
// reports and error messages go through the shared runs folder.

export interface Server {
  address: string;
  namespace?: string;
}

export type PassRequest = PassOptions & Overrides;

export interface PassProgress {
  /** The stacks whose run is with a worker, or waiting for one. */
  working: string[];
  outcomes: [id: string, Outcome][];
  hold?: Hold;
}

export interface Ending extends Pick<PassProgress, "outcomes"> {
  approved: string[];
  stopped: boolean;
}

/** `pass` is the id of the workflow's run, which names its folder among the runs. */
export interface Activities {
  /** `undefined` if the pass cannot start; its report says why. */
  prepare(pass: string, request: PassRequest): Promise<Agenda | undefined>;
  upgrade(pass: string, run: AgendaRun): Promise<Status[]>;
  conclude(pass: string, request: PassRequest, ending: Ending): Promise<Status>;
}

export const APPROVE_SIGNAL = "approve";
export const STOP_SIGNAL = "stop";
export const PROGRESS_QUERY = "progress";

export const HEARTBEAT_TIMEOUT_MS = 30_000;
/** Their waits add up to more than it takes for the lock of a dead machine to go stale. */
export const MAX_ATTEMPTS = 8;

/** The task queue, the schedule and the workflow. Temporal runs one workflow of an id at a time. */
export function temporalName(fleet: string): string {
  return `upgrade-stack-${fleet}`;
}
