import { setMaxListeners } from "node:events";
import { cancellation, toFailure } from "../core/errors.js";
import { describeRunning, type Listener } from "../core/events.js";
import { pulumiHomeIn } from "../pulumi/cli.js";
import { PluginDownloads } from "../pulumi/plugin-downloads.js";
import { exclusively } from "../system/folder-lock.js";
import { type AgendaRun, runsIn } from "./agenda/agenda.js";
import { isDryRun, type Pass, type PassOptions, preparePass } from "./agenda/pass.js";
import { RolloutStore } from "./agenda/rollout.js";
import { type Fleet, type FleetOptions, openFleet } from "./config/open-fleet.js";
import { drive } from "./execution/drive.js";
import { executeRun, withEarlierCommits } from "./execution/execute-run.js";
import {
  concludePass,
  type FleetListener,
  type FleetReport,
  failedReport,
  fleetReport,
  type RunResult,
} from "./execution/fleet-report.js";
import { withoutNeedlessProposals } from "./execution/propose-run.js";
import { sleepUntil } from "./run-schedule.js";

export interface FleetUpgradeOptions extends FleetOptions, PassOptions {
  onFleetEvent?: FleetListener;
  /** Asked before a pass that has something to write. By default, yes. */
  confirm?: (pass: Pass) => Promise<boolean>;
}

/** Makes one pass over a fleet in this process. It never rejects: a failure is in the report. */
export async function upgradeFleet(options: FleetUpgradeOptions): Promise<FleetReport> {
  // The projects share their stops, so the plugins that one run downloads stay until the pass ends.
  const downloads = await PluginDownloads.open(pulumiHomeIn(process.env));
  try {
    // Every run listens to the signal, so Node's warning about too many listeners is turned off.
    if (options.signal) setMaxListeners(0, options.signal);
    const fleet = await openFleet(options);
    if (isDryRun(fleet, options)) return await runPass(fleet, await preparePass(fleet, options), options);

    const store = new RolloutStore(fleet);
    await store.create();
    return await exclusively(store.folder, "write", async () => {
      const pass = await preparePass(fleet, options);
      const hasWork = runsIn(pass.agenda).length > 0;
      if (hasWork && options.confirm && !(await options.confirm(pass))) throw cancellation();
      await store.save({ ...pass.rollout, progress: "open" });
      const report = await runPass(fleet, await withEarlierCommits(fleet, pass), options);
      await concludePass(fleet, pass, report);
      return withoutNeedlessProposals(fleet, pass, report);
    });
  } catch (error) {
    return failedReport(toFailure(error));
  } finally {
    await downloads.close();
    options.onFleetEvent?.({ type: "ended" });
  }
}

async function runPass(fleet: Fleet, pass: Pass, options: FleetUpgradeOptions): Promise<FleetReport> {
  const { signal, wait = true, onFleetEvent: emit = () => {} } = options;
  const results: RunResult[] = [];
  emit({ type: "listed", entries: pass.entries });
  const outcomes = await drive(pass.agenda, {
    now: Date.now,
    isStopped: () => Boolean(signal?.aborted),
    onOutcome: (id, outcome) => emit({ type: "settled", id, outcome }),
    async execute(run) {
      for (const { id } of run.stacks) emit({ type: "working", id, label: "Start" });
      const onEvent = relayEvents(run, emit, fleet.options.onEvent);
      const result = await executeRun({ ...fleet, options: { ...fleet.options, onEvent } }, run, pass);
      results.push(result);
      return result.stacks.map(({ status }) => status);
    },
    async waitOut(hold) {
      if (hold.kind === "approval") {
        const approved = await new RolloutStore(fleet).approvedWaves(pass.rollout);
        return approved.includes(hold.wave);
      }
      if (!wait) return false;
      emit({ type: "held", hold });
      return sleepUntil(hold.until, signal);
    },
  });
  const error = signal?.aborted ? toFailure(cancellation()) : undefined;
  return fleetReport(fleet, pass, { outcomes, results, error });
}

/** Passes a run's events on to `onEvent`, and emits a fleet event for each stack that a new or a long task concerns. */
function relayEvents({ stacks }: AgendaRun, emit: FleetListener, onEvent: Listener | undefined): Listener {
  return (event) => {
    onEvent?.(event);
    if (event.type !== "task-started" && event.type !== "task-running") return;
    const { stack } = event.task;
    const label = event.type === "task-running" ? `${event.task.label} (${describeRunning(event)})` : event.task.label;
    for (const { id, name } of stacks) {
      if (!stack || stack === name) emit({ type: "working", id, label });
    }
  };
}
