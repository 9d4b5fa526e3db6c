import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Failure, toFailure, UpgradeError } from "../../core/errors.js";
import type { Judged } from "../../core/gate/judge.js";
import type { Notice, Report, Status } from "../../core/report.js";
import { resourcesOf, type State, withSavedAt, withSecretsProvider } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import { backUp, newRun } from "../../runs/backup.js";
import { type Changeset, isEdited, requireUnedited, type StackChange } from "../../runs/changeset.js";
import { importOver } from "../../runs/import-state.js";
import { Journal } from "../../runs/journal.js";
import { planUndo, type UndoTools } from "../../runs/plan-undo.js";
import type { StackRecord } from "../../runs/record.js";
import { filesWritten } from "../../runs/restore-files.js";
import type { RunStore } from "../../runs/run-store.js";
import { prunePackages } from "../../runs/saved-packages.js";
import { failedUndo, undo } from "../../runs/undo.js";
import { concurrently } from "../../system/concurrently.js";
import type { Events } from "../../system/event-sender.js";
import { digestOf, replaceFile } from "../../system/files.js";

export interface Committed extends Pick<Report, "files" | "notices" | "restored" | "error"> {
  run: NonNullable<Report["run"]>;
  status: Extract<Status, "upgraded" | "rolled-back" | "failed" | "rollback-failed">;
  /** What the confirming previews showed, by stack. None is started after one has objected. */
  confirmations: ReadonlyMap<string, Judged>;
}

interface CommitTools extends UndoTools {
  runs: RunStore;
}

/** The third phase: writes all stacks and files, confirms each stack, and undoes everything unless all is well. */
export async function commit(
  tools: CommitTools,
  changeset: Changeset,
  { gitCommit, concurrency = 1, onWritten }: { gitCommit: boolean; concurrency?: number; onWritten: () => void },
): Promise<Committed> {
  const { program, backend, runs, processes, events } = tools;
  await requireUnedited(program, changeset.files);
  const mayInstall = await needsInstall(program, changeset);
  const address = changeset.stackChanges.length > 0 ? await backend.address() : undefined;
  const stored = await newRun(runs, program, changeset, { backend: address, uncommitted: gitCommit || undefined });
  const journal = new Journal(stored, runs, processes, events);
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
      return { run, confirmations, ...(await undoCommit(tools, journal)) };
    const folderDigests = await settling;
    journal.apply({ name: "upgraded", at: new Date().toISOString(), folderDigests });
    const files = journal.record.files.filter(({ before, after }) => before !== after).map(({ path }) => path);
    return { status: "upgraded", run, confirmations, files, notices };
  } catch (error) {
    return { run, confirmations: new Map(), ...(await undoCommit(tools, journal, toFailure(error))) };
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
  // A fleet's soak counts from this time if the run's folder is gone.
  const stamped = withSavedAt(state, new Date().toISOString());
  const upgraded = withSecretsProvider(stamped, old.deployment?.secrets_providers);
  const found = await events.task({ name: "commit", stack: name, label: "Import the upgraded state" }, () =>
    journal.step("import", name, () =>
      importOver({ store, journal, name: stack.name }, { raw, state: upgraded, expected: stack.intended }),
    ),
  );
  const isIntended = found.fingerprint === stack.intended;
  if (!isIntended && found.fingerprint === stack.before)
    throw new UpgradeError("command-failed", `After the import, ${name} still holds its old state.`);
  // A backend may store a state in its own way, but it keeps the resources.
  const isOwn = isIntended || (!found.hasOtherWriter && isDeepStrictEqual(idsIn(found.state), idsIn(upgraded)));
  if (isOwn) journal.apply({ name: "state-upgraded", stack: stack.name, fingerprint: found.fingerprint });
  if (journal.stack(stack.name).overwritten)
    throw new UpgradeError("concurrent-write", `The import overwrote someone's write to ${name}.`);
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
  { targets, files }: Changeset,
  mayInstall: boolean,
): Promise<void> {
  const { project } = program;
  const texts = files.filter((file) => file.content !== undefined && isEdited(file));

  const write = async (): Promise<void> => {
    // An import can wait long for a lock.
    await requireUnedited(program, files);
    journal.apply({ name: "files-started", mayInstall });
    await journal.step("files", undefined, async () => {
      for (const { path, content = "" } of texts) await replaceFile(resolve(project.folder, path), content);
      await program.setVersions(targets);
    });
    await journal.step("install", undefined, async () => {
      if (!(await program.isInstalled(targets))) await program.install();
    });
  };
  try {
    if (mayInstall || texts.length > 0)
      await events.task({ name: "commit", label: "Update the project and install" }, write);
  } finally {
    const digests = new Map<string, string | null>();
    for (const { path } of files) digests.set(path, await digestOf(resolve(project.folder, path)));
    journal.apply({ name: "files-written", digests });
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
async function undoCommit(
  tools: CommitTools,
  journal: Journal,
  cause?: Failure,
): Promise<Omit<Committed, "run" | "confirmations">> {
  await tools.processes.stopAndWait();
  tools.processes.ignoreCancellation();
  const hadWritten = journal.record.stacks.some(({ written }) => written) || filesWritten(journal.record).length > 0;
  // After an error or Ctrl-C, the program is not run again.
  const { status, notices, restored, error } = await planUndo(tools, journal).then(
    (plan) => undo(tools, journal, plan, { previews: !cause }),
    (refusal) => failedUndo(journal, refusal),
  );
  if (status === "rollback-failed") {
    const message = `The rollback began after this error: ${cause?.message}`;
    return { status, files: [], notices: cause ? [{ kind: "recovery", message }] : [], error };
  }
  const isWhole = !error && restored?.differences.length === 0 && notices.every(({ kind }) => kind !== "not-checked");
  const message = "What the run had written is restored, and the restore is verified.";
  const verified: Notice[] = hadWritten && isWhole ? [{ kind: "recovery", message }] : [];
  const failure = error ?? cause;
  return {
    status: failure ? "failed" : status,
    files: [],
    notices: [...verified, ...notices],
    restored,
    error: failure,
  };
}
