import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Failure, toFailure, UpgradeError } from "../../core/errors.js";
import type { Judged } from "../../core/gate/judge.js";
import type { Notice, Report, Status } from "../../core/report.js";
import { resourcesOf, type State, withSecretsProvider } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import type { Backend } from "../../pulumi/backend.js";
import { backUp, newRun } from "../../runs/backup.js";
import { type Changeset, isEdited, requireUnedited, type StackChange } from "../../runs/changeset.js";
import { importOver } from "../../runs/import-state.js";
import { Journal } from "../../runs/journal.js";
import { previewRestored } from "../../runs/preview-restored.js";
import type { StackRecord } from "../../runs/record.js";
import { restore, restoreFailure } from "../../runs/restore.js";
import { filesWritten } from "../../runs/restore-files.js";
import { checkStacks } from "../../runs/restore-state.js";
import type { RunStore } from "../../runs/run-store.js";
import { prunePackages } from "../../runs/saved-packages.js";
import { concurrently } from "../../system/concurrently.js";
import type { Events } from "../../system/event-sender.js";
import { digestOf, replaceFile } from "../../system/files.js";
import type { Processes } from "../../system/processes.js";

export interface Committed extends Pick<Report, "files" | "notices" | "restored" | "error"> {
  run: NonNullable<Report["run"]>;
  status: Extract<Status, "upgraded" | "rolled-back" | "failed" | "rollback-failed">;
  /** What the confirming previews showed, by stack. None is started after one has objected. */
  confirmations: ReadonlyMap<string, Judged>;
}

interface CommitTools {
  program: Program;
  backend: Backend;
  runs: RunStore;
  processes: Processes;
  events: Events;
}

/** The third phase: writes all stacks and files, confirms each stack, and undoes everything unless all is well. */
export async function commit(
  tools: CommitTools,
  changeset: Changeset,
  { gitCommit, concurrency = 1, onWritten }: { gitCommit: boolean; concurrency?: number; onWritten: () => void },
): Promise<Committed> {
  const { program, runs, processes, events } = tools;
  await requireUnedited(program, changeset.files);
  const mayInstall = await needsInstall(program, changeset);
  const journal = new Journal(await newRun(runs, program, changeset), runs, processes, events);
  if (gitCommit) journal.record.uncommitted = true;
  await backUp(journal, program, changeset, mayInstall);
  const run = { id: journal.record.id, directory: journal.directory };
  try {
    const notices: Notice[] = [];
    await concurrently(journal.record.stacks, concurrency, async (record, index) => {
      const change = changeset.stackChanges[index];
      if (change?.state) notices.push(...(await importState(journal, events, change, record)));
    });
    await writeFiles(journal, events, program, changeset, mayInstall);
    onWritten();
    const settling = processes.background(prunePackages(program, journal));
    const confirmations = new Map<string, Judged>();
    await concurrently(changeset.stackChanges, concurrency, async (change, _, stop) => {
      const findings = await confirm(tools, journal, change);
      confirmations.set(change.stack.name, findings);
      if (findings.anomalies.length > 0) stop();
    });
    if ([...confirmations.values()].some(({ anomalies }) => anomalies.length > 0))
      return { run, confirmations, ...(await undo(tools, journal)) };
    for (const [folder, digest] of await settling) folder.after = digest;
    journal.finish("upgraded");
    const files = journal.record.files.filter(({ before, after }) => before !== after).map(({ path }) => path);
    return { status: "upgraded", run, confirmations, files, notices };
  } catch (error) {
    return { run, confirmations: new Map(), ...(await undo(tools, journal, toFailure(error))) };
  }
}

async function needsInstall(program: Program, { targets, files }: Changeset): Promise<boolean> {
  const editsDependencies = files.some((file) => file.role === "dependencies" && isEdited(file));
  return editsDependencies || (!program.inline && !(await program.isInstalled(targets)));
}

async function importState(
  journal: Journal,
  events: Events,
  { stack: { name, store, raw, state: old }, state = old }: StackChange,
  stack: StackRecord,
): Promise<Notice[]> {
  const upgraded = withSecretsProvider(state, old.deployment?.secrets_providers);
  const found = await events.task({ name: "commit", stack: name, label: "Import the upgraded state" }, () =>
    journal.step("import", name, () =>
      importOver({ store, journal, stack }, { raw, state: upgraded, expected: stack.intended }),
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
  const history = journal.runs.commands.pulumi(["stack", "history"], name);
  const message = `Someone else wrote ${name} around the import, and it holds their state now, so a rollback will refuse it. If there were several writes, an earlier one may be lost: see \`${history}\`.`;
  return [...found.notices, { kind: "recovery", message }];
}

function idsIn(state: State): string[] {
  return resourcesOf(state).map(({ urn, id = "" }) => `${urn} ${id}`);
}

async function writeFiles(
  journal: Journal,
  events: Events,
  program: Program,
  { targets, files, rehearsed }: Changeset,
  mayInstall: boolean,
): Promise<void> {
  const { project } = program;
  const { record } = journal;
  const texts = files.filter((file) => file.content !== undefined && isEdited(file));

  const write = async (): Promise<void> => {
    // An import can wait long for a lock.
    await requireUnedited(program, files);
    record.packages.touched = mayInstall;
    // Only what a package manager writes is not known beforehand.
    for (const file of record.files) if (file.role !== "dependencies" || !mayInstall) file.after = file.intended;
    await journal.step("files", undefined, async () => {
      for (const { path, content = "" } of texts) await replaceFile(resolve(project.folder, path), content);
      await program.setVersions(targets, rehearsed);
    });
    await journal.step("install", undefined, async () => {
      if (!(await program.isInstalled(targets))) await program.install();
    });
  };
  try {
    if (mayInstall || texts.length > 0)
      await events.task({ name: "commit", label: "Update the project and install" }, write);
  } finally {
    // From here on, any other content is the user's own edit.
    for (const file of record.files)
      if (file.after === undefined) file.after = await digestOf(resolve(project.folder, file.path));
  }
}

function confirm(
  { backend, program, events }: CommitTools,
  journal: Journal,
  { stack, configText, confirm: judge }: StackChange,
): Promise<Judged> {
  const label = "Confirm with a preview of the real stack";
  const succeeded = ({ anomalies }: Judged): boolean => anomalies.length === 0;
  return events.task({ name: "confirm", stack: stack.name, label, succeeded }, () =>
    journal.step("confirm", stack.name, async () => judge(await backend.preview(stack, program, configText), journal)),
  );
}

/** `cause` is the error that ended the commit; without one, the confirming preview objected. */
async function undo(
  { program, backend, processes, events }: CommitTools,
  journal: Journal,
  cause?: Failure,
): Promise<Omit<Committed, "run" | "confirmations">> {
  await processes.stopAndWait();
  processes.ignoreCancellation();
  const hadWritten = journal.record.stacks.some(({ written }) => written) || filesWritten(journal.record).length > 0;
  const hadNewSdk = journal.record.packages.touched;
  try {
    const label = "Restore state, files and packages";
    const { notices, restored, error } = await events.task({ name: "rollback", label }, async () =>
      restore(backend, program, journal, await checkStacks(backend, journal)),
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
      all.push(...(await previewRestored(backend, program, journal, events)));
    return { status: failure ? "failed" : "rolled-back", files: [], notices: all, restored, error: failure };
  } catch (error) {
    journal.trySave();
    const notices: Notice[] = cause
      ? [{ kind: "recovery", message: `The rollback began after this error: ${cause.message}` }]
      : [];
    return { status: "rollback-failed", files: [], notices, error: restoreFailure(journal, error) };
  }
}
