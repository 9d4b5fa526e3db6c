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

/** The plan files or folders that the user named. Relative paths start at `cwd`. */
export interface NamedPlans {
  cwd?: string;
  plans?: readonly string[];
}

export async function readPlans(file: string): Promise<Plan[]> {
  // Imported on demand, because loading the parser and the validator would be most of a short command's start-up.
  const { parsePlans } = await import("../core/rules/plan.js");
  return parsePlans(await readInput(file, MAX_YAML_BYTES), file);
}

/** The path itself if it is a file. For a folder, its YAML files in order of name. */
async function planFilesAt(path: string): Promise<string[]> {
  const details = await unlessMissing(stat(path));
  if (!details?.isDirectory()) return [path];
  const names = (await namesIn(path)).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  if (names.length === 0) throw new UpgradeError("bad-input", `${path}: no .yaml file in this folder`);
  return names.map((name) => join(path, name));
}

export async function namedPlanFiles({ cwd = ".", plans = [] }: NamedPlans): Promise<string[]> {
  const filesByPath = await Promise.all(plans.map((path) => planFilesAt(resolve(cwd, path))));
  return filesByPath.flat();
}

/** Where the project's own plan file is, or would go. */
export async function ownPlanFile(projectFolder: string): Promise<string> {
  const [existing] = await ownPlanFiles(projectFolder);
  return existing ?? join(projectFolder, "upgrade-stack.yaml");
}

/** The project's own plan file, if it has one. */
export async function ownPlanFiles(projectFolder: string): Promise<string[]> {
  const file = await firstExisting(PROJECT_PLAN_NAMES.map((name) => join(projectFolder, name)));
  return file ? [file] : [];
}

/** A shipped plan file that the build has parsed, because parsing takes longer than the rest of the `path` command. */
interface CompiledPlanFile {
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
  const compiled: Partial<CompiledPlanFile> = JSON.parse((await readIfPresent(compiledFileOf(file))) ?? "{}");
  // The compiled form is used only while its source is unchanged, so that an edit takes effect without a build.
  if (compiled.plans && compiled.text === (await readIfPresent(file))) return compiled.plans;
  return readPlans(file);
}
