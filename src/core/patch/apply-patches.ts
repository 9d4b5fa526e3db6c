import semver from "semver";
import type { AppliedPatch, Notice } from "../report.js";
import type { Operation } from "../rules/operations.js";
import type { Patch } from "../rules/plan.js";
import { inRange } from "../rules/rules.js";
import { isDefaultProvider, providerResources, recordedVersions, referenceTo } from "../state/providers.js";
import { dropResources, followTypes } from "../state/references.js";
import { type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import { chainRenames, isOfType, type Renames, renamed, typeOf } from "../state/urn.js";
import { PatchApplier } from "./patch-applier.js";

/** A patch that can be limited to given resources, as repairs and `--forget` are. */
export interface TargetedPatch extends Patch {
  urns?: readonly string[];
}

export interface Patched {
  state: State;
  applied: AppliedPatch[];
  /** One for each value or resource that a patch discarded. */
  notices: Notice[];
  /** The resources that a patch passed over because it would have had to read an encrypted value. */
  unreadable: { id: string; urn: string }[];
  renames: Renames;
}

/** Applies the patches that fall due before a hop of `provider` to `version`, earliest first. */
export function applyPatches(
  state: State,
  patches: readonly TargetedPatch[],
  provider: string,
  version: string,
): Patched {
  const allPatches = patches.toSorted((a, b) => semver.compare(a.at, b.at));
  let result: Patched = { state, applied: [], notices: [], unreadable: [], renames: new Map() };
  for (const patch of allPatches) {
    if (semver.lte(patch.at, version)) result = applyPatch(result, patch, provider, allPatches);
  }
  return result;
}

/** Whether the patch applies to resources that are recorded on this version, provided that they pass its conditions. */
export function appliesFrom(patch: Patch, recorded: string): boolean {
  if (patch.from && !inRange(recorded, patch.from)) return false;
  // An `up` can record the new version without migrating the resource, whether it fails or has nothing to change. So a
  // patch whose fault shows in the state applies whatever the recorded version is.
  if (patch.detect !== undefined || semver.lt(recorded, patch.at)) return true;
  return semver.major(recorded) === semver.major(patch.at) && patch.operations.every(fillsGap);
}

/** Such an operation detects its own fault, which is that the value is missing. A later major may drop the value again. */
function fillsGap({ set }: Operation): boolean {
  return set?.when === "absent";
}

function applyPatch(previous: Patched, patch: TargetedPatch, provider: string, allPatches: readonly Patch[]): Patched {
  const { state } = previous;
  const versionOf = recordedVersions(state, provider);
  const providers = providerResources(state, provider);
  const settingsByProvider = new Map(providers.map((each) => [referenceTo(each), each.inputs]));
  // An earlier patch may have retyped a parent, which changes the URNs of its children too.
  const urns = patch.urns?.map((urn) => renamed(urn, previous.renames));
  const isCandidate = urns ? candidatesByUrn(patch, urns) : candidatesByType(patch, providers, versionOf);

  const applier = new PatchApplier(patch, allPatches);
  const edited = resourcesOf(state).map((resource) => {
    if (!isCandidate(resource)) return resource;
    return applier.visit(resource, settingsByProvider.get(resource.provider ?? ""));
  });
  if (applier.matched.length === 0 && applier.unreadable.length === 0) return previous;

  const kept = dropResources(applier.followIds(edited), applier.forgotten);
  const { resources, renames } = followTypes(kept, applier.retyped);
  return {
    state: applier.retarget(withResources(state, resources), provider, versionOf),
    applied: previous.applied.concat(applier.applied),
    notices: previous.notices.concat(applier.notices),
    unreadable: previous.unreadable.concat(applier.unreadable),
    renames: chainRenames(previous.renames, renames),
  };
}

function candidatesByUrn(patch: Patch, urns: readonly string[]): (resource: Resource) => boolean {
  // A repair is worked out after a hop has renamed the default provider, but is applied before that rename on the next
  // try. So a repair finds a default provider by its type. The patch for `--forget` names no types.
  const isRepair = patch.types.length > 0;
  const identityOf = (urn: string): string => (isRepair && isDefaultProvider(urn) ? typeOf(urn) : urn);
  const identities = new Set(urns.map(identityOf));
  return (resource) => identities.has(identityOf(resource.urn));
}

function candidatesByType(
  patch: Patch,
  providers: readonly Resource[],
  versionOf: (resource: Resource) => string | undefined,
): (resource: Resource) => boolean {
  const dueVersions = new Set(providers.map(versionOf).filter((version) => version && appliesFrom(patch, version)));
  return (resource) => isOfType(patch.types, resource.type) && dueVersions.has(versionOf(resource));
}
