import { stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { UpgradeError } from "../core/errors.js";
import { type Plan, parsePlans } from "../core/plan/plan.js";
import { type Rules, rulesFor } from "../core/plan/rules.js";
import type { Plugin } from "../core/state/providers.js";
import { firstExisting, MAX_YAML_BYTES, namesIn, readInput, unlessMissing } from "../system/files.js";

const SHIPPED_PLANS = fileURLToPath(new URL("../../plans", import.meta.url));

const PROJECT_PLAN_NAMES = ["upgrade-stack.yaml", "upgrade-stack.yml"];

export async function readPlans(file: string): Promise<Plan[]> {
  return parsePlans(await readInput(file, MAX_YAML_BYTES), file);
}

/** A file, or the YAML files of a folder by name. */
export async function planFilesAt(path: string): Promise<string[]> {
  if (!(await unlessMissing(stat(path)))?.isDirectory()) return [path];
  const names = (await namesIn(path)).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  if (names.length === 0) throw new UpgradeError("bad-input", `${path}: no .yaml file in this folder`);
  return names.map((name) => join(path, name));
}

/** The project's own plan file, if it has one, and then those that were named: later ones override. */
async function userPlanFiles(projectFolder: string, paths: readonly string[]): Promise<string[]> {
  const own = await firstExisting(PROJECT_PLAN_NAMES.map((name) => join(projectFolder, name)));
  return [...(own ? [own] : []), ...(await Promise.all(paths.map(planFilesAt))).flat()];
}

export class Catalogue {
  readonly #shipped = new Map<string, Promise<Plan[]>>();

  private constructor(private readonly userPlans: readonly Plan[]) {}

  /** Reads the user's plans now, so that a bad one is found before any work, and shipped ones as they are needed. */
  static async open(projectFolder: string, paths: readonly string[] = []): Promise<Catalogue> {
    const files = await userPlanFiles(projectFolder, paths);
    return new Catalogue((await Promise.all(files.map(readPlans))).flat());
  }

  async rulesFor(plugin: Plugin): Promise<Rules> {
    const shipped = this.#shipped.get(plugin.name) ?? readShipped(plugin.name);
    this.#shipped.set(plugin.name, shipped);
    return rulesFor([...(await shipped), ...this.userPlans], plugin);
  }
}

async function readShipped(provider: string): Promise<Plan[]> {
  const file = (await planFilesAt(SHIPPED_PLANS)).find((path) => basename(path) === `${provider}.yaml`);
  return file ? readPlans(file) : [];
}

/** Every plan file in force in a folder, in the order in which they override each other. */
export async function allPlanFiles(cwd: string, paths: readonly string[] = []): Promise<string[]> {
  return [
    ...(await planFilesAt(SHIPPED_PLANS)),
    ...(await userPlanFiles(
      cwd,
      paths.map((path) => resolve(cwd, path)),
    )),
  ];
}
