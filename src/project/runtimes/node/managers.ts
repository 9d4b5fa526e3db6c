import { join } from "node:path";
import { detect } from "package-manager-detector/detect";
import { isDiskFull, UpgradeError } from "../../../core/errors.js";
import { ancestorsOf, exists, firstExisting, readIfPresent } from "../../../system/files.js";
import type { Environment, Output } from "../../../system/processes.js";
import { editFile } from "../../text-edit.js";
import { type Checkout, runManager } from "../interface.js";
import { dropFalseRecord, installedKinds } from "./installed.js";
import {
  type LockfileReader,
  readBunLockfile,
  readNpmLockfile,
  readPnpmLockfile,
  readYarnLockfile,
  withYarnRequest,
} from "./lockfile.js";
import { PNPM_WORKSPACE } from "./workspace.js";

/** A package on its way to `version`, which is to be declared as `range`. */
export interface RangeEdit {
  name: string;
  version: string;
  range: string;
}

export interface Manager {
  /** In the order in which the manager prefers them. */
  lockfiles: readonly string[];
  read: LockfileReader;
  /** False if node_modules records where it lies, so that a copy is better filled from the manager's store. */
  reusesPackages: boolean;
  /** Installs, and brings the lockfile in line with the manifests. */
  install(checkout: Checkout): Promise<unknown>;
  /** Records the final ranges in a lockfile that was made for exact ones, and keeps the versions. */
  loosen(checkout: Checkout, edits: readonly RangeEdit[]): Promise<unknown>;
  /** Takes up the new contents of packages that are given by path. */
  refresh(checkout: Checkout, names: readonly string[]): Promise<unknown>;
}

function run(checkout: Checkout, file: string, args: readonly string[], env?: Environment): Promise<Output> {
  return runManager(checkout, { file, args, cwd: checkout.workspaceRoot, env });
}

export async function npmInstall(checkout: Checkout, ...args: string[]): Promise<void> {
  await dropFalseRecord(checkout);
  const included = (await installedKinds(checkout)).map((kind) => `--include=${kind}`);
  const flags = ["--no-audit", "--no-fund", "--loglevel=warn", ...included];
  const { stderr } = await run(checkout, "npm", ["install", ...flags, ...args]);
  // npm only warns of a file that it had no room to unpack, and leaves it cut short.
  if (stderr.split("\n").some((message) => message.includes("TAR_ENTRY_ERROR") && isDiskFull({ message })))
    throw new UpgradeError("command-failed", "`npm install` left a package incomplete: no space left on device.");
}

/** For pnpm and Yarn 1. */
async function keepingDev(checkout: Checkout): Promise<string[]> {
  return (await installedKinds(checkout)).includes("dev") ? ["--production=false"] : [];
}

export const npm: Manager = {
  lockfiles: ["npm-shrinkwrap.json", "package-lock.json"],
  read: readNpmLockfile,
  reusesPackages: true,
  install: (checkout) => npmInstall(checkout),
  loosen: (checkout) => npmInstall(checkout, "--package-lock-only", "--ignore-scripts"),
  refresh: (checkout) => npmInstall(checkout),
};

async function pnpmInstall(checkout: Checkout): Promise<unknown> {
  // Below a workspace that it is no member of, pnpm would install that workspace.
  const scope = (await exists(join(checkout.workspaceRoot, PNPM_WORKSPACE))) ? [] : ["--ignore-workspace"];
  const flags = ["--no-frozen-lockfile", "--config.confirm-modules-purge=false", ...scope];
  return run(checkout, "pnpm", ["install", ...flags, ...(await keepingDev(checkout))]);
}

const pnpm: Manager = {
  lockfiles: ["pnpm-lock.yaml"],
  read: readPnpmLockfile,
  reusesPackages: false,
  install: pnpmInstall,
  loosen: pnpmInstall,
  refresh: pnpmInstall,
};

const yarnClassic: Manager = {
  lockfiles: ["yarn.lock"],
  read: readYarnLockfile,
  reusesPackages: true,
  install: async (checkout) => run(checkout, "yarn", ["install", "--non-interactive", ...(await keepingDev(checkout))]),
  async loosen(checkout, edits) {
    // Yarn 1 takes the newest release for every new range, and has no command that says otherwise.
    const seed = (text: string, { name, version, range }: RangeEdit): string =>
      withYarnRequest(text, `${name}@${version}`, `${name}@${range}`);
    await editFile(join(checkout.workspaceRoot, "yarn.lock"), (text) => edits.reduce(seed, text));
    await this.install(checkout);
  },
  async refresh(checkout, names) {
    const args = ["upgrade", "--non-interactive", ...(await keepingDev(checkout)), ...names];
    await runManager(checkout, { file: "yarn", args, cwd: checkout.manifestFolder });
  },
};

/** In CI, Yarn refuses to change the lockfile unless told otherwise. */
const berry = (checkout: Checkout, ...args: string[]): Promise<unknown> =>
  run(checkout, "yarn", args, { YARN_ENABLE_IMMUTABLE_INSTALLS: "false" });

const yarnBerry: Manager = {
  lockfiles: ["yarn.lock"],
  read: readYarnLockfile,
  reusesPackages: true,
  install: (checkout) => berry(checkout, "install"),
  async loosen(checkout, edits) {
    for (const { name, version, range } of edits)
      await berry(checkout, "set", "resolution", `${name}@npm:${range}`, `npm:${version}`);
  },
  refresh: (checkout) => berry(checkout, "install"),
};

const bun: Manager = {
  lockfiles: ["bun.lock", "bun.lockb"],
  read: readBunLockfile,
  reusesPackages: false,
  install: (checkout) => run(checkout, "bun", ["install"]),
  loosen: (checkout) => run(checkout, "bun", ["install"]),
  refresh: (checkout) => run(checkout, "bun", ["install", "--force"]),
};

/** `undefined` for a manager that has no adapter, such as Rush. */
export async function managerOf({ project, workspaceRoot, processes }: Checkout): Promise<Manager | undefined> {
  if (await firstExisting(ancestorsOf(workspaceRoot).map((folder) => join(folder, "rush.json")))) return undefined;
  const detected = await detect({ cwd: workspaceRoot, stopDir: workspaceRoot });
  const chosen = project.runtime.options?.packagemanager;
  const fallback =
    project.runtime.name === "bun" ? "bun" : processes.env.PULUMI_PREFER_YARN === "true" ? "yarn" : "npm";
  const name = typeof chosen === "string" && chosen !== "auto" ? chosen : (detected?.agent ?? fallback);
  if (!name.startsWith("yarn")) return new Map(Object.entries({ npm, pnpm, bun })).get(name);
  const lockfile = await readIfPresent(join(workspaceRoot, "yarn.lock"));
  return detected?.agent === "yarn@berry" || lockfile?.includes("\n__metadata:") ? yarnBerry : yarnClassic;
}
