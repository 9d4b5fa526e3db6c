import { expect, test } from "vitest";
import { isTransient } from "../../../src/core/errors.js";
import { isAmong } from "../../../src/core/gate/engine-errors.js";
import { readEngineLog } from "../../../src/core/gate/engine-log.js";
import { numbered, SUMMARY, step, WEB } from "./fixtures.js";

const said = (message, severity = "error", urn = "") => ({ diagnosticEvent: { message, severity, urn } });

test.each([
  ["a summary", numbered([step("same"), SUMMARY]), true],
  ["no summary", numbered([step("same")]), false],
  ["no events", [], false],
  ["a lost event", numbered([step("same"), step("delete"), SUMMARY]).toSpliced(1, 1), false],
])("a log with %s is complete: %#", (_, events, complete) => {
  expect(readEngineLog(events).complete).toBe(complete);
});

test.each([
  [
    "the cause, not the noise around it",
    [said("transport is closing"), said("missing expected {\n", "error", WEB), said("preview failed")],
    { urn: WEB, message: "missing expected {" },
  ],
  [
    "what a crashed provider printed",
    [said("panic: nil map", "info#err"), said("error reading from server: EOF", "error", WEB)],
    { urn: WEB, message: "error reading from server: EOF\npanic: nil map" },
  ],
  ["the process's own words, if there is nothing else", [said("old", "warning")], { message: "exit 255" }],
])("a failure gives %s", (_, events, error) => {
  expect(readEngineLog(numbered(events), "exit 255").errors).toEqual([error]);
});

test.each([
  ["token expired at 10:01 (acme 1.0.0)", "token expired at 10:07 (acme 2.0.0)", true],
  ["cannot open /tmp/a/key\n    at one", "cannot open /tmp/b/key\n    at other", true],
  ["token expired", "missing expected {", false],
])("%j and %j are the same error: %s", (first, second, expected) => {
  expect(isAmong({ message: first }, [{ message: second }])).toBe(expected);
});

test.each([
  ["429 Too Many Requests", true],
  ["read: connection reset by peer", true],
  ["403 Forbidden", false],
  ["missing expected {", false],
])("%j is transient: %s", (message, expected) => {
  expect(isTransient({ message })).toBe(expected);
});
