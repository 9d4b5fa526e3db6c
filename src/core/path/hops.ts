import semver from "semver";
import { applyPatches, type Patched, type TargetedPatch } from "../patch/apply-patches.js";
import type { Advisory, Anomaly, Hop, Notice } from "../report.js";
import type { Patch } from "../rules/plan.js";
import type { Rules } from "../rules/rules.js";
import { pinProvider } from "../state/pin.js";
import type { Plugin } from "../state/providers.js";
import type { State } from "../state/state.js";
import { computePath, type PathRequest } from "./compute-path.js";

/** One provider's move, for one stack. */
export interface Move {
  plugin: Plugin;
  from: string;
  to: string;
  rules: Rules;
}

/** A hop yet to be made. */
export interface Leg {
  move: Move;
  version: string;
  reason: string;
  /** Patches for this hop alone, on top of the plan's. */
  extra: readonly TargetedPatch[];
  /** Put in by the search for a stepping stone. */
  searched?: boolean;
}

export interface Route {
  move: Move;
  legs: Leg[];
  anomalies: Anomaly[];
  notices: Notice[];
  advisories: Advisory[];
}

export function planRoute(state: State, plugin: Plugin, request: PathRequest): Route {
  const { provider, versions, to, rules } = request;
  const move = { plugin, from: versions.find((version) => version !== to) ?? to, to, rules };
  const { stops, ...findings } = computePath(request);
  const staysPut = stops.length === 0 && findings.anomalies.length === 0;
  const due = staysPut ? applyPatches(state, rules.patches, provider, to) : undefined;
  if (due && due.applied.length + due.unreadable.length > 0) {
    stops.push({ version: to, reason: "The stack is recorded on the target, but still holds an older shape." });
  }
  return { move, legs: stops.map((stop) => ({ ...stop, move, extra: [] })), ...findings };
}

/** The half of a hop that needs no provider: apply the patches that fall due, then pin the version. */
export function prepareHop(state: State, { move, version, extra }: Leg): Patched {
  const provider = move.plugin.name;
  const patched = applyPatches(state, [...move.rules.patches, ...extra], provider, version);
  // A provider that is already past a stop stays there; only the target takes all.
  const moves = (recorded: string | undefined): boolean =>
    version === move.to || !recorded || semver.lt(recorded, version);
  return { ...patched, state: pinProvider(patched.state, provider, version, moves) };
}

export function describeHop(legs: readonly Leg[], leg: Leg, patches: Hop["patches"] = []): Hop {
  const previous = legs[legs.indexOf(leg) - 1];
  const from = previous?.move === leg.move ? previous.version : leg.move.from;
  return { provider: leg.move.plugin.name, from, version: leg.version, reason: leg.reason, patches };
}

export interface Forecast {
  hops: Hop[];
  notices: Notice[];
  unreadable: Patched["unreadable"];
}

/** The hops as they would go if no refresh changed anything. */
export function forecast(state: State, legs: readonly Leg[]): Forecast {
  let current = state;
  const prepared = legs.map((leg) => {
    const patched = prepareHop(current, leg);
    current = patched.state;
    return { ...patched, hop: describeHop(legs, leg, patched.applied) };
  });
  return {
    hops: prepared.map(({ hop }) => hop),
    notices: prepared.flatMap(({ notices }) => notices),
    unreadable: prepared.flatMap(({ unreadable }) => unreadable),
  };
}

/** A patch that is made for given resources on the spot, not read from a plan. */
export function patchFor(
  urns: readonly string[],
  patch: Pick<Patch, "id" | "reason" | "at" | "types" | "operations">,
): TargetedPatch {
  return { ...patch, urns, examples: [] };
}

export function forgetting(urns: readonly string[]): TargetedPatch {
  const reason = "Asked for with --forget.";
  return patchFor(urns, { id: "forget", reason, at: "0.0.0", types: [], operations: [{ forget: {} }] });
}
