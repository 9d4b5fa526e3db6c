// Failures that are neither the program's nor a provider's fault: credentials, policies and memory.
import { expect, test } from "vitest";
import { isTransient } from "../../../src/core/errors.js";
import { isProgramKilled, isProgramOutOfMemory } from "../../../src/core/gate/engine-errors.js";
import { errorAnomaly } from "../../../src/core/gate/error-anomaly.js";
import { bumpOf } from "../path/fixtures.js";
import { failureOf, ROOT, said, step, WEB } from "./fixtures.js";

test.each([
  ["no EC2 IMDS role found, operation error ec2imds: GetMetadata, dial tcp 169.254.169.254:80: i/o timeout", false],
  ["no EC2 IMDS role found, request send failed, read: connection reset by peer", false],
  ["EC2RoleRequestError: no EC2 instance role found\ncaused by: i/o timeout", false],
  ["ManagedIdentityCredential: dial tcp 169.254.169.254:80: i/o timeout", false],
  ["lookup metadata.google.internal: Temporary failure in name resolution", false],
  ["no EC2 IMDS role found, StatusCode: 429, Too Many Requests", true],
  ["No valid credential sources found: STS: AssumeRoleWithWebIdentity, dial tcp 192.0.2.1:443: i/o timeout", true],
])("%j may pass: %s", (message, expected) => {
  expect(isTransient({ message })).toBe(expected);
});

const violation = (enforcementLevel, resourceUrn = WEB) => ({
  policyEvent: { resourceUrn, message: "Close it.\n", policyName: "closed", policyPackName: "guard", enforcementLevel },
});
const VIOLATED = "The policy closed of the pack guard is violated: Close it.";
const anomalyOf = (...events) =>
  errorAnomaly(failureOf(...events, said("preview failed")).errors, { bumps: [bumpOf()] });

test.each([WEB, ROOT])("a mandatory policy's refusal of %s is the anomaly", (urn) => {
  const anomaly = anomalyOf(said("a warning", "info#err"), violation("advisory"), violation("mandatory", urn));
  expect(anomaly).toMatchObject({ cause: "policy", urn, message: VIOLATED });
});

test("a violation is listed after the program's own error, and does not make that the provider's", () => {
  const anomaly = anomalyOf(violation("mandatory"), said("size is not defined"));
  expect(anomaly).toMatchObject({ cause: "program", message: `size is not defined\nweb: ${VIOLATED}` });
});

test("a violation is not lost behind the engine's objection to a protected resource", () => {
  const objection = said('resource "web" cannot be deleted\nbecause it is protected.', "error", WEB);
  expect(anomalyOf(objection, step("delete"), violation("mandatory")).cause).toBe("policy");
});

const exited = (rest) => said(`an unhandled error occurred: Program exited with non-zero exit code: ${rest}`);
const LAST_WORDS = said("FATAL ERROR: Allocation failed - JavaScript heap out of memory", "info#err");

test.each([
  ["the host's remark", [exited("-1. Detected a possible out of memory error. Consider increasing")], true, true],
  ["an older host", [LAST_WORDS, exited("-1")], true, true],
  ["a wrapper's exit code", [LAST_WORDS, exited("134")], true, false],
  ["a call that was cut short", [said("context canceled", "error", WEB), LAST_WORDS, exited("-1")], true, true],
  ["a kill behind a wrapper", [exited("137")], false, true],
  ["an exception in .NET", [said("Unhandled exception.", "info#err"), exited("134")], false, false],
  ["a provider that quotes a log", [said("build failed: JavaScript heap out of memory", "error", WEB)], false, false],
])("%s is told apart by whether memory ran out and the program was killed", (_, events, isOutOfMemory, isKilled) => {
  const [error] = failureOf(events).errors;
  expect([isProgramOutOfMemory(error), isProgramKilled(error)]).toEqual([isOutOfMemory, isKilled]);
});
