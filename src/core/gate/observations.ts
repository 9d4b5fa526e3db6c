import type { Patched } from "../patch/apply-patches.js";
import type { Bump, Hop } from "../path/hops.js";
import type { Schema } from "../state/schema.js";
import type { State } from "../state/state.js";
import type { Masking } from "./changes.js";
import type { RefreshFindings } from "./compare-refresh.js";
import type { EngineError } from "./engine-errors.js";
import type { EngineLog } from "./engine-log.js";

export interface Attempt {
  hop: Hop;
  /** The state as the provider was given it. */
  patched: Patched;
}

export interface MadeHop extends Attempt {
  state: State;
  findings: RefreshFindings;
  errors?: undefined;
}

/** What is known of a stack's upgrade before anything is asked for. */
export interface Upgrade extends Masking {
  /** The state before the first hop. */
  start: State;
  bumps: readonly Bump[];
  hops: readonly MadeHop[];
}

export type Refreshed = { state: State; errors?: undefined } | { errors: EngineError[] };

/** What was seen, or why nothing could be. */
export type Observed<T> = { value: T; missing?: undefined } | { value?: undefined; missing: string };

/** Each of these costs a run of Pulumi, so it is taken only when a decision asks for it. */
export interface Observations {
  /** A preview on the old version. */
  baseline?: Observed<EngineLog>;
  /** The same again, from another copy of the project. */
  secondBaseline?: Observed<EngineLog>;
  /** A refresh on the old version. */
  refresh?: Observed<Refreshed>;
  /** A preview on the old version, after that refresh. */
  refreshedBaseline?: Observed<EngineLog>;
  /** The target's schema, for each provider that serves one. */
  schemas?: ReadonlyMap<string, Schema>;
}

/** A decision's answer while it lacks an observation. */
export interface Need {
  needs: keyof Observations;
}

export function isNeed(answer: object): answer is Need {
  return "needs" in answer;
}
