import { posix } from "node:path";
import { history } from "../../actions/history.js";
import { withProject } from "../../actions/open-project.js";
import { rollback } from "../../actions/rollback.js";
import { distinctBy } from "../../core/collections.js";
import { type Failure, toFailure } from "../../core/errors.js";
import {
  type Notice,
  type Report,
  reportOf,
  type SourceSite,
  type StackReport,
  stackReport,
} from "../../core/report.js";
import { findProject } from "../../project/project.js";
import { RunStore } from "../../runs/run-store.js";
import { exclusively } from "../../system/folder-lock.js";
import { type GitCommits, UncommittedRuns, uncommittedRuns } from "../../upgrade/commit/uncommitted-runs.js";
import type { AgendaRun, AgendaStack } from "../agenda/agenda.js";
import type { FleetEntry } from "../agenda/build-agenda.js";
import type { Pass } from "../agenda/pass.js";
import { isPartOf, upgradedEarlier, upgradeOf } from "../agenda/triage.js";
import { type Fleet, optionsForProject } from "../config/open-fleet.js";
import { UNKNOWN_STACKS } from "../inventory/inventory.js";
import type { RunResult } from "./fleet-report.js";
import { upgradeOrPropose } from "./propose-run.js";
import { nameInRun, upgradeStacks } from "./upgrade-stacks.js";

export interface ExecutedRun extends RunResult {
  error?: Failure;
}

/** Upgrades a run's stacks. It can be repeated after a kill at any point, and never rejects. */
export async function executeRun(fleet: Fleet, run: AgendaRun, pass: Pass): Promise<ExecutedRun> {
  const report = await attempt(fleet, run, pass).catch((error) => reportOf([], { error: toFailure(error) }));
  const stacks = run.stacks.map((stack) => stackResultIn(report, run.project, stack));
  const fromRoot = (path: string): string => posix.join(run.folder, path);
  const siteFromRoot = (site: SourceSite): SourceSite => ({ ...site, file: fromRoot(site.file) });
  const rewrite = report.rewrite && {
    diff: report.rewrite.diff.replace(/^(--- a|\+\+\+ b)\/(.*)/gm, (_, side, path) => `${side}/${fromRoot(path)}`),
    made: report.rewrite.made.map(siteFromRoot),
    remaining: report.rewrite.remaining.map(siteFromRoot),
  };
  return {
    run,
    stacks,
    notices: report.notices,
    files: report.files.map(fromRoot),
    rewrite,
    uncommitted: report.gitCommit?.error,
    error: report.error,
  };
}

/** A run that failed early has no report for the stack, which then gets the run's error as its reason. */
function stackResultIn(report: Report, project: string, { name, fullName }: AgendaStack): RunResult["stacks"][number] {
  const { error } = report;
  const statusIfUnreported = report.status === "rollback-failed" ? report.status : "failed";
  const reported = report.stacks.find((stack) => stack.name === (fullName ?? name));
  const stack = reported ?? stackReport(project, name, statusIfUnreported);
  const hasFailed = stack.status === "failed" || stack.status === "rollback-failed";
  const errorText = error && hasFailed ? describeFailure(error) : undefined;
  return { ...stack, name, reason: errorText ?? stack.reason, run: report.run, proposal: report.proposal };
}

function describeFailure({ message, hint }: Failure): string {
  return hint === undefined ? message : `${message}\n${hint}`;
}

async function attempt(fleet: Fleet, run: AgendaRun, pass: Pass): Promise<Report> {
  const { rollout, dryRun, commit } = pass;
  const stacks = run.stacks.map(nameInRun);
  const allRuns = await history(await optionsForProject(fleet, run, stacks[0]));
  const runs = allRuns.filter((each) => isPartOf(rollout, each));

  // Only the rollout's own unfinished run is rolled back. For anyone else's, `upgrade` refuses and says what to do.
  const cutOff = dryRun ? undefined : runs.find(({ outcome }) => outcome === "unfinished");
  const notices: Notice[] = [];
  if (cutOff) {
    const cutOffOptions = await optionsForProject(fleet, run, cutOff.stacks[0]?.name);
    const undone = await rollback({ ...cutOffOptions, run: cutOff.id, upgradesNext: true });
    if (undone.status !== "rolled-back") return undone;
    notices.push(
      { kind: "recovery", message: `Run ${cutOff.id} was cut off, and has been rolled back.` },
      ...undone.notices,
    );
  }

  const baselineRun = runs.findLast(({ outcome }) => outcome === "upgraded")?.id;
  const report =
    rollout.proposes && !dryRun
      ? await upgradeOrPropose(fleet, pass, run)
      : await upgradeStacks(fleet, pass, run, { dryRun, baselineRun, gitCommit: commit });
  // An earlier attempt may have upgraded a stack and been killed before it could report that.
  const creditEarlierRun = (stack: StackReport): StackReport => {
    if (stack.status !== "up-to-date") return stack;
    const names = run.stacks[stacks.indexOf(stack.name)] ?? stack;
    const earlier = upgradeOf(rollout, runs, names);
    return earlier ? { ...stack, ...upgradedEarlier(earlier) } : stack;
  };
  return { ...report, notices: [...notices, ...report.notices], stacks: report.stacks.map(creditEarlierRun) };
}

/**
 * Makes the git commits that earlier runs still owe, as when a job was killed between a run's confirmation and its
 * commit. Those stacks need no further run, so this is done at the start of the pass, whatever wave they are in.
 */
export async function withEarlierCommits(fleet: Fleet, pass: Pass): Promise<Pass> {
  if (!pass.commit || pass.dryRun) return pass;
  const result = { ...pass, notices: [...pass.notices], files: [...(pass.files ?? [])] };
  const readable = pass.entries.filter(({ name }) => name !== UNKNOWN_STACKS);
  for (const entry of distinctBy(readable, ({ folder }) => folder)) {
    const { files, notices, gitCommit } = await commitIn(fleet, entry).catch(
      (error): GitCommits => ({ files: [], notices: [], gitCommit: { error: toFailure(error) } }),
    );
    result.files.push(...files.map((path) => posix.join(entry.folder, path)));
    result.notices.push(...notices.map((notice) => ({ ...notice, message: `${entry.project}: ${notice.message}` })));
    result.uncommitted ??= gitCommit?.error;
  }
  return result;
}

async function commitIn(fleet: Fleet, entry: FleetEntry): Promise<GitCommits> {
  const options = await optionsForProject(fleet, entry);
  const project = await findProject(options.cwd ?? ".");
  const due = await uncommittedRuns(new RunStore(project, options));
  if (due.length === 0) return { files: [], notices: [] };
  return withProject(options, {}, ({ program, runs, events }) => {
    const { checkout } = program;
    const uncommitted = new UncommittedRuns(runs, checkout, events);
    return exclusively(checkout.workspaceRoot, "write", () => uncommitted.commitAll());
  });
}
