import { hasSameRecords, previewOnOldVersion } from "../gate/baseline.js";
import { differencesIn } from "../gate/changes.js";
import type { EngineLog } from "../gate/engine-log.js";
import { byLeaf } from "../gate/excuses.js";
import { endOf } from "../gate/hop-findings.js";
import type { Deciding, Upgrade } from "../gate/observations.js";
import { recordKey } from "../gate/take-refresh.js";
import { schemaVersionOf } from "../patch/bridge-metadata.js";
import { versionsLeftByFailedUp } from "../path/hazards.js";
import { resourcesOf, type State } from "../state/state.js";

/**
 * Whether a hop has cured a stack that was recorded on the target already, as after an `up` that failed before it had
 * migrated anything. Any other such stack is left as it is, since writing a mere refresh would gain nothing.
 */
export function* needsWriting(preview: EngineLog | undefined, upgrade: Upgrade): Deciding<boolean> {
  const isPatched = upgrade.hops.some(({ patched }) => patched.applied.length > 0);
  // `status --check` fails for as long as the state has the provider that the failed `up` left, and the hop has removed it.
  const hadLeftover = upgrade.bumps.some(
    ({ plugin, to }) => versionsLeftByFailedUp(upgrade.start, { provider: plugin.name, to }).length > 0,
  );
  if (isPatched || hadLeftover || isMigrated(upgrade.start, endOf(upgrade))) return true;
  if (!preview || hasSameRecords(upgrade.start, endOf(upgrade))) return false;

  const { value: withoutHop } = yield* previewOnOldVersion("baseline", {}, upgrade);
  if (!withoutHop) return false;
  if (withoutHop.errors.length > 0) return true;
  const afterHopAt = byLeaf(differencesIn(preview));
  return differencesIn(withoutHop).some((difference) => afterHopAt(difference).length === 0);
}

/** Whether the bridge has moved any resource to a later version of its schema. */
function isMigrated(before: State, after: State): boolean {
  const oldVersions = new Map(resourcesOf(before).map((each) => [recordKey(each), schemaVersionOf(each) ?? 0]));
  return resourcesOf(after).some((resource) => {
    const oldVersion = oldVersions.get(recordKey(resource));
    return oldVersion !== undefined && (schemaVersionOf(resource) ?? 0) > oldVersion;
  });
}
