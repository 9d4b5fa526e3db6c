import { UNKNOWN_MARKER } from "../gate/leaves.js";
import type { Anomaly } from "../report.js";
import type { Resource } from "../state/state.js";

/**
 * Marks each anomaly that only follows from the change of another resource, or from its own resource's replacement, with
 * the resource to deal with. Reports show the two as one entry.
 */
export function withConsequences(anomalies: readonly Anomaly[], resources: readonly Resource[]): Anomaly[] {
  const changes = anomalies.filter(({ kind }) => kind === "update" || kind === "replace");
  const replaced = changes.filter(({ kind }) => kind === "replace").map(({ urn }) => urn);
  const leading = changes.filter(({ kind, urn }) => kind === "replace" || !replaced.includes(urn));
  const causes = leading.filter((anomaly) => !hasOnlyUnknowns(anomaly)).flatMap(({ urn }) => urn ?? []);
  const dependencies = new Map(resources.map(({ urn, dependencies = [] }) => [urn, dependencies]));

  const causeOf = (anomaly: Anomaly): string | undefined => {
    const { kind, urn = "" } = anomaly;
    const replacement = changes.find((other) => other.kind === "replace" && other.urn === urn);
    if (kind === "update" && replacement) return causeOf(replacement) ?? urn;
    if (!hasOnlyUnknowns(anomaly)) return undefined;
    // The state does not record what a stack output is made from.
    if (kind === "output") return new Set(causes).size === 1 ? causes[0] : undefined;
    return [...upstreamOf(urn, dependencies)].find((upstream) => upstream !== urn && causes.includes(upstream));
  };
  return anomalies.map((anomaly) => {
    const follows = causeOf(anomaly);
    return follows ? { ...anomaly, follows } : anomaly;
  });
}

function hasOnlyUnknowns({ kind, values = [] }: Anomaly): boolean {
  const canFollow = kind === "update" || kind === "replace" || kind === "output";
  return canFollow && values.length > 0 && values.every(({ after, output }) => after === UNKNOWN_MARKER && !output);
}

/** The resource itself, and then all that it depends on, the nearest first. */
function upstreamOf(urn: string, dependencies: ReadonlyMap<string, readonly string[]>): Set<string> {
  const found = new Set([urn]);
  for (const reached of found) {
    for (const dependency of dependencies.get(reached) ?? []) found.add(dependency);
  }
  return found;
}
