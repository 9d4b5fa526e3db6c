import type { Anomaly, Notice } from "../report.js";
import type { Excused } from "./excuses.js";

/** What one part of the judging comes to. */
export interface Findings {
  anomalies: readonly Anomaly[];
  /** Anomalies, unless something that could not be had would explain them. */
  unjudged: readonly Anomaly[];
  excused: readonly Excused[];
  notices: readonly Notice[];
}

export function joined(...parts: Partial<Findings>[]): Findings {
  return {
    anomalies: parts.flatMap(({ anomalies = [] }) => anomalies),
    unjudged: parts.flatMap(({ unjudged = [] }) => unjudged),
    excused: parts.flatMap(({ excused = [] }) => excused),
    notices: parts.flatMap(({ notices = [] }) => notices),
  };
}
