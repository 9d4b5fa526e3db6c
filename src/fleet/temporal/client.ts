import {
  Client,
  Connection,
  ScheduleAlreadyRunning,
  type ScheduleOptions,
  WorkflowExecutionAlreadyStartedError,
  type WorkflowHandleWithFirstExecutionRunId,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { toFailure, UpgradeError, usageError } from "../../core/errors.js";
import { requireGatedWave } from "../agenda/rollout.js";
import { type Fleet, type FleetOptions, openFleet, scheduleOf } from "../config/open-fleet.js";
import {
  type FleetEvent,
  type FleetListener,
  type FleetReport,
  type FleetStackReport,
  failedReport,
} from "../execution/fleet-report.js";
import { withHoldDescribed } from "../execution/holds.js";
import { sleepUntil } from "../run-schedule.js";
import { connectionOptions, serverFailure } from "./connection.js";
import {
  APPROVE_SIGNAL,
  type PassProgress,
  type PassRequest,
  PROGRESS_QUERY,
  type Server,
  STOP_SIGNAL,
  temporalName,
} from "./contract.js";
import { PassFolder, requireSharedRuns } from "./pass-folder.js";

const POLL_MS = 2000;
const TIMES_SHOWN = 3;

export interface FollowOptions extends FleetOptions {
  /** Aborting tells the workflow to start nothing more, and stops following it. */
  signal: AbortSignal;
  onStarted(workflow: string): void;
  onFleetEvent?: FleetListener;
}

/** Starts a pass and follows it to its report. It never rejects: a failure is in the report. */
export async function upgradeOnTemporal(
  server: Server,
  request: PassRequest,
  options: FollowOptions,
): Promise<FleetReport> {
  try {
    const fleet = await openFleet(options);
    requireSharedRuns(fleet);
    const name = temporalName(fleet.file.name);
    return await withClient(server, async (client) => {
      const handle = await client.workflow
        .start("fleetPass", { workflowId: name, taskQueue: name, args: [request] })
        .catch((error) => {
          if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
          throw new UpgradeError("locked", `The workflow ${name} is at work already.`, "Wait for it to end.");
        });
      options.onStarted(name);
      const report = await follow(client, handle, new PassFolder(fleet, handle.firstExecutionRunId), options);
      return { ...report, stacks: report.stacks.map((stack) => withOwnCommands(stack, fleet, server)) };
    });
  } catch (error) {
    return failedReport(toFailure(error));
  } finally {
    options.onFleetEvent?.({ type: "ended" });
  }
}

/** Spells the stack's commands again with this command's flags, because the worker may have been started with others. */
function withOwnCommands(stack: FleetStackReport, { commands }: Fleet, server: Server): FleetStackReport {
  const { unblocking } = stack;
  if (!unblocking?.unblocks) return withHoldDescribed(stack, commands);
  const onServer = commands.with({ temporal: server.address, namespace: server.namespace });
  return { ...stack, unblocking: { ...unblocking, command: onServer.fleet("upgrade", ...unblocking.words) } };
}

async function follow(
  client: Client,
  handle: WorkflowHandleWithFirstExecutionRunId,
  passFolder: PassFolder,
  { signal, onFleetEvent }: FollowOptions,
): Promise<FleetReport> {
  const ended = new AbortController();
  const until = AbortSignal.any([ended.signal, signal]);
  const relaying =
    onFleetEvent && client.withAbortSignal(until, () => relayProgress(handle, passFolder, onFleetEvent, until));
  try {
    await client.withAbortSignal(signal, () => handle.result());
  } catch (error) {
    if (!signal.aborted) throw error;
    await handle.signal(STOP_SIGNAL);
    const hint = `Runs under way go on to their end. The report will be in ${passFolder.folder}.`;
    throw new UpgradeError("cancelled", "The workflow has been told to start nothing more.", hint);
  } finally {
    ended.abort();
    await relaying;
  }
  const report = await passFolder.read("report");
  if (report) return report;
  const hint = "Give this command the --runs-dir that the workers have.";
  throw usageError(`The pass has ended, but its report is not in ${passFolder.folder}.`, hint);
}

/** Polls the workflow's progress, and emits each change as an event, once. */
async function relayProgress(
  handle: WorkflowHandleWithFirstExecutionRunId,
  passFolder: PassFolder,
  emit: FleetListener,
  until: AbortSignal,
): Promise<void> {
  const emitted = new Set<string>();
  const emitOnce = (key: string, event: FleetEvent): void => {
    if (emitted.has(key)) return;
    emitted.add(key);
    emit(event);
  };
  while (await sleepUntil(Date.now() + POLL_MS, until)) {
    // A query fails while no worker is there to answer it, and the next poll tries again.
    const progress = await handle.query<PassProgress>(PROGRESS_QUERY).catch(() => undefined);
    // The list of stacks must be the first event, because the others refer to it.
    if (!emitted.has("listed")) {
      const pass = await passFolder.read("pass").catch(() => undefined);
      if (!pass) continue;
      emitOnce("listed", { type: "listed", entries: pass.entries });
    }
    if (!progress) continue;
    const { working, outcomes, hold } = progress;
    for (const [id, outcome] of outcomes) emitOnce(`settled ${id}`, { type: "settled", id, outcome });
    for (const id of working) emitOnce(`working ${id}`, { type: "working", id, label: "Sent to a worker" });
    if (hold) emitOnce(`${hold.kind} ${hold.wave}`, { type: "held", hold });
  }
}

/** Returns the workflow's id. */
export async function approveOnTemporal(server: Server, fleet: Fleet, wave: string): Promise<string> {
  requireGatedWave(fleet, wave);
  const name = temporalName(fleet.file.name);
  await withClient(server, async ({ workflow }) => {
    try {
      await workflow.getHandle(name).signal(APPROVE_SIGNAL, wave);
    } catch (error) {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
      const hint = "To approve for the next pass, give --runs-dir in place of --temporal.";
      throw usageError(`The workflow ${name} is not running.`, hint);
    }
  });
  return name;
}

/** Creates the fleet's schedule, or brings its times up to date. */
export async function scheduleOnTemporal(server: Server, fleet: Fleet): Promise<{ id: string; times: Date[] }> {
  const { cron, timeZone } = scheduleOf(fleet);
  const [, , day, , weekday] = cron.split(/\s+/);
  if (day !== "*" && weekday !== "*") {
    const hint = "To cron that means either, and to Temporal both. Restrict only one of them.";
    throw usageError("The schedule restricts both the day of the month and the day of the week.", hint);
  }
  const id = temporalName(fleet.file.name);
  const definition = {
    spec: { cronExpressions: [cron], timezone: timeZone },
    action: { type: "startWorkflow", workflowType: "scheduledPass", taskQueue: id, workflowId: `${id}-scheduled` },
    policies: { overlap: "SKIP", catchupWindow: "10 minutes" },
  } satisfies Partial<ScheduleOptions>;
  return withClient(server, async ({ schedule }) => {
    await schedule.create({ scheduleId: id, ...definition }).catch(async (error) => {
      if (!(error instanceof ScheduleAlreadyRunning)) throw error;
      await schedule.getHandle(id).update(({ state }) => ({ ...definition, state }));
    });
    const { info } = await schedule.getHandle(id).describe();
    return { id, times: info.nextActionTimes.slice(0, TIMES_SHOWN) };
  });
}

async function withClient<T>(server: Server, work: (client: Client) => Promise<T>): Promise<T> {
  let connection: Connection | undefined;
  try {
    connection = await Connection.connect(connectionOptions(server));
    return await work(new Client({ connection, namespace: server.namespace }));
  } catch (error) {
    throw serverFailure(server, error);
  } finally {
    await connection?.close();
  }
}
