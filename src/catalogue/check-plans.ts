import { UpgradeError } from "../core/errors.js";
import { checkExamples } from "../core/patch/check-examples.js";
import { unexplainedAllowances } from "../core/rules/plan-notices.js";
import { RULE_KINDS } from "../core/rules/rules.js";
import { readPlans } from "./plan-files.js";

export interface PlanCheck {
  file: string;
  rules: number;
  examples: number;
  problems: string[];
  /** What does not keep the file from being used. */
  notices: string[];
}

/** Validates a plan file and runs its patches' examples. */
export async function checkPlanFile(file: string): Promise<PlanCheck> {
  try {
    const plans = await readPlans(file);
    const failures = plans.flatMap(({ provider, patches }) =>
      patches.flatMap((patch) => checkExamples(patch, provider)),
    );
    return {
      file,
      rules: plans.flatMap((plan) => RULE_KINDS.flatMap((kind) => plan[kind].map(({ id }) => id))).length,
      examples: plans.flatMap(({ patches }) => patches.flatMap(({ examples }) => examples)).length,
      problems: failures.map((failure) => `${file}: ${failure}`),
      notices: unexplainedAllowances(plans).map(({ message }) => `${file}: ${message}`),
    };
  } catch (error) {
    if (!(error instanceof UpgradeError)) throw error;
    return { file, rules: 0, examples: 0, problems: error.message.split("\n"), notices: [] };
  }
}
