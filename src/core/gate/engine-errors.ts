import { firstLine } from "../text.js";

export interface EngineError {
  urn?: string;
  message: string;
}

export interface Diagnostic {
  urn?: string;
  message: string;
  severity: string;
}

/** What follows a failure without explaining it. */
const NOISE =
  /^(preview|update|refresh) failed$|connection is closing|transport is closing|error reading from server|connection refused|context canceled|resource monitor shut down|program exited with|non-zero exit code/i;

const MAX_OUTPUT_LINES = 12;

/** Causes first. `failure` is what the process said. */
export function errorsIn(diagnostics: readonly Diagnostic[], failure: string): EngineError[] {
  const errors = diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ urn, message }) => ({ urn: urn || undefined, message: message.trim() }));
  const causes = errors.filter(({ message }) => !NOISE.test(firstLine(message)));
  if (causes.length > 0) return causes;

  // A crash leaves only noise as errors. Its cause is in what the process printed.
  const printed = diagnostics.filter(({ severity }) => severity === "info#err").map(({ message }) => message.trimEnd());
  const first = errors.find(({ urn }) => urn) ?? errors[0];
  const lines = [first?.message ?? failure, ...printed.filter(Boolean).slice(0, MAX_OUTPUT_LINES)];
  return [{ urn: first?.urn, message: lines.join("\n") }];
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

export function isAmong(error: EngineError, others: readonly EngineError[]): boolean {
  return others.map(essenceOf).includes(essenceOf(error));
}
