import type { Anomaly, Notice } from "../report.js";
import type { Excused } from "./excuses.js";

/** The result of one part of the gate. The verdict is made from all parts together. */
export interface GateFindings {
  anomalies: readonly Anomaly[];
  /** Differences that could not be judged, for lack of a baseline or a schema. They make the run inconclusive. */
  unjudged: readonly Anomaly[];
  excused: readonly Excused[];
  notices: readonly Notice[];
}

/** Concatenates findings, list by list. A list that a part leaves out counts as empty. */
export function joined(...parts: Partial<GateFindings>[]): GateFindings {
  return {
    anomalies: parts.flatMap((part) => part.anomalies ?? []),
    unjudged: parts.flatMap((part) => part.unjudged ?? []),
    excused: parts.flatMap((part) => part.excused ?? []),
    notices: parts.flatMap((part) => part.notices ?? []),
  };
}
