import type { SightedChange } from "../../core/gate/anomalies.js";
import { asChange, stillLost } from "../../core/gate/compare-refresh.js";
import { hasOutput } from "../../core/repair/schema.js";
import type { Notice } from "../../core/report.js";
import type { Plugins } from "../../pulumi/plugins.js";
import { sighted } from "./sightings.js";
import type { Arrived } from "./walked.js";

/** A change that blocks the upgrade unless something explains it. */
export interface Candidate extends SightedChange {
  /** What would decide it could not be had. */
  unjudged?: boolean;
}

/** A lost output matters if it was a secret, or the target still has it. */
export async function lostOutputs(
  plugins: Plugins,
  { hops, state }: Arrived,
): Promise<{ candidates: Candidate[]; notices: Notice[] }> {
  const candidates: Candidate[] = [];
  const notices: Notice[] = [];
  const losses = sighted(hops, (made) => made.findings.losses);
  for (const loss of stillLost(losses, state)) {
    const { urn, type, path, shownPath, secret, seen } = loss;
    const { plugin, to } = seen.move;
    const schema = secret ? undefined : await plugins.schema(plugin, to);
    if (schema && !hasOutput(schema, type, path)) {
      const message = `The output ${shownPath} is gone: ${plugin.name} ${to} no longer has it.`;
      notices.push({ kind: "output-removed", urn, message });
      continue;
    }
    const unjudged = !schema && !secret;
    candidates.push({ ...asChange(loss), seen, unjudged });
    const message = `Not checked: whether ${plugin.name} ${to} still has ${shownPath}, since its schema could not be had.`;
    if (unjudged) notices.push({ kind: "not-checked", urn, message });
  }
  return { candidates, notices };
}
