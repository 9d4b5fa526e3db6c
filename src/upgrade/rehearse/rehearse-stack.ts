import type { Releases } from "../../catalogue/releases.js";
import { type Failure, isInterruption, toFailure } from "../../core/errors.js";
import { readEngineLog } from "../../core/gate/engine-log.js";
import { judge, type Verdict } from "../../core/gate/judge.js";
import type { Observations } from "../../core/gate/observations.js";
import { usagesIn } from "../../core/gate/version-check.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { ConfigAlongPath } from "../../core/path/config-along-path.js";
import { describeHop, forecast, type Hop } from "../../core/path/hops.js";
import type { Notice, StackReport, Target } from "../../core/report.js";
import { withResources } from "../../core/state/state.js";
import { withBackend } from "../../project/copy/backend-setting.js";
import type { Program } from "../../project/program.js";
import type { Backend, ExportedStack } from "../../pulumi/backend.js";
import type { Plugins } from "../../pulumi/plugins.js";
import { UnservedRequest } from "../../pulumi/scratch/cloud-server.js";
import type { StackChange } from "../../runs/changeset.js";
import type { Events } from "../../system/event-sender.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { PreparedStack } from "../prepare/prepare.js";
import type { ProgramUsages } from "../prepare/targets.js";
import type { Copies } from "./copies.js";
import { explain } from "./explain.js";
import { makeHop, patchedConfig, previewTarget } from "./hop.js";
import { makeHops, type Steps } from "./make-hops.js";
import { Observer } from "./observer.js";
import { type BaselineSource, mayHaveUndeployedEdits, programAtHop, programOnOldVersion } from "./programs.js";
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

export interface RehearsalTools {
  backend: Backend;
  scratch: Scratch;
  copies: Copies;
  plugins: Plugins;
  releases: Releases;
  events: Events;
}

export type RehearsalOptions = Pick<
  UpgradeOptions,
  "dryRun" | "previewInPlace" | "runProgram" | "acceptDrift" | "repair" | "learn"
> & {
  cwd?: string;
  targets: readonly Target[];
  baseline: BaselineSource;
  /** Added to, so that another rehearsal of the stack need not look again. */
  seen: Observations;
  /** A try of another release, of which only the verdict counts. */
  isTrial?: boolean;
};

/** Hops, previews and judges one stack. Only an interruption rejects. */
export async function rehearseStack(
  tools: RehearsalTools,
  prepared: PreparedStack,
  options: RehearsalOptions,
): Promise<Rehearsal> {
  const { backend, scratch, copies, events } = tools;
  const { stack, paths, report } = prepared;
  const { hops } = forecast(stack.state, paths);
  events.emit({ type: "path", stack: stack.name, hops });
  try {
    const copy = await copies.start(options.targets).sources;
    const rehearsal = await ScratchStack.use(backend, scratch, { stack, copy }, (on) =>
      rehearseOn(on, tools, prepared, options),
    );
    if (options.isTrial) return rehearsal;
    const upgrade = { start: stack.state, bumps: paths.map(({ bump }) => bump) };
    return {
      ...rehearsal,
      report: await explain(rehearsal.report, upgrade, { ...tools, project: copies.original.project }),
    };
  } catch (thrown) {
    if (isInterruption(thrown)) throw thrown;
    if (thrown instanceof UnservedRequest) {
      const reason = `${backend.pulumi.processes.redactor.redact(thrown.message)} ${withoutServer(options)}`;
      return { hops: [], report: { ...report, hops, status: "inconclusive", reason } };
    }
    const error = toFailure(thrown);
    return { hops: [], report: { ...report, hops, status: "failed", reason: error.message }, error };
  }
}

async function rehearseOn(
  scratch: ScratchStack,
  { backend, copies, plugins, releases, events }: RehearsalTools,
  { stack, exported, paths, report: prepared }: PreparedStack,
  options: RehearsalOptions,
): Promise<Rehearsal> {
  const { targets, runProgram = false, previewInPlace, acceptDrift = false } = options;
  const bumps = paths.map(({ bump }) => bump);
  const { redactor } = backend.pulumi.processes;
  const upgrade = { start: stack.state, bumps, redact: (text: string): string => redactor.redact(text) };
  const rehearsing = { ...upgrade, stack, declared: await copies.original.declaredVersions(), scratch, events };
  const isInPlace = Boolean(previewInPlace && !options.dryRun);

  const observer = new Observer(
    rehearsing,
    plugins,
    {
      program: (anew) => programOnOldVersion(anew ? copies.anew() : copies, upgrade, options.baseline),
      preview: (program) =>
        isInPlace
          ? withBackend(program.project, undefined, () => backend.preview(stack, program, stack.configText))
          : scratch.preview(stack.state, program),
      runsInRefresh: runProgram,
    },
    options.seen,
  );
  const programAt = async (hop: Hop): Promise<Program | undefined> =>
    runProgram ? programAtHop(copies, targets, bumps, hop) : undefined;
  const steps: Steps = {
    hop: (state, hop, hops) => makeHop(rehearsing, state, { hop, hops }, programAt),
    preview: async (state, hops) => {
      const { program } = await copies.start(targets).installed;
      return isInPlace ? undefined : previewTarget(rehearsing, state, hops, program, observer.watchPreview());
    },
  };
  const remedies = new Remedies(rehearsing, observer, plugins, releases, { ...options, searchStops: !options.isTrial });
  const first = paths.flatMap(({ hops }) => hops);
  if (!isInPlace && (await mayHaveUndeployedEdits(copies.original, stack, targets))) observer.startBaseline();
  const tried = await makeHops(upgrade, first, steps, remedies).finally(() => observer.finish());

  const { hops } = tried;
  const config = patchedConfig(rehearsing, stack.storedConfig ? undefined : stack.configText, hops);
  const aboutStack = [...prepared.notices, ...scratch.notices, ...storedConfigNotices(stack, upgrade, hops, options)];
  const report = withHops({ ...prepared, notices: aboutStack }, tried, config);
  if (tried.anomalies) return { hops, report: { ...report, status: "blocked", anomalies: tried.anomalies } };

  const preview = tried.preview ?? "in-place";
  const judged = await observer.decide((seen) => judge({ ...upgrade, hops: tried.made, preview, acceptDrift }, seen));
  const { expectations, notices, ...verdict } = isInPlace ? withoutPreview(judged) : judged;
  const change = {
    stack: exported,
    state: hops.length > 0 ? tried.state : undefined,
    configText: config.text ?? stack.configText,
    expectations,
  };
  return {
    hops,
    report: { ...report, ...verdict, notices: [...report.notices, ...notices] },
    change: verdict.status === "rehearsed" ? change : undefined,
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
  { backend, scratch, copies, events }: Omit<RehearsalTools, "plugins" | "releases">,
  stack: ExportedStack,
): Promise<ProgramUsages> {
  const label = "Ask the program which versions it uses";
  const preview = await events
    .task({ name: "inspect", label }, async () => {
      const copy = await copies.installed([]);
      return ScratchStack.use(backend, scratch, { stack, copy }, (on) =>
        on.preview(withResources(stack.state, []), copy),
      );
    })
    .catch((error) => {
      if (!(error instanceof UnservedRequest)) throw error;
      return readEngineLog([], backend.pulumi.processes.redactor.redact(error.message));
    });
  return { usages: usagesIn(preview).filter(({ version }) => version), error: preview.errors[0]?.message };
}
