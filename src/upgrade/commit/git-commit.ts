import { realpath } from "node:fs/promises";
import { relative, resolve } from "node:path";
import pLimit from "p-limit";
import type { Session } from "../../actions/open-project.js";
import { toFailure, UpgradeError } from "../../core/errors.js";
import { type Notice, type Report, reportOf, stackReport } from "../../core/report.js";
import { Journal } from "../../runs/journal.js";
import type { FileRecord, RunRecord } from "../../runs/record.js";
import type { RunStore, StoredRun } from "../../runs/run-store.js";
import { digestOf, exists, isWithin, unlessMissing } from "../../system/files.js";
import { CommandError, type Output } from "../../system/processes.js";

/** While one of these exists, git refuses a commit of some files only. */
const OPERATIONS = { MERGE_HEAD: "merge", CHERRY_PICK_HEAD: "cherry-pick" };

/** The projects of a fleet share one repository, and so one index. */
const oneAtATime = pLimit(1);

interface Uncommitted {
  /** Relative to the project's folder. */
  path: string;
  absolute: string;
  isNew: boolean;
}

/** Refuses a repository in which the commit is sure to fail. */
export async function requireRepository(session: Session): Promise<void> {
  const refuse =
    (hint: string) =>
    (error: unknown): never => {
      if (!(error instanceof CommandError)) throw error;
      throw new UpgradeError("usage", `--git-commit cannot work here: ${error.complaint.split("\n").at(-1)}`, hint);
    };
  await git(session, ["rev-parse", "--show-toplevel"]).catch(refuse("Run in a git work tree, or leave it out."));
  for (const role of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"])
    await git(session, ["var", role]).catch(refuse("Set user.name and user.email with `git config`."));
  for (const [marker, operation] of Object.entries(OPERATIONS)) {
    const path = (await git(session, ["rev-parse", "--git-path", marker])).trimEnd();
    if (await exists(resolve(session.project.folder, path)))
      throw new UpgradeError("usage", `--git-commit cannot work during a ${operation}.`, "Finish or abort it first.");
  }
}

/** A commit takes whole files, so it would take the user's own edits to these with it. */
export async function requireCommitted(session: Session, files: readonly string[]): Promise<void> {
  const edited = await uncommitted(session, files);
  if (edited.length === 0) return;
  throw new UpgradeError(
    "usage",
    `--git-commit would also commit your own changes to ${edited.map(({ path }) => path).join(", ")}.`,
    "Commit or stash them first, or leave out --git-commit.",
  );
}

/** Commits the files of a confirmed upgrade. It never rejects: the upgrade stands whatever git says. */
export async function commitToGit(session: Session, report: Report): Promise<Report> {
  if (report.status !== "upgraded" || report.files.length === 0) return report;
  const noting = (message: string): Notice[] => [...report.notices, { kind: "project", message }];
  try {
    const { id, left } = await session.task({ name: "commit", label: "Commit the files to git" }, () =>
      oneAtATime(() => commitFiles(session, report)),
    );
    const message = `Not committed, because git ignores them or they lie outside the repository: ${left.join(", ")}.`;
    return { ...report, ...(id && { gitCommit: { id } }), ...(left.length > 0 && { notices: noting(message) }) };
  } catch (thrown) {
    const error = toFailure(thrown);
    const message = `The upgrade stands, but its files are not committed. ${error.message}`;
    return { ...report, gitCommit: { error }, notices: noting(message) };
  }
}

async function commitFiles(session: Session, report: Report): Promise<{ id?: string; left: string[] }> {
  const changed = await uncommitted(session, report.files);
  const left = report.files.filter((file) => !changed.some(({ path }) => path === file));
  if (changed.length === 0) return { left };

  const added = changed.filter(({ isNew }) => isNew).map(({ absolute }) => absolute);
  if (added.length > 0) await git(session, ["add", "--intent-to-add", "--", ...added]);
  try {
    const paths = changed.map(({ absolute }) => absolute);
    await git(session, ["commit", "--only", "--quiet", "--file=-", "--", ...paths], messageFor(report));
  } catch (error) {
    if (added.length > 0) await git(session, ["reset", "--quiet", "--", ...added]);
    throw error;
  }
  return { id: (await git(session, ["rev-parse", "HEAD"])).trim(), left };
}

function messageFor({ targets, stacks, run }: Report): string {
  const subject = `Upgrade ${targets.map(({ provider, to }) => `${provider} to ${to}`).join(" and ")}`;
  const lines = stacks
    .filter(({ status }) => status === "upgraded")
    .map(({ project, name, hops }) => {
      const steps = hops.map(({ provider, from, version }) => `${provider} ${from} to ${version}`);
      return `- ${project}/${name}: ${steps.join(", ") || "already there"}`;
    });
  return [subject, "", `upgrade-stack moved the state in run ${run?.id}:`, "", ...lines, ""].join("\n");
}

/** Those of the files that differ from HEAD, staged or not, and that git could commit. */
export async function uncommitted(session: Session, files: readonly string[]): Promise<Uncommitted[]> {
  const root = (await git(session, ["rev-parse", "--show-toplevel"])).replace(/\n$/, "");
  const named = new Map<string, { path: string; absolute: string }>();
  for (const path of files) {
    const given = resolve(session.project.folder, path);
    const absolute = (await unlessMissing(realpath(given))) ?? given;
    if (isWithin(root, absolute)) named.set(relative(root, absolute), { path, absolute });
  }
  // With no paths, git would list every file.
  if (named.size === 0) return [];
  const paths = [...named.values()].map(({ absolute }) => absolute);
  const listing = await git(session, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--", ...paths]);
  return listing.split("\0").flatMap((entry) => {
    const file = named.get(entry.slice("XY ".length));
    return file ? [{ ...file, isNew: entry.startsWith("??") }] : [];
  });
}

/** What follows `--` are paths, never patterns. The switch for that would reach hooks too, so each is marked. */
async function git({ processes, project }: Session, words: readonly string[], input?: string): Promise<string> {
  const firstPath = words.includes("--") ? words.indexOf("--") + 1 : words.length;
  const args = words.map((word, index) => (index < firstPath ? word : `:(literal)${word}`));
  const isIndexBusy = (error: unknown): boolean => error instanceof CommandError && /index\.lock/.test(error.complaint);
  const run = (): Promise<Output> => processes.run({ file: "git", args, cwd: project.folder, input });
  return (await processes.retry(run, isIndexBusy)).stdout;
}

export type Paid = Pick<Report, "files" | "notices" | "gitCommit">;

/** The upgrades whose git commit was asked for and never made, because of a kill or git's refusal. Oldest first. */
export async function owingCommit(runs: RunStore): Promise<StoredRun[]> {
  return (await runs.list()).filter(({ record }) => record.outcome === "upgraded" && record.uncommitted).reverse();
}

/** Commits the files of a confirmed upgrade, and notes in its record that this is done. */
export async function commitRun(session: Session, report: Report): Promise<Report> {
  const committed = await commitToGit(session, report);
  const run = (await owingCommit(session.runs)).find(({ record }) => record.id === report.run?.id);
  if (run && !committed.gitCommit?.error) close(session, run);
  return committed;
}

/** Makes the commits that earlier runs owe. It stops at the first that git refuses. */
export async function commitEarlierRuns(session: Session): Promise<Paid> {
  const paid: Paid = { files: [], notices: [] };
  for (const run of await owingCommit(session.runs)) {
    const { files, notices, gitCommit = paid.gitCommit } = await commitEarlier(session, run);
    paid.files.push(...files);
    paid.notices.push(...notices);
    paid.gitCommit = gitCommit;
    if (gitCommit?.error) break;
  }
  return paid;
}

async function commitEarlier(session: Session, run: StoredRun): Promise<Paid> {
  const { id } = run.record;
  const changed = run.record.files.filter(({ before, after }) => before !== after);
  const files = (
    await uncommitted(
      session,
      changed.map(({ path }) => path),
    )
  ).map(({ path }) => path);
  const edited = await editedSince(
    session.project.folder,
    changed.filter(({ path }) => files.includes(path)),
  );
  if (files.length === 0 || edited.length > 0) close(session, run);
  if (files.length === 0) return { files, notices: [] };
  if (edited.length > 0) {
    // A commit takes whole files, so it would take someone's own edits with it.
    const message = `Run ${id} left ${files.join(", ")} uncommitted, and ${edited.join(", ")} changed since. Commit them yourself.`;
    return { files: [], notices: [{ kind: "project", message }], gitCommit: { error: { code: "usage", message } } };
  }
  const { notices, gitCommit } = await commitRun(session, reportFor(run.record, run.directory, files));
  const done: Notice = {
    kind: "recovery",
    message: `Run ${id} had left ${files.join(", ")} uncommitted. That is committed now.`,
  };
  return { files, notices: gitCommit?.id ? [done, ...notices] : notices, gitCommit };
}

async function editedSince(folder: string, files: readonly FileRecord[]): Promise<string[]> {
  const edited: string[] = [];
  for (const { path, after } of files) if ((await digestOf(resolve(folder, path))) !== after) edited.push(path);
  return edited;
}

/** As much of the run's report as a commit message needs. */
function reportFor({ id, project, targets, stacks }: RunRecord, directory: string, files: string[]): Report {
  const reports = stacks.map(({ name, from }) => {
    const bumps = targets.map(({ provider, to }) => ({ provider, from: from[provider] ?? to, version: to }));
    const hops = bumps
      .filter((bump) => bump.from !== bump.version)
      .map((bump) => ({ ...bump, reason: "", patches: [] }));
    return stackReport(project, name, "upgraded", { hops });
  });
  return reportOf(reports, { targets, files, run: { id, directory } });
}

function close(session: Session, run: StoredRun): void {
  run.record.uncommitted = false;
  new Journal(session, run).trySave();
}
