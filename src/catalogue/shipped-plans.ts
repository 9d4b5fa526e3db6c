import { basename } from "node:path";
import type { Plan } from "../core/rules/plan.js";
import { readIfPresent } from "../system/files.js";
import { packageFile } from "../system/package-file.js";
import { planFilesAt, readPlans } from "./plan-files.js";

/** The build parses each shipped file, since that takes longer than all the rest of `path`. */
interface Compiled {
  text: string;
  plans: Plan[];
}

export function shippedPlanFiles(): Promise<string[]> {
  return planFilesAt(packageFile("plans"));
}

export function compiledFileOf(planFile: string): string {
  return packageFile(`dist/plans/${basename(planFile, ".yaml")}.json`);
}

export async function shippedPlansFor(provider: string): Promise<Plan[]> {
  const file = (await shippedPlanFiles()).find((path) => basename(path) === `${provider}.yaml`);
  if (!file) return [];
  const compiled: Partial<Compiled> = JSON.parse((await readIfPresent(compiledFileOf(file))) ?? "{}");
  // An edit to the plan counts at once, without a build.
  return compiled.plans && compiled.text === (await readIfPresent(file)) ? compiled.plans : readPlans(file);
}
