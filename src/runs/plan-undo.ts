import { join } from "node:path";
import semver from "semver";
import { UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { useOf } from "../core/state/providers.js";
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
import { type CheckedStack, checkStacks, GO_FORWARD } from "./restore-state.js";
import { RECORD_FILE } from "./run-store.js";

export interface UndoTools {
  program: Program;
  backend: Backend;
  processes: Processes;
  events: Events;
}

export interface UndoPlan {
  stacks: CheckedStack[];
  files: CheckedFiles;
  /** The other stacks that will still be on the new version. */
  neededBy: string[];
  notices: Notice[];
}

/** Checks all that an undo needs, and writes nothing. An undo that stopped half way would split a healthy project. */
export async function planUndo({ program, backend, processes }: UndoTools, journal: Journal): Promise<UndoPlan> {
  const { record } = journal;
  requireSameProject(journal);
  await requireSameBackend(backend, journal);
  const [stacks, { neededBy, notices }] = await processes.all([
    checkStacks(backend, journal),
    stacksThatNeedFiles(backend, record),
  ]);
  if (!record.backend) await requireUpgradeInSight(backend, journal, stacks);
  const files = await checkFiles(journal, neededBy);
  // An unfinished run may have failed on just such a folder, and has left the project split already.
  if (record.outcome !== "unfinished" && record.packages.touched && !files.keepsDependencies)
    for (const folder of program.installFolders()) await requireWritable(folder);
  return { stacks, files, neededBy, notices };
}

/** Every URN in a backup holds the project's name. */
function requireSameProject({ record: { id, project, outcome }, runs }: Journal): void {
  if (project === runs.project.name) return;
  const otherwise =
    outcome === "unfinished"
      ? `close the run with \`${runs.commands.rollback("--abandon", "--yes", id)}\`.`
      : GO_FORWARD;
  throw new UpgradeError(
    "rollback-refused",
    `Run ${id} was made when the project was named ${project}, and it is ${runs.project.name} now.`,
    `If the stacks still have the old name, put it back in Pulumi.yaml and run this again. If they were renamed too, the backup no longer fits them, so ${otherwise}`,
  );
}

async function requireSameBackend(backend: Backend, { record, directory, runs }: Journal): Promise<void> {
  if (!record.backend) return;
  const current = await backend.address();
  if (await isSameBackend(record.backend, current, runs.project.folder)) return;
  const retry = `PULUMI_BACKEND_URL=${shellLine([record.backend])} ${runs.commands.rollback("--yes", record.id)}`;
  throw new UpgradeError(
    "rollback-refused",
    `Run ${record.id} upgraded stacks in ${record.backend}, but Pulumi is using ${current}.`,
    `Log in to that backend, or run \`${retry}\`. If the backend itself has moved, correct "backend" in ${join(directory, RECORD_FILE)}.`,
  );
}

/** Without a recorded backend, a finished upgrade that has left no trace may have been made on another. */
async function requireUpgradeInSight(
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

/** The stacks that will still be on the new version afterwards, whose state the old SDK could not read. */
async function stacksThatNeedFiles(
  backend: Backend,
  record: RunRecord,
): Promise<{ neededBy: string[]; notices: Notice[] }> {
  const hasMoved = record.packages.touched || filesWritten(record).some(({ role }) => role === "dependencies");
  // No run can have started after one that never finished.
  if (!record.finishedAt || !hasMoved) return { neededBy: [], notices: [] };
  const others = await backend.otherStacks(record.stacks.flatMap(({ name, written }) => (written ? [name] : [])));
  const needing = others.filter(({ state }) =>
    record.targets.some(({ provider, to }) => {
      const from = record.stacks[0]?.from[provider] ?? to;
      const versions = (state && useOf(state, provider)?.versions) || [];
      return versions.some((version) => version === to || (semver.gt(version, to) && semver.gt(version, from)));
    }),
  );
  const notices = others
    .filter(({ state }) => !state)
    .map(
      ({ name }): Notice => ({
        kind: "not-checked",
        message: `The state of ${name} could not be read. If it is on the new version, do not deploy it with the restored files.`,
      }),
    );
  return { neededBy: needing.map(({ name }) => name), notices };
}
