import { cancellation, UpgradeError, usageError } from "../core/errors.js";
import type { RollbackOptions } from "../core/options.js";
import { type Notice, type Report, reportOf, type StackReport, type Status, stackReport } from "../core/report.js";
import type { Caller } from "../pulumi/automation.js";
import type { Backend } from "../pulumi/backend.js";
import { abandon } from "../runs/abandon.js";
import { Journal } from "../runs/journal.js";
import { planUndo, type UndoTools } from "../runs/plan-undo.js";
import { removeDraftsOf } from "../runs/restore-files.js";
import type { StoredRun } from "../runs/run-store.js";
import { undo } from "../runs/undo.js";
import type { CommandLines } from "../system/command-lines.js";
import { requireValidConcurrency } from "../system/concurrently.js";
import { waitForOrphan } from "../system/descendants.js";
import { exclusively } from "../system/folder-lock.js";
import { ORPHAN_WAIT_MS } from "../system/scratch-folder.js";
import { runsOfStacks, summarize } from "./history.js";
import { type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

interface RollbackRequest extends RollbackOptions {
  /** The caller is about to upgrade again, so the program is not previewed on the old version. */
  upgradesNext?: boolean;
}

/** Undoes a run, finished or not. It never rejects: a failure is in the report. */
export function rollback(options: RollbackRequest, caller: Caller = {}): Promise<Report> {
  return reporting(options, () =>
    withProject(options, { ...caller, restoring: true }, (opened) => rollbackUnderLock(opened, options)),
  );
}

function rollbackUnderLock(opened: OpenProject, options: RollbackRequest): Promise<Report> {
  const { program, backend, runs, processes, events } = opened;
  const { concurrency = 1 } = options;
  requireValidConcurrency(concurrency);
  const access = options.dryRun ? "read" : "write";
  return exclusively(program.checkout.workspaceRoot, access, async () => {
    const run = await chooseRun(await runs.list(), options, backend, runs.commands);
    if (!run) return reportOf([], { notices: describeNoRun(runs.folder) });
    const journal = new Journal(run, runs, processes, events);
    return undoRun({ program, backend, processes, events, concurrency }, journal, options);
  });
}

function describeNoRun(folder: string): Notice[] {
  return [
    "There is no run to roll back.",
    `${folder} was searched. For an upgrade that was given another --runs-dir, give that here too.`,
  ].map((message) => ({ kind: "recovery", message }));
}

/** The unfinished run, or else the one that the user named, or else the latest upgrade of the named stacks. */
async function chooseRun(
  runs: readonly StoredRun[],
  options: RollbackOptions,
  backend: Backend,
  commands: CommandLines,
): Promise<StoredRun | undefined> {
  const unfinished = runs.find(({ record }) => record.outcome === "unfinished");
  const named = runs.find(({ record }) => record.id === options.run);
  if (options.run !== undefined && !named) {
    throw usageError(`There is no run ${options.run}.`, `\`${commands.history()}\` lists them.`);
  }
  if (unfinished && named && named !== unfinished) {
    throw new UpgradeError(
      "unfinished-run",
      `Run ${unfinished.record.id} has not finished.`,
      `Roll it back first, with \`${commands.rollback(unfinished.record.id)}\`.`,
    );
  }
  if (options.abandon && !unfinished) throw usageError("There is no unfinished run to abandon.");
  if (unfinished) return unfinished;
  if (named) return named;
  const upgrades = runs.filter(({ record }) => record.outcome === "upgraded");
  const [latest] = await runsOfStacks(upgrades, options, () => backend.defaultOrganization());
  return latest;
}

async function undoRun(tools: UndoTools, journal: Journal, options: RollbackRequest): Promise<Report> {
  const { processes } = tools;
  const { record, directory } = journal;
  const runDetails = { targets: [...record.targets], run: { id: record.id, directory } };
  const stacksAs = (status: Status): StackReport[] =>
    record.stacks.map(({ name }) => stackReport(record.project, name, status));
  if (options.dryRun && options.abandon) {
    const message = `Run ${record.id} would be closed, with nothing restored.`;
    return reportOf([], { ...runDetails, notices: [{ kind: "recovery", message }] });
  }
  if (options.dryRun) {
    const { files, notices } = await planUndo(tools, journal);
    const paths = files.due.map(({ file }) => file.path);
    const report = reportOf(stacksAs("rehearsed"), {
      ...runDetails,
      files: paths,
      notices: [...files.notices, ...notices],
    });
    return { ...report, status: "rehearsed" };
  }

  if (options.approve && !(await options.approve(summarize(journal)))) throw cancellation();
  if (record.outcome === "unfinished") await clearUpAfterKill(journal);
  if (options.abandon) return reportOf([], { ...runDetails, notices: await abandon(journal) });

  const plan = await planUndo(tools, journal);
  processes.throwIfStopped();
  const { status, ...undone } = await undo(tools, journal, plan, { previews: !options.upgradesNext });
  return reportOf(stacksAs(status), { ...runDetails, ...undone });
}

async function clearUpAfterKill(journal: Journal): Promise<void> {
  const { record, project } = journal;
  const lastStep = record.journal.at(-1);
  for (const child of lastStep?.children ?? []) {
    if (await waitForOrphan(child, ORPHAN_WAIT_MS)) continue;
    throw new UpgradeError(
      "locked",
      `Process ${child.pid}, which the killed run started, may still be running.`,
      "Wait for it, or end it, and try again.",
    );
  }
  removeDraftsOf(journal, project.folder);
}
