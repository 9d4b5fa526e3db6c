import { basename } from "node:path";
import { UpgradeError } from "../core/errors.js";
import { checkExamples } from "../core/patch/check-examples.js";
import { blockedAdvice } from "../core/path/check-advice.js";
import { checkRewrites } from "../core/rewrite/check-rewrites.js";
import type { Plan } from "../core/rules/plan.js";
import { RULE_KINDS } from "../core/rules/plan.js";
import { unexplainedAllowances } from "../core/rules/plan-notices.js";
import { rulesFor } from "../core/rules/rules.js";
import { typosIn } from "../core/rules/typos.js";
import { readPlans, shippedPlanFiles, shippedPlansFor } from "./plan-files.js";
import { knownTypesOf } from "./type-lists.js";

export interface PlanCheck {
  file: string;
  rules: number;
  examples: number;
  problems: string[];
  /** Warnings, which do not keep the file from being used. */
  notices: string[];
}

/** Validates a plan file, runs its examples, and looks for mistyped names and for advice to use a blocked release. */
export async function checkPlanFile(file: string): Promise<PlanCheck> {
  try {
    const plans = await readPlans(file);
    if (plans.length === 0) throw new UpgradeError("bad-input", `${file}: the file is empty, or holds only comments`);
    const checks = await Promise.all(plans.map((plan) => checkPlan(plan, plans)));
    const failures = checks.flatMap(({ problems }) => problems);
    const notices = [
      ...checks.flatMap((check) => check.notices),
      ...unexplainedAllowances(plans).map(({ message }) => message),
    ];
    return {
      file,
      rules: countRules(plans),
      examples: countExamples(plans),
      problems: failures.map((failure) => `${file}: ${failure}`),
      notices: notices.map((notice) => `${file}: ${notice}`),
    };
  } catch (error) {
    if (!(error instanceof UpgradeError)) throw error;
    return { file, rules: 0, examples: 0, problems: error.message.split("\n"), notices: [] };
  }
}

function countRules(plans: readonly Plan[]): number {
  let count = 0;
  for (const plan of plans) {
    for (const kind of RULE_KINDS) count += plan[kind].length;
  }
  return count;
}

function countExamples(plans: readonly Plan[]): number {
  const rules = plans.flatMap(({ patches, rewrites }) => [...patches, ...rewrites]);
  return rules.reduce((count, { examples }) => count + examples.length, 0);
}

async function checkPlan(plan: Plan, plansInFile: readonly Plan[]): Promise<Pick<PlanCheck, "problems" | "notices">> {
  const { provider, packaging, patches, rewrites } = plan;
  const isBridged = packaging === "terraform";
  const providers = (await shippedPlanFiles()).map((file) => basename(file, ".yaml"));
  const types = isBridged ? [] : await knownTypesOf(provider);
  const plugin = { name: provider, bridge: isBridged ? { version: "", address: "" } : undefined };
  const rules = rulesFor([...(await shippedPlansFor(provider)), ...plansInFile], plugin);
  const findings = [typosIn(plan, { providers, types }), blockedAdvice(plan, rules)];
  return {
    problems: [
      ...patches.flatMap((patch) => checkExamples(patch, provider)),
      ...rewrites.flatMap((rule) => checkRewrites(rule, provider)),
      ...findings.flatMap(({ problems }) => problems),
    ],
    notices: findings.flatMap(({ notices }) => notices),
  };
}
