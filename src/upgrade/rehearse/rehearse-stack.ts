import { type Failure, isInterruption, toFailure } from "../../core/errors.js";
import type { Masking } from "../../core/gate/changes.js";
import { confirmPreview } from "../../core/gate/confirm.js";
import { type EngineLog, readEngineLog } from "../../core/gate/engine-log.js";
import { type Expectations, judge, judgeStop, type Verdict } from "../../core/gate/judge.js";
import { usagesIn } from "../../core/gate/version-check.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { ConfigAlongPath } from "../../core/path/config-along-path.js";
import { describePaths, isBlocked } from "../../core/path/describe-paths.js";
import { describeHop, forecast, type Hop } from "../../core/path/hops.js";
import type { Notice, StackReport, Target } from "../../core/report.js";
import { withResources } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import { UnservedRequest } from "../../pulumi/scratch/cloud-server.js";
import type { StackChange } from "../../runs/changeset.js";
import type { Events } from "../../system/event-sender.js";
import { findPaths, type PathTools, type ProgramFacts } from "../prepare/find-paths.js";
import { checkPlugins } from "../prepare/preflight.js";
import type { PreparedStack } from "../prepare/prepare.js";
import type { ProgramUsages } from "../prepare/targets.js";
import { heldCorrector } from "./correct-held.js";
import { explain, maskedForTargets } from "./explain.js";
import { makeHop, patchedConfig, previewTarget, type Rehearsing } from "./hop.js";
import { makeHops, type Steps } from "./make-hops.js";
import { decide, Observer, type ObserverTools, type Seen } from "./observer.js";
import { type BaselineSource, programAtHop } from "./programs.js";
import { type HopsMade, type HopsStopped, Remedies } from "./remedies.js";
import { ScratchStack } from "./scratch-stack.js";
import { storedConfigNotices } from "./stored-config-notices.js";

export interface Rehearsal {
  report: StackReport;
  hops: readonly Hop[];
  /** Present if the rehearsal was clean. */
  change?: StackChange;
  error?: Failure;
  /** What a bisection has found, as a plan. */
  learned?: string;
}

export interface RehearsalTools extends ObserverTools, PathTools, Masking {
  events: Events;
}

export type RehearsalOptions = Pick<
  UpgradeOptions,
  "dryRun" | "previewInPlace" | "runProgram" | "acceptDrift" | "repair" | "learn" | "via" | "forget" | "allowDowngrade"
> & {
  cwd?: string;
  targets: readonly Target[];
  baseline: BaselineSource;
  /** Added to, so that another rehearsal of the stack need not look again. */
  seen: Seen;
  /** A try of another release, of which only the verdict counts. */
  isTrial?: boolean;
};

/** Hops, previews and judges one stack. Only an interruption rejects. */
export async function rehearseStack(
  tools: RehearsalTools,
  prepared: PreparedStack,
  options: RehearsalOptions,
): Promise<Rehearsal> {
  const { backend, scratch, copies, events, redact } = tools;
  const { stack, paths, report } = prepared;
  const commands = tools.commands.forStack(stack.name);
  const { hops } = forecast(stack.state, paths);
  // Which values are secret is not known yet.
  const withoutEdits = hops.map((hop) => ({ ...hop, patches: hop.patches.map((patch) => ({ ...patch, edits: [] })) }));
  events.emit({ type: "path", stack: stack.name, hops: withoutEdits });
  const upgrade = { start: stack.state, bumps: paths.map(({ bump }) => bump), redact, commands };
  const masked = (findings: StackReport): Promise<StackReport> => maskedForTargets(findings, upgrade, tools.plugins);
  try {
    const copy = await copies.start(options.targets).sources;
    const rehearsal = await ScratchStack.use(backend, scratch, { stack, copy }, (on) =>
      rehearseOn(on, tools, prepared, options),
    );
    if (options.isTrial) return rehearsal;
    const { project } = copies.original;
    return { ...rehearsal, report: await explain(await masked(rehearsal.report), upgrade, { ...tools, project }) };
  } catch (thrown) {
    if (isInterruption(thrown)) throw thrown;
    if (thrown instanceof UnservedRequest) {
      const reason = `${redact(thrown.message)} ${withoutServer(options)}`;
      return { hops: [], report: await masked({ ...report, hops, status: "inconclusive", reason }) };
    }
    const error = toFailure(thrown);
    return { hops: [], report: await masked({ ...report, hops, status: "failed", reason: error.message }), error };
  }
}

