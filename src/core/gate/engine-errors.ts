import { packageProvidedBy } from "../state/providers.js";
import { STACK_TYPE } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { atMost, firstLine } from "../text.js";

export interface EngineError {
  urn?: string;
  message: string;
  /** The provider's process ended. Every call to it then fails, so `urn` is sure only if they were made one by one. */
  crashed?: boolean;
}

export interface Diagnostic {
  urn?: string;
  message: string;
  severity: string;
}

/** What follows a failure without explaining it. */
const NOISE =
  /^(preview|update|refresh) failed$|connection is closing|transport is closing|connection refused|context canceled|resource monitor shut down|program exited with|non-zero exit code/i;

const CONNECTION_LOST =
  /error reading from server|transport: error while dialing|exited prematurely|plugin did not respond/i;

/** Plugins listen on this machine. A cloud's own gRPC service fails in the same words. */
const REMOTE_ADDRESS = /(->|dial tcp )(?!127\.0\.0\.1:|\/)/;

/** How the bridge passes on a line that a Terraform provider has printed. The engine takes it for a debug message. */
const PROVIDER_LOG = /^\S+ \[ERROR\] provider\.[^\s:]+(: |$|\n)/;

const MAX_PRINTED_LINES = 200;
const MAX_CRASH_LINES = 15;

function isProviderLog(message: string): boolean {
  return PROVIDER_LOG.test(message);
}

function isLostPlugin({ message }: EngineError): boolean {
  return CONNECTION_LOST.test(message) && !REMOTE_ADDRESS.test(firstLine(message));
}

/** Causes first. `failure` is what the process said. */
export function errorsIn(diagnostics: readonly Diagnostic[], failure: string): EngineError[] {
  const errors = diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ urn, message }) => ({ urn: urn || undefined, message: message.trim() }));
  const printed = diagnostics
    .filter(({ severity, message }) => severity === "info#err" || isProviderLog(message))
    .flatMap(({ message }) => message.trimEnd().replace(PROVIDER_LOG, "") || []);

  const causes = errors.filter((error) => isLostPlugin(error) || !NOISE.test(firstLine(error.message)));
  const [cause] = causes;
  if (cause && isLostPlugin(cause)) return [crashOf(cause, printed)];
  if (cause) return causes.filter((error) => !isLostPlugin(error));

  // A compiler or a language host prints its complaints, and leaves only noise as errors.
  const first = errors.find(({ urn }) => urn) ?? errors[0];
  const lead = first?.message ?? (printed.length > 0 ? [] : failure);
  return [{ urn: first?.urn, message: [lead, atMost(MAX_PRINTED_LINES, printed, "line")].flat().join("\n") }];
}

function crashOf({ urn, message }: EngineError, printed: readonly string[]): EngineError {
  const lines = [...message.split("\n"), ...printed];
  const panic = lines.findIndex((line) => /^(panic|fatal error): /.test(line));
  return { urn, message: atMost(MAX_CRASH_LINES, lines.slice(Math.max(panic, 0)), "line").join("\n"), crashed: true };
}

/** The language hosts are written in Go, which gives a process that a signal has ended the exit code -1. */
export function isProgramKilled({ message }: EngineError): boolean {
  return /non-zero exit code: -1$/.test(firstLine(message));
}

export function isProtectionError({ message }: EngineError): boolean {
  return /as it is currently marked for protection|cannot be deleted\s+because it is protected/.test(message);
}

/** The engine's words for inputs that a provider refuses. */
export function isInputError({ message }: EngineError): boolean {
  return / has a problem: /.test(firstLine(message));
}

/** Errors name versions, times, ports and scratch folders, which differ between two runs of one fault. */
function essenceOf({ message }: EngineError): string {
  return message
    .split("\n")
    .filter((line) => !/^\s+at /.test(line))
    .join(" ")
    .replace(/(^|[\s'"(])\/[^\s'")]+/g, "$1")
    .replace(/\S*\d\S*/g, "")
    .replace(/\s+/g, " ");
}

/** Whether the error is that a provider has failed on a resource, rather than that the program is wrong. */
export function isResourceFailure(error: EngineError): error is EngineError & { urn: string } {
  const type = typeOf(error.urn ?? "");
  return error.urn !== undefined && type !== STACK_TYPE && !packageProvidedBy(type) && !isInputError(error);
}

/** The errors that are not among the others. */
export function errorsBeyond(errors: readonly EngineError[], others: readonly EngineError[] = []): EngineError[] {
  const known = new Set(others.map(essenceOf));
  return errors.filter((error) => !known.has(essenceOf(error)));
}
