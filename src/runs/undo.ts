// The undo that both a failed run and the `rollback` command use.

import { join, resolve } from "node:path";
import { type Failure, toFailure } from "../core/errors.js";
import type { Notice, Report } from "../core/report.js";
import { fingerprint } from "../core/state/compare-states.js";
import type { Backend } from "../pulumi/backend.js";
import { concurrently } from "../system/concurrently.js";
import { digestOf } from "../system/files.js";
import { bumpInHead, previewRestored, programLeftAhead } from "./after-undo.js";
import { isConflict, overwriteFailure } from "./import-state.js";
import type { Journal } from "./journal.js";
import type { UndoPlan, UndoTools } from "./plan-undo.js";
import { finalDigestOf, type RunRecord } from "./record.js";
import { filesWritten, restoreByHand, restoreFiles } from "./restore-files.js";
import { type CheckedStack, restoreStack } from "./restore-state.js";
import { discardPackages, restorePackages } from "./saved-packages.js";

/** If the status is `rolled-back`, an `error` means that an import has overwritten someone else's update. */
export interface Undone extends Pick<Report, "files" | "notices" | "restored" | "error"> {
  status: "rolled-back" | "rollback-failed";
}

/**
 * Puts states, files and packages back, and verifies each. It cannot be cancelled, and can be run again after a kill at
 * any point. It rejects only if it was undoing a finished run and has changed nothing.
 */
export async function undo(
  tools: UndoTools,
  journal: Journal,
  plan: UndoPlan,
  { previews }: { previews: boolean },
): Promise<Undone> {
  const { program, processes, events } = tools;
  const { id, outcome, packages } = journal.record;
  processes.ignoreCancellation();
  if (outcome !== "unfinished") journal.apply({ name: "reopened" });
  try {
    const label = `Restore run ${id}`;
    const undone = await events.task({ name: "rollback", label }, () => restore(tools, journal, plan));
    const aheadNotices = plan.neededBy.length > 0 ? [] : await programLeftAhead(program, journal.record);
    const headNotices = await bumpInHead(program, plan.files);
    const notices = [...undone.notices, ...plan.notices, ...aheadNotices, ...headNotices];

    const hasRestoredPackages = packages.touched && !journal.record.packages.touched;
    const isBackOnOldSdk = hasRestoredPackages && aheadNotices.length === 0;
    if (previews && isBackOnOldSdk && !undone.error) notices.push(...(await previewRestored(tools, journal)));
    return { ...undone, notices };
  } catch (error) {
    const isUntouched = isConflict(error) && plan.stacks.every(({ name }) => journal.stack(name).written);
    if (outcome === "unfinished" || !isUntouched) return failedUndo(journal, error);
    journal.apply({ name: "undo-called-off", outcome });
    throw error;
  }
}

async function restore(tools: UndoTools, journal: Journal, { stacks, files }: UndoPlan): Promise<Undone> {
  const { program, backend } = tools;
  // The states come first. If one fails, the files stay, because the old SDK may not be able to read an upgraded state.
  const notices = await restoreStacks(tools, journal, stacks);
  notices.push(...files.notices, ...(await restoreFiles(journal, files)));
  const { touched } = journal.record.packages;
  const hasOldPackages = !touched || !files.keepsDependencies;
  let packagesNotice: Notice | undefined;
  if (touched && hasOldPackages) {
    packagesNotice = await journal.step("restore-install", undefined, async () =>
      restorePackages(await program.reread(), journal),
    );
  }
  if (packagesNotice) notices.push(packagesNotice);

  const { differences, unread } = await compareWithStart(backend, journal.record, stacks);
  if (packagesNotice?.kind === "recovery" || !hasOldPackages) differences.push("the installed packages");
  journal.apply({ name: "rolled-back", at: new Date().toISOString(), hasOldPackages });
  if (hasOldPackages) await discardPackages(journal);

  const overwritten = journal.record.stacks.filter((stack) => stack.overwritten).map(({ name }) => name);
  return {
    status: "rolled-back",
    files: files.due.map(({ file }) => file.path),
    notices: [...notices, ...unread],
    restored: { differences, overwritten },
    error: overwriteFailure(journal, journal.commands),
  };
}

/** Tries every stack, so that one failure does not hold up the others, and then throws the first error. */
async function restoreStacks(
  { backend, concurrency }: UndoTools,
  journal: Journal,
  stacks: readonly CheckedStack[],
): Promise<Notice[]> {
  const errors: unknown[] = [];
  const notices = await concurrently(stacks, concurrency, (stack) =>
    restoreStack(backend, journal, stack).catch((error) => {
      errors.push(error);
      return [];
    }),
  );
  if (errors.length > 0) throw errors[0];
  return notices.flat();
}

/** Compares the stacks and files with what the run first found. The `checked` stacks are verified already. */
async function compareWithStart(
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
    const current = await read().catch(() => undefined);
    if (current === undefined) {
      unread.push({ kind: "not-checked", message: `Not checked: ${name}, which could not be read.` });
    } else if (current !== before) {
      differences.push(name);
    }
  }
  return { differences, unread };
}

export function failedUndo(journal: Journal, error: unknown): Undone {
  return { status: "rollback-failed", files: [], notices: [], error: restoreFailure(journal, error) };
}

/** Says where the backup is, and how to put it back by hand. */
function restoreFailure(journal: Journal, error: unknown): Failure {
  const { record, directory, commands } = journal;
  const { code, message, hint } = toFailure(error);
  // Another try would be refused too, and restoring by hand would overwrite what the refusal protects.
  if (code === "rollback-refused") return { code, message: `The rollback failed: ${message}`, hint };

  const retry = commands.rollback("--yes", record.id);
  const lines = hint ? [hint] : [];
  lines.push(`The backup is in ${directory}. \`${retry}\` tries again.`);
  const byHand = commandsToRestoreByHand(journal);
  if (byHand.length > 0) {
    lines.push("To restore by hand, overwriting what is there now:");
    for (const command of [...byHand, retry]) lines.push(`  ${command}`);
  }
  if (record.packages.touched) {
    lines.push(`If the packages cannot be put back, \`${commands.pulumi(["install"])}\` installs them.`);
  }
  const overwrite = overwriteFailure(journal, commands);
  if (overwrite) lines.push(overwrite.message);
  if (overwrite?.hint) lines.push(overwrite.hint);
  return { code, message: `The rollback failed: ${message}`, hint: lines.join("\n") };
}

function commandsToRestoreByHand(journal: Journal): string[] {
  const { record, directory, commands } = journal;
  const stacks = record.stacks.filter(({ written }) => written);
  const files = filesWritten(record).filter((file) => file.before !== finalDigestOf(file));
  return [
    ...stacks.map(({ name, backup }) => commands.importState(name, join(directory, backup))),
    ...files.map((file) => restoreByHand(journal, file)),
  ];
}
