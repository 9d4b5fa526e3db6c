import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import pLimit from "p-limit";
import { toFailure, usageError } from "../../core/errors.js";
import { nameFiles, type Report } from "../../core/report.js";
import type { Checkout } from "../../project/runtimes/interface.js";
import type { Events } from "../../system/event-sender.js";
import { exists, unlessMissing } from "../../system/files.js";
import { CommandError, type Output } from "../../system/processes.js";

/** The files that git keeps during these operations, in which it refuses to commit only some of the changed files. */
const OPERATION_MARKERS = { MERGE_HEAD: "merge", CHERRY_PICK_HEAD: "cherry-pick" };

/** Commits take turns, because the projects of a fleet share one repository and so one index. */
const oneAtATime = pLimit(1);

export type GitResult = Pick<Report, "notices" | "gitCommit">;

interface UncommittedFile {
  /** Relative to the project's folder. */
  path: string;
  absolute: string;
  isNew: boolean;
}

/** Refuses a repository in which the commit is sure to fail. */
export async function requireRepository(checkout: Checkout): Promise<void> {
  await requireSuccess(checkout, ["rev-parse", "--show-toplevel"], "Run in a git work tree, or leave it out.");
  for (const role of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"]) {
    await requireSuccess(checkout, ["var", role], "Set user.name and user.email with `git config`.");
  }
  for (const [marker, operation] of Object.entries(OPERATION_MARKERS)) {
    const path = (await git(checkout, ["rev-parse", "--git-path", marker])).trimEnd();
    if (await exists(resolve(checkout.project.folder, path))) {
      throw usageError(`--git-commit cannot work during a ${operation}.`, "Finish or abort it first.");
    }
  }
}

async function requireSuccess(checkout: Checkout, words: readonly string[], hint: string): Promise<void> {
  try {
    await git(checkout, words);
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    const lastLine = error.complaint.split("\n").at(-1);
    throw usageError(`--git-commit cannot work here: ${lastLine}`, hint);
  }
}

/** Refuses if the user has uncommitted edits in these files. A commit takes whole files, so it would include them. */
export async function requireCommitted(checkout: Checkout, files: readonly string[]): Promise<void> {
  const edited = await uncommitted(checkout, files);
  if (edited.length === 0) return;
  throw usageError(
    `--git-commit would also commit your own changes to ${nameFiles(edited.map(({ path }) => path)).join(", ")}.`,
    "Commit or stash them first, or leave out --git-commit.",
  );
}

/** Commits the files. It never rejects, because the upgrade stands even if git refuses. */
export async function commitToGit(
  checkout: Checkout,
  events: Events,
  files: readonly string[],
  commitMessage: string,
): Promise<GitResult> {
  if (files.length === 0) return { notices: [] };
  try {
    const { id, leftOut } = await events.task({ name: "commit", label: "Commit the files to git" }, () =>
      oneAtATime(() => commitFiles(checkout, files, commitMessage)),
    );
    const result: GitResult = { notices: [] };
    if (id) result.gitCommit = { id };
    if (leftOut.length > 0) {
      const message = `Not committed, because git ignores them or they lie outside the repository: ${nameFiles(leftOut).join(", ")}.`;
      result.notices.push({ kind: "project", message });
    }
    return result;
  } catch (thrown) {
    const error = toFailure(thrown);
    const message = `The upgrade stands, but its files are not committed. ${error.message}`;
    return { gitCommit: { error }, notices: [{ kind: "project", message }] };
  }
}

async function commitFiles(
  checkout: Checkout,
  files: readonly string[],
  commitMessage: string,
): Promise<{ id?: string; leftOut: string[] }> {
  const changed = await uncommitted(checkout, files);
  const leftOut = files.filter((file) => !changed.some(({ path }) => path === file));
  if (changed.length === 0) return { leftOut };

  const added = changed.filter(({ isNew }) => isNew).map(({ absolute }) => absolute);
  if (added.length > 0) await git(checkout, ["add", "--intent-to-add", "--", ...added]);
  try {
    const paths = changed.map(({ absolute }) => absolute);
    await git(checkout, ["commit", "--only", "--quiet", "--file=-", "--", ...paths], commitMessage);
  } catch (error) {
    if (added.length > 0) await git(checkout, ["reset", "--quiet", "--", ...added]);
    throw error;
  }
  return { id: (await git(checkout, ["rev-parse", "HEAD"])).trim(), leftOut };
}

/**
 * The given files that differ from HEAD, staged or not. Ignored files and files outside the repository are left out.
 */
export async function uncommitted(checkout: Checkout, files: readonly string[]): Promise<UncommittedFile[]> {
  const changes = await changesIn(checkout);
  const found: UncommittedFile[] = [];
  for (const path of files) {
    const given = resolve(checkout.project.folder, path);
    const absolute = (await unlessMissing(realpath(given))) ?? given;
    const change = changes.get(absolute);
    if (change) found.push({ path, absolute, isNew: change === "??" });
  }
  return found;
}

/** The absolute path of every file in the repository that differs from HEAD. */
export async function uncommittedPaths(checkout: Checkout): Promise<string[]> {
  const changes = await changesIn(checkout);
  return [...changes.keys()];
}

/** The two-letter code of `git status` for each changed file, by its absolute path. */
async function changesIn(checkout: Checkout): Promise<Map<string, string>> {
  const root = (await git(checkout, ["rev-parse", "--show-toplevel"])).replace(/\n$/, "");
  const listing = await git(checkout, ["status", "--porcelain", "-z", "--no-renames", "-uall"]);
  const entries = listing.split("\0").filter(Boolean);
  return new Map(entries.map((entry) => [resolve(root, entry.slice("XY ".length)), entry.slice(0, 2)]));
}

/**
 * Runs git in the project. Each word after `--` is marked as a literal path, so that git does not read it as a pattern.
 * `--literal-pathspecs` would do the same, but the user's hooks would inherit it.
 */
async function git({ processes, project }: Checkout, words: readonly string[], input?: string): Promise<string> {
  const firstPath = words.includes("--") ? words.indexOf("--") + 1 : words.length;
  const args = words.map((word, index) => (index < firstPath ? word : `:(literal)${word}`));
  const isIndexBusy = (error: unknown): boolean => error instanceof CommandError && /index\.lock/.test(error.complaint);
  const run = (): Promise<Output> => processes.run({ file: "git", args, cwd: project.folder, input });
  const { stdout } = await processes.retry(run, isIndexBusy);
  return stdout;
}
