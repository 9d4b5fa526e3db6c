import { dirname, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import type { Hop } from "../core/path/hops.js";
import { learnedPlan } from "../core/repair/learned-plan.js";
import type { Notice } from "../core/report.js";
import { exists, readIfPresent, replaceFile } from "../system/files.js";
import { readPlans } from "./plan-files.js";

/** A file that is there already is added to, so it must be a plan file. */
export async function checkLearnFile(file: string): Promise<void> {
  if (await exists(file)) await readPlans(file);
  else if (!(await exists(dirname(file)))) throw new UpgradeError("bad-input", `${dirname(file)}: no such folder`);
}

/** Writes down the stops and repairs that the hops were made with. */
export async function learn(name: string, cwd: string | undefined, hops: readonly Hop[]): Promise<Notice[]> {
  const plan = learnedPlan(hops);
  if (!plan) return [{ kind: "repair", message: `No new stop or repair was needed, so ${name} was not written.` }];

  const file = resolve(cwd ?? ".", name);
  const earlier = (await readIfPresent(file))?.trimEnd();
  await replaceFile(file, earlier ? `${earlier}\n---\n${plan}` : plan);
  return [{ kind: "repair", message: `What the rehearsal worked out is in ${name}. Use it with --plans.` }];
}
