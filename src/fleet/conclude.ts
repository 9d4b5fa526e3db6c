import { isFailure } from "./agenda/agenda.js";
import type { Pass } from "./agenda/pass.js";
import { RolloutStore } from "./agenda/rollout.js";
import type { Fleet } from "./config/open-fleet.js";
import type { FleetReport } from "./execution/fleet-report.js";

/** Records how a pass ended, for the next one. */
export async function concludePass(
  fleet: Fleet,
  { rollout, dryRun }: Pass,
  { stacks, error }: FleetReport,
): Promise<void> {
  if (dryRun) return;
  const isOpen = error !== undefined || stacks.some(({ postponed }) => postponed);
  const progress = isOpen ? "open" : stacks.some(({ status }) => isFailure(status)) ? "stuck" : "complete";
  await new RolloutStore(fleet).save({ ...rollout, progress });
}
