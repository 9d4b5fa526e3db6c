import { packageProvidedBy } from "../state/providers.js";
import { STACK_TYPE } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { atMost, firstLine } from "../text.js";

export interface EngineError {
  urn?: string;
  message: string;
  /** The provider's process ended. Every call to it then fails, so `urn` is reliable only if calls ran one by one. */
  crashed?: boolean;
  /** A policy pack has refused the resource or the stack. Neither a provider nor the program has failed. */
  isPolicyViolation?: boolean;
}

export interface Diagnostic {
  urn?: string;
  message: string;
  severity: string;
}

/** A policy's finding, as the engine's `policyEvent` has it. */
export interface PolicyFinding {
  resourceUrn?: string;
  message: string;
  policyName: string;
  policyPackName: string;
  enforcementLevel: string;
}

/** The engine's last error, which says only that there were others, or a policy violation. */
const OPERATION_FAILED = /^(preview|update|refresh) failed$/i;

/**
 * The language hosts are written in Go, which gives a process that a signal has ended the exit code -1. A shell script
 * in between, as a version manager has, turns SIGKILL into 137.
 */
const PROGRAM_KILLED = /non-zero exit code: (-1|137)\b/;

/** A language host that has ended before it gave its port. It has seen nothing of the program or the state by then. */
const HOST_ENDED_AT_START = /failed to load language plugin .*could not read plugin/;

/** The words of newer Node hosts, and those of Node itself, which are all that older hosts pass on. */
const OUT_OF_MEMORY = /Detected a possible out of memory error|<--- Last few GCs --->|JavaScript heap out of memory/;

/** The engine's words for a policy pack that it could not install, configure or run. */
const POLICY_PACK_FAILED =
  /(install|start|configuring|for) policy pack |policy pack (".*" failed to start|not found at)|policy pack's dependencies|validating policy config|failed to run (policy|stack policy|remediation):/;

/** Messages that follow a failure without explaining it. */
const NOISE =
  /^(preview|update|refresh) failed$|connection is closing|transport is closing|connection refused|context canceled|resource monitor shut down|program exited with|non-zero exit code/i;

const CONNECTION_LOST =
  /error reading from server|transport: error while dialing|exited prematurely|plugin did not respond/i;

/** A cloud's own gRPC service fails with the same messages as a plugin. Only a plugin has a local address. */
const REMOTE_ADDRESS = /(->|dial tcp )(?!127\.0\.0\.1:|\/)/;

/** The prefix of a line that a Terraform provider has printed. The engine passes such a line on as a debug message. */
const PROVIDER_LOG = /^\S+ \[ERROR\] provider\.[^\s:]+(: |$|\n)/;

const MAX_PRINTED_LINES = 200;
const MAX_CRASH_LINES = 15;

function isProviderLog(message: string): boolean {
  return PROVIDER_LOG.test(message);
}

function isLostPlugin({ message }: EngineError): boolean {
  return CONNECTION_LOST.test(message) && !REMOTE_ADDRESS.test(firstLine(message));
}

/** The errors of a failed operation, root causes first. `failure` is the error output of the Pulumi process. */
export function errorsIn(
  diagnostics: readonly Diagnostic[],
  findings: readonly PolicyFinding[],
  failure: string,
): EngineError[] {
  // The engine reports a remediation that did not cure the violation as mandatory too.
  const violations = findings.filter(({ enforcementLevel }) => enforcementLevel === "mandatory").map(toViolation);
  const hasOtherError = diagnostics.some(
    ({ severity, message }) => severity === "error" && !OPERATION_FAILED.test(message.trim()),
  );
  if (violations.length > 0 && !hasOtherError) return violations;
  return [...diagnosedErrors(diagnostics, failure), ...violations];
}

function toViolation({ resourceUrn, message, policyName, policyPackName }: PolicyFinding): EngineError {
  return {
    urn: resourceUrn || undefined,
    message: `The policy ${policyName} of the pack ${policyPackName} is violated: ${message.trim()}`,
    isPolicyViolation: true,
  };
}

