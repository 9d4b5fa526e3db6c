import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Session } from "../../actions/open-project.js";
import { type Failure, toFailure, UpgradeError } from "../../core/errors.js";
import { confirmPreview, type Judged } from "../../core/gate/judge.js";
import type { Notice, Report, Status } from "../../core/report.js";
import { resourcesOf, type State, withSecretsProvider } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import { previewRealStack } from "../../pulumi/backend.js";
import { backUp } from "../../runs/backup.js";
import { type Changeset, requireUnedited, type StackChange } from "../../runs/changeset.js";
import { importOver } from "../../runs/import-state.js";
import type { Journal } from "../../runs/journal.js";
import { previewRestored } from "../../runs/preview-restored.js";
import type { StackRecord } from "../../runs/record.js";
import { restore, restoreFailure } from "../../runs/restore.js";
import { filesWritten } from "../../runs/restore-files.js";
import { checkStacks } from "../../runs/restore-state.js";
import { prunePackages } from "../../runs/saved-packages.js";
import { digestOf, replaceFile } from "../../system/files.js";

export interface Committed extends Pick<Report, "run" | "files" | "notices" | "restored" | "error"> {
  status: Extract<Status, "upgraded" | "rolled-back" | "failed" | "rollback-failed">;
  /** What the confirming previews showed, by stack. They end with the first that objects. */
  confirmations: ReadonlyMap<string, Judged>;
}

/** Steps 6 and 7: writes all stacks and files, confirms each stack, and undoes everything unless all is well. */
export async function commit(
  session: Session,
  changeset: Changeset,
  { gitCommit, onWritten }: { gitCommit: boolean; onWritten: () => void },
): Promise<Committed> {
  const { program } = session;
  await requireUnedited(program, changeset.files);
  const mayInstall = await needsInstall(program, changeset);
  const journal = await backUp(session, changeset, { mayInstall, gitCommit });
  const run = { id: journal.record.id, directory: journal.directory };
  try {
    const notices: Notice[] = [];
    for (const [index, record] of journal.record.stacks.entries()) {
      const change = changeset.stackChanges[index];
      if (change?.state) notices.push(...(await importState(session, journal, change, record)));
    }
    await writeFiles(session, journal, changeset, mayInstall);
    onWritten();
    const settling = session.background(prunePackages(program, journal));
    const confirmations = new Map<string, Judged>();
    for (const change of changeset.stackChanges) {
      const findings = await confirm(session, journal, change);
      confirmations.set(change.stack.name, findings);
      if (findings.anomalies.length > 0) return { run, confirmations, ...(await undo(session, journal)) };
    }
    for (const [folder, digest] of await settling) folder.after = digest;
    journal.finish("upgraded");
    const files = journal.record.files.filter(({ before, after }) => before !== after).map(({ path }) => path);
    return { status: "upgraded", run, confirmations, files, notices };
  } catch (error) {
    return { run, confirmations: new Map(), ...(await undo(session, journal, toFailure(error))) };
  }
}

async function needsInstall(program: Program, { targets, files }: Changeset): Promise<boolean> {
  const editsDependencies = files.some(({ role, before, intended }) => role === "dependencies" && before !== intended);
  return editsDependencies || (!program.inline && !(await program.isInstalled(targets)));
}

async function importState(
  session: Session,
  journal: Journal,
  { stack: { name, store, raw, state: old }, state = old }: StackChange,
  stack: StackRecord,
): Promise<Notice[]> {
  const upgraded = withSecretsProvider(state, old.deployment?.secrets_providers);
  const found = await session.task({ name: "commit", stack: name, label: "Import the upgraded state" }, () =>
    journal.step("import", name, () =>
      importOver({ store, journal, stack }, session.project, { raw, state: upgraded, expected: stack.intended }),
    ),
  );
  const isIntended = found.fingerprint === stack.intended;
  if (!isIntended && found.fingerprint === stack.before)
    throw new UpgradeError("command-failed", `After the import, ${name} still holds its old state.`);
  // A backend may store a state in its own way, but it keeps the resources.
  const isOwn = isIntended || (!found.hasOtherWriter && isDeepStrictEqual(idsIn(found.state), idsIn(upgraded)));
  if (isOwn) stack.after = found.fingerprint;
  journal.save();
  if (stack.overwritten) throw new UpgradeError("concurrent-write", `The import overwrote someone's write to ${name}.`);
  if (isOwn) return found.notices;
  const history = session.commands.pulumi(["stack", "history"], name);
  const message = `Someone else wrote ${name} around the import, and it holds their state now, so a rollback will refuse it. If there were several writes, an earlier one may be lost: see \`${history}\`.`;
  return [...found.notices, { kind: "recovery", message }];
}

function idsIn(state: State): string[] {
  return resourcesOf(state).map(({ urn, id = "" }) => `${urn} ${id}`);
}

async function writeFiles(
  session: Session,
  journal: Journal,
  { targets, stackChanges, files }: Changeset,
  mayInstall: boolean,
): Promise<void> {
  const { program, project } = session;
  const { record } = journal;
  const configs = stackChanges.filter(({ stack, configText }) => configText !== stack.configText);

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
  session.processes.ignoreCancellation();
  const hadWritten = journal.record.stacks.some(({ written }) => written) || filesWritten(journal.record).length > 0;
  const hadNewSdk = journal.record.packages.touched;
  try {
    const label = "Restore state, files and packages";
    const { notices, restored, error } = await session.task({ name: "rollback", label }, async () =>
      restore(session, journal, await checkStacks(session, journal)),
    );
    const verified: Notice = {
      kind: "recovery",
      message: "What the run had written is restored, and the restore is verified.",
    };
    const isWhole = !error && restored?.differences.length === 0 && notices.every(({ kind }) => kind !== "not-checked");
    const all = hadWritten && isWhole ? [verified, ...notices] : notices;
    const failure = error ?? cause;
    // After an error or Ctrl-C, nothing more is run.
    if (!failure && hadNewSdk && !journal.record.packages.touched)
      all.push(...(await previewRestored(session, journal.record)));
    return { status: failure ? "failed" : "rolled-back", files: [], notices: all, restored, error: failure };
  } catch (error) {
    journal.trySave();
    const notices: Notice[] = cause
      ? [{ kind: "recovery", message: `The rollback began after this error: ${cause.message}` }]
      : [];
    return { status: "rollback-failed", files: [], notices, error: restoreFailure(session, journal, error) };
  }
}
