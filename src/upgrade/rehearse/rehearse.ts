import { learn } from "../../catalogue/learn.js";
import { unlessInterrupted } from "../../core/errors.js";
import type { ProjectOptions, UpgradeOptions } from "../../core/options.js";
import { forecast } from "../../core/path/hops.js";
import { learnedPlan } from "../../core/repair/learned-plan.js";
import { isSuccess, type Notice, type Reached, type Report, reportOf } from "../../core/report.js";
import type { ListedSite } from "../../core/rewrite/messages.js";
import type { Program } from "../../project/program.js";
import { isTypeChecked } from "../../project/source-files.js";
import { type Changeset, digestOfProgram, editedPaths, fileChanges } from "../../runs/changeset.js";
import { concurrently } from "../../system/concurrently.js";
import { newerReleaseNotices } from "../prepare/find-paths.js";
import { checkPlugins } from "../prepare/preflight.js";
import type { Prepared, PreparedStack } from "../prepare/prepare.js";
import { leftBehind } from "../prepare/select-stacks.js";
import { bisectStack } from "./bisect-stack.js";
import { explain } from "./explain.js";
import type { ProjectMemory } from "./memory.js";
import type { BaselineSource } from "./programs.js";
import type { RehearsalOptions, RehearsalTools } from "./rehearsal-tools.js";
import { type Rehearsal, rehearseStack } from "./rehearse-stack.js";
import { rehearseWithEdits } from "./rewrite-source.js";
import { adviseOnSource, blockedBySites, type SourceAdvice } from "./source-advice.js";
import { SourceRewriter, sitesIn } from "./source-rewriter.js";

type PhaseOptions = Omit<UpgradeOptions & ProjectOptions, "baseline"> & {
  baseline: BaselineSource;
  memory: ProjectMemory;
};

interface RehearsedProject {
  report: Report;
  /** Present if every stack is clean, and there is something to write. */
  changeset?: Changeset;
}

/** The second phase: rehearses each stack on copies, and explains those that do not pass. */
export function rehearse(
  tools: RehearsalTools,
  prepared: Prepared,
  options: PhaseOptions,
  reached: Reached,
): Promise<RehearsedProject> {
  return new ProjectRehearsal(tools, prepared, options, reached).run();
}

class ProjectRehearsal {
  readonly #rewriter: SourceRewriter;

  constructor(
    private readonly tools: RehearsalTools,
    private readonly prepared: Prepared,
    private readonly options: PhaseOptions,
    private readonly reached: Reached,
  ) {
    this.#rewriter = new SourceRewriter(tools, prepared, options.memory.ofSource);
  }

  async run(): Promise<RehearsedProject> {
    const { tools, prepared, options } = this;
    const { targets, due, names, filesBefore } = prepared;
    const { copies, backend, plugins, releases } = tools;
    const program = copies.original;
    for (const { paths } of due) await checkPlugins(program.project, plugins, paths);
    for (const stack of due) this.#announcePath(stack);
    const { processes } = program.checkout;
    const behind = processes.background(leftBehind(backend, names, targets, options));
    const allPaths = due.flatMap(({ paths }) => paths);
    const newer = processes.background(newerReleaseNotices(releases, allPaths));

    const { rewrite, ...advice } = options.rewrite ? await this.#withRewrite() : await this.#withoutRewrite();
    const rehearsals: Rehearsal[] = [];
    for (const rehearsal of advice.rehearsals) {
      rehearsals.push({ ...rehearsal, report: await explain(tools, rehearsal, advice.sites) });
    }
    // A search may have asked the registry since the first phase, and what a copy lacks may be why a rehearsal fails.
    const notices = [...advice.notices, ...releases.notices, ...copies.notices, ...plugins.notices];
    notices.push(...(await newer), ...(await this.#learn(rehearsals)));
    const stackChanges = rehearsals.flatMap(({ change }) => change ?? []);
    if (stackChanges.length === 0 || !rehearsals.every(({ report }) => isSuccess(report.status))) {
      return { report: this.#report(rehearsals, { notices, ...(rewrite && { rewrite }) }) };
    }

    const installed = await copies.start(targets).installed;
    const files = fileChanges(program, filesBefore, installed.edits, stackChanges, copies.edits);
    notices.push(...installed.notices, ...(await behind));
    const report = this.#report(rehearsals, { notices, files: editedPaths(files), ...(rewrite && { rewrite }) });
    const typeChecked = await this.#digestIfTypeChecked(installed.program);
    return { report, changeset: { targets, stackChanges, files, typeChecked } };
  }

  async #digestIfTypeChecked(copy: Program): Promise<string | undefined> {
    const { dryRun, previewInPlace } = this.options;
    if (dryRun || previewInPlace || copy.inline) return undefined;
    return (await isTypeChecked(copy.project)) ? digestOfProgram(copy) : undefined;
  }

  async #withRewrite(): Promise<SourceAdvice & Pick<Report, "rewrite">> {
    const { tools } = this;
    const { describeRewrite } = await import("../../rewrite/rewrite-program.js");
    const { rewritten, rehearsals } = await rehearseWithEdits(tools, this.#rewriter, {
      rehearseAll: ({ remaining }) => this.#rehearseAll(remaining.length > 0 ? ONLY_TO_ADVISE : {}),
    });
    const searched = await this.#bisect(rehearsals.map((rehearsal) => blockedBySites(rehearsal, rewritten.remaining)));
    const rewrite = describeRewrite(rewritten);
    const diff = tools.redact(rewrite.diff);
    return { rehearsals: searched, sites: [], notices: rewritten.notices, rewrite: { ...rewrite, diff } };
  }

