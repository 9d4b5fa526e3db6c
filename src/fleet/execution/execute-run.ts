import { posix } from "node:path";
import { history } from "../../actions/history.js";
import { withProject } from "../../actions/open-project.js";
import { rollback } from "../../actions/rollback.js";
import { upgrade } from "../../actions/upgrade.js";
import { distinctBy } from "../../core/collections.js";
import { type Failure, toFailure } from "../../core/errors.js";
import { type Notice, type Report, reportOf, stackReport } from "../../core/report.js";
import { findProject } from "../../project/project.js";
import { RunStore } from "../../runs/run-store.js";
import { exclusively } from "../../system/folder-lock.js";
import { type GitCommits, UncommittedRuns, uncommittedRuns } from "../../upgrade/commit/uncommitted-runs.js";
import type { AgendaRun } from "../agenda/agenda.js";
import type { Entry } from "../agenda/build-agenda.js";
import type { Pass } from "../agenda/pass.js";
import { isPartOf, upgradedEarlier, upgradeOf } from "../agenda/triage.js";
import { type Fleet, optionsForProject } from "../config/open-fleet.js";
import { UNKNOWN_STACKS } from "../inventory/inventory.js";
import type { RunResult } from "./fleet-report.js";

export type PassSettings = Pick<Pass, "rollout" | "dryRun" | "commit" | "baseline" | "rewrite">;

export interface Executed extends RunResult {
  error?: Failure;
}

/** Upgrades a run's stacks. It can be repeated after a kill at any point, and never rejects. */
export async function executeRun(fleet: Fleet, run: AgendaRun, terms: PassSettings): Promise<Executed> {
  const report = await attempt(fleet, run, terms).catch((error) => reportOf([], { error: toFailure(error) }));
  const { error } = report;
  const stacks = run.stacks.map(({ name, fullName = name }) => {
    const own = report.stacks.find((stack) => stack.name === fullName);
    const stack = own ?? stackReport(run.project, name, report.status === "rollback-failed" ? report.status : "failed");
    const hasFailed = error && (stack.status === "failed" || stack.status === "rollback-failed");
    const reason = hasFailed ? [error.message, error.hint ?? []].flat().join("\n") : undefined;
    return { ...stack, name, reason: stack.reason ?? reason, run: report.run };
  });
  const fromRoot = (path: string): string => posix.join(run.folder, path);
  const rewrite = report.rewrite && {
    diff: report.rewrite.diff.replace(/^(--- a|\+\+\+ b)\/(.*)/gm, (_, side, path) => `${side}/${fromRoot(path)}`),
    remaining: report.rewrite.remaining.map((site) => ({ ...site, file: fromRoot(site.file) })),
  };
  return {
    run,
    stacks,
    notices: report.notices,
    files: report.files.map(fromRoot),
    rewrite,
    uncommitted: report.gitCommit?.error,
    error,
  };
}

async function attempt(
  fleet: Fleet,
  run: AgendaRun,
  { rollout, dryRun, commit, baseline, rewrite }: PassSettings,
): Promise<Report> {
  const stacks = run.stacks.map(({ name, fullName }) => fullName ?? name);
  const options = await optionsForProject(fleet, run, stacks[0]);
  const runs = (await history(options)).filter((each) => isPartOf(rollout, each));

  // Only the rollout's own: someone else's unfinished run is theirs to settle, and `upgrade` says so.
  const cutOff = dryRun ? undefined : runs.find(({ outcome }) => outcome === "unfinished");
  const notices: Notice[] = [];
  if (cutOff) {
    const own = await optionsForProject(fleet, run, cutOff.stacks[0]?.name);
    const undone = await rollback({ ...own, run: cutOff.id, upgradesNext: true });
    if (undone.status !== "rolled-back") return undone;
    notices.push(
      { kind: "recovery", message: `Run ${cutOff.id} was cut off, and has been rolled back.` },
      ...undone.notices,
    );
  }

  const targets = rollout.targets.filter(({ provider }) =>
    run.stacks.some((stack) => stack.targets.some((target) => target.provider === provider)),
  );
  const baselineRun = runs.findLast(({ outcome }) => outcome === "upgraded")?.id;
  const report = await upgrade({
    ...options,
    stacks,
    targets,
    dryRun,
    baseline,
    baselineRun,
    rewrite,
    gitCommit: commit,
  });
  return {
    ...report,
    notices: [...notices, ...report.notices],
    stacks: report.stacks.map((stack) => {
      // An attempt may have been killed after it had finished, and before it could say so.
      const named = run.stacks[stacks.indexOf(stack.name)] ?? stack;
      const earlier = stack.status === "up-to-date" && upgradeOf(rollout, runs, named);
      return earlier ? { ...stack, ...upgradedEarlier(earlier) } : stack;
    }),
  };
}

/**
 * A job may have been killed between a run's confirmation and its git commit. Those stacks need no run any more, so a
 * pass that commits sees to their files first, whatever wave they are in.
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

async function commitIn(fleet: Fleet, entry: Entry): Promise<GitCommits> {
  const options = await optionsForProject(fleet, entry);
  const due = await uncommittedRuns(new RunStore(await findProject(options.cwd ?? "."), options));
  if (due.length === 0) return { files: [], notices: [] };
  return withProject(options, {}, ({ program: { checkout }, runs, events }) =>
    exclusively(checkout.workspaceRoot, "write", () => new UncommittedRuns(runs, checkout, events).commitAll()),
  );
}
