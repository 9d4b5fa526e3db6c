import { isFailure } from "./agenda.js";
import type { Fleet } from "./fleet.js";
import type { Pass } from "./pass.js";
import type { FleetReport } from "./report.js";
import { RolloutStore } from "./rollout.js";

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
