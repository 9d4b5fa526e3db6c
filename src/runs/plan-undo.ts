import { join } from "node:path";
import semver from "semver";
import { UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { useOf } from "../core/state/providers.js";
import type { State } from "../core/state/state.js";
import type { Program } from "../project/program.js";
import type { Backend } from "../pulumi/backend.js";
import { isSameBackend } from "../pulumi/backend-address.js";
import { shellLine } from "../system/command-lines.js";
import type { Events } from "../system/event-sender.js";
import { requireWritable } from "../system/files.js";
import type { Processes } from "../system/processes.js";
import type { Journal } from "./journal.js";
import type { RunRecord } from "./record.js";
import { type CheckedFiles, checkFiles, filesWritten } from "./restore-files.js";
import { type CheckedStack, checkStacks, insteadOfUndo } from "./restore-state.js";
import { RECORD_FILE } from "./run-store.js";

export interface UndoTools {
  program: Program;
  backend: Backend;
  processes: Processes;
  events: Events;
  /** How many stacks are worked on at once. */
  concurrency: number;
}

export interface UndoPlan {
  stacks: CheckedStack[];
  files: CheckedFiles;
  /** The other stacks that will still be on the new version. */
  neededBy: string[];
  notices: Notice[];
}

/**
 * Checks everything that an undo needs, and writes nothing. The checks come first because an undo that stopped half way
 * would leave a healthy project with its state and its files on different versions.
 */
export async function planUndo(tools: UndoTools, journal: Journal): Promise<UndoPlan> {
  const { program, backend, processes, concurrency } = tools;
  const { record } = journal;
  requireSameProject(journal);
  await requireSameBackend(backend, journal);
  const [stacks, { neededBy, notices }] = await processes.all([
    checkStacks(backend, journal, concurrency),
    stacksThatNeedFiles(backend, record),
  ]);
  if (!record.backend) await requireTraceOfUpgrade(backend, journal, stacks);
  const files = await checkFiles(journal, neededBy);
  // An unfinished run may have failed because such a folder is read-only. Its project is half upgraded already, so a
  // partial undo is better than none.
  const restoresPackages = record.packages.touched && !files.keepsDependencies;
  if (restoresPackages && record.outcome !== "unfinished") {
    for (const folder of program.installFolders()) await requireWritable(folder);
  }
  return { stacks, files, neededBy, notices };
}

/** A backup does not fit a renamed project, because each of its URNs has the project's name in it. */
function requireSameProject(journal: Journal): void {
  const { record, project, commands } = journal;
  const { id, outcome } = record;
  if (record.project === project.name) return;
  const otherwise =
    outcome === "unfinished"
      ? `close the run with \`${commands.rollback("--abandon", "--yes", id)}\`.`
      : insteadOfUndo(journal);
  throw new UpgradeError(
    "rollback-refused",
    `Run ${id} was made when the project was named ${record.project}, and it is ${project.name} now.`,
    `If the stacks still have the old name, put it back in Pulumi.yaml and run this again. If they were renamed too, the backup no longer fits them, so ${otherwise}`,
  );
}

async function requireSameBackend(backend: Backend, { record, directory, project, commands }: Journal): Promise<void> {
  if (!record.backend) return;
  const current = await backend.address();
  if (await isSameBackend(record.backend, current, project.folder)) return;
  const retry = `PULUMI_BACKEND_URL=${shellLine([record.backend])} ${commands.rollback("--yes", record.id)}`;
  throw new UpgradeError(
    "rollback-refused",
    `Run ${record.id} upgraded stacks in ${record.backend}, but Pulumi is using ${current}.`,
    `Log in to that backend, or run \`${retry}\`. If the backend itself has moved, correct "backend" in ${join(directory, RECORD_FILE)}.`,
  );
}

/**
 * A record of format 1 need not name its backend. If a stack shows no trace of a finished upgrade, the run may then
 * have been made on another backend, and restoring the files alone would be wrong.
 */
async function requireTraceOfUpgrade(
  backend: Backend,
  journal: Journal,
  stacks: readonly CheckedStack[],
): Promise<void> {
  const { record, directory } = journal;
  const unmoved = stacks.find(({ backup }) => backup === undefined);
  if (record.outcome !== "upgraded" || !unmoved) return;
  const { before, intended, after = intended } = journal.stack(unmoved.name);
  if (before === after) return;
  const current = await backend.address();
  throw new UpgradeError(
    "rollback-refused",
    `${unmoved.name} in ${current} is as it was before run ${record.id}, so the run may have been made on another backend.`,
    `Log in to the backend that was upgraded. If it is this one, add "backend": ${JSON.stringify(current)} to ${join(directory, RECORD_FILE)}.`,
  );
}

/**
 * The other stacks that stay on the new version. They need the new manifest, as the old SDK cannot read their state.
 */
async function stacksThatNeedFiles(
  backend: Backend,
  record: RunRecord,
): Promise<{ neededBy: string[]; notices: Notice[] }> {
  const changedDependencies =
    record.packages.touched || filesWritten(record).some(({ role }) => role === "dependencies");
  // No run can start while one is unfinished, so no other stack has been upgraded since a run that never finished.
  if (!record.finishedAt || !changedDependencies) return { neededBy: [], notices: [] };
  const writtenStacks = record.stacks.filter(({ written }) => written).map(({ name }) => name);
  const neededBy: string[] = [];
  const notices: Notice[] = [];
  for (const { name, state } of await backend.otherStacks(writtenStacks)) {
    if (!state) {
      const message = `The state of ${name} could not be read. If it is on the new version, do not deploy it with the restored files.`;
      notices.push({ kind: "not-checked", message });
    } else if (isOnNewVersion(state, record)) {
      neededBy.push(name);
    }
  }
  return { neededBy, notices };
}

/** True if the state is on one of the run's targets, or on a version later than both the target and the start. */
function isOnNewVersion(state: State, { targets, stacks }: RunRecord): boolean {
  return targets.some(({ provider, to }) => {
    const from = stacks[0]?.from[provider] ?? to;
    const versions = useOf(state, provider)?.versions ?? [];
    const isLater = (version: string): boolean => semver.gt(version, to) && semver.gt(version, from);
    return versions.some((version) => version === to || isLater(version));
  });
}
