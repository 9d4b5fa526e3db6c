import type { Outcome } from "./agenda.js";
import type { Hold } from "./dispatcher.js";
import type { Entry } from "./plan.js";

/** Stacks are named by the ids of their entries. No event holds a secret. */
export type FleetEvent =
  | { type: "planned"; entries: Entry[] }
  | { type: "working"; id: string; label: string }
  | { type: "settled"; id: string; outcome: Outcome }
  | { type: "held"; hold: Hold }
  | { type: "ended" };

export type FleetListener = (event: FleetEvent) => void;