async function rehearseOn(
  scratch: ScratchStack,
  tools: RehearsalTools,
  prepared: PreparedStack,
  options: RehearsalOptions,
): Promise<Rehearsal> {
  const { copies, plugins, releases, events, redact } = tools;
  const { stack, exported, paths } = prepared;
  const { targets, acceptDrift = false } = options;
  const bumps = paths.map(({ bump }) => bump);
  const commands = tools.commands.forStack(stack.name);
  const upgrade = { start: stack.state, bumps, redact, commands, baselineRef: options.baseline.gitRef };
  const rehearsing = { ...upgrade, stack, declared: await copies.original.declaredVersions(), scratch, events };
  const isInPlace = Boolean(options.previewInPlace && !options.dryRun);

  const observer = new Observer(rehearsing, tools, { ...options, run: options.baseline.run, isInPlace });
  const onTarget = async (): Promise<Program> => (await copies.start(targets).installed).program;
  const programAt = options.runProgram ? (hop: Hop) => programAtHop(copies, targets, bumps, hop) : undefined;
  const steps: Steps = {
    hop: (request) => makeHop(rehearsing, { ...request, programAt }),
    async preview(state, hops) {
      const program = await onTarget();
      return isInPlace ? undefined : previewTarget(rehearsing, state, hops, program);
    },
    decide: (deciding) => observer.decide(deciding),
    correctHeld: heldCorrector(rehearsing, prepared.facts, async () =>
      previewEmpty(scratch, stack, await onTarget(), events),
    ),
  };
  const remedies = new Remedies(rehearsing, observer, plugins, releases, { ...options, searchStops: !options.isTrial });
  const tried = await makeHops(
    upgrade,
    paths.flatMap(({ hops }) => hops),
    steps,
    remedies,
  );
  if ("facts" in tried) {
    const corrected = await withFacts(tools, prepared, tried.facts, options);
    return isBlocked(corrected.paths)
      ? { hops: [], report: corrected.report }
      : rehearseOn(scratch, tools, corrected, options);
  }

  const { hops } = tried;
  const config = patchedConfig(rehearsing, stack.storedConfig ? undefined : stack.configText, hops);
  const aboutStack = [
    ...prepared.report.notices,
    ...scratch.notices,
    ...storedConfigNotices(stack, upgrade, hops, options),
  ];
  const report = withHops({ ...prepared.report, notices: aboutStack }, tried, config);
  if (tried.anomalies) {
    const { failure } = tried;
    const anomalies = failure
      ? await observer.decide(judgeStop(tried.anomalies, { ...upgrade, hops: failure.made }, failure))
      : tried.anomalies;
    return { hops, report: { ...report, status: "blocked", anomalies } };
  }

  const preview = tried.preview ?? "in-place";
  const judged = await observer.decide(judge({ ...upgrade, hops: tried.made, preview, acceptDrift }), hops);
  const { expectations, notices, ...verdict } = isInPlace ? withoutPreview(judged) : judged;
  const change = {
    stack: exported,
    state: hops.length > 0 ? tried.state : undefined,
    configText: config.text ?? stack.configText,
    bumps,
    confirm: confirming(expectations, rehearsing, tools, targets),
  };
  return {
    hops,
    report: { ...report, ...verdict, notices: [...report.notices, ...notices] },
    change: verdict.status === "rehearsed" ? change : undefined,
  };
}

