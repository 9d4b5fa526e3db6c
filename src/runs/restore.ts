import { join, resolve } from "node:path";
import { type Failure, toFailure } from "../core/errors.js";
import type { Notice, Report } from "../core/report.js";
import { fingerprint } from "../core/state/compare-states.js";
import type { Program } from "../project/program.js";
import type { Backend } from "../pulumi/backend.js";
import { digestOf } from "../system/files.js";
import { overwriteFailure } from "./import-state.js";
import type { Journal } from "./journal.js";
import type { RunRecord } from "./record.js";
import { filesWritten, restoreByHand, restoreFiles } from "./restore-files.js";
import { type CheckedStack, restoreStack } from "./restore-state.js";
import { discardPackages, restorePackages } from "./saved-packages.js";

/** `error` tells of another writer's update that an import has overwritten. */
export type Restored = Pick<Report, "files" | "notices" | "restored" | "error">;

/** Puts states, files and packages back, and verifies each. It can be run again from any point at which it was cut off. */
export async function restore(
  backend: Backend,
  program: Program,
  journal: Journal,
  checked: readonly CheckedStack[],
  neededBy: readonly string[] = [],
): Promise<Restored> {
  const { record } = journal;
  const notices: Notice[] = [];
  const errors: unknown[] = [];
  for (const each of checked) {
    // One stack that cannot be put back does not hold up the others.
    await restoreStack(backend, journal, each).then(
      (found) => notices.push(...found),
      (error) => errors.push(error),
    );
  }
  // The old SDK may not be able to read a state that is still upgraded, so the files wait for it.
  if (errors.length > 0) throw errors[0];

  const files = await restoreFiles(journal, neededBy);
  const inexact =
    record.packages.touched && !files.keepsDependencies
      ? await journal.step("restore-install", undefined, async () => restorePackages(await program.reread(), journal))
      : undefined;
  const { differences, unread } = await compare(backend, record, checked);
  if (inexact?.kind === "recovery" || record.packages.touched) differences.push("the installed packages");
  // Only together with the outcome: a rollback that fails tells of no lock, so the next must look for it again.
  journal.finish("rolled-back", { stacks: record.stacks.map((stack) => ({ ...stack, written: false })) });
  if (!record.packages.touched) await discardPackages(journal);

  const overwritten = record.stacks.filter((stack) => stack.overwritten).map(({ name }) => name);
  return {
    files: files.restored,
    notices: [...notices, ...files.notices, ...(inexact ? [inexact] : []), ...unread],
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
    .filter((each) => !checked.some(({ stack }) => stack === each))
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

/** Says where the backup is, and how to put it back by hand. */
export function restoreFailure(journal: Journal, error: unknown): Failure {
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
