import { type UpgradeError, usageError } from "../../core/errors.js";
import type { Notice, Target } from "../../core/report.js";
import type { PulumiCli } from "../../pulumi/cli.js";
import type { ChildCommand, Output, Processes } from "../../system/processes.js";
import type { Project } from "../project.js";

export interface Tools {
  processes: Processes;
  pulumi: PulumiCli;
}

export interface Folders {
  /** Holds the manifest that declares the program's dependencies. */
  manifestFolder: string;
  /** Holds the lockfile. It is above the manifest when several packages share one. */
  workspaceRoot: string;
  /** Other packages that an install builds from source: the workspace's members, and dependencies given by path. */
  localPackages: string[];
}

/** A project on disk: the user's own, or a rehearsal's copy. */
export interface Checkout extends Folders, Tools {
  project: Project;
  /** Set in a copy, which holds each file at its own absolute path below this folder. */
  copyRoot?: string;
  /** Set in a restore: what was installed before the run. */
  earlierPackages?: InstalledPackages;
}

/** A provider's SDK, as the manifest declares it. */
export interface Dependency {
  provider: string;
  /** As the package manager knows it. */
  packageName: string;
  /** The file that declares it. */
  file: string;
  /** The version that the project's files ask for: the lockfile's if that suits the manifest. */
  version?: string;
  /** The manifest and the lockfile agree on `version`. */
  settled: boolean;
  installed?: string;
  /** It is a Terraform provider behind the bridge. Only a YAML program's files always tell. */
  isBridged?: boolean;
}

export interface VersionChange {
  dependency: Dependency;
  version: string;
}

/** Package name to installed version. It is plain data, for a journal to keep. */
export type InstalledPackages = Record<string, string>;

/** How a copy of the project comes by its installed packages. */
export interface PackagesForCopy {
  /** Paths that are copied wherever they lie. */
  added: readonly string[];
  /** Paths that `prepare` or an install makes anew. */
  omitted: readonly string[];
  /** Readies the fresh copy, and cuts whatever would lead an install back. */
  prepare(copy: Checkout): Promise<void>;
}

/** How one kind of project keeps its dependencies. Each has a folder here. */
export interface Runtime {
  locate(project: Project): Promise<Folders>;

  /** Starts no process that writes. */
  dependencies(checkout: Checkout): Promise<Dependency[]>;

  /** Every file that `setVersions` or `install` can write, make or remove, apart from the installed packages. */
  files(checkout: Checkout): Promise<string[]>;

  /** Where `install` puts packages. */
  installFolders(checkout: Checkout): string[];
  buildFolders?(checkout: Checkout): string[];

  /** Edits the manifest and has the lockfile rewritten to pin the versions. It may install on the way. */
  setVersions(checkout: Checkout, changes: readonly VersionChange[]): Promise<Notice[]>;

  /** Makes the installed packages match the files. */
  install(checkout: Checkout): Promise<void>;

  /** Empty where the files alone decide what the program runs with. */
  installedPackages(checkout: Checkout): Promise<InstalledPackages>;

  /** Returns to earlier packages, once the files are back. Those may leave a choice, or may not have been followed. */
  restorePackages(checkout: Checkout, packages: InstalledPackages): Promise<void>;

  /** For a runtime whose installed packages need more than a plain copy. */
  packagesForCopy?(checkout: Checkout, targets: readonly Target[]): Promise<PackagesForCopy>;

  /** The releases of a provider in the registry that this project installs from. Throws if it cannot be reached. */
  published(checkout: Checkout, provider: string, dependency: Dependency | undefined): Promise<string[]>;
}

/** The folders of a project that shares nothing. */
export function foldersAt(folder: string): Folders {
  return { manifestFolder: folder, workspaceRoot: folder, localPackages: [] };
}

/** These managers would hard-link a copy's packages to their store, and so to the original's, which a write would change. */
const WITHOUT_HARD_LINKS = new Map<string, Partial<ChildCommand>>([
  ["pnpm", { args: ["--config.package-import-method=clone-or-copy", "--config.enable-global-virtual-store=false"] }],
  ["bun", { args: ["--backend=copyfile"] }],
  ["uv", { env: { UV_LINK_MODE: "copy" } }],
  ["yarn", { env: { YARN_NM_MODE: "classic" } }],
]);

/** Runs a package manager, again after a passing network fault. Every such command can be repeated. */
export function runManager({ processes, copyRoot }: Checkout, command: ChildCommand): Promise<Output> {
  const { args = [], env } = (copyRoot && WITHOUT_HARD_LINKS.get(command.file)) || {};
  const whole = { ...command, args: [...command.args, ...args], env: { ...command.env, ...env } };
  return processes.retry(() => processes.run(whole));
}

/** The refusal of a declaration that only the user can move. Once it is on the target, nothing needs editing. */
export function cannotEdit({ dependency, version }: VersionChange, why: string, how?: string): UpgradeError {
  return usageError(
    `${dependency.file}: ${dependency.packageName} ${why}, which upgrade-stack cannot edit.`,
    `Move it to ${version} yourself${how ? ` (${how})` : ""} and install, then run again.`,
  );
}
