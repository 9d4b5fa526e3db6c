import { expect, onTestFinished, test, vi } from "vitest";
import { runSchedule } from "../../src/fleet/run-schedule.js";

// The fake clock reaches only the global timers.
vi.mock("node:timers/promises", () => ({
  setTimeout: (ms, _, { signal }) =>
    new Promise((resolve, reject) => {
      setTimeout(resolve, ms);
      signal.addEventListener("abort", reject);
    }),
}));

const MINUTE = 60_000;

test("jobs never overlap, a failed one is survived, and a stop waits for the one under way", async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const stop = new AbortController();
  const log: string[] = [];
  const note = (what: string) => void log.push(`${what} ${Date.now() / MINUTE}`);
  const job = async () => {
    note("start");
    await new Promise((resolve) => setTimeout(resolve, 25 * MINUTE));
    if (log.length === 1) throw new Error("failed");
    note("end");
  };
  const scheduled = { job, signal: stop.signal, onWaiting: () => {}, onError: (error) => note(error.message) };

  const ended = runSchedule({ cron: "*/10 * * * *", timeZone: "UTC" }, scheduled).then(() => note("stopped"));
  await vi.advanceTimersByTimeAsync(45 * MINUTE);
  stop.abort();
  await vi.advanceTimersByTimeAsync(60 * MINUTE);
  await ended;

  expect(log).toEqual(["start 10", "failed 35", "start 40", "end 65", "stopped 65"]);
});
