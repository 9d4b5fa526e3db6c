import { nextTimes, sleepUntil, type Times } from "./config/times.js";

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
