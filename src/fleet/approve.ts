import { UpgradeError } from "../core/errors.js";
import { type Rollout, RolloutStore } from "./agenda/rollout.js";
import type { Fleet } from "./config/open-fleet.js";

export function requireGatedWave({ file }: Fleet, wave: string): void {
  const gated = file.waves.filter(({ approval }) => approval).map(({ name }) => name);
  if (gated.includes(wave)) return;
  const hint = gated.length > 0 ? `These do: ${gated.join(", ")}.` : undefined;
  throw new UpgradeError("usage", `No wave named ${wave} needs approval.`, hint);
}

/** Holds for the rollout under way, and so for its versions only. */
export async function approveWave(fleet: Fleet, wave: string): Promise<Rollout> {
  requireGatedWave(fleet, wave);
  const store = new RolloutStore(fleet);
  const rollout = await store.unfinished();
  if (!rollout)
    throw new UpgradeError("usage", "No rollout is under way.", "Start one with `upgrade-stack fleet upgrade`.");
  await store.approve(rollout, [wave]);
  return rollout;
}
