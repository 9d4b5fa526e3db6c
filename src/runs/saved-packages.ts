import { lstat, realpath } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import type { Program } from "../project/program.js";
import { erase } from "../system/erase.js";
import { unlessMissing } from "../system/files.js";
import { digestOfListing, listFolder } from "../system/folder-listing.js";
import { SavedFolder } from "../system/saved-folder.js";
import type { FolderRecord } from "./record.js";
import type { StoredRun } from "./run-store.js";

const PACKAGES_FOLDER = "packages";

/** Saves each folder that an install may write. Where one is a link, some managers replace it and some follow it. */
export async function savePackages(program: Program, run: StoredRun): Promise<void> {
  const { folders } = run.record.packages;
  for (const installFolder of program.installFolders()) {
    for (const behindLink of [false, true]) {
      const record = { path: relative(program.project.folder, installFolder), behindLink, before: "" };
      const folder = await locate(program, record);
      if (!folder) continue;
      folders.push(record);
      record.before = digestOfListing(await savedAs(run, record).save(folder, program.checkout.processes));
    }
  }
}

/**
 * After the install: frees the disk of all that it left alone, and returns what each folder holds now. It never
 * rejects. A folder that cannot be read gets `null`, and so is never taken for the run's own.
 */
export async function prunePackages(program: Program, run: StoredRun): Promise<Map<FolderRecord, string | null>> {
  const digests = new Map<FolderRecord, string | null>();
  for (const record of run.record.packages.folders) {
    digests.set(record, null);
    try {
      const [folder, saved] = [await locate(program, record), savedAs(run, record)];
      const before = await saved.listing(record.before);
      if (!before) continue;
      // A link that was replaced has not been followed.
      const now = folder ? await listFolder(folder) : before;
      digests.set(record, digestOfListing(now));
      await saved.keepOnlyChanged(before, now);
    } catch {
      // The whole copy stays.
    }
  }
  return digests;
}

/** Puts back each folder that is as the run left it. True if all of them, read back, are as they began. */
export async function putPackagesBack(program: Program, run: StoredRun, saveRecord: () => void): Promise<boolean> {
  let isExact = run.record.packages.folders.length > 0;
  for (const record of run.record.packages.folders) {
    // Other projects may share what lies behind a link, and have changed it since.
    if (record.behindLink && record.after === record.before) continue;
    const [folder, saved] = [await locate(program, record), savedAs(run, record)];
    const now = folder === undefined ? undefined : await listFolder(folder);
    const digest = now && digestOfListing(now);
    if (digest === record.before) continue;
    const before = (record.after === undefined || record.after === digest) && (await saved.listing(record.before));
    if (folder && now && before) {
      record.after = undefined;
      saveRecord();
      saved.putBack(folder, before, now);
      if (digestOfListing(await listFolder(folder)) === record.before) continue;
    }
    isExact = false;
  }
  return isExact;
}

/** It never rejects, since a finished restore must not be reported as failed. */
export async function discardPackages({ directory }: StoredRun): Promise<void> {
  await erase([join(directory, PACKAGES_FOLDER)]).catch(() => {});
}

function savedAs({ directory, record: { packages } }: StoredRun, record: FolderRecord): SavedFolder {
  return new SavedFolder(join(directory, PACKAGES_FOLDER, `${packages.folders.indexOf(record) + 1}`), record.path);
}

/** The record may come from elsewhere, so only the project's own folders are found. */
async function locate(program: Program, { path, behindLink }: FolderRecord): Promise<string | undefined> {
  const folder = program.installFolders().find((each) => each === resolve(program.project.folder, path));
  if (!folder || !behindLink) return folder;
  return (await unlessMissing(lstat(folder)))?.isSymbolicLink() ? unlessMissing(realpath(folder)) : undefined;
}
