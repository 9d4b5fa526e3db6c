// Patches an exported state without any provider, for the `patch` command.
import semver from "semver";
import { editNotice, programEdits, schemaNotices } from "../advice/stored-edits.js";
import { own } from "../json.js";
import { applyPatches, type TargetedPatch } from "../patch/apply-patches.js";
import { type Bump, describeHop, type ProviderPath, patchesDue } from "../path/hops.js";
import type { Anomaly, AppliedPatch, HopReport, Notice } from "../report.js";
import { SchemaChange, type Schemas } from "../rewrite/schema-change.js";
import type { Patch } from "../rules/plan.js";
import { isReadable, packageProvidedBy, recordedVersions } from "../state/providers.js";
import { isCustomResource, successorsOf } from "../state/schema.js";
import { type Resource, resourcesOf, type State, typesIn } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { atMost } from "../text.js";
import { encryptedAnomaly } from "./repair-anomalies.js";
import { deriveRepairs, pathsOf, type Release } from "./repairs.js";

export interface PatchedPaths {
  state: State;
  hops: HopReport[];
  anomalies: Anomaly[];
  notices: Notice[];
}

const MAX_TYPES_NAMED = 5;

/** Applies the paths' patches, and the repairs that the target's schema calls for, without making any hop. */
export function patchPaths(state: State, paths: readonly ProviderPath[], schemas?: Schemas): PatchedPaths {
  const result: PatchedPaths = { state, hops: [], anomalies: [], notices: [] };
  for (const path of paths) {
    applyPlanPatches(result, path);
    if (schemas) applyRepairs(result, state, path.bump, schemas);
  }
  return { ...result, notices: [...result.notices, ...newTypeNotices(state, result.state)] };
}

function applyPlanPatches(result: PatchedPaths, { bump, hops }: ProviderPath): void {
  if (hops.length === 0) return;
  result.notices = result.notices.concat(leftOutNotices(result.state, bump));
  let patches = bump.rules.patches.filter((patch) => !needsHop(patch)).map(withoutRetargeting);
  for (const hop of hops) {
    const applied = applyTo(result, patches, bump.plugin.name, hop.version);
    result.hops.push(describeHop(hops, hop, applied));
    // No hop records a new version here, so a patch would otherwise fall due again.
    patches = patches.filter(({ at }) => semver.gt(at, hop.version));
  }
}

/** Whether the plan says that the old version cannot read the patch's result, so that a hop must follow it. */
function needsHop({ offline }: Patch): boolean {
  return offline === false;
}

/** Only a hop may move a provider to another version, since only a hop has that version read the state. */
function withoutRetargeting(patch: Patch): Patch {
  return { ...patch, operations: patch.operations.filter((operation) => !operation.retargetProvider) };
}

function applyRepairs(result: PatchedPaths, start: State, bump: Bump, schemas: Schemas): void {
  const { plugin, from, to: version, removedTypes = [] } = bump;
  const provider = plugin.name;
  const planned = patchesDue(bump, version);
  const change = new SchemaChange(bump, schemas);
  const isRemoved = (type: string): boolean =>
    removedTypes.includes(type) || own(schemas.old?.resources, type) !== undefined;
  const release = { provider, version, schema: schemas.target, isRemoved, change, patches: planned };

  // If a type's patch needs a hop, the version that the state still names needs that type's values as they are.
  const typesToLeave = planned.filter(needsHop).flatMap(({ types }) => types);
  const resources = resourcesOfProvider(result.state, provider).filter(({ type }) => !isOfType(typesToLeave, type));
  const { patches, anomalies } = deriveRepairs(resources, release);
  const applied = applyTo(result, patches, provider, version);
  const lastHop = result.hops.pop() ?? { provider, from, version, reason: "The target.", patches: [] };
  result.hops.push({ ...lastHop, patches: lastHop.patches.concat(applied) });
  result.anomalies = result.anomalies.concat(anomalies);

  // With the old schema, the state as it was shows every edit that the program needs. With the target's alone, only what
  // still does not fit after the patches can be told.
  const toCompare = resourcesOfProvider(schemas.old ? start : result.state, provider);
  result.notices = result.notices.concat(
    patches.flatMap((patch) => untestedRepairNotices(patch, bump)),
    unlistedTypeNotices(resources, release),
    programEdits(toCompare, change).map(editNotice),
    schemaNotices(toCompare, change),
  );
}

/** The resources that the provider manages, and its own provider resources. */
function resourcesOfProvider(state: State, provider: string): Resource[] {
  const versionOf = recordedVersions(state, provider);
  return resourcesOf(state).filter((each) => (isReadable(each) || packageProvidedBy(each.type)) && versionOf(each));
}

function applyTo(result: PatchedPaths, patches: TargetedPatch[], provider: string, hop: string): AppliedPatch[] {
  const { state, notices, unreadable, applied } = applyPatches(result.state, patches, provider, hop);
  result.state = state;
  result.notices = result.notices.concat(notices);
  result.anomalies = result.anomalies.concat(
    unreadable.map(({ id, urn }) => encryptedAnomaly({ urn, paths: [], provider, hop }, `The patch ${id}`)),
  );
  return applied;
}

/** A notice for each resource that a patch would have changed, if that patch did not need a hop. */
function leftOutNotices(state: State, { plugin, from, to, rules }: Bump): Notice[] {
  const { applied } = applyPatches(state, rules.patches.filter(needsHop), plugin.name, to);
  return applied.map(({ id, urn }) => {
    const message = `${id} was left out: ${plugin.name} ${from}, which the state still names, could not read the result. A real upgrade applies it.`;
    return { kind: "not-checked", urn, message };
  });
}

/** A real upgrade converts a value only after the provider has failed to migrate it. Here, no provider can be asked. */
function untestedRepairNotices({ types: [type = ""], operations }: TargetedPatch, { plugin, from }: Bump): Notice[] {
  const paths = new Set(operations.flatMap((operation) => pathsOf(operation).slice(0, 1)));
  if (paths.size === 0) return [];
  const properties = [...paths].join(", ");
  const risk = packageProvidedBy(type)
    ? `whether ${plugin.name} ${from}, which the state still names, can read ${properties} as converted.`
    : `whether the provider's own migration of ${type} expects the old values of ${properties}. If it does, it fails on the converted ones.`;
  const message = `Not checked: ${risk} A real upgrade lets the provider migrate first, so prefer that.`;
  return [{ kind: "not-checked", message }];
}

/** A notice for each resource whose type the schema lacks, if nothing proves that the type is gone. */
function unlistedTypeNotices(resources: readonly Resource[], { schema, isRemoved }: Release): Notice[] {
  return resources.flatMap(({ urn, type }): Notice[] => {
    if (packageProvidedBy(type) || successorsOf(schema, type).length > 0) return [];
    if (isCustomResource(schema, type) || isRemoved?.(type)) return [];
    const message = `Not checked: ${type}, which the schema does not list. A provider may serve it all the same; --old-schema or a dry run tells.`;
    return [{ kind: "not-checked", urn, message }];
  });
}

function newTypeNotices(before: State, after: State): Notice[] {
  const oldTypes = new Set(typesIn(before));
  const newTypes = typesIn(after).filter((type) => !oldTypes.has(type));
  if (newTypes.length === 0) return [];
  const named = atMost(MAX_TYPES_NAMED, newTypes, "type").join(", ");
  const message = `Not checked: whether the version that the state still names knows ${named}. After the import, run \`pulumi up\` on the target before any refresh or destroy.`;
  return [{ kind: "not-checked", message }];
}
