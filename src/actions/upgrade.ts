import { resolve } from "node:path";
import { learn } from "../catalogue/learn.js";
import { cancellation } from "../core/errors.js";
import type { ProjectOptions, UpgradeOptions } from "../core/options.js";
import { normalizeRequests } from "../core/path/requests.js";
import type { Reached, Report } from "../core/report.js";
import type { Caller } from "../pulumi/automation.js";
import type { ExportedStack } from "../pulumi/backend.js";
import { dependencyDigests, fileChanges, isEdited } from "../runs/changeset.js";
import { exclusively } from "../system/folder-lock.js";
import { commit } from "../upgrade/commit/commit.js";
import { requireCommitted, requireRepository } from "../upgrade/commit/git-commit.js";
import { UncommittedRuns } from "../upgrade/commit/uncommitted-runs.js";
import { concluded, heldBack, withNotices, withRehearsals } from "../upgrade/describe-upgrade.js";
import { checkOptions, checkPlugins } from "../upgrade/prepare/preflight.js";
import { prepare } from "../upgrade/prepare/prepare.js";
import { leftBehind } from "../upgrade/prepare/select-stacks.js";
import type { ProgramUsages } from "../upgrade/prepare/targets.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import { previewUsages, type Rehearsal, rehearse } from "../upgrade/rehearse/rehearse.js";
import { type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

type Options = UpgradeOptions & ProjectOptions;

/** Upgrades stacks of one project, all or none. It never rejects: a failure is in the report. */
export function upgrade(given: Options, caller: Caller = {}): Promise<Report> {
  return reporting(given, async (reached) => {
    const options = { ...given, targets: normalizeRequests(given), gitCommit: given.gitCommit && !given.dryRun };
    return withProject(options, caller, (opened) => {
      const {
        program: { checkout },
        runs,
        events,
      } = opened;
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
  });
}

async function runPhases(
  opened: OpenProject,
  options: Options,
  reached: Reached,
  git?: UncommittedRuns,
): Promise<Report> {
  const { program, backend, catalogue, releases, plugins, runs, scratch, processes, events } = opened;
  await checkOptions(program, options);
  const filesBefore = await dependencyDigests(program);
  const copies = new Copies(program, options, scratch, events);

  // Prepare.
  const ask = (stack: ExportedStack): Promise<ProgramUsages> =>
    previewUsages({ backend, scratch, copies, events }, stack);
  const prepared = await prepare({ program, backend, plugins, catalogue, releases, events, ask }, options, reached);
  const { targets, due } = prepared;
  if (due.length === 0) return heldBack(prepared.report);
  reached(prepared.report);
  if (git && (await program.isBehind(targets))) await requireCommitted(program.checkout, [...filesBefore.keys()]);
  await checkPlugins(
    program.project,
    plugins,
    due.flatMap(({ paths }) => paths),
  );

  // Rehearse.
  const copy = copies.start(targets);
  const behind = processes.background(leftBehind(backend, prepared.names, targets, options));
  const run = options.baselineRun
    ? (await runs.list()).find(({ record }) => record.id === options.baselineRun)
    : undefined;
  const terms = { ...options, targets, baseline: { gitRef: options.baseline, run } };
  const rehearsals: Rehearsal[] = [];
  for (const stack of due) {
    rehearsals.push(await rehearse({ backend, scratch, copies, plugins, releases, events }, stack, terms));
    reached(withRehearsals(prepared.report, rehearsals));
  }
  const clean = rehearsals.filter(({ change }) => change);
  const judged = withNotices(withRehearsals(prepared.report, rehearsals), [
    // A search for stepping stones may have asked the registry since.
    ...releases.notices,
    // What the copy lacks may be why a rehearsal fails. If it could not be made, the stacks say so.
    ...((await copy.sources.catch(() => undefined))?.notices ?? []),
    ...(options.learn
      ? await learn(
          resolve(options.cwd ?? ".", options.learn),
          options.learn,
          clean.flatMap(({ hops }) => hops),
        )
      : []),
  ]);
  if (clean.length < due.length) return options.dryRun ? judged : heldBack(judged);

  const stackChanges = clean.flatMap(({ change }) => change ?? []);
  const { edits, notices } = await copy.installed;
  const files = fileChanges(program, filesBefore, edits, stackChanges);
  const edited = files.filter(isEdited).map(({ path }) => path);
  const rehearsed = { ...withNotices(judged, [...notices, ...(await behind)]), files: edited };
  if (options.dryRun) return rehearsed;
  reached(rehearsed);

  // Commit.
  if (git) await requireCommitted(program.checkout, edited);
  if (options.approve && !(await options.approve(rehearsed))) throw cancellation();
  processes.throwIfStopped();
  // The install needs the disk, but a preview leaves it idle.
  const afterwards = { gitCommit: git !== undefined, onWritten: (): void => copies.discard() };
  const committed = await commit(
    { program, backend, runs, processes, events },
    { targets, stackChanges, files },
    afterwards,
  );
  const report = concluded(rehearsed, committed);
  if (!git || committed.status !== "upgraded") return report;
  const inGit = await git.commitNew(
    committed.run.id,
    committed.files,
    clean.map(({ report }) => report),
  );
  return { ...report, ...inGit, notices: [...report.notices, ...inGit.notices] };
}