function diagnosedErrors(diagnostics: readonly Diagnostic[], failure: string): EngineError[] {
  const errors = diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ urn, message }) => ({ urn: urn || undefined, message: message.trim() }));
  const printed = printedLinesIn(diagnostics);

  const causes = errors.filter((error) => isLostPlugin(error) || !NOISE.test(firstLine(error.message)));
  const [cause] = causes;
  if (cause && isLostPlugin(cause)) return [crashOf(cause, printed)];
  if (cause) return causes.filter((error) => !isLostPlugin(error));

  // Policy packs are started before the engine reports errors as events, so only the CLI's own output names the cause.
  const packFailure = failure.split("\n").find((line) => POLICY_PACK_FAILED.test(line));
  if (packFailure && errors.length === 0 && printed.length > 0) {
    return [{ message: [packFailure, ...atMost(MAX_CRASH_LINES, printed, "line")].join("\n") }];
  }

  // A compiler or a language host prints its complaints, and leaves only noise as errors.
  const first = errors.find(isProgramKilled) ?? errors.find(({ urn }) => urn) ?? errors[0];
  if (!first && printed.length === 0) return [{ urn: undefined, message: failure }];
  const lines = atMost(MAX_PRINTED_LINES, printed, "line");
  if (first) lines.unshift(first.message);
  return [{ urn: first?.urn, message: lines.join("\n") }];
}

/** The lines that the program and the providers wrote to standard error. */
function printedLinesIn(diagnostics: readonly Diagnostic[]): string[] {
  const printed = diagnostics.filter(({ severity, message }) => severity === "info#err" || isProviderLog(message));
  const lines = printed.map(({ message }) => message.trimEnd().replace(PROVIDER_LOG, ""));
  return lines.filter((line) => line !== "");
}

function crashOf({ urn, message }: EngineError, printed: readonly string[]): EngineError {
  const lines = [...message.split("\n"), ...printed];
  const panic = lines.findIndex((line) => /^(panic|fatal error): /.test(line));
  const fromPanic = panic < 0 ? lines : lines.slice(panic);
  return { urn, message: atMost(MAX_CRASH_LINES, fromPanic, "line").join("\n"), crashed: true };
}

export function isProgramKilled({ message }: EngineError): boolean {
  return PROGRAM_KILLED.test(firstLine(message));
}

export function hasHostEndedAtStart({ message }: EngineError): boolean {
  return HOST_ENDED_AT_START.test(message);
}

/** Whether the program's Node process has reached the limit of its heap. */
export function isProgramOutOfMemory({ message }: EngineError): boolean {
  return /non-zero exit code/.test(firstLine(message)) && OUT_OF_MEMORY.test(message);
}

export function isPolicyPackFailure({ message }: EngineError): boolean {
  return POLICY_PACK_FAILED.test(firstLine(message));
}

/** TypeScript's form of an error. The lines that explain it further are indented. */
const COMPILE_ERROR = /^\s*(\S.*?)\((\d+),\d+\): error TS\d+: (.*(?:\n +.*)*)/gm;

/** The errors of TypeScript's type check that a program's failure quotes. */
export function compileErrorsIn({ message: printed }: EngineError): { file: string; line: number; message: string }[] {
  return [...printed.matchAll(COMPILE_ERROR)].map(([, file = "", line, message = ""]) => ({
    file,
    line: Number(line),
    message,
  }));
}

export function isProtectionError({ message }: EngineError): boolean {
  return /as it is currently marked for protection|cannot be deleted\s+because it is protected/.test(message);
}

/** Whether a provider has refused a resource's inputs, which the engine reports in these words. */
export function isInputError({ message }: EngineError): boolean {
  return / has a problem: /.test(firstLine(message));
}

/**
 * The message without what differs between two runs of one fault: stack traces, scratch folders, versions and times.
 */
function comparableText({ message }: EngineError): string {
  const withoutStackTrace = message.split("\n").filter((line) => !/^\s+at /.test(line));
  const withoutFilePaths = withoutStackTrace.join(" ").replace(/(^|[\s'"(])\/[^\s'")]+/g, "$1");
  const withoutNumbers = withoutFilePaths.replace(/\S*\d\S*/g, "");
  return withoutNumbers.replace(/\s+/g, " ");
}

/** Whether the error is that a provider has failed on a resource, rather than that the program is wrong. */
export function isResourceFailure(error: EngineError): error is EngineError & { urn: string } {
  if (error.isPolicyViolation) return false;
  const type = typeOf(error.urn ?? "");
  return error.urn !== undefined && type !== STACK_TYPE && !packageProvidedBy(type) && !isInputError(error);
}

/** The errors that are not among the others. */
export function errorsBeyond(errors: readonly EngineError[], others: readonly EngineError[] = []): EngineError[] {
  const otherTexts = new Set(others.map(comparableText));
  return errors.filter((error) => !otherTexts.has(comparableText(error)));
}
