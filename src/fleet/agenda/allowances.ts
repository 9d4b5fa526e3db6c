import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { appendToPlanFile } from "../../catalogue/learn.js";
import { allowancesAsPlan, allowancesFor } from "../../core/advice/new-allowances.js";
import type { Anomaly, NewAllowance } from "../../core/report.js";
import type { Fleet } from "../config/open-fleet.js";
import { RolloutStore } from "./rollout.js";

/**
 * The plan file with the allowances that `fleet upgrade --allow` has written for a project. It lies in the runs folder,
 * which outlasts a job's checkout, and which the workers share with whoever gives the command.
 */
export function allowancesFile(fleet: Fleet, folder: string): string {
  return join(new RolloutStore(fleet).folder, "allowances", `${encodeURIComponent(folder)}.yaml`);
}

/** One rule for each anomaly. A rule for a whole type would also accept changes in the project's other stacks. */
export function exactAllowancesFor(anomalies: readonly Anomaly[]): NewAllowance[] {
  return anomalies.flatMap((anomaly) => allowancesFor([anomaly]));
}

/** Returns the path of the file. */
export async function saveAllowances(
  fleet: Fleet,
  folder: string,
  rules: readonly NewAllowance[],
  reason: string,
): Promise<string> {
  const file = allowancesFile(fleet, folder);
  await new RolloutStore(fleet).create();
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await appendToPlanFile(file, `${allowancesAsPlan(rules, reason.trim()).join("\n")}\n`);
  return file;
}
