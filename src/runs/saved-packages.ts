import { lstat, realpath, rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import { own } from "../core/json.js";
import type { Notice } from "../core/report.js";
import { dependencyOn, type Program } from "../project/program.js";
import { erase } from "../system/erase.js";
import { unlessMissing } from "../system/files.js";
import { digestOfListing, listFolder } from "../system/folder-listing.js";
import { SavedFolder } from "../system/saved-folder.js";
import type { Journal } from "./journal.js";
import type { FolderRecord, RunRecord } from "./record.js";
import type { StoredRun } from "./run-store.js";

type Packages = RunRecord["packages"];

/**
 * Puts the saved packages back, which is exact, or else installs them again, which need not be. `program` must know the
 * restored files. Unless all was read back as it began, the result is a notice: `not-checked` if no difference is known.
 */
export async function restorePackages(program: Program, journal: Journal): Promise<Notice | undefined> {
  const { packages } = journal.record;
  const putBack = (): Promise<boolean> => putPackagesBack(program, journal);
  let isExact = await putBack();
  if (!isExact || isInstalledElsewhere(program, packages)) {
    await installAgain(program, packages);
    isExact = await putBack();
  }

  const dependencies = await program.dependencies();
  for (const [provider, version] of Object.entries(packages.installed)) {
    const dependency = dependencyOn(dependencies, provider);
    if (dependency?.installed === version || dependency?.version !== version) continue;
    throw new UpgradeError("command-failed", `After the install, the SDK of ${provider} is not back on ${version}.`);
  }
  return isExact ? undefined : describeInstall(program, packages);
}

/** An install also builds generated SDKs where they lie, and some managers keep no package in the folders at all. */
function isInstalledElsewhere({ project }: Program, { versions }: Packages): boolean {
  return Boolean(project.packages) || Object.keys(versions).length === 0;
}

async function installAgain(program: Program, packages: Packages): Promise<void> {
  const absent = absentFolders(program, packages);
  if (absent.length === 0 || absent.length < program.installFolders().length)
    await program.restorePackages(packages.versions);
  for (const folder of absent) await rm(folder, { recursive: true, force: true });
}

/** The record may come from elsewhere, so only the project's own folders count. */
function absentFolders(program: Program, { absent }: Packages): string[] {
  const paths = absent.map((path) => resolve(program.project.folder, path));
  return program.installFolders().filter((folder) => paths.includes(folder));
}

async function describeInstall(program: Program, packages: Packages): Promise<Notice | undefined> {
  const earlier = Object.entries(packages.versions);
  // Nothing was installed, or the files alone decide what the program runs with.
  if (earlier.length === 0 && absentFolders(program, packages).length === program.installFolders().length)
    return undefined;
  const now = await program.installedPackages();
  const missed = earlier.filter(([name, version]) => own(now, name) !== version).map((pair) => pair.join(" "));
  const versions = missed.length > 0 ? `These are not back: ${missed.join(", ")}.` : "The recorded versions are back.";
  const hasCopy = hasSavedPackages(program, packages);
  const why = hasCopy ? "they changed after the run, or its copy is damaged" : "the run has no copy of them";
  const message = `The packages were installed again, because ${why}. ${versions} Others, such as linked ones, may differ.`;
  return { kind: hasCopy || missed.length > 0 ? "recovery" : "not-checked", message };
}

function hasSavedPackages(program: Program, { folders }: Packages): boolean {
  return folders.some(({ path }) => program.installFolders().includes(resolve(program.project.folder, path)));
}

const PACKAGES_FOLDER = "packages";

/** Saves each folder that an install may write. Where one is a link, some managers replace it and some follow it. */
export async function savePackages(program: Program, directory: string): Promise<FolderRecord[]> {
  const folders: FolderRecord[] = [];
  for (const written of foldersThatInstallsWrite(program)) {
    for (const behindLink of [false, true]) {
      const place = { path: relative(program.project.folder, written), behindLink };
      const folder = await locate(program, place);
      if (!folder) continue;
      const listing = await savedAs(directory, place, folders.length).save(folder, program.checkout.processes);
      folders.push({ ...place, before: digestOfListing(listing) });
    }
  }
  return folders;
}

/**
 * After the install: frees the disk of all that it left alone, and returns the digest of each folder. It never rejects.
 * A folder that cannot be read gets `null`, and so is never taken for the run's own.
 */
export async function prunePackages(program: Program, { directory, record }: StoredRun): Promise<(string | null)[]> {
  const digests: (string | null)[] = record.packages.folders.map(() => null);
  for (const [index, place] of record.packages.folders.entries()) {
    try {
      const [folder, saved] = [await locate(program, place), savedAs(directory, place, index)];
      const before = await saved.listing(place.before);
      if (!before) continue;
      // A link that was replaced has not been followed.
      const now = folder ? await listFolder(folder) : before;
      digests[index] = digestOfListing(now);
      await saved.keepOnlyChanged(before, now);
    } catch {
      // The whole copy stays.
    }
  }
  return digests;
}

/** Puts back each folder that is as the run left it. True if all of them, read back, are as they began. */
async function putPackagesBack(program: Program, journal: Journal): Promise<boolean> {
  const { packages } = journal.record;
  let isExact = hasSavedPackages(program, packages);
  for (const [index, place] of packages.folders.entries()) {
    // Other projects may share what lies behind a link, and have changed it since.
    if (place.behindLink && place.after === place.before) continue;
    const [folder, saved] = [await locate(program, place), savedAs(journal.directory, place, index)];
    const now = folder === undefined ? undefined : await listFolder(folder);
    const digest = now && digestOfListing(now);
    if (digest === place.before) continue;
    // Each install builds an SDK anew, so what it holds now is nobody's work.
    const isBuilt = folder !== undefined && program.buildFolders().includes(folder);
    const isRunsOwn = isBuilt || place.after === undefined || place.after === digest;
    const before = isRunsOwn && (await saved.listing(place.before));
    if (folder && now && before) {
      journal.apply({ name: "folder-restore-started", index });
      saved.putBack(folder, before, now);
      if (digestOfListing(await listFolder(folder)) === place.before) continue;
    }
    isExact = false;
  }
  return isExact;
}

/** It never rejects, since a finished restore must not be reported as failed. */
export async function discardPackages({ directory }: StoredRun): Promise<void> {
  await erase([join(directory, PACKAGES_FOLDER)]).catch(() => {});
}

type Place = Pick<FolderRecord, "path" | "behindLink">;

function savedAs(runDirectory: string, { path }: Place, index: number): SavedFolder {
  return new SavedFolder(join(runDirectory, PACKAGES_FOLDER, `${index + 1}`), path);
}

function foldersThatInstallsWrite(program: Program): string[] {
  return [...program.installFolders(), ...program.buildFolders()];
}

/** The record may come from elsewhere, so only the project's own folders are found. */
async function locate(program: Program, { path, behindLink }: Place): Promise<string | undefined> {
  const folder = foldersThatInstallsWrite(program).find((each) => each === resolve(program.project.folder, path));
  if (!folder || !behindLink) return folder;
  return (await unlessMissing(lstat(folder)))?.isSymbolicLink() ? unlessMissing(realpath(folder)) : undefined;
}
