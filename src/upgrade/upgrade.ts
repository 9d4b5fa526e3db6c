import { type Failure, isInterruption, toFailure } from "../core/errors.js";
import { forecast, type Route } from "../core/path/route.js";
import { learnedPlan } from "../core/repair/learned-plan.js";
import { type Notice, type Report, reportOf, type StackReport, stackReport, type Target } from "../core/report.js";
import { dependencyOn, isPinned } from "../project/program.js";
import { replaceFile } from "../system/files.js";
import { cancellation } from "../system/processes.js";
import { type Committed, commit } from "./commit.js";
import { describeRoutes } from "./describe-routes.js";
import { dependencyDigests, plannedFiles } from "./file-changes.js";
import {
  forEachStack,
  type InspectedStack,
  inspectStack,
  requireNoPendingOperations,
  selectStacks,
} from "./inspect.js";
import { leftBehind } from "./left-behind.js";
import type { ProjectOptions, UpgradeOptions } from "./options.js";
import { checkOptions, checkPlugins } from "./preflight.js";
import type { RunContext } from "./rehearsal/context.js";
import { Copies } from "./rehearsal/copies.js";
import { type Rehearsal, rehearse } from "./rehearsal/rehearse.js";
import { type Draft, reporting } from "./reporting.js";
import { normalizeRequests, planRoutes } from "./routing.js";
import { type Host, Session } from "./session.js";
import { declaredVersions, resolveTargets } from "./targets.js";

/** Upgrades stacks of one project, all or none. It never rejects: a failure is in the report. */
export function upgrade(options: UpgradeOptions & ProjectOptions, host: Host = {}): Promise<Report> {
  return reporting(options, async (draft) => {
    const requests = normalizeRequests(options);
    return Session.use(options, host, (session) =>
      session.exclusively(options.dryRun ? "read" : "write", async () => {
        await session.runs.requireAllFinished();
        return run(session, { ...options, targets: requests }, draft);
      }),
    );
  });
}

interface Planned {
  stack: InspectedStack;
  routes: Route[];
  report: StackReport;
}

async function run(session: Session, options: UpgradeOptions, draft: Draft): Promise<Report> {
  const { program, project } = session;
  const filesBefore = await dependencyDigests(program);
  const stacks = await session.task({ name: "inspect", label: "Export the state" }, () =>
    inspect(session, options, draft),
  );

  const copies = new Copies(session);
  const targets = await resolveTargets(session, copies, stacks, { ...options, targets: options.targets ?? [] });
  draft.targets = targets;
  const routes = await planRoutes(
    session,
    stacks.map(({ state }) => state),
    targets,
    options,
  );
  const movesProgram = await isProgramBehind(session, targets);
  const planned = stacks.map((stack, index): Planned => {
    const own = routes[index] ?? [];
    const report = describeRoutes({ ...stack, project: project.name, routes: own }, targets);
    // A stack that is on the target already must still be previewed if its program moves.
    const mustRehearse = report.status === "up-to-date" && movesProgram && own.length > 0;
    return { stack, routes: own, report: mustRehearse ? { ...report, status: "rehearsed" } : report };
  });
  draft.stacks = planned.map(({ report }) => report);
  draft.notices = session.releases.notices;
  const due = planned.filter(({ report }) => report.status === "rehearsed");
  if (due.length === 0 || planned.some(({ report }) => report.status === "blocked")) return holdBack(draft).toReport();

  await checkPlugins(
    session,
    due.flatMap((each) => each.routes),
  );
  const copy = copies.start(targets);
  const context: RunContext = { session, options, copies, targets, declared: await declaredVersions(session) };
  const behind = session.background(
    session.options.allStacks
      ? Promise.resolve([])
      : leftBehind(
          session,
          stacks.map(({ name }) => name),
          targets,
        ),
  );
  const rehearsals: Rehearsal[] = [];
  for (const each of due) rehearsals.push(await rehearseOne(context, each, draft));
  draft.notices = [...session.releases.notices, ...(await learn(context, rehearsals))];

  const outcomes = rehearsals.flatMap(({ outcome }) => outcome ?? []);
  if (outcomes.length < rehearsals.length) return (options.dryRun ? draft : holdBack(draft)).toReport();
  const { program: upgraded, notices } = await copy.installed;
  const files = await plannedFiles(program, filesBefore, upgraded, outcomes);
  draft.notices.push(...notices, ...(await behind));
  const rehearsed = draft.toReport({
    files: files.filter(({ before, intended }) => before !== intended).map(({ path }) => path),
  });
  if (options.dryRun) return rehearsed;

  if (options.approve && !(await options.approve(rehearsed))) throw cancellation();
  session.processes.throwIfStopped();
  return concluded(rehearsed, await commit(session, { targets, outcomes, files }));
}

async function inspect(session: Session, options: UpgradeOptions, draft: Draft): Promise<InspectedStack[]> {
  const [names] = await session.all([selectStacks(session), checkOptions(session, options)]);
  draft.stacks = names.map((name) => stackReport(session.project.name, name, "failed"));
  session.background(session.plugins.list());
  const stacks = await forEachStack(session, names, (name) => inspectStack(session, name));
  stacks.forEach(requireNoPendingOperations);
  return stacks;
}

async function isProgramBehind({ program }: Session, targets: readonly Target[]): Promise<boolean> {
  const dependencies = await program.dependencies();
  return targets.some(({ provider, to }) => {
    const dependency = dependencyOn(dependencies, provider);
    return dependency !== undefined && !isPinned(dependency, to);
  });
}

/** One stack's failure does not keep the others from being rehearsed. */
async function rehearseOne(context: RunContext, { stack, routes, report }: Planned, draft: Draft): Promise<Rehearsal> {
  const { hops } = forecast(
    stack.state,
    routes.flatMap(({ legs }) => legs),
  );
  context.session.emit({ type: "path", stack: stack.name, hops });
  const rehearsal = await rehearse(context, stack, routes, report).catch((error): Rehearsal => {
    if (isInterruption(error)) throw error;
    const failure: Failure = toFailure(error);
    draft.error ??= failure;
    return { legs: [], report: { ...report, hops, status: "failed", reason: failure.message } };
  });
  draft.stacks = draft.stacks.map((each) => (each === report ? rehearsal.report : each));
  return rehearsal;
}

async function learn({ session, options }: RunContext, rehearsals: readonly Rehearsal[]): Promise<Notice[]> {
  if (!options.learn) return [];
  const plan = learnedPlan(rehearsals.filter(({ outcome }) => outcome).flatMap(({ legs }) => legs));
  if (!plan)
    return [
      {
        kind: "repair",
        message: `No clean rehearsal needed a new stop or repair, so ${options.learn} was not written.`,
      },
    ];
  await replaceFile(session.resolve(options.learn), plan);
  return [{ kind: "repair", message: `What the rehearsal worked out is in ${options.learn}. Use it with --plans.` }];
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

function concluded(rehearsed: Report, { status, objection, notices, ...rest }: Committed): Report {
  const stacks = rehearsed.stacks.map((stack): StackReport => {
    if (stack.status !== "rehearsed") return stack;
    if (objection?.stack === stack.name) return { ...stack, status, anomalies: objection.anomalies };
    return { ...stack, status, ...(objection && { reason: `The confirming preview of ${objection.stack} objected.` }) };
  });
  // What the upgrade would have meant for the project holds only if it stands.
  return reportOf(stacks, {
    ...rest,
    targets: rehearsed.targets,
    notices: status === "upgraded" ? rehearsed.notices : notices,
  });
}
