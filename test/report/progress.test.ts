import { PassThrough } from "node:stream";
import picocolors from "picocolors";
import { afterEach, expect, test, vi } from "vitest";
import { cancellation } from "../../src/core/errors.js";
import { plainProgress } from "../../src/report/progress.js";
import { Events } from "../../src/system/event-sender.js";

afterEach(() => vi.useRealTimers());

async function linesOf(work) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date"] });
  const stream = new PassThrough();
  const events = new Events(plainProgress(stream, picocolors.createColors(false)));
  await events.task({ name: "hop", stack: "dev", label: "Hop" }, work).catch(() => {});
  vi.advanceTimersByTime(60_000);
  return String(stream.read()).trimEnd().split("\n");
}

test("a long step says in a log that it is alive, and how far it has got", async () => {
  const lines = await linesOf(async (progress) => {
    vi.advanceTimersByTime(20_000);
    progress(30, 100);
    vi.advanceTimersByTime(20_000);
  });

  expect(lines).toEqual([
    "· dev: Hop",
    "· dev: Hop (15 s)",
    "· dev: Hop (30 s, 30/100 resources)",
    "✓ dev: Hop (40.0 s)",
  ]);
});

test.each([
  ["cancelled", cancellation(), "- dev: Hop (stopped after 0.0 s)"],
  ["failed", new Error("refused"), "✗ dev: Hop (0.0 s)"],
])("a step that was %s is marked as that", async (_, error, line) => {
  expect(await linesOf(() => Promise.reject(error))).toEqual(["· dev: Hop", line]);
});
