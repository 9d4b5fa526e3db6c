import { hasSameRecords, previewOnOldVersion } from "../gate/baseline.js";
import { differencesIn } from "../gate/changes.js";
import type { EngineLog } from "../gate/engine-log.js";
import { byLeaf } from "../gate/excuses.js";
import { endOf } from "../gate/hop-findings.js";
import type { Deciding, Upgrade } from "../gate/observations.js";
import { schemaVersionOf } from "../patch/bridge-metadata.js";
import { resourcesOf, type State } from "../state/state.js";

/**
 * For a stack that is recorded on the target already. An `up` that fails can record the new version and migrate nothing,
 * which a hop cures. Any other stack is left as it is, since writing a mere refresh would gain nothing.
 */
export function* needsWriting(preview: EngineLog | undefined, upgrade: Upgrade): Deciding<boolean> {
  const isPatched = upgrade.hops.some(({ patched }) => patched.applied.length > 0);
  if (isPatched || isMigrated(upgrade.start, endOf(upgrade))) return true;
  if (!preview || hasSameRecords(upgrade.start, endOf(upgrade))) return false;

  const { value: withoutHop } = yield* previewOnOldVersion("baseline", {}, upgrade);
  if (!withoutHop) return false;
  const remaining = byLeaf(differencesIn(preview));
  return withoutHop.errors.length > 0 || differencesIn(withoutHop).some((each) => remaining(each).length === 0);
}

function isMigrated(before: State, after: State): boolean {
  const versions = new Map(resourcesOf(before).map((resource) => [resource.urn, schemaVersionOf(resource) ?? 0]));
  return resourcesOf(after).some(
    (resource) => (schemaVersionOf(resource) ?? 0) > (versions.get(resource.urn) ?? Infinity),
  );
}
