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
import { type Prepared, prepare } from "../upgrade/prepare/prepare.js";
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
    if (options.allow === undefined) return attempt(options, caller, reached);
    return attemptWithAllowances(options, caller, reached);
  });
}

/** The three phases, in order. A dry run ends after the second. */
async function runPhases(
  opened: OpenProject,
  options: UpgradeRequest,
  reached: Reached,
  git?: UncommittedRuns,
): Promise<Report> {
  const { program, backend, runs, scratch, processes, events } = opened;
  const copies = new Copies(program, options, scratch, events);
  const tools = { ...opened, copies };

  const prepared = await prepare({ ...opened, questions: questionsAbout(tools) }, options, reached);
  if (prepared.due.length === 0) return heldBack(prepared.report);
  reached(prepared.report);
  await keepEndsOfPaths(opened.plugins, prepared);
  // If the manifests are sure to change, a refusal of `--git-commit` need not wait for the rehearsal.
  if (git && (await program.isBehind(prepared.targets))) {
    await requireCommittable(program, prepared, [...prepared.filesBefore.keys()]);
  }

  const baselineRun = (await runs.list()).find(({ record }) => record.id === options.baselineRun);
  const baseline = { gitRef: options.baseline, run: baselineRun };
  const { report: rehearsed, changeset } = await rehearse(tools, prepared, { ...options, baseline }, reached);
  await keepResultOfRehearsal(opened.plugins, rehearsed, changeset?.stackChanges);
  if (changeset && options.onChangeset) {
    const copy = await copies.start(changeset.targets).installed;
    await options.onChangeset(changeset, copy.program);
  }
  if (options.dryRun) return rehearsed;
  if (!changeset) return heldBack(rehearsed);
  reached(rehearsed);

  if (git) await requireCommittable(program, prepared, editedPaths(changeset.files));
  if (options.approve && !(await options.approve(rehearsed))) throw cancellation();
  processes.throwIfStopped();
  const committed = await commit({ program, backend, runs, processes, events }, changeset, {
    gitCommit: git !== undefined,
    concurrency: options.concurrency,
    // Removing the copies and installing packages both keep the disk busy, so the copies go only after the install.
    onWritten: () => copies.discard(),
  });
  const report = concluded(rehearsed, committed);
  if (!git || committed.status !== "upgraded") return report;

  const upgraded = report.stacks.filter(({ status }) => status === "upgraded");
  const inGit = await git.commitNew(committed.run.id, committed.files, upgraded);
  return { ...report, ...inGit, notices: [...report.notices, ...inGit.notices] };
}

/** Opens and locks the project, and runs the phases once. */
function attempt(options: UpgradeRequest, caller: Caller, reached: Reached): Promise<Report> {
  return withProject(options, caller, (opened) =>
    exclusively(opened.program.checkout.workspaceRoot, options.dryRun ? "read" : "write", async () => {
      await opened.runs.requireAllFinished();
      return options.gitCommit ? runPhasesWithGit(opened, options, reached) : runPhases(opened, options, reached);
    }),
  );
}

/** For `--allow`: if the first attempt is blocked, writes allowances for its changes and makes a second one. */
async function attemptWithAllowances(options: UpgradeRequest, caller: Caller, reached: Reached): Promise<Report> {
  // `--bisect` waits for the second attempt, where it searches only for the anomalies that no allowance has covered.
  const first = await attempt({ ...options, bisect: false }, caller, reached);
  const hasAnomalies = first.stacks.some(({ anomalies }) => anomalies.length > 0);
  if (!hasAnomalies || first.error || first.run) return first;

  const { folder } = await findProject(options.cwd ?? ".");
  const { isWritten, notices } = await allowChanges(first, folder, options);
  const withNotices = (report: Report): Report => ({ ...report, notices: [...report.notices, ...notices] });
  reached(withNotices(first));
  if (!isWritten && !options.bisect) return withNotices(first);
  // The new allowances are not taken on trust. The verdict comes from another rehearsal, which reads them from their file.
  return withNotices(await attempt(options, caller, (report) => reached(withNotices(report))));
}

/** For `--git-commit`: first commits the files of any earlier run that asked for a commit and did not get one. */
async function runPhasesWithGit(opened: OpenProject, options: UpgradeRequest, reached: Reached): Promise<Report> {
  const { checkout } = opened.program;
  await requireRepository(checkout);
  const git = new UncommittedRuns(opened.runs, checkout, opened.events);
  const earlier = await git.commitAll();
  const report = await runPhases(opened, options, reached, git);
  if (!earlier.gitCommit) return report;
  const gitCommit = earlier.gitCommit.error ? earlier.gitCommit : (report.gitCommit ?? earlier.gitCommit);
  return { ...report, gitCommit, notices: [...earlier.notices, ...report.notices] };
}

/** Refuses `--git-commit` if the files that the run will change, or the rest of the program, have uncommitted edits. */
async function requireCommittable(program: Program, { due }: Prepared, changedFiles: readonly string[]): Promise<void> {
  if (changedFiles.length === 0) return;
  await requireCommitted(program.checkout, changedFiles);
  const configFiles = due.map(({ stack }) => stack.configFile);
  await requireProgramCommitted(program, configFiles);
}

function questionsAbout(tools: OpenProject & { copies: Copies }): ProgramQuestions {
  const usagesByStack = new Map<string, Promise<ProgramUsages>>();
  return {
    usages: (stack) => cached(usagesByStack, stack.name, () => previewUsages(tools, stack)),
    deployedVersion: (stack, name) => deployedVersion(tools.program, tools.scratch, stack, name),
  };
}
