import type { EngineLog } from "../../core/gate/engine-log.js";
import type { Attempt, MadeHop } from "../../core/gate/observations.js";
import type { Leg } from "../../core/path/hops.js";
import type { Anomaly, Notice } from "../../core/report.js";
import type { State } from "../../core/state/state.js";

interface Walked {
  /** The path as it was last tried, with any repairs and stepping stones. */
  legs: readonly Leg[];
  attempts: readonly Attempt[];
  notices: Notice[];
}

export interface Arrived extends Walked {
  hops: readonly MadeHop[];
  state: State;
  /** Absent if it is not rehearsed. */
  preview?: EngineLog;
  anomalies?: undefined;
}

export interface Stopped extends Walked {
  anomalies: Anomaly[];
}
