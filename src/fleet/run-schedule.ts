import { setTimeout as sleep } from "node:timers/promises";
import { nextTimes, type Times } from "./config/times.js";

export interface ScheduledJob {
  job(): Promise<unknown>;
  onWaiting(time: Date): void;
  onError(error: unknown): void;
  /** Stops the schedule. A job that is under way is not interrupted here, and is waited for. */
  signal: AbortSignal;
}

/** Runs a job at each cron time, until stopped. A time that passes while the job is running is skipped. */
export async function runSchedule(times: Times, { job, onWaiting, onError, signal }: ScheduledJob): Promise<void> {
  while (!signal.aborted) {
    const [next] = nextTimes(times, 1, Date.now());
    if (!next) return;
    onWaiting(next);
    if (await sleepUntil(next.getTime(), signal)) await job().catch(onError);
  }
}

/** The longest single timer. One long timer would run late after the machine was suspended, and could overflow. */
const MAX_SLEEP_MS = 60_000;

/** False if the signal ended the sleep. */
export async function sleepUntil(time: number, signal?: AbortSignal): Promise<boolean> {
  while (!signal?.aborted && Date.now() < time) {
    await sleep(Math.min(time - Date.now(), MAX_SLEEP_MS), undefined, { signal }).catch(() => {});
  }
  return !signal?.aborted;
}
