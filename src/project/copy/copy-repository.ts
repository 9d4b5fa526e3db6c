import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Notice } from "../../core/report.js";
import { isWithin } from "../../system/files.js";
import { repositoryRoot, resolveRef } from "../git.js";
import type { Checkout, PackagesForCopy } from "../runtimes/interface.js";
import {
  type Bounds,
  boundsOf,
  type CopyScope,
  realOrGiven,
  sharedFolders,
  temporaryFolder,
  withRealParent,
} from "./bounds.js";
import { gitPathsIn, hideChangesOfCopy, hideIfUnchanged, resetTo, variablesInCopy } from "./git-in-copy.js";
import { type Entry, Listing, type ListingRules } from "./listing.js";
import { bytesOf, fromRaw, linkText, RAW, type RawPath, toRaw } from "./raw-path.js";
import { requireRoom } from "./size.js";
import { writeEntries } from "./write-entries.js";

/** Folders further up than the project's own parent are seldom needed, so they get this share of the limit. */
const SHARE_FOR_DISTANT_FOLDERS = 0.1;
/** Enough to tell which folders of a refused copy are the largest, in a second or two. */
const PATHS_TO_NAME_THE_LARGEST = 100_000;

export interface CopyRequest extends Pick<PackagesForCopy, "added" | "omitted"> {
  /** The folders that the program and its package manager work in. */
  folders: readonly string[];
  installFolders: readonly string[];
  copyRoot: string;
  scope: CopyScope;
  /** The copy's tracked files are this commit's. */
  gitRef?: string;
}

export interface CopiedRepository {
  notices: Notice[];
  /** Copies the installed packages, which take far longer than the rest. */
  copyPackages(): Promise<void>;
}

/**
 * Copies the repository around a project, and all that its links lead to, each file at its own absolute path below
 * `copyRoot`. Relative paths therefore keep working, and none leads back to the original.
 */
export async function copyRepository(checkout: Checkout, request: CopyRequest): Promise<CopiedRepository> {
  const { processes } = checkout;
  const { folders, added, installFolders, copyRoot, scope, gitRef } = request;
  const commit = gitRef && (await resolveRef(checkout, gitRef));
  const bounds = await boundsOf(folders, scope);
  const rules = rulesFor(checkout, bounds, request);
  const listing = new Listing(rules);
  const around = await Promise.all(bounds.surroundings.map((each) => parentsToCopy(each, rules, listing)));
  const roots = [...bounds.repositories, ...around.flatMap(({ taken }) => taken.toReversed()), ...bounds.needed];
  for (const path of [...roots, ...added]) listing.follow(sep, toRaw(path));
  for (const path of gitPathsIn(processes.env)) listing.follow(sep, toRaw(path), "own");

  const write = (entries: readonly Entry[]): Promise<void> => writeEntries(processes, copyRoot, entries);
  const measured = async (): Promise<Entry[]> => {
    const entries = await listing.read();
    await requireRoom(listing, { ...bounds, copyRoot, surroundings: around[0]?.taken[0] });
    return entries;
  };
  const entries = await measured();
  processes.setVariablesWithin(copyRoot, variablesInCopy(processes.env, copyRoot));
  // A commit may have installed packages among its files.
  const isPackage = withinAny(
    commit ? [] : installFolders.filter((each) => !folders.some((folder) => isWithin(each, folder))),
  );
  await write(entries.filter((entry) => !isPackage(entry)));

  const repository = await repositoryRoot(checkout.project.folder);
  const links = new Set(entries.filter(({ kind }) => kind === "link").map(({ path }) => path));
  const isChanged = (path: string): boolean => links.has(toRaw(path)) || listing.isLeftOut(toRaw(path));
  if (repository) await hideChangesOfCopy({ processes, copyRoot, repository }, isChanged);
  if (commit) {
    await resetTo({ processes, copyRoot, repository: repository ?? checkout.project.folder }, commit);
    redirectLinks(listing, rules.copyRoot, sep);
    await write(await measured());
  }
  // A preview names its backend there.
  if (repository) await hideIfUnchanged({ processes, copyRoot, repository }, checkout.project.file);

  const refused = around.flatMap((each) => each.refused ?? []);
  const notices = describeGaps(bounds.cwd, refused, listing.unfollowed.map(fromRaw));
  return { notices, copyPackages: () => write(entries.filter(isPackage)) };
}

function withinAny(folders: readonly string[]): (entry: Entry) => boolean {
  const prefixes = folders.map((folder) => toRaw(realOrGiven(folder)) + sep);
  return ({ path }) => prefixes.some((prefix) => (path + sep).startsWith(prefix));
}

function describeGaps(cwd: string, folders: readonly string[], links: readonly string[]): Notice[] {
  const gaps = [
    ...folders.map((folder) => `${relative(cwd, folder)}, which is large and in no git repository`),
    ...links.map((link) => `the folder that the link ${relative(cwd, link)} leads to`),
  ];
  return gaps.map((gap) => ({
    kind: "project",
    message: `The rehearsal's copy holds only a part of ${gap}. If the program needs more of it, name that with --copy-include.`,
  }));
}

function rulesFor(
  { processes, pulumi }: Checkout,
  bounds: Bounds,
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

/** With no repository to mark the edge, the copy takes a project's parent, and each further one while those are small. */
async function parentsToCopy(
  parents: readonly string[],
  rules: ListingRules,
  whole: Listing,
): Promise<{ taken: string[]; refused?: string }> {
  const excluded = parents.findIndex((folder) => whole.isOmitted(toRaw(folder)));
  const [nearest, ...further] = excluded < 0 ? parents : parents.slice(0, excluded);
  if (!nearest) return { taken: [] };
  const limit = { bytes: rules.limit.bytes * SHARE_FOR_DISTANT_FOLDERS, morePaths: 0 };
  const trial = new Listing({ ...rules, limit, omitted: new Set([...rules.omitted, toRaw(nearest)]) });
  const taken = [nearest];
  for (const folder of further) {
    trial.follow(sep, toRaw(folder));
    await trial.read();
    if (trial.bytes > limit.bytes) return { taken, refused: folder };
    taken.push(folder);
  }
  return { taken };
}

/** The links that a commit brings into the copy may lead anywhere. */
function redirectLinks(listing: Listing, copyRoot: RawPath, folder: RawPath): void {
  for (const entry of readdirSync(bytesOf(copyRoot + folder), { encoding: RAW, withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) redirectLinks(listing, copyRoot, path);
    const text = entry.isSymbolicLink() ? linkText(copyRoot + path) : undefined;
    const redirected = text === undefined || text.startsWith(copyRoot + sep) ? text : listing.follow(folder, text);
    if (redirected === undefined || redirected === text) continue;
    rmSync(bytesOf(copyRoot + path));
    symlinkSync(bytesOf(redirected), bytesOf(copyRoot + path));
  }
}
