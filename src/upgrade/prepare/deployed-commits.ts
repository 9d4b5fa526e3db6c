// Finds the git commit that a stack was deployed from.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import semver from "semver";
import { unlessInterrupted } from "../../core/errors.js";
import type { DeployedCommit } from "../../core/gate/observations.js";
import type { Bump } from "../../core/path/hops.js";
import { useOf } from "../../core/state/providers.js";
import { askGit } from "../../project/git.js";
import { dependencyOn, Program } from "../../project/program.js";
import { readProject } from "../../project/project.js";
import type { Dependency } from "../../project/runtimes/interface.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { Scratch } from "../../system/scratch-folder.js";

/** How many edits of the manifest the search goes back. */
const MAX_MANIFESTS = 30;

/** Returns the likeliest commits: the one that Pulumi has recorded, then the newest whose manifest has the state's versions. */
export async function deployedCommits(
  program: Program,
  scratch: Scratch,
  stack: ExportedStack,
  bumps: readonly Bump[],
): Promise<DeployedCommit[]> {
  const head = program.inline ? undefined : await commitId(program, "HEAD");
  if (!head) return [];
  const recorded = await recordedCommit(program, stack);
  const commits = recorded ? [recorded] : [];
  for (const id of [head, ...(await commitsBeforeManifestEdits(program))]) {
    const dependencies = await dependenciesAt(program, scratch, id);
    if (!hasDeployedVersions(dependencies, stack, bumps)) continue;
    if (id !== recorded?.id) commits.push({ id, evidence: "manifest" });
    break;
  }
  return commits;
}

/** The parent of each commit that edits a manifest, newest first. Each is the last commit with an earlier manifest. */
async function commitsBeforeManifestEdits(program: Program): Promise<string[]> {
  const files = (await manifestFiles(program)).map((file) => relative(program.project.folder, file));
  const log = ["log", "--first-parent", `--max-count=${MAX_MANIFESTS}`, "--format=%P", "--", ...files];
  const parentLines = (await askGit(program.checkout, "--literal-pathspecs", ...log)) ?? "";
  const firstParents = parentLines.split("\n").map((line) => line.replace(/ .*/, ""));
  return firstParents.filter((id) => id !== "");
}

/** The version of a package in the commit that Pulumi has recorded. */
export async function deployedVersion(
  program: Program,
  scratch: Scratch,
  stack: ExportedStack,
  name: string,
): Promise<string | undefined> {
  const commit = program.inline ? undefined : await recordedCommit(program, stack);
  return commit && dependencyOn(await dependenciesAt(program, scratch, commit.id), name)?.version;
}

async function recordedCommit(program: Program, { store }: ExportedStack): Promise<DeployedCommit | undefined> {
  const updates = await store.history().catch(unlessInterrupted(() => []));
  const lastDeployment = updates.find(({ kind, result }) => kind === "update" && result === "succeeded");
  const environment = lastDeployment?.environment;
  if (!environment?.["git.head"]) return undefined;
  // A shallow clone may lack that commit.
  const id = await commitId(program, environment["git.head"]);
  if (!id) return undefined;
  return { id, evidence: environment["git.dirty"] === "true" ? "history-with-edits" : "history" };
}

async function commitId({ checkout }: Program, ref: string): Promise<string | undefined> {
  return (await askGit(checkout, "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`))?.trim();
}

/** Whether a commit declares at least one of the bumps' providers, and each that it declares on the deployed version. */
function hasDeployedVersions(
  dependencies: readonly Dependency[],
  stack: ExportedStack,
  bumps: readonly Bump[],
): boolean {
  const declared = bumps.filter(({ plugin }) => dependencyOn(dependencies, plugin.name));
  return declared.length > 0 && declared.every((bump) => isDeployedVersion(dependencies, stack, bump));
}

function isDeployedVersion(dependencies: readonly Dependency[], { state }: ExportedStack, bump: Bump): boolean {
  const { plugin, from, to } = bump;
  const { version, settled } = dependencyOn(dependencies, plugin.name) ?? {};
  if (!version) return false;
  const versionsInState = useOf(state, plugin.name)?.versions;
  // For a package with only components, the state has no version, and `from` is the target if none was found elsewhere.
  if (from === to) return versionsInState !== undefined || version !== to;
  if (version === from) return true;
  if (version !== to && versionsInState?.includes(version)) return true;
  // Without a lockfile, a commit has only the lower bound of a range.
  return !settled && semver.major(version) === semver.major(from) && semver.lt(version, from);
}

/** The project file, the manifests and the lockfile, without any generated SDK. */
async function manifestFiles(program: Program): Promise<string[]> {
  const { project, manifestFolder, workspaceRoot } = program.checkout;
  const folders = [project.folder, project.programFolder, manifestFolder, workspaceRoot];
  const files = (await program.files()).filter((file) => folders.includes(dirname(file)));
  const declaring = (await program.dependencies()).map(({ file }) => file);
  return [...new Set([project.file, ...declaring, ...files])];
}

/** Copies a commit's manifests into an empty folder, and reads them there as the project's own are read. */
async function dependenciesAt(program: Program, scratch: Scratch, commit: string): Promise<Dependency[]> {
  const { checkout, project } = program;
  const root = await scratch.newFolder("manifest");
  for (const file of await manifestFiles(program)) {
    const text = await askGit(checkout, "cat-file", "blob", `${commit}:./${relative(project.folder, file)}`);
    if (text === undefined) continue;
    await mkdir(join(root, dirname(file)), { recursive: true });
    await writeFile(join(root, file), text);
  }
  const read = async (): Promise<Dependency[]> =>
    (await Program.open(await readProject(join(root, project.file)), checkout)).dependencies();
  return read().catch(unlessInterrupted(() => []));
}
