import { stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import type { Plan } from "../core/rules/plan.js";
import {
  firstExisting,
  MAX_YAML_BYTES,
  namesIn,
  packageFile,
  readIfPresent,
  readInput,
  unlessMissing,
} from "../system/files.js";

const PROJECT_PLAN_NAMES = ["upgrade-stack.yaml", "upgrade-stack.yml"];

/** The plan files or folders that the user named, and where relative ones start. */
export interface NamedPlans {
  cwd?: string;
  plans?: readonly string[];
}

export async function readPlans(file: string): Promise<Plan[]> {
  // The parser and the validator are most of the start-up of a command that needs neither.
  const { parsePlans } = await import("../core/rules/plan.js");
  return parsePlans(await readInput(file, MAX_YAML_BYTES), file);
}

/** A file, or the YAML files of a folder by name. */
async function planFilesAt(path: string): Promise<string[]> {
  if (!(await unlessMissing(stat(path)))?.isDirectory()) return [path];
  const names = (await namesIn(path)).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  if (names.length === 0) throw new UpgradeError("bad-input", `${path}: no .yaml file in this folder`);
  return names.map((name) => join(path, name));
}

export async function namedPlanFiles({ cwd = ".", plans = [] }: NamedPlans): Promise<string[]> {
  return (await Promise.all(plans.map((path) => planFilesAt(resolve(cwd, path))))).flat();
}

/** Where the project's own plan file is, or would go. */
export async function ownPlanFile(projectFolder: string): Promise<string> {
  return (await ownPlanFiles(projectFolder))[0] ?? join(projectFolder, "upgrade-stack.yaml");
}

/** The project's own plan file, if it has one. */
export async function ownPlanFiles(projectFolder: string): Promise<string[]> {
  const own = await firstExisting(PROJECT_PLAN_NAMES.map((name) => join(projectFolder, name)));
  return own ? [own] : [];
}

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
