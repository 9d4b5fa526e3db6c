// The record of a rehearsal's tries at a path, from which `nextRemedy` decides.
import type { EngineLog } from "../gate/engine-log.js";
import type { Failed } from "../gate/judge-failure.js";
import type { Attempt, MadeHop } from "../gate/observations.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { describeHop, type Hop } from "../path/hops.js";
import type { Anomaly } from "../report.js";

/** How far a try has come. */
interface TryProgress {
  /** The path that was being tried. */
  hops: readonly Hop[];
  made: readonly MadeHop[];
}

/** Every hop was made, and the preview ran to its end. */
export interface Previewed extends TryProgress {
  kind: "previewed";
  /** Absent with `--preview-in-place`, which leaves the preview to the real stack. */
  preview?: EngineLog;
}

/** A refresh has lost a resource, or exposed a secret. */
export interface Damaged extends TryProgress {
  kind: "damaged";
  hop: Hop;
  anomalies: Anomaly[];
}

export interface HopFailure extends TryProgress, Pick<Failed, "errors" | "during" | "preview"> {
  kind: "failed";
  /** The hop that failed, or whose provider failed in the preview. Absent for an error of the program. */
  attempt: Attempt | undefined;
}

export type TryOutcome = Previewed | Damaged | HopFailure;

/**
 * A change to the path. `against` is the outcome that the change is meant to cure. A withdrawal takes out the repairs that
 * did not help, and keeps the others.
 */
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

/** The hop that has brought a provider to this hop's version. That is the hop itself, unless it only repeats the version. */
export function hopThatReaches(hops: readonly Hop[], hop: Hop): Hop {
  return hops.find(({ bump, version }) => bump === hop.bump && version === hop.version) ?? hop;
}

/** The version that a provider was on before it came to this hop's. */
export function versionBefore(hops: readonly Hop[], hop: Hop): string {
  return describeHop(hops, hopThatReaches(hops, hop)).from;
}
