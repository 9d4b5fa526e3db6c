// The one undo, for a run that fails half way and for `rollback`.

import { join, resolve } from "node:path";
import { type Failure, toFailure } from "../core/errors.js";
import type { Notice, Report } from "../core/report.js";
import { fingerprint } from "../core/state/compare-states.js";
import type { Backend } from "../pulumi/backend.js";
import { digestOf } from "../system/files.js";
import { bumpInHead, previewRestored, programLeftAhead } from "./after-undo.js";
import { isConflict, overwriteFailure } from "./import-state.js";
import type { Journal } from "./journal.js";
import type { UndoPlan, UndoTools } from "./plan-undo.js";
import type { RunRecord } from "./record.js";
import { filesWritten, restoreByHand, restoreFiles } from "./restore-files.js";
import { type CheckedStack, restoreStack } from "./restore-state.js";
import { discardPackages, restorePackages } from "./saved-packages.js";

/** With `rolled-back`, an `error` tells of another writer's update that an import has overwritten. */
export interface Undone extends Pick<Report, "files" | "notices" | "restored" | "error"> {
  status: "rolled-back" | "rollback-failed";
}

/**
 * Puts states, files and packages back, and verifies each. It cannot be cancelled, and can be run again from any point at
 * which it was cut off. It rejects only if a finished run still stands as it was.
 */
export async function undo(
  tools: UndoTools,
  journal: Journal,
  plan: UndoPlan,
  { previews }: { previews: boolean },
): Promise<Undone> {
  const { program, backend, processes, events } = tools;
  const { id, outcome, packages } = journal.record;
  processes.ignoreCancellation();
  if (outcome !== "unfinished") journal.apply({ name: "reopened" });
  try {
    const label = `Restore run ${id}`;
    const undone = await events.task({ name: "rollback", label }, () => restore(tools, journal, plan));
    const ahead = plan.neededBy.length > 0 ? [] : await programLeftAhead(program, journal.record);
    const inHead = await bumpInHead(program, plan.files);
    const hasOldSdk = packages.touched && !journal.record.packages.touched && ahead.length === 0;
    const unfit =
      previews && hasOldSdk && !undone.error ? await previewRestored(backend, program, journal, events) : [];
    return { ...undone, notices: [...undone.notices, ...plan.notices, ...ahead, ...inHead, ...unfit] };
  } catch (error) {
    const isUntouched = isConflict(error) && plan.stacks.every(({ name }) => journal.stack(name).written);
    if (outcome === "unfinished" || !isUntouched) return failedUndo(journal, error);
    journal.apply({ name: "undo-called-off", outcome });
    throw error;
  }
}

async function restore(
  { program, backend }: UndoTools,
  journal: Journal,
  { stacks, files }: UndoPlan,
): Promise<Undone> {
  const notices: Notice[] = [];
  const errors: unknown[] = [];
  for (const stack of stacks) {
    // One stack that cannot be put back does not hold up the others.
    await restoreStack(backend, journal, stack).then(
      (found) => notices.push(...found),
      (error) => errors.push(error),
    );
  }
  // The old SDK may not be able to read a state that is still upgraded, so the files wait for it.
  if (errors.length > 0) throw errors[0];

  notices.push(...files.notices, ...(await restoreFiles(journal, files)));
  const { touched } = journal.record.packages;
  const hasOldPackages = !touched || !files.keepsDependencies;
  const inexact =
    touched && hasOldPackages
      ? await journal.step("restore-install", undefined, async () => restorePackages(await program.reread(), journal))
      : undefined;
  const { differences, unread } = await compare(backend, journal.record, stacks);
  if (inexact?.kind === "recovery" || !hasOldPackages) differences.push("the installed packages");
  journal.apply({ name: "rolled-back", at: new Date().toISOString(), hasOldPackages });
  if (hasOldPackages) await discardPackages(journal);

  const overwritten = journal.record.stacks.filter((stack) => stack.overwritten).map(({ name }) => name);
  return {
    status: "rolled-back",
    files: files.due.map(({ file }) => file.path),
    notices: [...notices, ...(inexact ? [inexact] : []), ...unread],
    restored: { differences, overwritten },
    error: overwriteFailure(journal, journal.runs.commands),
  };
}

/** Holds the stacks and files against what the run found. The checked stacks are verified already. */
async function compare(
  backend: Backend,
  record: RunRecord,
  checked: readonly CheckedStack[],
): Promise<{ differences: string[]; unread: Notice[] }> {
  const stacks = record.stacks
    .filter((stack) => !checked.some(({ name }) => name === stack.name))
    .map(({ name, before }) => ({
      name: `the state of ${name}`,
      before,
      read: async () => fingerprint(await backend.stack(name).exportDecrypted(), record.salt),
    }));
  const files = record.files.map(({ path, before }) => ({
    name: path,
    before,
    read: () => digestOf(resolve(backend.project.folder, path)),
  }));
  const differences: string[] = [];
  const unread: Notice[] = [];
  for (const { name, before, read } of [...stacks, ...files]) {
    const now = await read().catch(() => undefined);
    if (now === undefined)
      unread.push({ kind: "not-checked", message: `Not checked: ${name}, which could not be read.` });
    else if (now !== before) differences.push(name);
  }
  return { differences, unread };
}

export function failedUndo(journal: Journal, error: unknown): Undone {
  return { status: "rollback-failed", files: [], notices: [], error: restoreFailure(journal, error) };
}

/** Says where the backup is, and how to put it back by hand. */
function restoreFailure(journal: Journal, error: unknown): Failure {
  const { record, directory } = journal;
  const { commands } = journal.runs;
  const { code, message, hint } = toFailure(error);
  // Another try would be refused too, and restoring by hand would overwrite what the refusal protects.
  if (code === "rollback-refused") return { code, message: `The rollback failed: ${message}`, hint };
  const changed = filesWritten(record).filter(({ before, intended, after = intended }) => before !== after);
  const byHand = [
    ...record.stacks
      .filter(({ written }) => written)
      .map(({ name, backup }) => commands.importState(name, join(directory, backup))),
    ...changed.map((file) => restoreByHand(journal, file)),
  ];
  const retry = commands.rollback("--yes", record.id);
  const overwrite = overwriteFailure(journal, commands);
  const lines = [
    hint,
    `The backup is in ${directory}. \`${retry}\` tries again.`,
    ...(byHand.length > 0
      ? ["To restore by hand, overwriting what is there now:", ...[...byHand, retry].map((line) => `  ${line}`)]
      : []),
    record.packages.touched && `If the packages cannot be put back, \`${commands.pulumi(["install"])}\` installs them.`,
    overwrite?.message,
    overwrite?.hint,
  ];
  return { code, message: `The rollback failed: ${message}`, hint: lines.filter(Boolean).join("\n") };
}
