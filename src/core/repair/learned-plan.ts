// What rehearsals have found, as plan files. They name types, never resources or their values.
import semver from "semver";
import { Document } from "yaml";
import { distinctBy, groupBy } from "../collections.js";
import { isEmpty, type Json } from "../json.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import type { Bump, Hop } from "../path/hops.js";
import type { Anomaly, Bisection } from "../report.js";
import type { Operation } from "../rules/operations.js";
import { ANY, formatPath, patternOf } from "../state/property-path.js";
import { type Plugin, packageOf, packageProvidedBy } from "../state/providers.js";
import { typeOf } from "../state/urn.js";

interface LearnedRule extends Record<string, unknown> {
  id: string;
}

/** The stops, repairs and respellings of these hops. `undefined` if there are none. */
export function learnedPlan(hops: readonly Hop[]): string | undefined {
  const documents = groupBy(hopsToLearnFrom(hops), ({ bump }) => bump.plugin.name).flatMap((ofProvider) => {
    const addedStops = ofProvider.filter(({ searched }) => searched);
    const addedPatches = ofProvider.flatMap(({ extra }) => extra);
    const stops = distinctBy(addedStops.map(learnedStop), ({ id }) => id);
    const patches = distinctBy(addedPatches.flatMap(learnedPatch), ({ id }) => id);
    return stops.length + patches.length > 0 ? planText(ofProvider[0].bump.plugin, { stops, patches }) : [];
  });
  return documents.length > 0 ? documents.join("---\n") : undefined;
}

/** A plan's rules hold on the way up, so there is nothing to learn from a way back. */
export function hopsToLearnFrom(hops: readonly Hop[]): Hop[] {
  return hops.filter(({ bump, version }) => semver.gte(version, bump.from));
}

function learnedStop({ version, reason }: Hop): LearnedRule {
  return { id: `learned-stop-${version}`, version, reason, required: true, evidence: "reproduced" };
}

function learnedPatch({ id, at, reason, types, operations }: TargetedPatch): LearnedRule[] {
  const general = distinctBy(operations.flatMap(withoutValues), (operation) => JSON.stringify(operation));
  return general.length > 0 ? [{ id, at, reason, evidence: "derived", types, operations: general }] : [];
}

/** A respelling holds one resource's value. As a rule for a type, it writes a blank value or else the resource's own input. */
function withoutValues(operation: Operation): Operation[] {
  if (!operation.respell) return [operation];
  const { path, value = null, in: side } = operation.respell;
  const anyItem = formatPath(patternOf(path).map((segment) => (typeof segment === "number" ? ANY : segment)));
  if (holdsNoData(value)) return [{ respell: { path: anyItem, in: side, value } }];
  return side === "outputs" ? [{ respell: { path: anyItem, in: side } }] : [];
}

/** Stricter than `isBlank`, which accepts a secret, and an object whose keys may be the user's. */
function holdsNoData(value: Json): boolean {
  return isEmpty(value) || value === false || value === 0;
}

/**
 * A plan that keeps other stacks with these types off the bad releases. There is none unless it would hold for some types
 * only, and lead to a clean release of the same major: what a whole major does is no fault of a release.
 */
export function learnedBlock(
  { plugin }: Bump,
  bisection: Bisection,
  anomalies: readonly Anomaly[],
): string | undefined {
  const { brings, lastSeen, before, after } = bisection;
  const allTypes = new Set(anomalies.map(({ urn = "" }) => typeOf(urn)));
  // Every stack has a resource of the provider's own type.
  const types = [...allTypes].filter((type) => packageOf(type) === plugin.name && !packageProvidedBy(type));
  const use = after ?? before;
  if (types.length === 0 || !use || semver.major(use) !== semver.major(lastSeen)) return undefined;

  const kinds = [...new Set(anomalies.map(({ kind }) => kind))].join(", ");
  const rule = {
    id: `learned-block-${brings}`,
    // Nothing is claimed of the releases after the last that was seen to be bad.
    versions: brings === lastSeen ? brings : `>=${brings} <=${lastSeen}`,
    reason: `A rehearsal on these releases was blocked (${kinds}), and one on ${use} was not.`,
    evidence: "reproduced",
    types,
    use,
  };
  return planText(plugin, { blocked: [rule] });
}

function planText({ name, bridge }: Plugin, rules: Record<string, unknown>): string {
  const plan = { formatVersion: 1, provider: name, packaging: bridge ? "terraform" : "pulumi", ...rules };
  return new Document(plan, { aliasDuplicateObjects: false }).toString({ lineWidth: 120 });
}
