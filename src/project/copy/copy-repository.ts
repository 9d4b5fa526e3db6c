import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Notice } from "../../core/report.js";
import { isWithin } from "../../system/files.js";
import { bytesOf, fromRaw, RAW, type RawPath, toRaw } from "../../system/raw-path.js";
import { repositoryRoot, resolveRef } from "../git.js";
import type { Checkout, PackagesForCopy } from "../runtimes/interface.js";
import {
  boundsOf,
  type CopyBounds,
  type CopyScope,
  realOrGiven,
  sharedFolders,
  temporaryFolder,
  withRealParent,
} from "./bounds.js";
import { gitPathsIn, hideChangesOfCopy, hideIfUnchanged, resetTo, variablesInCopy } from "./git-in-copy.js";
import { type CopyEntry, CopyListing, type ListingRules } from "./listing.js";
import { linkTarget } from "./resolve-links.js";
import { requireRoom } from "./size.js";
import { writeEntries } from "./write-entries.js";

/** Folders further up than the project's own parent are seldom needed, so they get this share of the limit. */
const SHARE_FOR_DISTANT_FOLDERS = 0.1;
/** A copy that is over the limit is measured for this many more paths, a second or two, to name its largest folders. */
const PATHS_TO_NAME_THE_LARGEST = 100_000;

export interface CopyRequest extends Pick<PackagesForCopy, "added" | "omitted"> {
  /** The folders that the program and its package manager work in. */
  folders: readonly string[];
  installFolders: readonly string[];
  copyRoot: string;
  scope: CopyScope;
  /** The commit that the copy takes its tracked files from, in place of the working tree. */
  gitRef?: string;
}

export interface CopiedRepository {
  notices: Notice[];
  /** Copies the installed packages, which take far longer than the rest. */
  copyPackages(): Promise<void>;
}

/** The folders above a project that is in no git repository. */
interface ParentFolders {
  /** Nearest first. */
  copied: string[];
  /** The nearest folder that was left out for its size. */
  tooLarge?: string;
}

/**
 * Copies the repository around a project, and all that its links lead to, each file at its own absolute path below
 * `copyRoot`. Relative paths therefore keep working, and none leads back to the original.
 */
export async function copyRepository(checkout: Checkout, request: CopyRequest): Promise<CopiedRepository> {
  const { processes, project } = checkout;
  const { folders, added, copyRoot, scope, gitRef } = request;
  const commit = gitRef && (await resolveRef(checkout, gitRef));
  const bounds = await boundsOf(folders, scope);
  const rules = rulesFor(checkout, bounds, request);
  const listing = new CopyListing(rules);
  const parents = await Promise.all(bounds.surroundings.map((each) => parentsToCopy(each, rules, listing)));
  const outermostFirst = parents.flatMap(({ copied }) => copied.toReversed());
  for (const path of [...bounds.repositories, ...outermostFirst, ...bounds.needed, ...added]) {
    listing.add(sep, toRaw(path));
  }
  for (const path of gitPathsIn(processes.env)) listing.add(sep, toRaw(path), "project");

  const write = (entries: readonly CopyEntry[]): Promise<void> => writeEntries(processes, copyRoot, entries);
  const readWithinLimit = async (): Promise<CopyEntry[]> => {
    const entries = await listing.read();
    await requireRoom(listing, { ...bounds, copyRoot, copiedParent: parents[0]?.copied[0] });
    return entries;
  };
  const entries = await readWithinLimit();
  processes.setVariablesWithin(copyRoot, variablesInCopy(processes.env, copyRoot));
  // A commit may track installed packages, so those must be in the copy before it is reset to that commit.
  const isCopiedLater = isEntryWithin(commit ? [] : foldersOfPackagesOnly(request));
  await write(entries.filter((entry) => !isCopiedLater(entry)));

  const repository = await repositoryRoot(project.folder);
  const inCopy = { processes, copyRoot, repository: repository ?? project.folder };
  if (repository) await hideChangesOfCopy(inCopy, differsInCopy(listing, entries));
  if (commit) {
    await resetTo(inCopy, commit);
    redirectLinks(listing, rules.copyRoot, sep);
    await write(await readWithinLimit());
  }
  // A preview writes its backend into the project file, and the program must not see that as a change in git.
  if (repository) await hideIfUnchanged(inCopy, project.file);

  return {
    notices: describeGaps(bounds.cwd, parents, listing),
    copyPackages: () => write(entries.filter(isCopiedLater)),
  };
}

