import { resolve } from "node:path";
import type { Session } from "../actions/open-project.js";
import { type Notice, type Report, reportOf, stackReport } from "../core/report.js";
import { Journal } from "../runs/journal.js";
import type { FileRecord, RunRecord } from "../runs/record.js";
import type { RunStore, StoredRun } from "../runs/run-store.js";
import { digestOf } from "../system/files.js";
import { commitToGit, uncommitted } from "./commit/git-commit.js";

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
    const moves = targets.map(({ provider, to }) => ({ provider, from: from[provider] ?? to, version: to }));
    const hops = moves
      .filter((move) => move.from !== move.version)
      .map((move) => ({ ...move, reason: "", patches: [] }));
    return stackReport(project, name, "upgraded", { hops });
  });
  return reportOf(reports, { targets, files, run: { id, directory } });
}

function close(session: Session, run: StoredRun): void {
  run.record.uncommitted = false;
  new Journal(session, run).trySave();
}
