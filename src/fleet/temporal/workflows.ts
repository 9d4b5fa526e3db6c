import {
  CancellationScope,
  condition,
  defineQuery,
  defineSignal,
  executeChild,
  proxyActivities,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";
import type { Status } from "../../core/report.js";
import type { Hold, StackOutcome } from "../agenda/agenda.js";
import { drive } from "../execution/drive.js";
import {
  type Activities,
  APPROVE_SIGNAL,
  HEARTBEAT_TIMEOUT_MS,
  MAX_ATTEMPTS,
  type PassProgress,
  type PassRequest,
  PROGRESS_QUERY,
  STOP_SIGNAL,
} from "./contract.js";

const activities = proxyActivities<Activities>({
  // Each command of a run has its own time-out, so the heartbeat is what counts here.
  startToCloseTimeout: "7 days",
  heartbeatTimeout: HEARTBEAT_TIMEOUT_MS,
  retry: { maximumAttempts: MAX_ATTEMPTS, initialInterval: "2 seconds", maximumInterval: "1 minute" },
});

/** One pass over a fleet. */
export function fleetPass(request: PassRequest): Promise<Status> {
  const pass = workflowInfo().runId;
  const approved = new Set<string>();
  const working = new Set<string>();
  const outcomes = new Map<string, StackOutcome>();
  let hold: Hold | undefined;
  let stopped = false;
  const stop = (): void => {
    stopped = true;
  };

  setHandler(defineSignal<[string]>(APPROVE_SIGNAL), (wave) => void approved.add(wave));
  setHandler(defineSignal(STOP_SIGNAL), stop);
  const progress = (): PassProgress => ({ working: [...working], outcomes: [...outcomes], hold });
  setHandler(defineQuery<PassProgress>(PROGRESS_QUERY), progress);
  // A cancellation acts like the stop signal: the runs under way finish, and the report is written.
  CancellationScope.current().cancelRequested.catch(stop);

  return CancellationScope.nonCancellable(async () => {
    const agenda = await activities.prepare(pass, request);
    if (agenda) {
      await drive(agenda, {
        now: () => Date.now(),
        isStopped: () => stopped,
        onOutcome(id, outcome) {
          working.delete(id);
          outcomes.set(id, outcome);
        },
        execute(run) {
          for (const { id } of run.stacks) working.add(id);
          return activities.upgrade(pass, run).catch(() => run.stacks.map((): Status => "failed"));
        },
        async waitOut(step) {
          const isApproved = (): boolean => step.kind === "approval" && approved.has(step.wave);
          if (request.wait === false) return isApproved();
          const isOver = (): boolean => stopped || isApproved();
          hold = step;
          if (step.until === undefined) await condition(isOver);
          else await condition(isOver, Math.max(1, step.until - Date.now()));
          hold = undefined;
          return step.kind === "soak" ? !stopped : isApproved();
        },
      });
    }
    return activities.conclude(pass, request, { outcomes: [...outcomes], approved: [...approved], stopped });
  });
}

/**
 * Runs the pass as a child with the fixed id that approvals are sent to, because a schedule adds the time to its own
 * ids.
 */
export function scheduledPass(): Promise<Status> {
  return executeChild(fleetPass, { workflowId: workflowInfo().taskQueue, args: [{ scheduled: true }] });
}
