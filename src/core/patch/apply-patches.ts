import semver from "semver";
import type { AppliedPatch, Notice } from "../report.js";
import type { Patch } from "../rules/plan.js";
import { inRange } from "../rules/rules.js";
import { providerResources, recordedVersions, referenceTo } from "../state/providers.js";
import { dropResources, followTypes } from "../state/references.js";
import { type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import { chainRenames, isOfType, type Renames } from "../state/urn.js";
import { PatchApplier } from "./patch-applier.js";

/** A patch that can be limited to given resources, as repairs and `--forget` are. */
export interface TargetedPatch extends Patch {
  urns?: readonly string[];
}

export interface Patched {
  state: State;
  applied: AppliedPatch[];
  /** What was discarded. */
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
  const untouched: Patched = { state, applied: [], notices: [], unreadable: [], renames: new Map() };
  const all = patches.toSorted((a, b) => semver.compare(a.at, b.at));
  return all
    .filter((patch) => semver.lte(patch.at, version))
    .reduce((sofar, patch) => applyPatch(sofar, patch, provider, all), untouched);
}

/** Whether the patch applies to a resource that is recorded on a version, and passes the patch's conditions. */
export function appliesFrom(patch: Patch, recorded: string): boolean {
  if (patch.from && !inRange(recorded, patch.from)) return false;
  // An `up` with no changes relabels a resource without migrating it, so its shape outranks its version.
  return patch.detect !== undefined || semver.lt(recorded, patch.at);
}

function applyPatch(sofar: Patched, patch: TargetedPatch, provider: string, all: readonly Patch[]): Patched {
  const versionOf = recordedVersions(sofar.state, provider);
  const providers = providerResources(sofar.state, provider);
  const settings = new Map(providers.map((each) => [referenceTo(each), each.inputs]));
  const urns = patch.urns && new Set(patch.urns);
  const behind = new Set(providers.map(versionOf).filter((recorded) => recorded && appliesFrom(patch, recorded)));
  const isCandidate = (resource: Resource): boolean =>
    urns ? urns.has(resource.urn) : isOfType(patch.types, resource.type) && behind.has(versionOf(resource));

  const applier = new PatchApplier(patch, all);
  const edited = resourcesOf(sofar.state).map((resource) =>
    isCandidate(resource) ? applier.visit(resource, settings.get(resource.provider ?? "")) : resource,
  );
  if (applier.matched.length === 0 && applier.unreadable.length === 0) return sofar;

  const kept = dropResources(applier.followIds(edited), applier.forgotten);
  const { resources, renames } = followTypes(kept, applier.retyped);
  return {
    state: applier.retarget(withResources(sofar.state, resources), provider, versionOf),
    applied: sofar.applied.concat(applier.applied),
    notices: sofar.notices.concat(applier.notices),
    unreadable: sofar.unreadable.concat(applier.unreadable),
    renames: chainRenames(sofar.renames, renames),
  };
}
