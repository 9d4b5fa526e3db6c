import { setMaxListeners } from "node:events";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { cancellation, type Failure, toFailure, UpgradeError, usageError } from "../../core/errors.js";
import type { Status } from "../../core/report.js";
import { runsIn } from "../agenda/agenda.js";
import { type Pass, preparePass } from "../agenda/pass.js";
import { RolloutStore } from "../agenda/rollout.js";
import { type Fleet, type FleetOptions, openFleet } from "../config/open-fleet.js";
import { executeRun, withEarlierCommits } from "../execution/execute-run.js";
import {
  concludePass,
  type FleetReport,
  failedReport,
  fleetReport,
  type RunResult,
} from "../execution/fleet-report.js";
import { withoutNeedlessProposals } from "../execution/propose-run.js";
import { type Activities, HEARTBEAT_TIMEOUT_MS, MAX_ATTEMPTS, type PassEnding } from "./contract.js";
import { PassFolder } from "./pass-folder.js";

const HEARTBEATS_PER_TIMEOUT = 10;

/**
 * `workerFleet` is the fleet as the worker read it at its start. `prepare` and `upgrade` read the fleet file again, so
 * that an edit needs no restart.
 */
export function createActivities(
  workerFleet: Fleet,
  options: FleetOptions,
  announce: (report: FleetReport) => Promise<void>,
): Activities {
  return {
    prepare: (id, request) =>
      withHeartbeat(async (signal) => {
        const passFolder = new PassFolder(workerFleet, id);
        try {
          const { targets, concurrency, failureBudget } = request;
          const fleet = await openFleet({ ...options, targets, concurrency, failureBudget, signal });
          const pass = await preparePass(fleet, request);
          if (!pass.dryRun) await new RolloutStore(workerFleet).save({ ...pass.rollout, progress: "open" });
          await passFolder.write("pass", await withEarlierCommits(fleet, pass));
          return pass.agenda;
        } catch (error) {
          if (signal.aborted) throw error;
          await passFolder.write("report", failedReport(toFailure(error)));
          return undefined;
        }
      }),

    upgrade: (id, run) =>
      withHeartbeat(async (signal) => {
        const passFolder = new PassFolder(workerFleet, id);
        const pass = await requirePass(passFolder);
        const { error, ...result } = await executeRun(await openFleet({ ...options, signal }), run, pass);
        const statuses = result.stacks.map(({ status }) => status);
        if (error && shouldRetry(error, statuses)) throw new UpgradeError(error.code, error.message);
        await passFolder.write(`run-${run.id}`, result);
        return statuses;
      }),

    conclude: (id, request, ending) =>
      withHeartbeat(async () => {
        const passFolder = new PassFolder(workerFleet, id);
        const report = (await passFolder.read("report")) ?? (await conclude(workerFleet, passFolder, ending));
        await passFolder.keepOnlyReport();
        if (request.scheduled) await announce(report);
        return report.status;
      }),
  };
}

/** True if the activity should fail, so that Temporal hands the run to a worker again. */
function shouldRetry({ code }: Failure, statuses: readonly Status[]): boolean {
  if (statuses.includes("rollback-failed")) return false;
  if (code === "cancelled") return true;
  // A missed heartbeat does not prove that the first worker has stopped, so later attempts wait for its lock.
  const { attempt } = Context.current().info;
  return code === "locked" && attempt > 1 && attempt < MAX_ATTEMPTS;
}

async function conclude(fleet: Fleet, passFolder: PassFolder, ending: PassEnding): Promise<FleetReport> {
  const pass = await requirePass(passFolder);
  const results: RunResult[] = [];
  for (const { id } of runsIn(pass.agenda)) {
    const result = await passFolder.read(`run-${id}`);
    if (result) results.push(result);
  }
  // This reason is shown only for a run that left no result, since the report prefers a run's own result.
  const outcomes = new Map(ending.outcomes);
  const reason = `No worker got its run to an end. \`${fleet.commands.fleet("status")}\` shows whether one is left unfinished.`;
  for (const [id, outcome] of outcomes) {
    if (outcome.status === "failed") outcomes.set(id, { ...outcome, reason });
  }
  const error = ending.stopped ? toFailure(cancellation()) : undefined;
  const report = await withoutNeedlessProposals(fleet, pass, fleetReport(fleet, pass, { outcomes, results, error }));
  if (!pass.dryRun) await new RolloutStore(fleet).approve(pass.rollout, ending.approved);
  await concludePass(fleet, pass, report);
  await passFolder.write("report", report);
  return report;
}

async function requirePass(passFolder: PassFolder): Promise<Pass> {
  const pass = await passFolder.read("pass");
  if (pass) return pass;
  throw usageError(`${passFolder.folder} holds no pass. All workers must share one --runs-dir.`);
}

/**
 * Sends heartbeats while `work` runs. Only an error's code goes to Temporal's history, and its message to the worker's
 * log.
 */
async function withHeartbeat<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const context = Context.current();
  const timer = setInterval(() => context.heartbeat(), HEARTBEAT_TIMEOUT_MS / HEARTBEATS_PER_TIMEOUT);
  setMaxListeners(0, context.cancellationSignal);
  try {
    return await work(context.cancellationSignal);
  } catch (error) {
    const { code, message } = toFailure(error);
    context.log.warn(message);
    throw ApplicationFailure.retryable("The worker's log has the message.", code);
  } finally {
    clearInterval(timer);
  }
}
