import { cached } from "../collections.js";
import type { JsonObject } from "../json.js";
import type { AppliedPatch, Edit, Notice } from "../report.js";
import type { Operation } from "../rules/operations.js";
import type { Patch } from "../rules/plan.js";
import { pinProvider } from "../state/pin.js";
import { formatPath, type Path } from "../state/property-path.js";
import { EncryptedValueError } from "../state/secrets.js";
import type { Resource, State } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { dropRawStateDelta } from "./bridge-metadata.js";
import { conditionsOf, holds } from "./conditions.js";
import { describeEdits } from "./describe-edits.js";
import { editResource, type IdCopy, replaceIds } from "./edit-resource.js";
import type { EditContext } from "./property-operations.js";
import { SecretPaths } from "./secret-paths.js";

/**
 * Applies one patch to resources one by one, and collects the consequences for the rest of the state and the report.
 */
export class PatchApplier {
  readonly matched: Resource[] = [];
  readonly applied: AppliedPatch[] = [];
  readonly notices: Notice[] = [];
  readonly unreadable: { id: string; urn: string }[] = [];
  readonly forgotten = new Set<string>();
  readonly retyped = new Set<string>();
  readonly #newIds = new Map<string, string>();
  /** Old ids that contain a secret. Their copies in other resources must be masked too. */
  readonly #secretIds: string[] = [];
  readonly #operationsByType = new Map<string, Operation[]>();

  /** `allPatches` includes those that are not due yet, since a later patch may make a secret of what this one edits. */
  constructor(
    private readonly patch: Patch,
    private readonly allPatches: readonly Patch[],
  ) {}

  /** `settings` are those of the resource's provider. */
  visit(resource: Resource, settings: JsonObject | undefined): Resource {
    const discarded: Path[] = [];
    const context = { settings, onDiscard: (path: Path) => discarded.push(path) };
    const edited = this.#unlessEncrypted(resource, () => this.#editIfMatching(resource, context));
    if (!edited) return resource;

    this.matched.push(resource);
    if (this.patch.operations.some((operation) => operation.forget)) return this.#forget(resource);
    const secretPaths = this.#secretPaths(resource, edited);
    this.#noteDiscardedValues(resource, discarded, secretPaths);
    if (edited.type !== resource.type) this.retyped.add(resource.urn);
    if (resource.id && edited.id && edited.id !== resource.id) {
      this.#newIds.set(resource.id, edited.id);
      if (secretPaths.hidesAnyOf([resource.id, edited.id])) this.#secretIds.push(resource.id);
    }
    return this.#finishEdit(resource, edited, secretPaths);
  }

  /** Gives rewritten ids to the other resources that the patch names as holding copies. */
  followIds(resources: Resource[]): Resource[] {
    if (this.#newIds.size === 0) return resources;
    const copies = this.patch.operations.flatMap((operation) => operation.rewriteId?.copies ?? []);
    return resources.map((resource) => {
      const edited = this.#unlessEncrypted(resource, () => this.#replaceCopiedIds(resource, copies));
      if (!edited || edited === resource) return resource;
      return this.#finishEdit(resource, edited, this.#secretPaths(resource, edited, this.#secretIds));
    });
  }

  /** Carries out `retargetProvider`: pins the providers of the matched resources to the version that it names. */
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

  #editIfMatching(resource: Resource, context: EditContext): Resource | undefined {
    if (!conditionsOf(this.patch).every((condition) => holds(condition, resource))) return undefined;
    return this.patch.operations.reduce((edited, operation) => editResource(edited, operation, context), resource);
  }

  #replaceCopiedIds(resource: Resource, copies: readonly IdCopy[]): Resource {
    const forThisType = copies.filter(({ types }) => types && isOfType(types, resource.type));
    return forThisType.reduce((edited, copy) => replaceIds(edited, copy, this.#newIds), resource);
  }

  #noteDiscardedValues(resource: Resource, paths: readonly Path[], secretPaths: SecretPaths): void {
    const shownPaths = paths.map((path) => {
      const side = path.slice(0, 1);
      return formatPath([...side, ...secretPaths.publicPath(path.slice(1))]);
    });
    for (const path of new Set(shownPaths)) this.#discard(resource, `discards what was in ${path}`);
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
      this.allPatches.filter(isRelated).flatMap((patch) => patch.operations),
    );
    return new SecretPaths([before, after], operations, secrets);
  }

  /** Records the edits for the report. Returns `before` itself if the two forms do not differ. */
  #finishEdit(before: Resource, after: Resource, secretPaths: SecretPaths): Resource {
    const edits = before === after ? [] : describeEdits(before, after, secretPaths);
    if (edits.length === 0) return before;
    this.#record(before, edits);
    const isDeltaValid = after.outputs === before.outputs && after.type === before.type;
    return isDeltaValid ? after : dropRawStateDelta(after);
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
