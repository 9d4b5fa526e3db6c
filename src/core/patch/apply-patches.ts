import semver from "semver";
import { cached } from "../collections.js";
import type { JsonObject } from "../json.js";
import type { AppliedPatch, Edit, Notice } from "../report.js";
import type { Operation } from "../rules/operations.js";
import type { Patch } from "../rules/plan.js";
import { inRange } from "../rules/rules.js";
import { pinProvider } from "../state/pin.js";
import { formatPath, type Path } from "../state/property-path.js";
import { isDefaultProvider, providerResources, recordedVersions, referenceTo } from "../state/providers.js";
import { dropResources, followTypes } from "../state/references.js";
import { EncryptedValueError } from "../state/secrets.js";
import { type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import { chainRenames, isOfType, type Renames, typeOf } from "../state/urn.js";
import { dropRawStateDelta } from "./bridge-metadata.js";
import { holds } from "./conditions.js";
import { describeEdits } from "./describe-edits.js";
import { editResource, replaceIds } from "./edit-resource.js";
import { SecretPaths } from "./secret-paths.js";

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
  // A hop renames a default provider, and a repair is worked out after that and applied before.
  const isRepair = patch.types.length > 0;
  const identityOf = (urn: string): string => (isRepair && isDefaultProvider(urn) ? typeOf(urn) : urn);
  const urns = patch.urns && new Set(patch.urns.map(identityOf));
  const behind = new Set(providers.map(versionOf).filter((recorded) => recorded && appliesFrom(patch, recorded)));
  const isCandidate = (resource: Resource): boolean =>
    urns ? urns.has(identityOf(resource.urn)) : isOfType(patch.types, resource.type) && behind.has(versionOf(resource));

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

/** One patch on its way over a state: edits the resources shown to it, and keeps track of what must follow. */
class PatchApplier {
  readonly matched: Resource[] = [];
  readonly applied: AppliedPatch[] = [];
  readonly notices: Notice[] = [];
  readonly unreadable: { id: string; urn: string }[] = [];
  readonly forgotten = new Set<string>();
  readonly retyped = new Set<string>();
  readonly #newIds = new Map<string, string>();
  /** Old ids that hold a secret, as their copies in other resources then do. */
  readonly #secretIds: string[] = [];
  readonly #operationsByType = new Map<string, Operation[]>();

  /** `all` are the provider's patches, due or not: a later one may make a secret of what this one edits. */
  constructor(
    private readonly patch: Patch,
    private readonly all: readonly Patch[],
  ) {}

  visit(resource: Resource, settings: JsonObject | undefined): Resource {
    const { detect = [], when = [], operations } = this.patch;
    const discarded: Path[] = [];
    const around = { settings, onDiscard: (path: Path) => discarded.push(path) };
    const edited = this.#unlessEncrypted(resource, () =>
      [...detect, ...when].every((condition) => holds(condition, resource))
        ? operations.reduce((sofar, operation) => editResource(sofar, operation, around), resource)
        : undefined,
    );
    if (!edited) return resource;

    this.matched.push(resource);
    if (operations.some((operation) => operation.forget)) return this.#forget(resource);
    const secretPaths = this.#secretPaths(resource, edited);
    const shown = discarded.map((path) => formatPath([...path.slice(0, 1), ...secretPaths.publicPath(path.slice(1))]));
    for (const path of new Set(shown)) this.#discard(resource, `discards what was in ${path}`);
    if (edited.type !== resource.type) this.retyped.add(resource.urn);
    if (resource.id && edited.id && edited.id !== resource.id) {
      this.#newIds.set(resource.id, edited.id);
      if (secretPaths.hidesAnyOf([resource.id, edited.id])) this.#secretIds.push(resource.id);
    }
    return this.#settle(resource, edited, secretPaths);
  }

  /** Gives rewritten ids to the other resources that the patch names as holding copies. */
  followIds(resources: Resource[]): Resource[] {
    if (this.#newIds.size === 0) return resources;
    const copies = this.patch.operations.flatMap((operation) => operation.rewriteId?.copies ?? []);
    return resources.map((resource) => {
      const edited = this.#unlessEncrypted(resource, () =>
        copies
          .filter(({ types }) => types && isOfType(types, resource.type))
          .reduce((sofar, copy) => replaceIds(sofar, copy, this.#newIds), resource),
      );
      return edited && edited !== resource
        ? this.#settle(resource, edited, this.#secretPaths(resource, edited, this.#secretIds))
        : resource;
    });
  }

  retarget(state: State, provider: string, versionOf: (resource: Resource) => string | undefined): State {
    const version = this.patch.operations.findLast((each) => each.retargetProvider)?.retargetProvider?.version;
    if (!version) return state;
    const moving = this.matched.filter((resource) => versionOf(resource) !== version);
    for (const resource of moving) {
      this.#record(resource, [{ path: "provider.version", before: versionOf(resource), after: version }]);
    }
    const versions = new Set(moving.map(versionOf));
    return pinProvider(state, provider, version, (recorded) => versions.has(recorded));
  }

  #unlessEncrypted(resource: Resource, edit: () => Resource | undefined): Resource | undefined {
    try {
      return edit();
    } catch (error) {
      if (!(error instanceof EncryptedValueError)) throw error;
      this.unreadable.push({ id: this.patch.id, urn: resource.urn });
      return undefined;
    }
  }

  #secretPaths(before: Resource, after: Resource, secrets: readonly string[] = []): SecretPaths {
    const isRelated = (patch: Patch): boolean => patch === this.patch || isOfType(patch.types, before.type);
    const operations = cached(this.#operationsByType, before.type, () =>
      this.all.filter(isRelated).flatMap((patch) => patch.operations),
    );
    return new SecretPaths([before, after], operations, secrets);
  }

  #settle(before: Resource, after: Resource, secretPaths: SecretPaths): Resource {
    const edits = before === after ? [] : describeEdits(before, after, secretPaths);
    if (edits.length === 0) return before;
    this.#record(before, edits);
    return after.outputs === before.outputs && after.type === before.type ? after : dropRawStateDelta(after);
  }

  #forget(resource: Resource): Resource {
    this.forgotten.add(resource.urn);
    this.#record(resource, [{ path: "urn", before: resource.urn }]);
    this.#discard(resource, "drops this resource from the state. It stays in the cloud, no longer managed");
    return resource;
  }

  #record({ urn }: Resource, edits: Edit[]): void {
    this.applied.push({ id: this.patch.id, urn, reason: this.patch.reason, edits });
  }

  #discard({ urn }: Resource, what: string): void {
    this.notices.push({ kind: "discarded", urn, message: `${this.patch.id} ${what}.` });
  }
}
