import { resolve } from "node:path";
import { type Failure, toFailure } from "../core/errors.js";
import { confirmPreview, type Judged } from "../core/gate/judge.js";
import type { Notice, Report, Status } from "../core/report.js";
import { withSecretsProvider } from "../core/state/state.js";
import { digestOf, replaceFile } from "../system/files.js";
import type { Changeset, StackChange } from "./changeset.js";
import { requireUnedited } from "./file-changes.js";
import { previewRealStack } from "./preview.js";
import { backUp } from "./runs/backup.js";
import type { Journal } from "./runs/journal.js";
import type { StackRecord } from "./runs/record.js";
import { restore, restoreFailure } from "./runs/restore.js";
import { filesWritten } from "./runs/restore-files.js";
import { isYielded, surveyStacks, unchangedSince } from "./runs/restore-state.js";
import type { Session } from "./session.js";

export interface Committed extends Pick<Report, "run" | "files" | "notices" | "error"> {
  status: Extract<Status, "upgraded" | "rolled-back" | "failed" | "rollback-failed">;
  /** What the confirming previews showed, by stack. They end with the first that objects. */
  confirmations: ReadonlyMap<string, Judged>;
}

/** Steps 6 and 7: writes all stacks and files, confirms each stack, and undoes everything unless all is well. */
export async function commit(session: Session, changeset: Changeset, onWritten: () => void): Promise<Committed> {
  await requireUnedited(session.program, changeset.files);
  const journal = await backUp(session, changeset);
  const run = { id: journal.record.id, directory: journal.directory };
  try {
    for (const [index, record] of journal.record.stacks.entries()) {
      const change = changeset.stackChanges[index];
      if (change?.state) await importState(session, journal, change, record);
    }
    await writeFiles(session, journal, changeset);
    onWritten();
    const confirmations = new Map<string, Judged>();
    for (const change of changeset.stackChanges) {
      const findings = await confirm(session, journal, change);
      confirmations.set(change.stack.name, findings);
      if (findings.anomalies.length > 0) return { run, confirmations, ...(await undo(session, journal)) };
    }
    journal.finish("upgraded");
    const files = journal.record.files.filter(({ before, after }) => before !== after).map(({ path }) => path);
    return { status: "upgraded", run, confirmations, files, notices: [] };
  } catch (error) {
    return { run, confirmations: new Map(), ...(await undo(session, journal, toFailure(error))) };
  }
}

async function importState(
  session: Session,
  journal: Journal,
  { stack, state = stack.state }: StackChange,
  record: StackRecord,
): Promise<void> {
  const upgraded = withSecretsProvider(state, stack.state.deployment?.secrets_providers);
  const beforeEachTry = async (): Promise<void> => {
    // Any earlier try met a lock, and so wrote nothing.
    record.written = false;
    await unchangedSince(stack.store, stack.raw)();
    record.written = true;
    journal.save();
  };
  try {
    await session.task({ name: "commit", stack: stack.name, label: "Import the upgraded state" }, () =>
      journal.step("import", stack.name, () => stack.store.import(upgraded, beforeEachTry)),
    );
  } catch (error) {
    if (isYielded(error)) record.written = false;
    throw error;
  }
}

async function writeFiles(
  session: Session,
  journal: Journal,
  { targets, stackChanges, files }: Changeset,
): Promise<void> {
  const { program, project } = session;
  const { record } = journal;
  const editsDependencies = files.some(({ role, before, intended }) => role === "dependencies" && before !== intended);
  const configs = stackChanges.filter(({ stack, configText }) => configText !== stack.configText);
  const mayInstall = editsDependencies || (!program.inline && !(await program.isInstalled(targets)));

  const write = async (): Promise<void> => {
    // An import can wait long for a lock.
    await requireUnedited(program, files);
    record.packages.touched = mayInstall;
    // Only what a package manager writes is not known beforehand.
    for (const file of record.files) if (file.role === "config" || !mayInstall) file.after = file.intended;
    await journal.step("files", undefined, async () => {
      for (const { stack, configText = "" } of configs) await replaceFile(stack.configFile, configText);
      await program.setVersions(targets);
    });
    await journal.step("install", undefined, async () => {
      if (!(await program.isInstalled(targets))) await program.install();
    });
  };
  try {
    if (mayInstall || configs.length > 0)
      await session.task({ name: "commit", label: "Update the project and install" }, write);
  } finally {
    // From here on, any other content is the user's own edit.
    for (const file of record.files)
      if (file.after === undefined) file.after = await digestOf(resolve(project.folder, file.path));
  }
}

function confirm(
  session: Session,
  journal: Journal,
  { stack, configText, expectations }: StackChange,
): Promise<Judged> {
  const label = "Confirm with a preview of the real stack";
  const succeeded = ({ anomalies }: Judged): boolean => anomalies.length === 0;
  return session.task({ name: "confirm", stack: stack.name, label, succeeded }, () =>
    journal.step("confirm", stack.name, async () =>
      confirmPreview(await previewRealStack(session, stack, session.program, configText), expectations),
    ),
  );
}

/** `cause` is the error that ended the commit; without one, the confirming preview objected. */
async function undo(
  session: Session,
  journal: Journal,
  cause?: Failure,
): Promise<Omit<Committed, "run" | "confirmations">> {
  await session.quiesce();
  session.processes.shield();
  const hadWritten = journal.record.stacks.some(({ written }) => written) || filesWritten(journal.record).length > 0;
  try {
    const { notices } = await session.task({ name: "rollback", label: "Restore state, files and packages" }, async () =>
      restore(session, journal, await surveyStacks(session, journal)),
    );
    const restored: Notice = {
      kind: "recovery",
      message: "What the run had written is restored, and the restore is verified.",
    };
    const all = hadWritten ? [restored, ...notices] : notices;
    return { status: cause ? "failed" : "rolled-back", files: [], notices: all, error: cause };
  } catch (error) {
    journal.trySave();
    const notices: Notice[] = cause
      ? [{ kind: "recovery", message: `The rollback began after this error: ${cause.message}` }]
      : [];
    return { status: "rollback-failed", files: [], notices, error: restoreFailure(error, journal) };
  }
}
