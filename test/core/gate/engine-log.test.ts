import { expect, test } from "vitest";
import { isTransient } from "../../../src/core/errors.js";
import { errorsBeyond } from "../../../src/core/gate/engine-errors.js";
import { readEngineLog } from "../../../src/core/gate/engine-log.js";
import { failureOf, numbered, SUMMARY, said, step, WEB } from "./fixtures.js";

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
    { urn: WEB, message: "panic: nil map", crashed: true },
  ],
  [
    "what a crashed Terraform provider logged, and not the calls that failed after it",
    [
      said("error reading from server: read unix @->/tmp/plugin1: read: connection reset by peer", "error", WEB),
      said("2026-01-01T00:00:00.000Z [ERROR] provider.terraform-provider-aws: panic: nil map", "debug"),
      said("no state: transport: error while dialing: dial unix /tmp/plugin1: connection refused", "error", "other"),
    ],
    { urn: WEB, message: "panic: nil map", crashed: true },
  ],
  [
    "no crash for a cloud's own connection",
    [said("error reading from server: read tcp 10.0.0.1:5->192.0.2.1:443: connection reset", "error", WEB)],
    { urn: WEB, message: expect.stringContaining("192.0.2.1") },
  ],
  [
    "what a compiler printed, and how much more there is",
    Array.from({ length: 203 }, () => said("wrong", "info#err")),
    { message: `${"wrong\n".repeat(200)}… and 3 more lines` },
  ],
  ["the process's own words, if there is nothing else", [said("old", "warning")], { message: "exit 255" }],
])("a failure gives %s", (_, events, error) => {
  expect(readEngineLog(numbered(events), "exit 255").errors).toEqual([error]);
});

test.each([
  ["replace", 'unable to replace resource "web"\nas it is currently marked for protection.'],
  ["delete", 'resource "web" cannot be deleted\nbecause it is protected.'],
])("the engine's objection to a %s of a protected resource is no error where it shows the step", (op, message) => {
  expect(failureOf(said(message, "error", WEB), step(op), said("preview failed")).errors).toEqual([]);
  expect(failureOf(said(message, "error", WEB)).errors).toHaveLength(1);
});

test.each([
  ["token expired at 10:01 (acme 1.0.0)", "token expired at 10:07 (acme 2.0.0)", true],
  ["cannot open /tmp/a/key\n    at one", "cannot open /tmp/b/key\n    at other", true],
  ["token expired", "missing expected {", false],
])("%j and %j are the same error: %s", (first, second, expected) => {
  expect(errorsBeyond([{ message: first }], [{ message: second }]).length === 0).toBe(expected);
});

test.each([
  ["429 Too Many Requests", true],
  ["read: connection reset by peer", true],
  ["403 Forbidden", false],
  ["missing expected {", false],
])("%j is transient: %s", (message, expected) => {
  expect(isTransient({ message })).toBe(expected);
});