  async #withoutRewrite(): Promise<SourceAdvice & Pick<Report, "rewrite">> {
    const { tools, options } = this;
    // The copies may still have the edits that an earlier attempt has advised.
    await tools.copies.useEdits([]);
    const unedited = await this.#rehearseAll({ sitesInSource: () => this.#sitesInSource() }, true);
    const advice = await adviseOnSource(tools, this.#rewriter, unedited, () => this.#rehearseAll(ONLY_TO_ADVISE));
    if (options.bisect) await tools.copies.useEdits([]);
    return { ...advice, rehearsals: await this.#bisect(advice.rehearsals) };
  }

  #sitesInSource(): Promise<ListedSite[]> {
    return this.#rewriter.rewrite().then(
      sitesIn,
      unlessInterrupted(() => []),
    );
  }

  /** With `isFinal`, the result is the run's own, and so is worth reporting if the run is interrupted later. */
  async #rehearseAll(more: Partial<RehearsalOptions>, isFinal = false): Promise<Rehearsal[]> {
    const { tools, prepared, options } = this;
    const finished = new Map<PreparedStack, Rehearsal>();
    const inOrder = (): Rehearsal[] => prepared.due.flatMap((stack) => finished.get(stack) ?? []);
    await concurrently(prepared.due, options.concurrency ?? 1, async (stack) => {
      finished.set(stack, await rehearseStack(tools, stack, { ...this.#optionsFor(stack), ...more }));
      if (isFinal) this.reached(this.#report(inOrder()));
    });
    return inOrder();
  }

  /** One stack at a time, since each search removes the copies that it has tried. */
  async #bisect(rehearsals: Rehearsal[]): Promise<Rehearsal[]> {
    const searched = [...rehearsals];
    for (const [index, rehearsal] of rehearsals.entries()) {
      if (!this.options.bisect || rehearsal.report.status !== "blocked") continue;
      searched[index] = await bisectStack(this.tools, rehearsal, this.#optionsFor(rehearsal.stack));
      this.reached(this.#report(searched));
    }
    return searched;
  }

  #optionsFor({ stack }: PreparedStack): RehearsalOptions {
    const memory = this.options.memory.ofStack(stack);
    return { ...this.options, targets: this.prepared.targets, memory };
  }

  /** The patches go without their edits, since it is not known yet which values are secret. */
  #announcePath({ stack, paths }: PreparedStack): void {
    const hops = forecast(stack.state, paths).hops.map((hop) => ({
      ...hop,
      patches: hop.patches.map((patch) => ({ ...patch, edits: [] })),
    }));
    this.tools.events.emit({ type: "path", stack: stack.name, hops });
  }

  async #learn(rehearsals: readonly Rehearsal[]): Promise<Notice[]> {
    const { learn: file, cwd } = this.options;
    if (!file) return [];
    const cleanHops = rehearsals.flatMap(({ change, hops }) => (change ? hops : []));
    const plans = [learnedPlan(cleanHops), ...new Set(rehearsals.map(({ learned }) => learned))];
    return learn(
      file,
      cwd,
      plans.filter((plan) => plan !== undefined),
    );
  }

  #report(rehearsals: readonly Rehearsal[], { notices = [], ...rest }: Partial<Report> = {}): Report {
    const { targets, report: before } = this.prepared;
    const stacks = before.stacks.map(
      (stack) => rehearsals.find(({ report }) => report.name === stack.name)?.report ?? stack,
    );
    const error = rehearsals.find((rehearsal) => rehearsal.error)?.error;
    return reportOf(stacks, { ...rest, targets, notices: [...new Set([...before.notices, ...notices])], error });
  }
}

/** For a rehearsal whose verdict cannot let the run pass. It must not leave the preview to the real stack either. */
const ONLY_TO_ADVISE: Partial<RehearsalOptions> = { skipTypeCheck: true, dryRun: true };
