import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import pLimit from "p-limit";
import { toFailure, usageError } from "../../core/errors.js";
import { nameFiles, type Report } from "../../core/report.js";
import type { Checkout } from "../../project/runtimes/interface.js";
import type { Events } from "../../system/event-sender.js";
import { exists, unlessMissing } from "../../system/files.js";
import { CommandError, type Output } from "../../system/processes.js";

/** While one of these exists, git refuses a commit of some files only. */
const OPERATIONS = { MERGE_HEAD: "merge", CHERRY_PICK_HEAD: "cherry-pick" };

/** The projects of a fleet share one repository, and so one index. */
const oneAtATime = pLimit(1);

export type GitResult = Pick<Report, "notices" | "gitCommit">;

interface Uncommitted {
  /** Relative to the project's folder. */
  path: string;
  absolute: string;
  isNew: boolean;
}

/** Refuses a repository in which the commit is sure to fail. */
export async function requireRepository(checkout: Checkout): Promise<void> {
  const refuse =
    (hint: string) =>
    (error: unknown): never => {
      if (!(error instanceof CommandError)) throw error;
      throw usageError(`--git-commit cannot work here: ${error.complaint.split("\n").at(-1)}`, hint);
    };
  await git(checkout, ["rev-parse", "--show-toplevel"]).catch(refuse("Run in a git work tree, or leave it out."));
  for (const role of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"])
    await git(checkout, ["var", role]).catch(refuse("Set user.name and user.email with `git config`."));
  for (const [marker, operation] of Object.entries(OPERATIONS)) {
    const path = (await git(checkout, ["rev-parse", "--git-path", marker])).trimEnd();
    if (await exists(resolve(checkout.project.folder, path)))
      throw usageError(`--git-commit cannot work during a ${operation}.`, "Finish or abort it first.");
  }
}

/** A commit takes whole files, so it would take the user's own edits to these with it. */
export async function requireCommitted(checkout: Checkout, files: readonly string[]): Promise<void> {
  const edited = await uncommitted(checkout, files);
  if (edited.length === 0) return;
  throw usageError(
    `--git-commit would also commit your own changes to ${nameFiles(edited.map(({ path }) => path)).join(", ")}.`,
    "Commit or stash them first, or leave out --git-commit.",
  );
}

/** It never rejects: the upgrade stands whatever git says. */
export async function commitToGit(
  checkout: Checkout,
  events: Events,
  files: readonly string[],
  text: string,
): Promise<GitResult> {
  if (files.length === 0) return { notices: [] };
  try {
    const { id, left } = await events.task({ name: "commit", label: "Commit the files to git" }, () =>
      oneAtATime(() => commitFiles(checkout, files, text)),
    );
    const message = `Not committed, because git ignores them or they lie outside the repository: ${nameFiles(left).join(", ")}.`;
    return { ...(id && { gitCommit: { id } }), notices: left.length > 0 ? [{ kind: "project", message }] : [] };
  } catch (thrown) {
    const error = toFailure(thrown);
    const message = `The upgrade stands, but its files are not committed. ${error.message}`;
    return { gitCommit: { error }, notices: [{ kind: "project", message }] };
  }
}

async function commitFiles(
  checkout: Checkout,
  files: readonly string[],
  text: string,
): Promise<{ id?: string; left: string[] }> {
  const changed = await uncommitted(checkout, files);
  const left = files.filter((file) => !changed.some(({ path }) => path === file));
  if (changed.length === 0) return { left };

  const added = changed.filter(({ isNew }) => isNew).map(({ absolute }) => absolute);
  if (added.length > 0) await git(checkout, ["add", "--intent-to-add", "--", ...added]);
  try {
    const paths = changed.map(({ absolute }) => absolute);
    await git(checkout, ["commit", "--only", "--quiet", "--file=-", "--", ...paths], text);
  } catch (error) {
    if (added.length > 0) await git(checkout, ["reset", "--quiet", "--", ...added]);
    throw error;
  }
  return { id: (await git(checkout, ["rev-parse", "HEAD"])).trim(), left };
}

/** Those of the files that differ from HEAD, staged or not, and that git could commit. */
export async function uncommitted(checkout: Checkout, files: readonly string[]): Promise<Uncommitted[]> {
  const changes = await changesIn(checkout);
  const found: Uncommitted[] = [];
  for (const path of files) {
    const given = resolve(checkout.project.folder, path);
    const absolute = (await unlessMissing(realpath(given))) ?? given;
    const change = changes.get(absolute);
    if (change) found.push({ path, absolute, isNew: change === "??" });
  }
  return found;
}

/** The absolute path of every such file in the repository. */
export async function uncommittedPaths(checkout: Checkout): Promise<string[]> {
  return [...(await changesIn(checkout)).keys()];
}

/** Absolute path to git's two letters for its status. */
async function changesIn(checkout: Checkout): Promise<Map<string, string>> {
  const root = (await git(checkout, ["rev-parse", "--show-toplevel"])).replace(/\n$/, "");
  const listing = await git(checkout, ["status", "--porcelain", "-z", "--no-renames", "-uall"]);
  const entries = listing.split("\0").filter(Boolean);
  return new Map(entries.map((entry) => [resolve(root, entry.slice("XY ".length)), entry.slice(0, 2)]));
}

/** What follows `--` are paths, never patterns. The switch for that would reach hooks too, so each is marked. */
async function git({ processes, project }: Checkout, words: readonly string[], input?: string): Promise<string> {
  const firstPath = words.includes("--") ? words.indexOf("--") + 1 : words.length;
  const args = words.map((word, index) => (index < firstPath ? word : `:(literal)${word}`));
  const isIndexBusy = (error: unknown): boolean => error instanceof CommandError && /index\.lock/.test(error.complaint);
  const run = (): Promise<Output> => processes.run({ file: "git", args, cwd: project.folder, input });
  return (await processes.retry(run, isIndexBusy)).stdout;
}