/** The install folders that hold none of the program's own folders. */
function foldersOfPackagesOnly({ installFolders, folders }: CopyRequest): string[] {
  return installFolders.filter((installFolder) => !folders.some((folder) => isWithin(installFolder, folder)));
}

function isEntryWithin(folders: readonly string[]): (entry: CopyEntry) => boolean {
  const prefixes = folders.map((folder) => toRaw(realOrGiven(folder)) + sep);
  return ({ path }) => prefixes.some((prefix) => (path + sep).startsWith(prefix));
}

/** Returns a test for the paths that copying has changed: links with a new target, and files that are left out. */
function differsInCopy(listing: CopyListing, entries: readonly CopyEntry[]): (path: string) => boolean {
  const redirectedLinks = new Set(entries.filter(({ kind }) => kind === "link").map(({ path }) => path));
  return (path) => redirectedLinks.has(toRaw(path)) || listing.isLeftOut(toRaw(path));
}

function describeGaps(cwd: string, parents: readonly ParentFolders[], listing: CopyListing): Notice[] {
  const largeFolders = parents.flatMap(({ tooLarge }) => tooLarge ?? []);
  const links = listing.unfollowedLinks.map(fromRaw);
  const gaps = [
    ...largeFolders.map((folder) => `${relative(cwd, folder)}, which is large and in no git repository`),
    ...links.map((link) => `the folder that the link ${relative(cwd, link)} leads to`),
  ];
  return gaps.map((gap) => ({
    kind: "project",
    message: `The rehearsal's copy holds only a part of ${gap}. If the program needs more of it, name that with --copy-include.`,
  }));
}

function rulesFor(
  { processes, pulumi }: Checkout,
  bounds: CopyBounds,
  { added, omitted, copyRoot }: CopyRequest,
): ListingRules {
  const rawSet = (paths: readonly string[]): Set<RawPath> => new Set(paths.map(toRaw));
  const isShared = sharedFolders();
  return {
    copyRoot: toRaw(copyRoot),
    kept: rawSet([...bounds.needed, ...added].flatMap((path) => [withRealParent(path), realOrGiven(path)])),
    omitted: rawSet([...bounds.excluded, ...omitted.map(withRealParent)]),
    passedOver: rawSet([copyRoot, temporaryFolder(), realOrGiven(pulumi.home)]),
    isShared: (folder) => isShared(fromRaw(folder)),
    limit: { bytes: bounds.limitBytes, morePaths: PATHS_TO_NAME_THE_LARGEST },
    throwIfStopped: () => processes.throwIfStopped(),
  };
}

/**
 * Without a repository, nothing shows how far up a program's files reach. So the copy takes the project's parent
 * folder, and each further parent for as long as they are small together.
 */
async function parentsToCopy(
  parents: readonly string[],
  rules: ListingRules,
  listing: CopyListing,
): Promise<ParentFolders> {
  const firstOmitted = parents.findIndex((folder) => listing.isOmitted(toRaw(folder)));
  const [nearest, ...further] = firstOmitted < 0 ? parents : parents.slice(0, firstOmitted);
  if (!nearest) return { copied: [] };
  const limit = { bytes: rules.limit.bytes * SHARE_FOR_DISTANT_FOLDERS, morePaths: 0 };
  const trial = new CopyListing({ ...rules, limit, omitted: new Set([...rules.omitted, toRaw(nearest)]) });
  const copied = [nearest];
  for (const folder of further) {
    trial.add(sep, toRaw(folder));
    await trial.read();
    if (trial.bytes > limit.bytes) return { copied, tooLarge: folder };
    copied.push(folder);
  }
  return { copied };
}

/** A reset to a commit makes links as they were committed. This points them into the copy, and lists their targets. */
function redirectLinks(listing: CopyListing, copyRoot: RawPath, folder: RawPath): void {
  for (const entry of readdirSync(bytesOf(copyRoot + folder), { encoding: RAW, withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) redirectLinks(listing, copyRoot, path);
    if (!entry.isSymbolicLink()) continue;

    const link = copyRoot + path;
    const target = linkTarget(link);
    if (target === undefined || target.startsWith(copyRoot + sep)) continue;
    const targetInCopy = listing.add(folder, target);
    if (targetInCopy === target) continue;
    rmSync(bytesOf(link));
    symlinkSync(bytesOf(targetInCopy), bytesOf(link));
  }
}
