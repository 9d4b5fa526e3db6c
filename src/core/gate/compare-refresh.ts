import { distinctBy } from "../collections.js";
import { isReadable } from "../state/providers.js";
import { asJson, type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import type { Difference } from "./changes.js";
import { clearTextOf, type Exposure, exposuresOf } from "./exposure.js";
import { keepIrreplaceable } from "./irreplaceable.js";
import { type Loss, lostOutputsOf } from "./lost-outputs.js";
import { recordKey } from "./take-refresh.js";

export interface RefreshFindings {
  vanished: string[];
  exposed: Exposure[];
  idChanges: Difference[];
  /** Irreplaceable values that were put back. */
  kept: Loss[];
  /** Irreplaceable values that were not put back. */
  lost: Loss[];
  /** Ordinary outputs that are gone. */
  emptied: Loss[];
}

export interface KeepingRules {
  /** By URN, the `ignoreChanges` that a program gives and the state does not have yet. */
  ignoreChanges?: ReadonlyMap<string, readonly string[]>;
  /** Whether the user has allowed the loss of an irreplaceable value, so that it is not put back. */
  isLetGo?: (loss: Loss) => boolean;
}

/**
 * Accounts for what a refresh has done to each resource. The resulting `state` has the irreplaceable values put back.
 */
export function compareRefresh(
  before: State,
  after: State,
  { ignoreChanges, isLetGo = () => false }: KeepingRules = {},
): { state: State; findings: RefreshFindings } {
  const findings: RefreshFindings = { vanished: [], exposed: [], idChanges: [], kept: [], lost: [], emptied: [] };
  const wasInClear = clearTextOf(asJson(resourcesOf(before)));
  const records = new Map(resourcesOf(after).map((resource) => [recordKey(resource), resource]));
  const restored = new Map<Resource, Resource>();

  for (const old of resourcesOf(before).filter(isReadable)) {
    const { urn } = old;
    const read = records.get(recordKey(old));
    if (!read) {
      findings.vanished.push(urn);
      continue;
    }
    if (read === old) continue;

    const ignored = [...(old.ignoreChanges ?? []), ...(ignoreChanges?.get(urn) ?? [])];
    const { resource, kept, lost } = keepIrreplaceable(old, read, ignored, isLetGo);
    restored.set(read, resource);
    findings.kept.push(...oncePerPath(kept));
    findings.lost.push(...oncePerPath(lost));
    const isLost = ({ shownPath }: Loss): boolean => lost.some((each) => each.shownPath === shownPath);
    findings.emptied.push(...lostOutputsOf(old, resource).filter((loss) => !isLost(loss)));

    if (resource.id !== old.id) findings.idChanges.push(idChange(urn, old.id, resource.id));
    findings.exposed.push(...exposuresOf(urn, old, resource, wasInClear));
  }
  const resources = resourcesOf(after).map((resource) => restored.get(resource) ?? resource);
  return { state: withResources(after, resources), findings };
}

function idChange(urn: string, before: string | undefined, after: string | undefined): Difference {
  const leaf = { path: ["id"], shownPath: "id", before, after, isInput: false };
  return { kind: "id-change", urn, leaf, isUnnamed: true };
}

/**
 * A path can repeat, because most inputs are outputs too, and all values within one secret are shown under its path.
 */
function oncePerPath(losses: readonly Loss[]): Loss[] {
  return distinctBy(losses, ({ shownPath }) => shownPath);
}
