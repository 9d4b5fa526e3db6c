import type { Session } from "../actions/open-project.js";
import type { Move } from "../core/path/hops.js";
import { sourceEdits } from "../core/repair/source-edits.js";
import type { Notice } from "../core/report.js";
import { packageOf } from "../core/state/providers.js";
import { resourcesOf, type State } from "../core/state/state.js";

/** What this stack's program uses that a move removes, renames or retypes. */
export async function editsNeeded({ plugins }: Session, state: State, { plugin, from, to }: Move): Promise<Notice[]> {
  const [old, target] = [await plugins.schema(plugin, from), await plugins.schema(plugin, to)];
  if (!old || !target) {
    const message = `Not checked: what the program must change, since the schema of ${plugin.name} ${old ? to : from} could not be had.`;
    return [{ kind: "not-checked", message }];
  }
  const resources = resourcesOf(state).filter(
    (resource) => packageOf(resource.type) === plugin.name && !resource.delete,
  );
  return sourceEdits(resources, { old, target });
}
