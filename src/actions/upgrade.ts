import { cached } from "../core/collections.js";
import { cancellation } from "../core/errors.js";
import type { ProjectOptions, UpgradeOptions } from "../core/options.js";
import { normalizeRequests } from "../core/path/requests.js";
import type { Reached, Report } from "../core/report.js";
import type { Program } from "../project/program.js";
import { findProject } from "../project/project.js";
import type { Caller } from "../pulumi/automation.js";
import { type Changeset, editedPaths } from "../runs/changeset.js";
import { exclusively } from "../system/folder-lock.js";
import { commit } from "../upgrade/commit/commit.js";
import { requireProgramCommitted } from "../upgrade/commit/edits-under-verdict.js";
import { requireCommitted, requireRepository } from "../upgrade/commit/git-commit.js";
import { UncommittedRuns } from "../upgrade/commit/uncommitted-runs.js";
import { concluded, heldBack } from "../upgrade/describe-upgrade.js";
import { deployedVersion } from "../upgrade/prepare/deployed-commits.js";
import { keepEndsOfPaths, keepResultOfRehearsal } from "../upgrade/prepare/keep-plugins.js";
import { prepare } from "../upgrade/prepare/prepare.js";
import type { ProgramQuestions, ProgramUsages } from "../upgrade/prepare/targets.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import { previewUsages } from "../upgrade/rehearse/preview-usages.js";
import { rehearse } from "../upgrade/rehearse/rehearse.js";
import { allowChanges, checkReason } from "./allow.js";
import { type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

/** `copy` is the copy of the project that is on the targets. It is removed once the listener has returned. */
export type ChangesetListener = (changeset: Changeset, copy: Program) => Promise<void>;

export interface UpgradeRequest extends UpgradeOptions, ProjectOptions {
  /** Called at the end of a clean dry run, with all that a real run would write. */
  onChangeset?: ChangesetListener;
}

/** Upgrades stacks of one project, all or none. It never rejects: a failure is in the report. */
export function upgrade(given: UpgradeRequest, caller: Caller = {}): Promise<Report> {
  return reporting(given, async (reached) => {
    const options = { ...given, targets: normalizeRequests(given), gitCommit: given.gitCommit && !given.dryRun };
    checkReason(options);
    // A search comes last, for what no allowance has covered.
    const report = await attempt(
      { ...options, bisect: options.bisect && options.allow === undefined },
      caller,
      reached,
    );
    const canBeAllowed = report.stacks.some(({ anomalies }) => anomalies.length > 0) && !report.error && !report.run;
    if (options.allow === undefined || !canBeAllowed) return report;

    const { folder } = await findProject(options.cwd ?? ".");
    const { isWritten, notices } = await allowChanges(report, folder, options);
    const withNotices = (each: Report): Report => ({ ...each, notices: [...each.notices, ...notices] });
    reached(withNotices(report));
    // The verdict comes from a rehearsal under the file as it is now, not from trust in what was written.
    return withNotices(
      isWritten || options.bisect ? await attempt(options, caller, (each) => reached(withNotices(each))) : report,
    );
  });
}

function attempt(options: UpgradeRequest, caller: Caller, reached: Reached): Promise<Report> {
  return withProject(options, caller, (opened) => {
    const { runs, events } = opened;
    const { checkout } = opened.program;
    return exclusively(checkout.workspaceRoot, options.dryRun ? "read" : "write", async () => {
      await runs.requireAllFinished();
      if (!options.gitCommit) return runPhases(opened, options, reached);

      await requireRepository(checkout);
      const git = new UncommittedRuns(runs, checkout, events);
      const earlier = await git.commitAll();
      const report = await runPhases(opened, options, reached, git);
      if (!earlier.gitCommit) return report;
      const gitCommit = earlier.gitCommit.error ? earlier.gitCommit : (report.gitCommit ?? earlier.gitCommit);
      return { ...report, gitCommit, notices: [...earlier.notices, ...report.notices] };
    });
  });
}

async function runPhases(
  opened: OpenProject,
  options: UpgradeRequest,
  reached: Reached,
  git?: UncommittedRuns,
): Promise<Report> {
  const { program, backend, runs, scratch, processes, events } = opened;
  const copies = new Copies(program, options, scratch, events);
  const forRehearsal = { ...opened, copies };

  const usages = new Map<string, Promise<ProgramUsages>>();
  const questions: ProgramQuestions = {
    usages: (stack) => cached(usages, stack.name, () => previewUsages(forRehearsal, stack)),
    deployedVersion: (stack, name) => deployedVersion(program, scratch, stack, name),
  };
  const prepared = await prepare({ ...opened, questions }, options, reached);
  if (prepared.due.length === 0) return heldBack(prepared.report);
  reached(prepared.report);
  await keepEndsOfPaths(opened.plugins, prepared);
  const requireCommittable = async (files: readonly string[]): Promise<void> => {
    if (!git || files.length === 0) return;
    await requireCommitted(program.checkout, files);
    await requireProgramCommitted(
      program,
      prepared.due.map(({ stack }) => stack.configFile),
    );
  };
  if (git && (await program.isBehind(prepared.targets))) await requireCommittable([...prepared.filesBefore.keys()]);

  const run = (await runs.list()).find(({ record }) => record.id === options.baselineRun);
  const baseline = { gitRef: options.baseline, run };
  const { report: rehearsed, changeset } = await rehearse(forRehearsal, prepared, { ...options, baseline }, reached);
  await keepResultOfRehearsal(opened.plugins, rehearsed, changeset?.stackChanges);
  if (changeset && options.onChangeset) {
    await options.onChangeset(changeset, (await copies.start(changeset.targets).installed).program);
  }
  if (options.dryRun) return rehearsed;
  if (!changeset) return heldBack(rehearsed);
  reached(rehearsed);

  await requireCommittable(editedPaths(changeset.files));
  if (options.approve && !(await options.approve(rehearsed))) throw cancellation();
  processes.throwIfStopped();
  // Removing the copies would slow the install down, since both keep the disk busy. So that waits for the preview.
  const onWritten = (): void => copies.discard();
  const terms = { gitCommit: git !== undefined, concurrency: options.concurrency, onWritten };
  const committed = await commit({ program, backend, runs, processes, events }, changeset, terms);
  const report = concluded(rehearsed, committed);
  if (!git || committed.status !== "upgraded") return report;
  const upgraded = report.stacks.filter(({ status }) => status === "upgraded");
  const inGit = await git.commitNew(committed.run.id, committed.files, upgraded);
  return { ...report, ...inGit, notices: [...report.notices, ...inGit.notices] };
}
