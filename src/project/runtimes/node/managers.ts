import { join } from "node:path";
import { detect } from "package-manager-detector/detect";
import { ancestorsOf, exists, firstExisting, readIfPresent } from "../../../system/files.js";
import type { Environment } from "../../../system/processes.js";
import { editFile } from "../../text-edit.js";
import { runManager, type Site } from "../interface.js";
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
export interface Bump {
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
  install(site: Site): Promise<unknown>;
  /** Records the final ranges in a lockfile that was made for exact ones, and keeps the versions. */
  loosen(site: Site, bumps: readonly Bump[]): Promise<unknown>;
  /** Takes up the new contents of packages that are given by path. */
  refresh(site: Site, names: readonly string[]): Promise<unknown>;
}

function run(site: Site, file: string, args: readonly string[], env?: Environment): Promise<unknown> {
  return runManager(site, { file, args, cwd: site.workspaceRoot, env });
}

export async function npmInstall(site: Site, ...args: string[]): Promise<unknown> {
  await dropFalseRecord(site);
  const included = (await installedKinds(site)).map((kind) => `--include=${kind}`);
  return run(site, "npm", ["install", "--no-audit", "--no-fund", ...included, ...args]);
}

/** For pnpm and Yarn 1. */
async function keepingDev(site: Site): Promise<string[]> {
  return (await installedKinds(site)).includes("dev") ? ["--production=false"] : [];
}

export const npm: Manager = {
  lockfiles: ["npm-shrinkwrap.json", "package-lock.json"],
  read: readNpmLockfile,
  reusesPackages: true,
  install: (site) => npmInstall(site),
  loosen: (site) => npmInstall(site, "--package-lock-only", "--ignore-scripts"),
  refresh: (site) => npmInstall(site),
};

async function pnpmInstall(site: Site): Promise<unknown> {
  // Below a workspace that it is no member of, pnpm would install that workspace.
  const scope = (await exists(join(site.workspaceRoot, PNPM_WORKSPACE))) ? [] : ["--ignore-workspace"];
  const flags = ["--no-frozen-lockfile", "--config.confirm-modules-purge=false", ...scope, ...(await keepingDev(site))];
  return run(site, "pnpm", ["install", ...flags]);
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
  install: async (site) => run(site, "yarn", ["install", "--non-interactive", ...(await keepingDev(site))]),
  async loosen(site, bumps) {
    // Yarn 1 takes the newest release for every new range, and has no command that says otherwise.
    const seed = (text: string, { name, version, range }: Bump): string =>
      withYarnRequest(text, `${name}@${version}`, `${name}@${range}`);
    await editFile(join(site.workspaceRoot, "yarn.lock"), (text) => bumps.reduce(seed, text));
    await this.install(site);
  },
  async refresh(site, names) {
    const args = ["upgrade", "--non-interactive", ...(await keepingDev(site)), ...names];
    await runManager(site, { file: "yarn", args, cwd: site.manifestFolder });
  },
};

/** In CI, Yarn refuses to change the lockfile unless told otherwise. */
const berry = (site: Site, ...args: string[]): Promise<unknown> =>
  run(site, "yarn", args, { YARN_ENABLE_IMMUTABLE_INSTALLS: "false" });

const yarnBerry: Manager = {
  lockfiles: ["yarn.lock"],
  read: readYarnLockfile,
  reusesPackages: true,
  install: (site) => berry(site, "install"),
  async loosen(site, bumps) {
    for (const { name, version, range } of bumps)
      await berry(site, "set", "resolution", `${name}@npm:${range}`, `npm:${version}`);
  },
  refresh: (site) => berry(site, "install"),
};

const bun: Manager = {
  lockfiles: ["bun.lock", "bun.lockb"],
  read: readBunLockfile,
  reusesPackages: false,
  install: (site) => run(site, "bun", ["install"]),
  loosen: (site) => run(site, "bun", ["install"]),
  refresh: (site) => run(site, "bun", ["install", "--force"]),
};

/** `undefined` for a manager that has no adapter, such as Rush. */
export async function managerOf({ project, workspaceRoot, processes }: Site): Promise<Manager | undefined> {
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