/** The stack with its paths found anew, for other held resources. */
async function withFacts(
  tools: RehearsalTools,
  prepared: PreparedStack,
  facts: ProgramFacts,
  options: RehearsalOptions,
): Promise<PreparedStack> {
  const { stack } = prepared;
  const { project } = tools.copies.original;
  const [paths = []] = await findPaths(tools, [{ state: stack.state, facts }], options.targets, options);
  // A bisection has rules of its own.
  for (const [index, { bump }] of paths.entries()) bump.rules = prepared.paths[index]?.bump.rules ?? bump.rules;
  await checkPlugins(project, tools.plugins, paths);
  return {
    ...prepared,
    facts,
    paths,
    report: describePaths({ ...stack, project: project.name, paths }, options.targets),
  };
}

/** The rehearsal's stack and copies are gone by the time of the confirming preview, so a question needs new ones. */
function confirming(
  expectations: Expectations,
  rehearsing: Rehearsing,
  tools: RehearsalTools,
  targets: readonly Target[],
): StackChange["confirm"] {
  const copies = tools.copies.anew();
  const place = { stack: rehearsing.stack, copy: copies.original };
  return async (preview, run) => {
    const judged = await decide(confirmPreview(preview, expectations), (question) =>
      ScratchStack.use(tools.backend, tools.scratch, place, (scratch) =>
        new Observer({ ...rehearsing, scratch }, { ...tools, copies }, { targets, run, seen: new Map() }).answer(
          question,
        ),
      ),
    );
    return maskedForTargets(judged, rehearsing, tools.plugins);
  };
}

function withoutPreview(verdict: Verdict): Verdict {
  const notice: Notice =
    verdict.status === "rehearsed"
      ? { kind: "project", message: "The preview is not rehearsed, so the one after the import decides." }
      : { kind: "not-checked", message: "Not checked: the preview." };
  return { ...verdict, notices: [...verdict.notices, notice] };
}

/** The flags with which no program runs against the rehearsal's server. */
function withoutServer({ runProgram }: RehearsalOptions): string {
  const flags = `--preview-in-place${runProgram ? " and without --run-program" : ""}`;
  return `With ${flags}, a real run previews the real stack and rolls back on an anomaly.`;
}

/** Adds the hops as they were made, and what was noticed on the way. */
function withHops(
  report: StackReport,
  { hops, attempts, notices }: HopsMade | HopsStopped,
  config: ConfigAlongPath,
): StackReport {
  const patched = hops.map((hop) => attempts.find((attempt) => attempt.hop === hop)?.patched);
  return {
    ...report,
    hops: hops.map((hop, index) =>
      describeHop(hops, hop, [...(patched[index]?.applied ?? []), ...(config.hops.get(hop)?.patches ?? [])]),
    ),
    notices: [...report.notices, ...patched.flatMap((each) => each?.notices ?? []), ...config.notices, ...notices],
  };
}

/**
 * Where no manifest tells, or not for every resource, the program does: it names a version with each resource. It is
 * previewed against an empty stack, because the real state may be just what its providers cannot read.
 */
export async function previewUsages(
  { backend, scratch, copies, events, redact }: RehearsalTools,
  stack: ExportedStack,
): Promise<ProgramUsages> {
  const preview = await copies
    .installed([])
    .then((copy) => ScratchStack.use(backend, scratch, { stack, copy }, (on) => previewEmpty(on, stack, copy, events)))
    .catch((error) => {
      if (!(error instanceof UnservedRequest)) throw error;
      return readEngineLog([], redact(error.message));
    });
  return { usages: usagesIn(preview).filter(({ version }) => version), error: preview.errors[0]?.message };
}

function previewEmpty(
  scratch: ScratchStack,
  stack: ExportedStack,
  program: Program,
  events: Events,
): Promise<EngineLog> {
  const label = "Ask the program which versions it uses";
  return events.task({ name: "inspect", label }, () => scratch.preview(withResources(stack.state, []), program));
}
