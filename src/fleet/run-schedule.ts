import { setTimeout as sleep } from "node:timers/promises";
import { nextTimes, type Times } from "./config/times.js";

export interface Scheduled {
  job(): Promise<unknown>;
  onWaiting(time: Date): void;
  onError(error: unknown): void;
  /** Ends the wait. A job that is under way is left to wind itself up. */
  signal: AbortSignal;
}

/** Runs a job at each cron time, until stopped. A time that passes while the job is at work is let go. */
export async function runSchedule(times: Times, { job, onWaiting, onError, signal }: Scheduled): Promise<void> {
  while (!signal.aborted) {
    const [next] = nextTimes(times, 1, Date.now());
    if (!next) return;
    onWaiting(next);
    if (await sleepUntil(next.getTime(), signal)) await job().catch(onError);
  }
}

/** Short naps follow the wall clock through a suspend, and stay far below the longest delay of a timer. */
const NAP_MS = 60_000;

/** False if the signal ended the sleep. */
export async function sleepUntil(time: number, signal?: AbortSignal): Promise<boolean> {
  while (!signal?.aborted && Date.now() < time)
    await sleep(Math.min(time - Date.now(), NAP_MS), undefined, { signal }).catch(() => {});
  return !signal?.aborted;
}
