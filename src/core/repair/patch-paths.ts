import semver from "semver";
import { editNotice, programEdits, schemaNotices } from "../advice/stored-edits.js";
import { own } from "../json.js";
import { applyPatches, type TargetedPatch } from "../patch/apply-patches.js";
import { type Bump, describeHop, type ProviderPath, patchesDue } from "../path/hops.js";
import type { Anomaly, AppliedPatch, HopReport, Notice } from "../report.js";
import { SchemaChange, type Schemas } from "../rewrite/schema-change.js";
import { isReadable, packageProvidedBy, recordedVersions } from "../state/providers.js";
import { isCustomResource, successorsOf } from "../state/schema.js";
import { type Resource, resourcesOf, type State, typesIn } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { atMost } from "../text.js";
import { deriveRepairs, encryptedAnomaly, pathsOf } from "./repairs.js";

export interface PatchedPaths {
  state: State;
  hops: HopReport[];
  anomalies: Anomaly[];
  notices: Notice[];
}

/** Applies the paths' patches, and the repairs that the target's schema calls for, without making any hop. */
export function patchPaths(state: State, paths: readonly ProviderPath[], schemas?: Schemas): PatchedPaths {
  const result: PatchedPaths = { state, hops: [], anomalies: [], notices: [] };
  for (const path of paths) {
    patchPath(result, path);
    if (schemas) repair(result, state, path.bump, schemas);
  }
  result.notices = result.notices.concat(retypedNotices(state, result.state));
  return result;
}

function retypedNotices(before: State, after: State): Notice[] {
  const known = new Set(typesIn(before));
  const added = typesIn(after).filter((type) => !known.has(type));
  const message = `Not checked: whether the version that the state still names knows ${atMost(5, added, "type").join(", ")}. After the import, run \`pulumi up\` on the target before any refresh or destroy.`;
  return added.length > 0 ? [{ kind: "not-checked", message }] : [];
}

function patchPath(result: PatchedPaths, { bump, hops }: ProviderPath): void {
  // Only a hop may move a provider, since only a hop has it read the state.
  const provider = bump.plugin.name;
  const forHopsOnly = bump.rules.patches.filter(({ offline }) => offline === false);
  for (const { id, urn } of applyPatches(result.state, hops.length > 0 ? forHopsOnly : [], provider, bump.to).applied) {
    const message = `${id} was left out: ${provider} ${bump.from}, which the state still names, could not read the result. A real upgrade applies it.`;
    result.notices.push({ kind: "not-checked", urn, message });
  }
  let patches = bump.rules.patches
    .filter((patch) => !forHopsOnly.includes(patch))
    .map((patch) => ({
      ...patch,
      operations: patch.operations.filter((operation) => !operation.retargetProvider),
    }));
  for (const hop of hops) {
    result.hops.push(describeHop(hops, hop, apply(result, patches, provider, hop.version)));
    // No hop records a new version here, so a patch would otherwise fall due again.
    patches = patches.filter(({ at }) => semver.gt(at, hop.version));
  }
}

function repair(result: PatchedPaths, start: State, bump: Bump, schemas: Schemas): void {
  const { plugin, from, to: version, removedTypes = [] } = bump;
  const [provider, schema] = [plugin.name, schemas.target];
  const resourcesIn = (state: State): Resource[] => {
    const versionOf = recordedVersions(state, provider);
    return resourcesOf(state).filter((each) => (isReadable(each) || packageProvidedBy(each.type)) && versionOf(each));
  };
  const isRemoved = (type: string): boolean =>
    removedTypes.includes(type) || own(schemas.old?.resources, type) !== undefined;
  const planned = patchesDue(bump, version);
  // A plan that keeps a setting out of here knows that the recorded provider needs it as it is.
  const held = planned.filter(({ offline }) => offline === false).flatMap(({ types }) => types);
  const resources = resourcesIn(result.state).filter(({ type }) => !isOfType(held, type));
  const change = new SchemaChange(bump, schemas);
  const { patches, anomalies } = deriveRepairs(resources, {
    provider,
    version,
    schema,
    isRemoved,
    change,
    patches: planned,
  });
  const applied = apply(result, patches, provider, version);
  const last = result.hops.pop() ?? { provider, from, version, reason: "The target.", patches: [] };
  result.hops.push({ ...last, patches: last.patches.concat(applied) });

  const unlisted = resources.filter(
    ({ type }) =>
      !packageProvidedBy(type) &&
      successorsOf(schema, type).length === 0 &&
      !isCustomResource(schema, type) &&
      !isRemoved(type),
  );
  // The old schema describes the state as it was, and the target's alone shows only what is left over.
  const described = resourcesIn(schemas.old ? start : result.state);
  result.anomalies = result.anomalies.concat(anomalies);
  result.notices = result.notices.concat(
    patches.flatMap((patch) => unmigratedNotice(patch, bump)),
    unlisted.map(({ urn, type }) => {
      const message = `Not checked: ${type}, which the schema does not list. A provider may serve it all the same; --old-schema or a dry run tells.`;
      return { kind: "not-checked", urn, message };
    }),
    programEdits(described, change).map(editNotice),
    schemaNotices(described, change),
  );
}

/** A real upgrade converts a value only once the provider has failed to. Here it cannot be asked. */
function unmigratedNotice({ types: [type = ""], operations }: TargetedPatch, { plugin, from }: Bump): Notice[] {
  const paths = [...new Set(operations.flatMap((operation) => pathsOf(operation).slice(0, 1)))];
  const risk = packageProvidedBy(type)
    ? `whether ${plugin.name} ${from}, which the state still names, can read ${paths.join(", ")} as converted.`
    : `whether the provider's own migration of ${type} expects the old values of ${paths.join(", ")}. If it does, it fails on the converted ones.`;
  const message = `Not checked: ${risk} A real upgrade lets the provider migrate first, so prefer that.`;
  return paths.length > 0 ? [{ kind: "not-checked", message }] : [];
}

function apply(result: PatchedPaths, patches: TargetedPatch[], provider: string, hop: string): AppliedPatch[] {
  const { state, notices, unreadable, applied } = applyPatches(result.state, patches, provider, hop);
  result.state = state;
  result.notices = result.notices.concat(notices);
  result.anomalies = result.anomalies.concat(
    unreadable.map(({ id, urn }) => encryptedAnomaly({ urn, paths: [], provider, hop }, `The patch ${id}`)),
  );
  return applied;
}
