import { Cron } from "croner";
import { secondsIn } from "../../core/text.js";

export const DURATION = /^(\d{1,6})([smhd])$/;

/** The syntax that croner, Temporal and crontab all read. */
const FIVE_FIELDS = /^([\d*,/-]+\s+){3}([\d*,/-]|[a-z]{3})+\s+([\d*,/-]|[a-z]{3})+$/i;

export interface Times {
  cron: string;
  timeZone: string;
  window?: string;
}

/** Zero for no duration. */
export function millisecondsIn(duration = "0s"): number {
  return (secondsIn(duration) ?? 0) * 1000;
}

export function isCron(text: string): boolean {
  try {
    return FIVE_FIELDS.test(text) && new Cron(text).nextRun() !== null;
  } catch {
    return false;
  }
}

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

export function nextTimes({ cron, timeZone }: Times, count: number, after: number): Date[] {
  return new Cron(cron, { timezone: timeZone }).nextRuns(count, new Date(after));
}

/** When the maintenance window closes: `now` if it is closed, and `undefined` if there is none. */
export function windowEnd({ cron, timeZone, window }: Times, now: number): number | undefined {
  if (window === undefined) return undefined;
  const times = new Cron(cron, { timezone: timeZone });
  const length = millisecondsIn(window);
  let end = now;
  let start = times.nextRun(new Date(now - length));
  while (start && start.getTime() <= now) {
    end = start.getTime() + length;
    start = times.nextRun(start);
  }
  return end;
}
