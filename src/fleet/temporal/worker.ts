import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { packageFile } from "../../system/files.js";
import { type FleetOptions, openFleet } from "../config/open-fleet.js";
import type { FleetReport } from "../execution/fleet-report.js";
import { webhookOf } from "../execution/webhook.js";
import { createActivities } from "./activities.js";
import { connectionOptions, serverFailure } from "./connection.js";
import { type Server, temporalName } from "./contract.js";
import { requireSharedRuns } from "./pass-folder.js";

export interface WorkerOptions extends FleetOptions {
  /** How many runs it takes at once. */
  slots: number;
  /** Aborting restores the runs under way, and leaves them to other workers. */
  signal: AbortSignal;
  onReady(taskQueue: string): void;
  announce(webhook: URL | undefined, report: FleetReport): Promise<void>;
}

/** Serves one fleet's task queue until stopped. */
export async function runWorker(server: Server, options: WorkerOptions): Promise<void> {
  const { slots, signal, onReady, announce } = options;
  const fleet = await openFleet(options);
  requireSharedRuns(fleet);
  const webhook = await webhookOf(fleet);
  const taskQueue = temporalName(fleet.file.name);
  const fail = (error: unknown): Promise<never> => Promise.reject(serverFailure(server, error));

  Runtime.install({ logger: new DefaultLogger("WARN"), shutdownSignals: [] });
  const connection = await NativeConnection.connect(connectionOptions(server)).catch(fail);
  try {
    const worker = await Worker.create({
      connection,
      namespace: server.namespace,
      taskQueue,
      workflowsPath: packageFile("dist/fleet/temporal/workflows.js"),
      activities: createActivities(fleet, options, (report) => announce(webhook, report)),
      maxConcurrentActivityTaskExecutions: slots,
      // The default sends a heartbeat only just in time, which a busy machine would miss.
      maxHeartbeatThrottleInterval: "5 seconds",
    }).catch(fail);
    onReady(taskQueue);
    const stopped = new Promise<void>((resolve) => {
      if (signal.aborted) resolve();
      signal.addEventListener("abort", () => resolve());
    });
    await worker.runUntil(stopped).catch(fail);
  } finally {
    await connection.close();
  }
}
