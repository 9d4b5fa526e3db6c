import { Document } from "yaml";
import { distinctBy } from "../collections.js";
import type { Bump, Hop } from "../path/hops.js";
import type { Anomaly, Bisection } from "../report.js";
import { packageOf } from "../state/providers.js";
import { typeOf } from "../state/urn.js";

const idOf = ({ id }: { id: string }): string => id;

/** The stops and repairs that rehearsals found, as a plan file. It names types, never resources or their values. */
export function learnedPlan(hops: readonly Hop[]): string | undefined {
  const documents = [...new Set(hops.map((hop) => hop.bump.plugin.name))].flatMap((provider) => {
    const own = hops.filter((hop) => hop.bump.plugin.name === provider);
    const how = { required: true, evidence: "reproduced" };
    const searched = own.filter((hop) => hop.searched);
    const stops = searched.map(({ version, reason }) => ({ id: `learned-stop-${version}`, version, reason, ...how }));
    const patches = own
      .flatMap((hop) => hop.extra)
      .map(({ id, at, reason, types, operations }) => ({ id, at, reason, evidence: "derived", types, operations }));
    if (stops.length + patches.length === 0) return [];
    const packaging = own[0]?.bump.plugin.bridge ? "terraform" : "pulumi";
    const plan = {
      formatVersion: 1,
      provider,
      packaging,
      stops: distinctBy(stops, idOf),
      patches: distinctBy(patches, idOf),
    };
    return [new Document(plan, { aliasDuplicateObjects: false }).toString({ lineWidth: 120 })];
  });
  return documents.length > 0 ? documents.join("---\n") : undefined;
}

/** What a bisection has found, as a plan that keeps other stacks with these types off the bad releases. */
export function learnedBlock(
  { plugin }: Bump,
  { brings, lastSeen, before, after }: Bisection,
  anomalies: readonly Anomaly[],
): string {
  const types = [...new Set(anomalies.map(({ urn = "" }) => typeOf(urn)))].filter(
    (type) => packageOf(type) === plugin.name,
  );
  const kinds = [...new Set(anomalies.map(({ kind }) => kind))].join(", ");
  const rule = {
    id: `learned-block-${brings}`,
    // Nothing is claimed of the releases after the last that was seen to be bad.
    versions: brings === lastSeen ? brings : `>=${brings} <=${lastSeen}`,
    reason: `A rehearsal on these releases was blocked (${kinds}), and one on ${after ?? before} was not.`,
    evidence: "reproduced",
    ...(types.length > 0 && { types }),
    use: after ?? before,
  };
  const plan = {
    formatVersion: 1,
    provider: plugin.name,
    packaging: plugin.bridge ? "terraform" : "pulumi",
    blocked: [rule],
  };
  return new Document(plan).toString({ lineWidth: 120 });
}
