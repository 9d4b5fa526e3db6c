import { UNKNOWN_MARKER } from "../gate/leaves.js";
import type { Anomaly } from "../report.js";
import type { Resource } from "../state/state.js";

/**
 * Marks each anomaly that only follows from the change of another resource, or from its own resource's replacement, with
 * the resource to deal with. Reports show the two as one entry.
 */
export function withConsequences(anomalies: readonly Anomaly[], resources: readonly Resource[]): Anomaly[] {
  const replacements = new Map(anomalies.filter(({ kind }) => kind === "replace").map((each) => [each.urn, each]));
  const updates = anomalies.filter(({ kind, urn }) => kind === "update" && !replacements.has(urn));
  const changesOfTheirOwn = [...replacements.values(), ...updates].filter((anomaly) => !hasOnlyUnknowns(anomaly));
  const causes = new Set(changesOfTheirOwn.flatMap(({ urn }) => urn ?? []));
  const dependencies = new Map(resources.map((resource) => [resource.urn, resource.dependencies ?? []]));

  const causeOf = (anomaly: Anomaly): string | undefined => {
    const { kind, urn = "" } = anomaly;
    const replacement = replacements.get(urn);
    if (kind === "update" && replacement) return causeOf(replacement) ?? urn;
    if (!hasOnlyUnknowns(anomaly)) return undefined;
    // The state does not record what a stack output is made from, so its cause can be told only if there is just one.
    if (kind === "output") return causes.size === 1 ? [...causes][0] : undefined;
    return upstreamOf(urn, dependencies).find((upstream) => causes.has(upstream));
  };
  return anomalies.map((anomaly) => {
    const follows = causeOf(anomaly);
    return follows ? { ...anomaly, follows } : anomaly;
  });
}

/** An input becomes unknown when the resource that it comes from is about to change. */
function hasOnlyUnknowns({ kind, values = [] }: Anomaly): boolean {
  const canFollow = kind === "update" || kind === "replace" || kind === "output";
  return canFollow && values.length > 0 && values.every(({ after, output }) => after === UNKNOWN_MARKER && !output);
}

/** All that a resource depends on, directly or not, the nearest first. */
function upstreamOf(urn: string, dependencies: ReadonlyMap<string, readonly string[]>): string[] {
  const found = new Set([urn]);
  for (const reached of found) {
    for (const dependency of dependencies.get(reached) ?? []) found.add(dependency);
  }
  return [...found].slice(1);
}
