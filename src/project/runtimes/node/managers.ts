import { join } from "node:path";
import { detect } from "package-manager-detector/detect";
import { isDiskFull, UpgradeError } from "../../../core/errors.js";
import { exists, findUpwards, readIfPresent } from "../../../system/files.js";
import type { Environment, Output } from "../../../system/processes.js";
import { editFile } from "../../text-edit.js";
import { type Checkout, runManager } from "../interface.js";
import { installedKinds, removeHiddenLockfileIfWrong } from "./installed.js";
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
  /** The names of its lockfiles, in the order in which the manager prefers them. */
  lockfiles: readonly string[];
  read: LockfileReader;
  /**
   * False if node_modules records its own path. A copy of the project then installs afresh from the manager's store.
   */
  reusesPackages: boolean;
  /** Installs, and brings the lockfile in line with the manifests. */
  install(checkout: Checkout): Promise<unknown>;
  /** Records the final ranges in a lockfile that was made for exact ones, and keeps the versions. */
  loosen(checkout: Checkout, edits: readonly RangeEdit[]): Promise<unknown>;
  /** Updates the lockfile and the install to the new contents of packages that are given by path. */
  refresh(checkout: Checkout, names: readonly string[]): Promise<unknown>;
}

function run(checkout: Checkout, file: string, args: readonly string[], env?: Environment): Promise<Output> {
  return runManager(checkout, { file, args, cwd: checkout.workspaceRoot, env });
}

/** Returns what npm has printed. */
export async function npmInstall(checkout: Checkout, ...args: string[]): Promise<string> {
  await removeHiddenLockfileIfWrong(checkout);
  const included = (await installedKinds(checkout)).map((kind) => `--include=${kind}`);
  const flags = ["--no-audit", "--no-fund", "--loglevel=warn", ...included];
  const { stdout, stderr } = await run(checkout, "npm", ["install", ...flags, ...args]);
  // npm only warns of a file that it had no room to unpack, and leaves it cut short.
  const unpackWarnings = stderr.split("\n").filter((line) => line.includes("TAR_ENTRY_ERROR"));
  if (unpackWarnings.some((message) => isDiskFull({ message }))) {
    throw new UpgradeError("command-failed", "`npm install` left a package incomplete: no space left on device.");
  }
  return stdout;
}

/** The flags that keep pnpm and Yarn 1 from removing development dependencies that are installed. */
async function flagsToKeepDev(checkout: Checkout): Promise<string[]> {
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
  // If the project lies below a workspace that it is no member of, pnpm would install that workspace instead.
  const scope = (await exists(join(checkout.workspaceRoot, PNPM_WORKSPACE))) ? [] : ["--ignore-workspace"];
  const flags = ["--no-frozen-lockfile", "--config.confirm-modules-purge=false", ...scope];
  return run(checkout, "pnpm", ["install", ...flags, ...(await flagsToKeepDev(checkout))]);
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
  install: async (checkout) =>
    run(checkout, "yarn", ["install", "--non-interactive", ...(await flagsToKeepDev(checkout))]),
  async loosen(checkout, edits) {
    // Yarn 1 takes the newest release for every range that its lockfile lacks, so the ranges are written there first.
    const addRange = (text: string, { name, version, range }: RangeEdit): string =>
      withYarnRequest(text, `${name}@${version}`, `${name}@${range}`);
    await editFile(join(checkout.workspaceRoot, "yarn.lock"), (text) => edits.reduce(addRange, text));
    await this.install(checkout);
  },
  async refresh(checkout, names) {
    const args = ["upgrade", "--non-interactive", ...(await flagsToKeepDev(checkout)), ...names];
    await runManager(checkout, { file: "yarn", args, cwd: checkout.manifestFolder });
  },
};

/** In CI, Yarn refuses to change the lockfile unless told otherwise. */
function runBerry(checkout: Checkout, ...args: string[]): Promise<unknown> {
  return run(checkout, "yarn", args, { YARN_ENABLE_IMMUTABLE_INSTALLS: "false" });
}

const yarnBerry: Manager = {
  lockfiles: ["yarn.lock"],
  read: readYarnLockfile,
  reusesPackages: true,
  install: (checkout) => runBerry(checkout, "install"),
  async loosen(checkout, edits) {
    for (const { name, version, range } of edits) {
      await runBerry(checkout, "set", "resolution", `${name}@npm:${range}`, `npm:${version}`);
    }
  },
  refresh: (checkout) => runBerry(checkout, "install"),
};

const bun: Manager = {
  lockfiles: ["bun.lock", "bun.lockb"],
  read: readBunLockfile,
  reusesPackages: false,
  install: (checkout) => run(checkout, "bun", ["install"]),
  loosen: (checkout) => run(checkout, "bun", ["install"]),
  refresh: (checkout) => run(checkout, "bun", ["install", "--force"]),
};

const MANAGERS_BUT_YARN = new Map(Object.entries({ npm, pnpm, bun }));

/** Returns `undefined` for a manager that is not supported here, such as Rush. */
export async function managerOf(checkout: Checkout): Promise<Manager | undefined> {
  const { workspaceRoot } = checkout;
  if (await findUpwards(workspaceRoot, ["rush.json"])) return undefined;
  const detected = (await detect({ cwd: workspaceRoot, stopDir: workspaceRoot }))?.agent;
  const name = chosenManager(checkout) ?? detected ?? defaultManager(checkout);
  if (!name.startsWith("yarn")) return MANAGERS_BUT_YARN.get(name);

  const lockfile = await readIfPresent(join(workspaceRoot, "yarn.lock"));
  const isBerry = detected === "yarn@berry" || lockfile?.includes("\n__metadata:");
  return isBerry ? yarnBerry : yarnClassic;
}

function chosenManager({ project }: Checkout): string | undefined {
  const option = project.runtime.options?.packagemanager;
  return typeof option === "string" && option !== "auto" ? option : undefined;
}

function defaultManager({ project, processes }: Checkout): string {
  if (project.runtime.name === "bun") return "bun";
  return processes.env.PULUMI_PREFER_YARN === "true" ? "yarn" : "npm";
}
