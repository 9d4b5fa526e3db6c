import semver from "semver";
import { cancellation, UpgradeError, usageError } from "../core/errors.js";
import type { RollbackOptions } from "../core/options.js";
import { type Notice, type Report, reportOf, type StackReport, type Status, stackReport } from "../core/report.js";
import { useOf } from "../core/state/providers.js";
import type { Program } from "../project/program.js";
import type { Caller } from "../pulumi/automation.js";
import type { Backend } from "../pulumi/backend.js";
import { abandon } from "../runs/abandon.js";
import { isConflict } from "../runs/import-state.js";
import { Journal } from "../runs/journal.js";
import { previewRestored } from "../runs/preview-restored.js";
import type { RunRecord } from "../runs/record.js";
import { restore, restoreFailure } from "../runs/restore.js";
import { filesWritten, removeDraftsOf } from "../runs/restore-files.js";
import { checkStacks } from "../runs/restore-state.js";
import type { StoredRun } from "../runs/run-store.js";
import type { CommandLines } from "../system/command-lines.js";
import { waitForOrphan } from "../system/descendants.js";
import { exclusively } from "../system/folder-lock.js";
import { ORPHAN_WAIT_MS } from "../system/scratch-folder.js";
import { runsOfStacks, summarize } from "./history.js";
import { type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

type Options = RollbackOptions & { upgradesNext?: boolean };

/**
 * Undoes a run, finished or not. It never rejects: a failure is in the report. With `upgradesNext`, the caller is about
 * to upgrade again, and does not care how the program fares on the old version.
 */
export function rollback(options: Options, caller: Caller = {}): Promise<Report> {
  return reporting(options, () =>
    withProject(options, { ...caller, restoring: true }, ({ program, backend, runs, processes, events }) =>
      exclusively(program.checkout.workspaceRoot, "write", async () => {
        const run = await choose(await runs.list(), options, backend, runs.commands);
        if (!run) return reportOf([], { notices: describeNoRun(runs.folder) });
        return undoRun(new Journal(run, runs, processes, events), { program, backend, processes, events }, options);
      }),
    ),
  );
}

function describeNoRun(folder: string): Notice[] {
  return [
    "There is no run to roll back.",
    `${folder} was searched. For an upgrade that was given another --runs-dir, give that here too.`,
  ].map((message) => ({ kind: "recovery", message }));
}

async function choose(
  runs: readonly StoredRun[],
  options: RollbackOptions,
  backend: Backend,
  commands: CommandLines,
): Promise<StoredRun | undefined> {
  const unfinished = runs.find(({ record }) => record.outcome === "unfinished");
  const named = runs.find(({ record }) => record.id === options.run);
  if (options.run !== undefined && !named)
    throw usageError(`There is no run ${options.run}.`, `\`${commands.history()}\` lists them.`);
  if (unfinished && named && named !== unfinished) {
    throw new UpgradeError(
      "unfinished-run",
      `Run ${unfinished.record.id} has not finished.`,
      `Roll it back first, with \`${commands.rollback(unfinished.record.id)}\`.`,
    );
  }
  if (options.abandon && !unfinished) throw usageError("There is no unfinished run to abandon.");
  const standing = runs.filter(({ record }) => record.outcome === "upgraded");
  return unfinished ?? named ?? (await runsOfStacks(standing, options, () => backend.defaultOrganization()))[0];
}

async function undoRun(
  journal: Journal,
  { program, backend, processes, events }: Pick<OpenProject, "program" | "backend" | "processes" | "events">,
  options: Options,
): Promise<Report> {
  const { record, directory } = journal;
  const about = { targets: record.targets, run: { id: record.id, directory } };
  const stacksAs = (status: Status): StackReport[] =>
    record.stacks.map(({ name }) => stackReport(record.project, name, status));
  const cutOff = record.outcome === "unfinished" ? record.journal.at(-1) : undefined;
  if (options.approve && !(await options.approve(summarize(journal)))) throw cancellation();

  for (const child of cutOff?.children ?? []) {
    if (await waitForOrphan(child, ORPHAN_WAIT_MS)) continue;
    throw new UpgradeError(
      "locked",
      `Process ${child.pid}, which the killed run started, may still be running.`,
      "Wait for it, or end it, and try again.",
    );
  }
  if (record.outcome === "unfinished") removeDraftsOf(journal, program.project.folder);
  if (options.abandon) return reportOf([], { ...about, notices: await abandon(journal) });

  // The command that closed the run has told of these.
  if (record.outcome === "rolled-back") for (const stack of record.stacks) stack.overwritten = undefined;
  const hadNewSdk = record.packages.touched;
  const [checked, { neededBy, notices }] = await processes.all([
    checkStacks(backend, journal),
    stacksThatNeedFiles(backend, record),
  ]);
  processes.throwIfStopped();
  processes.ignoreCancellation();
  const { outcome } = record;
  if (outcome !== "unfinished") {
    record.outcome = "unfinished";
    journal.save();
  }
  try {
    const label = `Restore run ${record.id}`;
    const restored = await events.task({ name: "rollback", label }, () =>
      restore(backend, program, journal, checked, neededBy),
    );
    const ahead = neededBy.length > 0 ? [] : await programLeftAhead(program, record);
    const hasOldSdk = hadNewSdk && !record.packages.touched && ahead.length === 0;
    const unfit =
      hasOldSdk && !options.upgradesNext && !restored.error
        ? await previewRestored(backend, program, journal, events)
        : [];
    const all = [...restored.notices, ...notices, ...ahead, ...unfit];
    return reportOf(stacksAs("rolled-back"), { ...about, ...restored, notices: all });
  } catch (error) {
    // Someone else had the stack and nothing has changed, so a finished run still stands.
    const stands = outcome !== "unfinished" && isConflict(error) && checked.every(({ stack }) => stack.written);
    if (stands) record.outcome = outcome;
    journal.trySave();
    if (stands) throw error;
    return reportOf(stacksAs("rollback-failed"), { ...about, error: restoreFailure(journal, error) });
  }
}

/** A bump that was not the run's own stays, so the next `up` would make the jump that the upgrade was to avoid. */
async function programLeftAhead(program: Program, record: RunRecord): Promise<Notice[]> {
  // The rollback is done, and stands even if the manifest cannot be read.
  const declared = await program.declaredVersions().catch(() => undefined);
  return record.targets.flatMap(({ provider, to }): Notice[] => {
    const from = record.stacks.map((stack) => stack.from[provider] ?? to).find((version) => version !== to);
    const message = `The program is still on ${provider} ${to}, and the state is back on ${from}. Revert the bump, with any edits that were made for it, or upgrade again, before the next \`pulumi up\`.`;
    return from && declared?.get(provider) === to ? [{ kind: "recovery", message }] : [];
  });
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
