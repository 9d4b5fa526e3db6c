import { cancellation, type Failure, isInterruption, toFailure } from "../core/errors.js";
import type { ProjectOptions, UpgradeOptions } from "../core/options.js";
import { forecast } from "../core/path/hops.js";
import { normalizeRequests } from "../core/path/requests.js";
import type { Report } from "../core/report.js";
import { dependencyDigests, plannedFiles } from "../runs/changeset.js";
import { commit } from "../upgrade/commit/commit.js";
import { commitEarlierRuns, commitRun, requireCommitted, requireRepository } from "../upgrade/commit/git-commit.js";
import { concluded } from "../upgrade/describe-upgrade.js";
import { checkOptions, checkPlugins } from "../upgrade/prepare/preflight.js";
import { isProgramBehind, type PlannedStack, planStacks } from "../upgrade/prepare/prepare.js";
import { leftBehind } from "../upgrade/prepare/select-stacks.js";
import { declaredVersions } from "../upgrade/prepare/targets.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import type { RunContext } from "../upgrade/rehearse/hop.js";
import { learn } from "../upgrade/rehearse/learn.js";
import { type Rehearsal, rehearse } from "../upgrade/rehearse/rehearse.js";
import { type Caller, Session } from "./open-project.js";
import { type Draft, reporting } from "./reporting.js";

/** Upgrades stacks of one project, all or none. It never rejects: a failure is in the report. */
export function upgrade(options: UpgradeOptions & ProjectOptions, host: Caller = {}): Promise<Report> {
  return reporting(options, async (draft) => {
    const requests = normalizeRequests(options);
    return Session.use(options, host, (session) =>
      session.exclusively(options.dryRun ? "read" : "write", async () => {
        await session.runs.requireAllFinished();
        const usesGit = Boolean(options.gitCommit && !options.dryRun);
        if (usesGit) await requireRepository(session);
        const earlier = usesGit ? await commitEarlierRuns(session) : undefined;
        const report = await run(session, { ...options, targets: requests, gitCommit: usesGit }, draft);
        if (!earlier?.gitCommit) return report;
        const gitCommit = earlier.gitCommit.error ? earlier.gitCommit : (report.gitCommit ?? earlier.gitCommit);
        return { ...report, gitCommit, notices: [...earlier.notices, ...report.notices] };
      }),
    );
  });
}

async function run(session: Session, options: UpgradeOptions, draft: Draft): Promise<Report> {
  const { program } = session;
  const { gitCommit: usesGit = false } = options;
  await checkOptions(session, options);
  const filesBefore = await dependencyDigests(program);
  const copies = new Copies(session);
  const planned = await planStacks(session, copies, options, draft);
  const { targets } = draft;
  const due = planned.filter(({ report }) => report.status === "rehearsed");
  if (due.length === 0 || planned.some(({ report }) => report.status === "blocked")) return holdBack(draft).toReport();

  if (usesGit && (await isProgramBehind(session, targets))) await requireCommitted(session, [...filesBefore.keys()]);
  await checkPlugins(session, due);
  const copy = copies.start(targets);
  const context: RunContext = { session, options, copies, targets, declared: await declaredVersions(session) };
  const names = planned.map(({ stack }) => stack.name);
  const behind = session.background(leftBehind(session, names, targets));
  const rehearsals: Rehearsal[] = [];
  for (const each of due) rehearsals.push(await rehearseOne(context, each, draft));
  // A search for stepping stones may have asked the registry since.
  draft.notices = [...new Set([...draft.notices, ...session.releases.notices])];
  // What the copy lacks may be why a rehearsal fails. If it could not be made, the stacks say so.
  draft.notices.push(...((await copy.sources.catch(() => undefined))?.notices ?? []));
  draft.notices.push(...(await learn(session, options.learn, rehearsals)));

  const stackChanges = rehearsals.flatMap(({ change }) => change ?? []);
  if (stackChanges.length < rehearsals.length) return (options.dryRun ? draft : holdBack(draft)).toReport();
  const { edits, notices } = await copy.installed;
  const files = plannedFiles(program, filesBefore, edits, stackChanges);
  draft.notices.push(...notices, ...(await behind));
  const rehearsed = draft.toReport({
    files: files.filter(({ before, intended }) => before !== intended).map(({ path }) => path),
  });
  if (options.dryRun) return rehearsed;

  if (usesGit) await requireCommitted(session, rehearsed.files);
  if (options.approve && !(await options.approve(rehearsed))) throw cancellation();
  session.processes.throwIfStopped();
  // The install needs the disk, but a preview leaves it idle.
  const onWritten = (): void => copies.discard();
  const committed = await commit(session, { targets, stackChanges, files }, { gitCommit: usesGit, onWritten });
  const report = concluded(rehearsed, committed);
  return usesGit ? commitRun(session, report) : report;
}

/** One stack's failure does not keep the others from being rehearsed. */
async function rehearseOne(
  context: RunContext,
  { stack, paths, report }: PlannedStack,
  draft: Draft,
): Promise<Rehearsal> {
  const { hops } = forecast(
    stack.state,
    paths.flatMap((path) => path.hops),
  );
  context.session.emit({ type: "path", stack: stack.name, hops });
  const rehearsal = await rehearse(context, stack, paths, report).catch((error): Rehearsal => {
    if (isInterruption(error)) throw error;
    const failure: Failure = toFailure(error);
    draft.error ??= failure;
    return { hops: [], report: { ...report, hops, status: "failed", reason: failure.message } };
  });
  draft.stacks = draft.stacks.map((each) => (each === report ? rehearsal.report : each));
  return rehearsal;
}

/** The stacks of a project share one manifest, so none moves unless all can. */
function holdBack(draft: Draft): Draft {
  const culprits = draft.stacks
    .filter(({ status }) => status !== "rehearsed" && status !== "up-to-date")
    .map(({ name }) => name);
  const reason = `A run upgrades all of its stacks or none, and ${culprits.join(", ")} cannot be upgraded.`;
  draft.stacks = draft.stacks.map((stack) =>
    stack.status === "rehearsed" ? { ...stack, status: "skipped", reason } : stack,
  );
  return draft;
}
