import semver from "semver";
import { appliesFrom, applyPatches, type Patched, type TargetedPatch } from "../patch/apply-patches.js";
import type { Advisory, Anomaly, HopReport, Notice } from "../report.js";
import type { Patch } from "../rules/plan.js";
import type { Rules } from "../rules/rules.js";
import { pinProvider } from "../state/pin.js";
import type { Plugin } from "../state/providers.js";
import type { State } from "../state/state.js";
import { computePath, type PathRequest } from "./compute-path.js";
import { bringHeldBack, type Held, setHeldAside } from "./held.js";
import { type RemovedType, removalsIn, renamesBackIn } from "./removed-types.js";

/** One provider's change of version, for one stack. */
export interface Bump {
  plugin: Plugin;
  from: string;
  to: string;
  rules: Rules;
  /** The resources that stay on their version. */
  held: Held;
  /** The stack's types that the catalogue knows to be gone by `to`. */
  removedTypes?: readonly string[];
  /** Only a component package's resources move. The program's own SDK stays on its version. */
  isComponentsOnly?: boolean;
}

/** A hop yet to be made. */
export interface Hop {
  bump: Bump;
  version: string;
  reason: string;
  /** Patches for this hop alone, on top of the plan's. */
  extra: readonly TargetedPatch[];
  /** The hop was added by the search for an intermediate release, after a later hop had failed. */
  searched?: boolean;
  /** Why the hop stays on the version that the one before it has reached. */
  repeats?: "respelling" | "refresh";
}

export interface ProviderPath {
  bump: Bump;
  hops: Hop[];
  anomalies: Anomaly[];
  notices: Notice[];
  advisories: Advisory[];
}

export function findPath(
  fullState: State,
  { plugin, held }: Pick<Bump, "plugin" | "held">,
  request: PathRequest,
  removed: readonly RemovedType[] = [],
): ProviderPath {
  const state = setHeldAside(fullState, { plugin, held });
  const { versions, to, rules } = request;
  const from = versions.find((version) => version !== to) ?? to;
  const removals = removalsIn(state, { plugin, from, to }, removed);
  const bump = { plugin, from, to, rules, held, removedTypes: removals.types };
  const { stops, ...findings } = computePath(request);
  const isOnTarget = stops.length === 0 && findings.anomalies.length === 0;
  if (isOnTarget && hasPatchesDue(state, request)) {
    stops.push({ version: to, reason: "The stack is recorded on the target, but still holds an older shape." });
  }
  const hops = stops.map((stop) => ({ ...stop, bump, extra: [] }));
  return {
    bump,
    hops,
    ...findings,
    notices: [...findings.notices, ...removals.notices, ...renamesBackIn(state, bump, removed)],
  };
}

function hasPatchesDue(state: State, { provider, to, rules }: PathRequest): boolean {
  const { applied, unreadable } = applyPatches(state, rules.patches, provider, to);
  return applied.length > 0 || unreadable.length > 0;
}

/** A package with no provider has no state of its own to move. Its path has no hops, and only the preview judges it. */
export function pathOfComponents(bump: Omit<Bump, "held">): ProviderPath {
  const { plugin, from, to, rules } = bump;
  const request = { provider: plugin.name, versions: [from], to, via: [], allowDowngrade: true, rules, releases: [] };
  const { anomalies, advisories } = computePath(request);
  return { bump: { ...bump, held: new Set() }, hops: [], anomalies, notices: [], advisories };
}

/** The plan's patches that fall due between the start of a bump and `version`. */
export function patchesDue({ from, rules }: Bump, version: string): Patch[] {
  return rules.patches.filter((patch) => semver.lte(patch.at, version) && appliesFrom(patch, from));
}

/** The half of a hop that needs no provider: apply the patches that fall due, then pin the version. */
export function prepareHop(state: State, { bump, version, extra }: Hop): Patched {
  const provider = bump.plugin.name;
  const patched = applyPatches(setHeldAside(state, bump), [...bump.rules.patches, ...extra], provider, version);
  // A provider that is already past an intermediate stop stays on its version. The last hop moves every provider.
  const isDue = (recorded: string | undefined): boolean =>
    version === bump.to || !recorded || semver.lt(recorded, version);
  const pinned = pinProvider(patched.state, provider, version, isDue);
  return { ...patched, state: bringHeldBack(pinned, bump, version) };
}

export function describeHop(hops: readonly Hop[], hop: Hop, patches: HopReport["patches"] = []): HopReport {
  const previous = hops[hops.indexOf(hop) - 1];
  const from = previous?.bump === hop.bump ? previous.version : hop.bump.from;
  return { provider: hop.bump.plugin.name, from, version: hop.version, reason: hop.reason, patches };
}

export interface Forecast {
  state: State;
  hops: HopReport[];
  notices: Notice[];
  unreadable: Patched["unreadable"];
}

/** The hops as they would go if no refresh changed anything. */
export function forecast(state: State, paths: readonly Pick<ProviderPath, "hops">[]): Forecast {
  const hops = paths.flatMap((path) => path.hops);
  const result: Forecast = { state, hops: [], notices: [], unreadable: [] };
  for (const hop of hops) {
    const patched = prepareHop(result.state, hop);
    result.state = patched.state;
    result.hops.push(describeHop(hops, hop, patched.applied));
    result.notices = result.notices.concat(patched.notices);
    result.unreadable = result.unreadable.concat(patched.unreadable);
  }
  return result;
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
