import { distinctBy } from "../collections.js";
import { isReadable } from "../state/providers.js";
import { asJson, type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import type { Difference } from "./changes.js";
import { clearTextOf, type Exposure, exposedPaths } from "./exposure.js";
import { keepIrreplaceable } from "./irreplaceable.js";
import { type Loss, lostOutputsOf } from "./lost-outputs.js";
import { recordKey } from "./take-refresh.js";

export interface RefreshFindings {
  vanished: string[];
  exposed: Exposure[];
  idChanges: Difference[];
  /** Irreplaceable values that were put back. */
  kept: Loss[];
  /** Irreplaceable values that were not. */
  lost: Loss[];
  /** Ordinary outputs that are gone. */
  emptied: Loss[];
}

export interface KeepingRules {
  /** By URN, the `ignoreChanges` that a program gives and the state does not have yet. */
  ignoreChanges?: ReadonlyMap<string, readonly string[]>;
  isLetGo?: (loss: Loss) => boolean;
}

/** Accounts for what a refresh has done to each resource. In `state`, the irreplaceable values are back. */
export function compareRefresh(
  before: State,
  after: State,
  { ignoreChanges, isLetGo = () => false }: KeepingRules = {},
): { state: State; findings: RefreshFindings } {
  const findings: RefreshFindings = { vanished: [], exposed: [], idChanges: [], kept: [], lost: [], emptied: [] };
  const wasInClear = clearTextOf(asJson(resourcesOf(before)));
  const records = new Map(resourcesOf(after).map((resource) => [recordKey(resource), resource]));
  const settled = new Map<Resource, Resource>();

  for (const old of resourcesOf(before).filter(isReadable)) {
    const { urn } = old;
    const read = records.get(recordKey(old));
    if (!read) findings.vanished.push(urn);
    if (!read || read === old) continue;

    const ignored = [...(old.ignoreChanges ?? []), ...(ignoreChanges?.get(urn) ?? [])];
    const { resource, kept, lost } = keepIrreplaceable(old, read, ignored, isLetGo);
    settled.set(read, resource);
    findings.kept.push(...oncePerPath(kept));
    findings.lost.push(...oncePerPath(lost));
    const isLost = ({ shownPath }: Loss): boolean => lost.some((each) => each.shownPath === shownPath);
    findings.emptied.push(...lostOutputsOf(old, resource).filter((loss) => !isLost(loss)));

    if (resource.id !== old.id) findings.idChanges.push(idChange(urn, old.id, resource.id));
    const paths = exposedPaths(old, resource, wasInClear);
    if (paths.length > 0) findings.exposed.push({ urn, paths });
  }
  const resources = resourcesOf(after).map((resource) => settled.get(resource) ?? resource);
  return { state: withResources(after, resources), findings };
}

function idChange(urn: string, before: string | undefined, after: string | undefined): Difference {
  const leaf = { path: ["id"], shownPath: "id", before, after, isInput: false };
  return { kind: "id-change", urn, leaf, isUnnamed: true };
}

/** An input is mostly an output too, and the values within one secret share its path. */
function oncePerPath(losses: readonly Loss[]): Loss[] {
  return distinctBy(losses, ({ shownPath }) => shownPath);
}
