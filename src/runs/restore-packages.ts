import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import { own } from "../core/json.js";
import type { Notice } from "../core/report.js";
import { dependencyOn, type Program } from "../project/program.js";
import type { Journal } from "./journal.js";
import type { RunRecord } from "./record.js";
import { putPackagesBack } from "./saved-packages.js";

type Packages = RunRecord["packages"];

/**
 * Puts the saved packages back, which is exact, or else installs them again, which need not be. `program` must know the
 * restored files. Unless all was read back as it began, the result is a notice: `not-checked` if no difference is known.
 */
export async function restorePackages(program: Program, journal: Journal): Promise<Notice | undefined> {
  const { packages } = journal.record;
  const putBack = (): Promise<boolean> => putPackagesBack(program, journal, () => journal.trySave());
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
  const notice = isExact ? undefined : await describeInstall(program, packages);
  packages.touched = false;
  return notice;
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
  const hasCopy = packages.folders.length > 0;
  const why = hasCopy ? "they changed after the run, or its copy is damaged" : "the run has no copy of them";
  const message = `The packages were installed again, because ${why}. ${versions} Others, such as linked ones, may differ.`;
  return { kind: hasCopy || missed.length > 0 ? "recovery" : "not-checked", message };
}
