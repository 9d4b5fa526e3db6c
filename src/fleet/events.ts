import type { Outcome } from "./agenda/agenda.js";
import type { Entry } from "./agenda/build-agenda.js";
import type { Hold } from "./execution/dispatcher.js";

/** Stacks are named by the ids of their entries. No event holds a secret. */
export type FleetEvent =
  | { type: "planned"; entries: Entry[] }
  | { type: "working"; id: string; label: string }
  | { type: "settled"; id: string; outcome: Outcome }
  | { type: "held"; hold: Hold }
  | { type: "ended" };

export type FleetListener = (event: FleetEvent) => void;
