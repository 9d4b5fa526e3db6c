// The life of a run's record:
//
//   unfinished ──upgraded──▶ upgraded ──reopened──▶ unfinished ──rolled-back──▶ rolled-back
//       └───────abandoned──▶ abandoned
//
// Everything that a run or its undo writes happens while the record is `unfinished`.

import type { JournalStep } from "../core/events.js";
import type { Digests } from "./changeset.js";
import { type FileRecord, type FolderRecord, finalDigestOf, type RunRecord, type StackRecord } from "./record.js";

type RunOutcome = RunRecord["outcome"];
type ChildProcesses = RunRecord["journal"][number]["children"];

export type Transition =
  | { name: "step-started"; step: JournalStep; stack?: string; at: string; children: ChildProcesses }
  | { name: "children-changed"; children: ChildProcesses }
  | { name: "backed-up"; modes: ReadonlyMap<string, number>; folders: readonly FolderRecord[] }
  | { name: "import-started"; stack: string; importing: NonNullable<StackRecord["importing"]> }
  | { name: "import-called-off"; stack: string; wasWritten: boolean }
  | { name: "import-checked"; stack: string; overwritten?: StackRecord["overwritten"] }
  | { name: "state-upgraded"; stack: string; fingerprint: string }
  | { name: "files-started"; mayInstall: boolean }
  | { name: "files-written"; digests: Digests }
  | { name: "upgraded"; at: string; folderDigests: readonly (string | null)[] }
  | { name: "git-commit-settled" }
  | { name: "reopened" }
  | { name: "undo-called-off"; outcome: Exclude<RunOutcome, "unfinished"> }
  | { name: "state-restored"; stack: string; mayBeLocked: boolean }
  | { name: "files-restored"; kept: readonly string[] }
  | { name: "folder-restore-started"; index: number }
  | { name: "rolled-back"; at: string; hasOldPackages: boolean }
  | { name: "abandoned"; at: string };

/** The record after a transition. A transition that the run's outcome does not allow is a bug in the caller. */
export function advance(record: RunRecord, transition: Transition): RunRecord {
  if (!outcomesBefore(transition).includes(record.outcome)) {
    throw new Error(`Run ${record.id} is ${record.outcome}, so "${transition.name}" cannot follow.`);
  }
  return { ...record, ...changesOf(record, transition) };
}

/**
 * True if a transition may take effect only once it is on disk, because it announces a write of the upgrade or changes
 * the run's outcome. The others record what has already happened, or belong to the undo. An undo is safe to repeat, so
 * a full disk must not stop it.
 */
export function mustBeSaved(next: RunRecord, { name }: Transition): boolean {
  switch (name) {
    case "step-started":
    case "children-changed":
    case "import-started":
      return !next.journal.at(-1)?.step.startsWith("restore");
    case "files-started":
    case "upgraded":
    case "reopened":
    case "rolled-back":
    case "abandoned":
      return true;
    default:
      return false;
  }
}

function outcomesBefore({ name }: Transition): RunOutcome[] {
  if (name === "reopened") return ["upgraded", "rolled-back", "abandoned"];
  return name === "git-commit-settled" ? ["upgraded"] : ["unfinished"];
}

function changesOf(record: RunRecord, transition: Transition): Partial<RunRecord> {
  const { journal, stacks, files, packages } = record;
  const inStack = (name: string, changes: Partial<StackRecord>): Partial<RunRecord> => ({
    stacks: stacks.map((stack) => (stack.name === name ? { ...stack, ...changes } : stack)),
  });
  const filesLeftAs = (after: (file: FileRecord) => FileRecord["after"]): FileRecord[] =>
    files.map((file) => ({ ...file, after: after(file) }));
  const foldersLeftAs = (
    after: (folder: FolderRecord, index: number) => FolderRecord["after"],
  ): RunRecord["packages"] => ({
    ...packages,
    folders: packages.folders.map((folder, index) => ({ ...folder, after: after(folder, index) })),
  });

  switch (transition.name) {
    case "step-started": {
      const { step, stack, at, children } = transition;
      return { journal: [...journal, { step, stack, at, children }] };
    }
    case "children-changed": {
      // The steps of several stacks can overlap. A rollback looks only at the last step, so that one lists all
      // children.
      const last = journal.at(-1);
      return last ? { journal: journal.with(-1, { ...last, children: transition.children }) } : {};
    }
    case "backed-up":
      return {
        files: files.map((file) => ({ ...file, mode: transition.modes.get(file.path) })),
        packages: { ...packages, folders: transition.folders },
      };
    case "import-started":
      return inStack(transition.stack, { written: true, importing: transition.importing });
    case "import-called-off":
      return inStack(transition.stack, { written: transition.wasWritten, importing: undefined });
    case "import-checked": {
      const { stack, overwritten } = transition;
      return inStack(stack, { importing: undefined, ...(overwritten && { overwritten }) });
    }
    case "state-upgraded":
      return inStack(transition.stack, { after: transition.fingerprint });
    case "files-started": {
      // Each file's content is known in advance, unless a package manager writes it.
      const isUnknown = ({ role }: FileRecord): boolean => role === "dependencies" && transition.mayInstall;
      return {
        files: filesLeftAs((file) => (isUnknown(file) ? undefined : file.intended)),
        packages: { ...packages, touched: transition.mayInstall },
      };
    }
    case "files-written":
      // From here on, any other content is the user's own edit.
      return { files: filesLeftAs(({ path, after }) => (after === undefined ? transition.digests.get(path) : after)) };
    case "upgraded":
      return {
        outcome: "upgraded",
        finishedAt: transition.at,
        packages: foldersLeftAs((_, index) => transition.folderDigests[index] ?? null),
      };
    case "git-commit-settled":
      return { uncommitted: false };
    case "reopened":
      // The rollback that closed the run has already reported the writes that were overwritten.
      return record.outcome === "rolled-back"
        ? { outcome: "unfinished", stacks: stacks.map((stack) => ({ ...stack, overwritten: undefined })) }
        : { outcome: "unfinished" };
    case "undo-called-off":
      return { outcome: transition.outcome };
    case "state-restored":
      return inStack(transition.stack, { written: false, mayBeLocked: transition.mayBeLocked || undefined });
    case "files-restored":
      // A restored file no longer counts as written, even if a later run gives it the very same content again.
      return { files: filesLeftAs(({ path, before, after }) => (transition.kept.includes(path) ? after : before)) };
    case "folder-restore-started":
      return { packages: foldersLeftAs(({ after }, index) => (index === transition.index ? undefined : after)) };
    case "rolled-back":
      return {
        outcome: "rolled-back",
        finishedAt: transition.at,
        // This is cleared only now, because a failed rollback reports no lock, and the next one must look for it again.
        stacks: stacks.map((stack) => ({ ...stack, mayBeLocked: undefined })),
        packages: { ...packages, touched: !transition.hasOldPackages },
      };
    case "abandoned":
      // The project is the user's again, so a later rollback must take anything unexpected as their edit.
      return {
        outcome: "abandoned",
        finishedAt: transition.at,
        files: filesLeftAs(finalDigestOf),
        packages: foldersLeftAs(({ after }) => after ?? null),
      };
  }
}
