import { Catalogue } from "../catalogue/catalogue.js";
import { cancellation } from "../core/errors.js";
import type { ProjectOptions, UpgradeOptions } from "../core/options.js";
import { normalizeRequests } from "../core/path/requests.js";
import type { Reached, Report } from "../core/report.js";
import type { Program } from "../project/program.js";
import { type Changeset, digestOfProgram, editedPaths } from "../runs/changeset.js";
import { exclusively } from "../system/folder-lock.js";
import { commit } from "../upgrade/commit/commit.js";
import { requireProgramCommitted } from "../upgrade/commit/edits-under-verdict.js";
import { requireCommitted, requireRepository } from "../upgrade/commit/git-commit.js";
import { UncommittedRuns } from "../upgrade/commit/uncommitted-runs.js";
import { concluded, heldBack } from "../upgrade/describe-upgrade.js";
import { deployedVersion } from "../upgrade/prepare/deployed-commits.js";
import { keepEndsOfPaths, keepResultOfRehearsal } from "../upgrade/prepare/keep-plugins.js";
import { type Prepared, prepare } from "../upgrade/prepare/prepare.js";
import type { ProgramQuestions } from "../upgrade/prepare/targets.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import { ProjectMemory } from "../upgrade/rehearse/memory.js";
import { previewUsages } from "../upgrade/rehearse/preview-usages.js";
import { rehearse } from "../upgrade/rehearse/rehearse.js";
import { allowChanges, checkReason } from "./allow.js";
import { type Opening, type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

/** `copy` is the copy of the project that is on the targets. It is removed once the listener has returned. */
export type ChangesetListener = (changeset: Changeset, copy: Program) => Promise<void>;

export interface UpgradeRequest extends UpgradeOptions, ProjectOptions {
  /** Called at the end of a clean dry run, with all that a real run would write. */
  onChangeset?: ChangesetListener;
}

/** An open project, with all that its rehearsals have made and seen. A second attempt starts from that. */
interface UpgradeTools extends OpenProject {
  copies: Copies;
  memory: ProjectMemory;
  /** Present with `--git-commit`. */
  git?: UncommittedRuns;
}

/** Upgrades stacks of one project, all or none. It never rejects: a failure is in the report. */
export function upgrade(given: UpgradeRequest, opening: Opening = {}): Promise<Report> {
  return reporting(given, async (reached) => {
    const options = { ...given, targets: normalizeRequests(given), gitCommit: given.gitCommit && !given.dryRun };
    checkReason(options);
    return withProject(options, opening, (opened) =>
      exclusively(opened.program.checkout.workspaceRoot, options.dryRun ? "read" : "write", async () => {
        await opened.runs.requireAllFinished();
        const attempt = options.allow === undefined ? runPhases : runPhasesWithAllowances;
        const run = (git?: UncommittedRuns): Promise<Report> =>
          attempt({ ...opened, ...nothingSeen(opened, options), git }, options, reached);
        return options.gitCommit ? afterEarlierGitCommits(opened, run) : run();
      }),
    );
  });
}

function nothingSeen(
  { program, scratch, events }: OpenProject,
  options: UpgradeRequest,
): Pick<UpgradeTools, "copies" | "memory"> {
  return { copies: new Copies(program, options, scratch, events), memory: new ProjectMemory() };
}

/** The three phases, in order. A dry run ends after the second. */
async function runPhases(tools: UpgradeTools, options: UpgradeRequest, reached: Reached): Promise<Report> {
  const { program, runs, plugins, processes, copies, memory, git } = tools;
  const prepared = await prepare({ ...tools, questions: questionsAbout(tools) }, options, reached);
  if (prepared.due.length === 0) return heldBack(prepared.report);
  reached(prepared.report);
  await keepEndsOfPaths(plugins, prepared);
  // If the manifests are sure to change, a refusal of `--git-commit` need not wait for the rehearsal.
  if (git && (await program.isBehind(prepared.targets))) {
    await requireCommittable(program, prepared, [...prepared.filesBefore.keys()]);
  }

  const baselineRun = (await runs.list()).find(({ record }) => record.id === options.baselineRun);
  const baseline = { gitRef: options.baseline, run: baselineRun };
  const { report: rehearsed, changeset } = await rehearse(tools, prepared, { ...options, baseline, memory }, reached);
  await keepResultOfRehearsal(plugins, rehearsed, changeset?.stackChanges);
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
  const committed = await commit({ ...tools, concurrency: options.concurrency ?? 1 }, changeset, {
    gitCommit: git !== undefined,
    // Removing the copies and installing packages both keep the disk busy, so the copies go only after the install.
    onWritten: () => copies.discard(),
  });
  const report = concluded(rehearsed, committed);
  if (!git || committed.status !== "upgraded") return report;

  const upgraded = report.stacks.filter(({ status }) => status === "upgraded");
  const inGit = await git.commitNew(committed.run.id, committed.files, upgraded);
  return { ...report, ...inGit, notices: [...report.notices, ...inGit.notices] };
}

/** For `--allow`: if the first attempt is blocked, writes allowances for its changes and makes a second one. */
async function runPhasesWithAllowances(
  tools: UpgradeTools,
  options: UpgradeRequest,
  reached: Reached,
): Promise<Report> {
  const { program } = tools;
  const programBefore = await digestOfProgram(program);
  // `--bisect` waits for the second attempt, where it searches only for the anomalies that no allowance has covered.
  const first = await runPhases(tools, { ...options, bisect: false }, reached);
  const hasAnomalies = first.stacks.some(({ anomalies }) => anomalies.length > 0);
  if (!hasAnomalies || first.error || first.run) return first;

  const { folder } = program.project;
  const { isWritten, notices } = await allowChanges(first, folder, options);
  const withNotices = (report: Report): Report => ({ ...report, notices: [...report.notices, ...notices] });
  reached(withNotices(first));
  if (!isWritten && !options.bisect) return withNotices(first);

  // The new allowances are not taken on trust. The second attempt reads them from their file, and judges by them what the
  // first has observed. The user may have edited the program while being asked, and then all is observed again.
  const catalogue = await Catalogue.open(folder, options);
  const isEdited = (await digestOfProgram(program)) !== programBefore;
  const again = { ...tools, ...(isEdited && nothingSeen(tools, options)), catalogue };
  return withNotices(await runPhases(again, options, (report) => reached(withNotices(report))));
}

/** For `--git-commit`: first commits the files of any earlier run that asked for a commit and did not get one. */
async function afterEarlierGitCommits(
  { program: { checkout }, runs, events }: OpenProject,
  run: (git: UncommittedRuns) => Promise<Report>,
): Promise<Report> {
  await requireRepository(checkout);
  const git = new UncommittedRuns(runs, checkout, events);
  const earlier = await git.commitAll();
  const report = await run(git);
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

function questionsAbout(tools: UpgradeTools): ProgramQuestions {
  return {
    usages: (stack) => tools.memory.ofStack(stack).once("usages", () => previewUsages(tools, stack)),
    deployedVersion: (stack, name) => deployedVersion(tools.program, tools.scratch, stack, name),
  };
}
