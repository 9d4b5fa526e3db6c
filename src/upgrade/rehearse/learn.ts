import { dirname } from "node:path";
import type { Session } from "../../actions/open-project.js";
import { readPlans } from "../../catalogue/plan-files.js";
import { UpgradeError } from "../../core/errors.js";
import { learnedPlan } from "../../core/repair/learned-plan.js";
import type { Notice } from "../../core/report.js";
import { exists, readIfPresent, replaceFile } from "../../system/files.js";
import type { Rehearsal } from "./rehearse.js";

/** A file that is there already is added to, so it must be a plan file. */
export async function checkLearnFile(file: string): Promise<void> {
  if (await exists(file)) await readPlans(file);
  else if (!(await exists(dirname(file)))) throw new UpgradeError("bad-input", `${dirname(file)}: no such folder`);
}

/** Writes down the stops and repairs of the clean rehearsals, if a file was named for them. */
export async function learn(
  session: Session,
  name: string | undefined,
  rehearsals: readonly Rehearsal[],
): Promise<Notice[]> {
  if (!name) return [];
  const plan = learnedPlan(rehearsals.filter(({ change }) => change).flatMap(({ hops }) => hops));
  if (!plan) return [{ kind: "repair", message: `No new stop or repair was needed, so ${name} was not written.` }];

  const file = session.resolve(name);
  const earlier = (await readIfPresent(file))?.trimEnd();
  await replaceFile(file, earlier ? `${earlier}\n---\n${plan}` : plan);
  return [{ kind: "repair", message: `What the rehearsal worked out is in ${name}. Use it with --plans.` }];
}
