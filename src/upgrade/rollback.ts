import { cancellation, UpgradeError } from "../core/errors.js";
import { type Report, reportOf, type StackReport, type Status, stackReport } from "../core/report.js";
import { outlast } from "../system/process-identity.js";
import { ORPHAN_PATIENCE_MS } from "../system/scratch.js";
import { concerns, summarize } from "./history.js";
import type { RollbackOptions } from "./options.js";
import { reporting } from "./reporting.js";
import { programLeftAhead, stacksThatNeedFiles } from "./rollback-effects.js";
import { Journal } from "./runs/journal.js";
import { restore, restoreFailure } from "./runs/restore.js";
import { isYielded, surveyStacks } from "./runs/restore-state.js";
import type { StoredRun } from "./runs/store.js";
import { type Host, Session } from "./session.js";

/** Undoes a run, finished or not. It never rejects: a failure is in the report. */
export function rollback(options: RollbackOptions, host: Host = {}): Promise<Report> {
  return reporting(options, () =>
    Session.use(options, { ...host, restoring: true }, (session) =>
      session.exclusively("write", async () => {
        const run = choose(await session.runs.list(), options);
        if (!run) return reportOf([], { notices: [{ kind: "recovery", message: "There is no run to roll back." }] });
        return undoRun(session, new Journal(session, run), options);
      }),
    ),
  );
}

function choose(runs: readonly StoredRun[], options: RollbackOptions): StoredRun | undefined {
  const unfinished = runs.find(({ record }) => record.outcome === "unfinished");
  const named = runs.find(({ record }) => record.id === options.run);
  if (options.run !== undefined && !named)
    throw new UpgradeError("usage", `There is no run ${options.run}.`, "`upgrade-stack history` lists them.");
  if (unfinished && named && named !== unfinished) {
    throw new UpgradeError(
      "unfinished-run",
      `Run ${unfinished.record.id} has not finished.`,
      "Roll it back first, with `upgrade-stack rollback`.",
    );
  }
  if (options.abandon && !unfinished) throw new UpgradeError("usage", "There is no unfinished run to abandon.");
  return unfinished ?? named ?? runs.find((run) => run.record.outcome === "upgraded" && concerns(run, options));
}

async function undoRun(session: Session, journal: Journal, options: RollbackOptions): Promise<Report> {
  const { record, directory } = journal;
  const about = { targets: record.targets, run: { id: record.id, directory } };
  const stacksAs = (status: Status): StackReport[] =>
    record.stacks.map(({ name }) => stackReport(record.project, name, status));
  const cutOff = record.outcome === "unfinished" ? record.journal.at(-1) : undefined;
  if (options.approve && !(await options.approve(summarize(journal)))) throw cancellation();

  for (const child of cutOff?.children ?? []) {
    if (await outlast(child, ORPHAN_PATIENCE_MS)) continue;
    throw new UpgradeError(
      "locked",
      `Process ${child.pid}, which the killed run started, may still be running.`,
      "Wait for it, or end it, and try again.",
    );
  }
  if (options.abandon) {
    // The project is the user's again, so a later rollback must take anything unexpected as their edit.
    for (const file of record.files) if (file.after === undefined) file.after = file.intended;
    journal.finish("abandoned");
    const message = `Run ${record.id} is closed, and nothing was restored. Its backup stays in ${directory}.`;
    return reportOf([], { ...about, notices: [{ kind: "recovery", message }] });
  }

  const [surveyed, { neededBy, notices }] = await session.all([
    surveyStacks(session, journal),
    stacksThatNeedFiles(session, record),
  ]);
  session.processes.throwIfStopped();
  session.processes.shield();
  const { outcome } = record;
  if (outcome !== "unfinished") {
    record.outcome = "unfinished";
    journal.save();
  }
  try {
    const label = `Restore run ${record.id}`;
    const restored = await session.task({ name: "rollback", label }, () =>
      restore(session, journal, surveyed, neededBy),
    );
    const ahead = neededBy.length > 0 ? [] : await programLeftAhead(session, record);
    return reportOf(stacksAs("rolled-back"), {
      ...about,
      ...restored,
      notices: [...restored.notices, ...notices, ...ahead],
    });
  } catch (error) {
    // Someone else had the stack and nothing has changed, so a finished run still stands.
    const stands = outcome !== "unfinished" && isYielded(error) && surveyed.every(({ stack }) => stack.written);
    if (stands) record.outcome = outcome;
    journal.trySave();
    if (stands) throw error;
    return reportOf(stacksAs("rollback-failed"), { ...about, error: restoreFailure(error, journal) });
  }
}
