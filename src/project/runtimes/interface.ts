import { type UpgradeError, usageError } from "../../core/errors.js";
import type { Notice, Target } from "../../core/report.js";
import type { PulumiCli } from "../../pulumi/cli.js";
import type { ChildCommand, Output, Processes } from "../../system/processes.js";
import type { Project } from "../project.js";

export interface RuntimeTools {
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
export interface Checkout extends Folders, RuntimeTools {
  project: Project;
  /** Set in a copy, which holds each file at its own absolute path below this folder. */
  copyRoot?: string;
  /** Set in a restore: what was installed before the run. */
  earlierPackages?: InstalledPackages;
}

/** A provider's SDK, as the manifest declares it. */
export interface Dependency {
  provider: string;
  /** The SDK's name for the package manager. */
  packageName: string;
  /** The file that declares the SDK. */
  file: string;
  /** The version that the project's files ask for. That is the lockfile's, if the manifest allows it. */
  version?: string;
  /** The manifest and the lockfile agree on `version`. */
  settled: boolean;
  installed?: string;
  /** A Terraform provider that runs through Pulumi's `terraform-provider` plugin. It is set for YAML programs only. */
  isBridged?: boolean;
  /** A package of components that has no plugin, and depends on a provider's SDK. `provider` is its name without a scope. */
  isLibrary?: boolean;
}

export interface VersionChange {
  dependency: Dependency;
  version: string;
}

/** The installed version of each package, by name. It is plain data, so that a run's record can hold it. */
export type InstalledPackages = Record<string, string>;

/** How a copy of the project gets its installed packages. */
export interface PackagesForCopy {
  /** Paths that are copied even if they lie outside the repository. */
  added: readonly string[];
  /** Paths that are not copied, because `prepare` or an install makes them anew. */
  omitted: readonly string[];
  /** Readies the fresh copy, and changes whatever would lead an install back to the original. */
  prepare(copy: Checkout): Promise<void>;
}

/** How one kind of project keeps its dependencies. Each implementation has a folder beside this file. */
export interface Runtime {
  locate(project: Project): Promise<Folders>;

  /** The providers' SDKs that the project declares. This only reads, and so does any process that it starts. */
  dependencies(checkout: Checkout): Promise<Dependency[]>;

  /** Every file that `setVersions` or `install` can write, make or remove, apart from the installed packages. */
  files(checkout: Checkout): Promise<string[]>;

  /** Where `install` puts packages. */
  installFolders(checkout: Checkout): string[];

  /** The folders that `install` builds within the project's generated SDKs. */
  buildFolders?(checkout: Checkout): string[];

  /** Edits the manifest and has the lockfile rewritten to pin the versions. It may install on the way. */
  setVersions(checkout: Checkout, changes: readonly VersionChange[]): Promise<Notice[]>;

  /** Makes the installed packages match the files. */
  install(checkout: Checkout): Promise<void>;

  /** Whether `install` runs scripts of the project's own, which may build from its source. */
  hasInstallScripts?(checkout: Checkout): Promise<boolean>;

  /** Empty for a runtime whose files alone decide which packages the program runs with. */
  installedPackages(checkout: Checkout): Promise<InstalledPackages>;

  /**
   * Installs the earlier packages again, once the files are restored. A plain install is not enough: the files may
   * allow several versions, and the earlier packages may not have matched them.
   */
  restorePackages(checkout: Checkout, packages: InstalledPackages): Promise<void>;

  /** For a runtime whose installed packages need more than a plain copy. */
  packagesForCopy?(checkout: Checkout, targets: readonly Target[]): Promise<PackagesForCopy>;

  /** The releases of a provider in the registry that this project installs from. Throws if it cannot be reached. */
  published(checkout: Checkout, provider: string, dependency: Dependency | undefined): Promise<string[]>;
}

/** The folders of a project that is in no workspace and has no local packages. */
export function foldersAt(folder: string): Folders {
  return { manifestFolder: folder, workspaceRoot: folder, localPackages: [] };
}

/**
 * These managers hard-link packages to their store unless told otherwise. A copy would then share files with the
 * original, and a write in the copy would change both.
 */
const WITHOUT_HARD_LINKS = new Map<string, Partial<ChildCommand>>([
  ["pnpm", { args: ["--config.package-import-method=clone-or-copy", "--config.enable-global-virtual-store=false"] }],
  ["bun", { args: ["--backend=copyfile"] }],
  ["uv", { env: { UV_LINK_MODE: "copy" } }],
  ["yarn", { env: { YARN_NM_MODE: "classic" } }],
]);

/** Runs a package manager, and retries after a transient network fault. The command must be safe to repeat. */
export function runManager({ processes, copyRoot }: Checkout, command: ChildCommand): Promise<Output> {
  const extra = copyRoot ? WITHOUT_HARD_LINKS.get(command.file) : undefined;
  const args = [...command.args, ...(extra?.args ?? [])];
  const env = { ...command.env, ...extra?.env };
  return processes.retry(() => processes.run({ ...command, args, env }));
}

/**
 * The error for a dependency that only the user can move. Once that is on the target, the next run has nothing to edit.
 */
export function cannotEdit({ dependency, version }: VersionChange, why: string, how?: string): UpgradeError {
  return usageError(
    `${dependency.file}: ${dependency.packageName} ${why}, which upgrade-stack cannot edit.`,
    `Move it to ${version} yourself${how ? ` (${how})` : ""} and install, then run again.`,
  );
}
