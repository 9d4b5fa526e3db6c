// The record of a rehearsal's tries at a path, from which `nextRemedy` decides.
import type { EngineLog } from "../gate/engine-log.js";
import type { Failed } from "../gate/judge-failure.js";
import type { Attempt, MadeHop } from "../gate/observations.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import type { Hop } from "../path/hops.js";
import type { Anomaly } from "../report.js";

interface Reached {
  /** The path that was being tried. */
  hops: readonly Hop[];
  made: readonly MadeHop[];
}

/** Every hop was made, and the preview ran to its end. */
export interface Previewed extends Reached {
  kind: "previewed";
  /** Absent if it is not rehearsed. */
  preview?: EngineLog;
}

/** A refresh has lost a resource, or exposed a secret. */
export interface Damaged extends Reached {
  kind: "damaged";
  hop: Hop;
  anomalies: Anomaly[];
}

export interface HopFailure extends Reached, Pick<Failed, "errors" | "during"> {
  kind: "failed";
  /** The hop that failed, or whose provider failed in the preview. Absent for an error of the program. */
  attempt: Attempt | undefined;
  /** The preview, if it is that which has failed. */
  preview?: EngineLog;
}

export type TryOutcome = Previewed | Damaged | HopFailure;

/** What was changed in the path, and the outcome that this was to cure. */
export type Remedy =
  | { kind: "repairs"; hop: Hop; repairs: readonly TargetedPatch[]; against: HopFailure }
  | { kind: "withdrawal" }
  | { kind: "stop"; hop: Hop; against: HopFailure }
  | { kind: "respelling"; against: Previewed };

export interface PathTry {
  /** Absent for the path as it was first found. */
  remedy?: Remedy;
  outcome: TryOutcome;
}

export interface NextTry {
  hops: readonly Hop[];
  remedy: Remedy;
}

export function remediesOfKind<K extends Remedy["kind"]>(
  tries: readonly PathTry[],
  kind: K,
): Extract<Remedy, { kind: K }>[] {
  return tries
    .map(({ remedy }) => remedy)
    .filter((remedy): remedy is Extract<Remedy, { kind: K }> => remedy?.kind === kind);
}
