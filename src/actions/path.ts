import { editNotice, schemaNotices, settingEdits } from "../core/advice/stored-edits.js";
import { unlessInterrupted } from "../core/errors.js";
import type { PathOptions, ProjectOptions } from "../core/options.js";
import { forecastPaths, type StackPaths } from "../core/path/describe-paths.js";
import { type Bump, forecast } from "../core/path/hops.js";
import { normalizeRequests, startingState } from "../core/path/requests.js";
import { type Notice, type Reached, type Report, reportOf, type StackReport, type Target } from "../core/report.js";
import { deployedVersion } from "../upgrade/prepare/deployed-commits.js";
import { newerReleaseNotices } from "../upgrade/prepare/find-paths.js";
import { planMove } from "../upgrade/prepare/plan-move.js";
import { exportStack, selectStacks } from "../upgrade/prepare/select-stacks.js";
import type { ProgramQuestions } from "../upgrade/prepare/targets.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import { liveResourcesOf, schemaChangeOf } from "../upgrade/rehearse/explain.js";
import { maskedForTargets } from "../upgrade/rehearse/mask-findings.js";
import { siteNotice, uncheckedSource } from "../upgrade/rehearse/source-advice.js";
import { SourceRewriter, sitesIn } from "../upgrade/rehearse/source-rewriter.js";
import { type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

type ShowPathOptions = PathOptions & ProjectOptions & { schemaDiff?: boolean };

/** Reports the hops, patches and advisories for a project's stacks. `schemaDiff` adds the edits that the program needs. */
export function showPath(options: ShowPathOptions): Promise<Report> {
  return reporting(options, async (reached) => {
    const requests = normalizeRequests(options);
    return withProject(options, {}, (opened) => describeProject(opened, { ...options, targets: requests }, reached));
  });
}

async function describeProject(opened: OpenProject, options: ShowPathOptions, reached: Reached): Promise<Report> {
  const { program, backend, releases, runs, scratch } = opened;
  const names = await selectStacks(backend, options);
  const exported = await backend.readEach(names, (name) => exportStack(backend, name, options));
  const stacks = exported.map((stack) => ({ ...stack, state: startingState(stack.state, options) }));
  const questions: ProgramQuestions = {
    deployedVersion: (stack, name) => deployedVersion(program, scratch, stack, name),
  };
  const planned = await planMove({ ...opened, questions }, stacks, options, (settled) =>
    reached(reportOf([], { targets: settled })),
  );
  const { targets, moves } = planned;
  const withPaths = moves.map(({ stack: { name, state }, paths }) => ({
    project: program.project.name,
    name,
    state,
    paths,
  }));
  const inSource = options.schemaDiff ? await sourceNotices(opened, withPaths, targets, options) : undefined;
  const reports: StackReport[] = [];
  for (const stack of withPaths) reports.push(await describeStack(opened, stack, targets, inSource));

  const notices = [
    ...(await runs.warnings()),
    ...planned.notices,
    ...(await newerReleaseNotices(
      releases,
      moves.flatMap(({ paths }) => paths),
    )),
  ];
  return reportOf(reports, { targets, notices });
}

/** The edits that `--rewrite` would make or leave, before any rehearsal has given it evidence for more. */
async function sourceNotices(
  opened: OpenProject,
  due: readonly StackPaths[],
  targets: Target[],
  options: ShowPathOptions,
): Promise<Notice[]> {
  const { program, scratch, events } = opened;
  const tools = { ...opened, copies: new Copies(program, options, scratch, events) };
  return new SourceRewriter(tools, { targets, due }).rewrite().then(
    (rewritten) => [...sitesIn(rewritten).map(siteNotice), ...rewritten.notices],
    unlessInterrupted((error) => [uncheckedSource(error)]),
  );
}

/** `inSource` is given only for `--schema-diff`, which also adds what the schemas say of the stack's config and resources. */
async function describeStack(
  opened: OpenProject,
  stack: StackPaths,
  targets: readonly Target[],
  inSource: readonly Notice[] | undefined,
): Promise<StackReport> {
  const report = forecastPaths(stack, targets);
  const notices = [...report.notices];
  const bumps = inSource ? stack.paths.map(({ bump }) => bump) : [];
  if (inSource && bumps.length > 0) notices.push(...inSource);
  for (const bump of bumps) notices.push(...(await noticesFromSchemas(opened, stack, bump)));
  const { plugins, redact } = opened;
  return maskedForTargets({ ...report, notices }, { start: stack.state, bumps, redact }, plugins);
}

async function noticesFromSchemas(
  { plugins, commands }: OpenProject,
  stack: StackPaths,
  bump: Bump,
): Promise<Notice[]> {
  const change = await schemaChangeOf(bump, plugins);
  if (!change?.schemas.old) {
    const message = `Not checked: the stack's config and the new defaults, since a schema of ${bump.plugin.name} could not be had.`;
    return [{ kind: "not-checked", message }];
  }
  const patched = liveResourcesOf(forecast(stack.state, stack.paths).state, bump);
  const configEdits = settingEdits(patched, change, commands.forStack(stack.name));
  return [...configEdits.map(editNotice), ...schemaNotices(liveResourcesOf(stack.state, bump), change)];
}
