import { lstat, realpath, rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import { own } from "../core/json.js";
import type { Notice } from "../core/report.js";
import { dependencyOn, type Program } from "../project/program.js";
import { erase } from "../system/erase.js";
import { unlessMissing } from "../system/files.js";
import { digestOfListing, listFolder } from "../system/folder-listing.js";
import type { Processes } from "../system/processes.js";
import { SavedFolder } from "../system/saved-folder.js";
import type { Journal } from "./journal.js";
import type { FolderRecord, RunRecord } from "./record.js";
import type { StoredRun } from "./run-store.js";

type PackagesRecord = RunRecord["packages"];
type FolderLocation = Pick<FolderRecord, "path" | "behindLink">;

const PACKAGES_FOLDER = "packages";

/**
 * Restores the installed packages from the run's copy, which is exact, or else installs them again, which may not be.
 * `program` must have been read after the files were restored. An inexact restore returns a notice, whose kind is
 * `not-checked` if no difference is known.
 */
export async function restorePackages(program: Program, journal: Journal): Promise<Notice | undefined> {
  const { packages } = journal.record;
  let isExact = await putPackagesBack(program, journal);
  if (!isExact || installsOutsideSavedFolders(program, packages)) {
    await installAgain(program, packages);
    isExact = await putPackagesBack(program, journal);
  }
  await requireOldSdks(program, packages);
  return isExact ? undefined : describeInstall(program, packages);
}

/** Checks only the SDKs whose old version the project's files ask for again. */
async function requireOldSdks(program: Program, packages: PackagesRecord): Promise<void> {
  const dependencies = await program.dependencies();
  for (const [provider, version] of Object.entries(packages.installed)) {
    const dependency = dependencyOn(dependencies, provider);
    if (dependency?.installed === version || dependency?.version !== version) continue;
    throw new UpgradeError("command-failed", `After the install, the SDK of ${provider} is not back on ${version}.`);
  }
}

/**
 * True if the saved folders may not hold everything that an install writes. An install also builds generated SDKs in
 * their own folders, and some package managers keep all packages outside the project.
 */
function installsOutsideSavedFolders({ project }: Program, { versions }: PackagesRecord): boolean {
  return Boolean(project.packages) || Object.keys(versions).length === 0;
}

async function installAgain(program: Program, packages: PackagesRecord): Promise<void> {
  const absent = absentFolders(program, packages);
  const hadNothingInstalled = absent.length > 0 && absent.length >= program.installFolders().length;
  if (!hadNothingInstalled) await program.restorePackages(packages.versions);
  for (const folder of absent) await rm(folder, { recursive: true, force: true });
}

/** The install folders that did not exist before the run. A record could name any path, so others are ignored. */
function absentFolders(program: Program, { absent }: PackagesRecord): string[] {
  const paths = absent.map((path) => resolve(program.project.folder, path));
  return program.installFolders().filter((folder) => paths.includes(folder));
}

async function describeInstall(program: Program, packages: PackagesRecord): Promise<Notice | undefined> {
  const recorded = Object.entries(packages.versions);
  // Either nothing was installed before the run, or the runtime has no install folder and follows its files alone.
  if (recorded.length === 0 && absentFolders(program, packages).length === program.installFolders().length) {
    return undefined;
  }
  const installed = await program.installedPackages();
  const missed = recorded.filter(([name, version]) => own(installed, name) !== version).map((pair) => pair.join(" "));
  const versions = missed.length > 0 ? `These are not back: ${missed.join(", ")}.` : "The recorded versions are back.";
  const hasCopy = hasSavedPackages(program, packages);
  const why = hasCopy ? "they changed after the run, or its copy is damaged" : "the run has no copy of them";
  const message = `The packages were installed again, because ${why}. ${versions} Others, such as linked ones, may differ.`;
  return { kind: hasCopy || missed.length > 0 ? "recovery" : "not-checked", message };
}

function hasSavedPackages(program: Program, { folders }: PackagesRecord): boolean {
  return folders.some(({ path }) => program.installFolders().includes(resolve(program.project.folder, path)));
}

/**
 * Saves each folder that an install may write. If one is a link, both the link and its target are saved, because some
 * package managers replace the link and others follow it.
 */
export async function savePackages(program: Program, processes: Processes, directory: string): Promise<FolderRecord[]> {
  const folders: FolderRecord[] = [];
  for (const written of foldersThatInstallsWrite(program)) {
    for (const behindLink of [false, true]) {
      const location = { path: relative(program.project.folder, written), behindLink };
      const folder = await locate(program, location);
      if (!folder) continue;
      const listing = await savedAs(directory, location, folders.length).save(folder, processes);
      folders.push({ ...location, before: digestOfListing(listing) });
    }
  }
  return folders;
}

/**
 * Frees disk space after the install, by deleting the saved copies of the files that it did not change. It returns each
 * folder's new digest, and never rejects. A folder that cannot be read gets `null`, so that a rollback never takes its
 * content for what the run left.
 */
export async function prunePackages(program: Program, { directory, record }: StoredRun): Promise<(string | null)[]> {
  const digests: (string | null)[] = record.packages.folders.map(() => null);
  for (const [index, location] of record.packages.folders.entries()) {
    try {
      const folder = await locate(program, location);
      const saved = savedAs(directory, location, index);
      const before = await saved.listing(location.before);
      if (!before) continue;
      // Without `folder`, the install has replaced the link instead of following it, so its target is unchanged.
      const now = folder ? await listFolder(folder) : before;
      digests[index] = digestOfListing(now);
      await saved.keepOnlyChanged(before, now);
    } catch {
      // The whole copy is kept, which only costs disk space.
    }
  }
  return digests;
}

/** Restores the saved folders. True if there are any, and all of them are now as they were before the run. */
async function putPackagesBack(program: Program, journal: Journal): Promise<boolean> {
  const { packages } = journal.record;
  let isExact = hasSavedPackages(program, packages);
  for (const [index, recorded] of packages.folders.entries()) {
    if (!(await putFolderBack(program, journal, recorded, index))) isExact = false;
  }
  return isExact;
}

/** Restores a folder unless someone has changed it since the run. True if the run's changes are gone afterwards. */
async function putFolderBack(
  program: Program,
  journal: Journal,
  recorded: FolderRecord,
  index: number,
): Promise<boolean> {
  // The run did not change this link's target, and other projects that share it may have done so since.
  if (recorded.behindLink && recorded.after === recorded.before) return true;
  const folder = await locate(program, recorded);
  if (!folder) return false;
  const current = await listFolder(folder);
  const digest = digestOfListing(current);
  if (digest === recorded.before) return true;

  // Every install builds a generated SDK again, so its build folder holds nobody's work and can always be overwritten.
  const isBuildOutput = program.buildFolders().includes(folder);
  const isAsRunLeftIt = recorded.after === undefined || recorded.after === digest;
  if (!isBuildOutput && !isAsRunLeftIt) return false;
  const saved = savedAs(journal.directory, recorded, index);
  const original = await saved.listing(recorded.before);
  if (!original) return false;

  journal.apply({ name: "folder-restore-started", index });
  saved.putBack(folder, original, current);
  return digestOfListing(await listFolder(folder)) === recorded.before;
}

/** Deletes the saved packages. It never rejects, because a finished restore must not be reported as failed. */
export async function discardPackages({ directory }: StoredRun): Promise<void> {
  await erase([join(directory, PACKAGES_FOLDER)]).catch(() => {});
}

function savedAs(runDirectory: string, { path }: FolderLocation, index: number): SavedFolder {
  return new SavedFolder(join(runDirectory, PACKAGES_FOLDER, `${index + 1}`), path);
}

function foldersThatInstallsWrite(program: Program): string[] {
  return [...program.installFolders(), ...program.buildFolders()];
}

/** The path of a recorded folder. A record could name any path, so only folders that an install writes are found. */
async function locate(program: Program, { path, behindLink }: FolderLocation): Promise<string | undefined> {
  const folder = foldersThatInstallsWrite(program).find((each) => each === resolve(program.project.folder, path));
  if (!folder || !behindLink) return folder;
  const details = await unlessMissing(lstat(folder));
  return details?.isSymbolicLink() ? unlessMissing(realpath(folder)) : undefined;
}
