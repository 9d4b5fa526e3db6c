import { Document } from "yaml";
import { distinctBy } from "../collections.js";
import type { Hop } from "../path/hops.js";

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
