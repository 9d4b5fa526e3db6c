import { isInterruption, messageOf, UpgradeError } from "../../core/errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import type { Answer, Deciding, Observed, PreviewQuestion, Question, Refreshed } from "../../core/gate/observations.js";
import { takeRefresh } from "../../core/gate/take-refresh.js";
import type { Bump, Hop } from "../../core/path/hops.js";
import { settingsTranslation } from "../../core/path/translate-settings.js";
import { resourcesOn, useOf } from "../../core/state/providers.js";
import type { Schema } from "../../core/state/schema.js";
import { withBackend } from "../../project/copy/backend-setting.js";
import type { Program } from "../../project/program.js";
import type { StoredRun } from "../../runs/run-store.js";
import type { TaskProgress } from "../../system/event-sender.js";
import { deployedCommits } from "../prepare/deployed-commits.js";
import type { Copies } from "./copies.js";
import { patchedConfig, type Rehearsing, targetInputs } from "./hop.js";
import { programOnOldVersion } from "./programs.js";
import type { RehearsalOptions, RehearsalTools } from "./rehearsal-tools.js";

export interface ObserverOptions extends Pick<RehearsalOptions, "targets" | "sitesInSource"> {
  /** The run that moved the manifest, and has saved the files from before. */
  run?: StoredRun;
  runProgram?: boolean;
  /** The baseline is a preview of the real stack. */
  isInPlace?: boolean;
}

const LABELS: Record<PreviewQuestion["purpose"], string> = {
  baseline: "Preview on the old version",
  secondBaseline: "Preview on the old version again",
  refreshedBaseline: "Preview the refreshed state on the old version",
  target: "Preview on the target",
  secondTarget: "Preview on the target again",
  plainBump: "Preview a plain bump",
};

const ON_TARGET: readonly PreviewQuestion["purpose"][] = ["target", "secondTarget", "plainBump"];

/** Runs a pure decision to its end, answering each question that it yields. */
export async function decide<T>(deciding: Deciding<T>, answer: (question: Question) => Promise<Answer>): Promise<T> {
  let step = deciding.next();
  while (!step.done) step = deciding.next(await answer(step.value));
  return step.value;
}

/** Runs Pulumi and git for the questions of the gate and the remedies, each once. It decides nothing. */
export class Observer {
  readonly #otherCopies: Copies;

  constructor(
    private readonly rehearsing: Rehearsing,
    private readonly tools: RehearsalTools,
    private readonly options: ObserverOptions,
  ) {
    this.#otherCopies = tools.copies.anew();
  }

  /** `hops` give the stack's config for a preview on the target. */
  decide<T>(deciding: Deciding<T>, hops: readonly Hop[] = []): Promise<T> {
    const { rehearsing } = this;
    return decide(deciding, (question) => {
      // The sites belong to the project, and not to this stack.
      if (question.about === "sites") return this.answer(question);
      const inputs = isAboutTarget(question)
        ? [question, targetInputs(rehearsing, hops)]
        : { ...question, state: undefined };
      return rehearsing.memory.once(inputs, () => this.answer(question, hops));
    });
  }

  answer(question: Question, hops: readonly Hop[] = []): Promise<Answer> {
    const { events, stack, bumps } = this.rehearsing;
    const { copies, scratch, plugins, releases } = this.tools;
    const inspecting = (label: string, look: () => Promise<Answer>): Promise<Answer> =>
      events.task({ name: "inspect", stack: stack.name, label }, look);
    switch (question.about) {
      case "preview":
        return isAboutTarget(question)
          ? this.#observe("preview", labelOf(question), (progress) => this.#previewOnTarget(question, hops, progress))
          : this.#observe("baseline", labelOf(question), (progress) => this.#previewOnOldVersion(question, progress));
      case "oldRefresh":
        return this.#observe("baseline", "Refresh on the old version", (progress) =>
          this.#refresh(new Set(question.urns), progress),
        );
      case "sites":
        return this.options.sitesInSource?.() ?? Promise.resolve([]);
      case "deployedCommits":
        return inspecting("Look for the deployed commit", () =>
          deployedCommits(copies.original, scratch, stack, bumps),
        );
      case "targetSchemas":
        return inspecting("Read the target's schema", () => this.#schemas());
      case "schema": {
        const { provider, version } = question;
        const task = { name: "repair" as const, stack: stack.name, label: `Read the schema of ${provider} ${version}` };
        return events.task({ ...task, succeeded: Boolean }, () =>
          plugins.schema(this.#bumpOf(provider).plugin, version),
        );
      }
      case "releases": {
        const { plugin, rules } = this.#bumpOf(question.provider);
        return releases.of(plugin, rules);
      }
      case "plugin":
        return plugins.isAvailable(this.#bumpOf(question.provider).plugin, question.version);
    }
  }

  #observe<T extends EngineLog | Refreshed>(
    name: "preview" | "baseline",
    label: string,
    look: (progress: TaskProgress) => Promise<T>,
  ): Promise<Observed<T>> {
    const { events, stack } = this.rehearsing;
    const succeeded = ({ value }: Observed<T>): boolean => value?.errors.length === 0;
    return events.task<Observed<T>>({ name, stack: stack.name, label, succeeded }, async (progress) => {
      try {
        return { value: await look(progress) };
      } catch (error) {
        if (isInterruption(error) || !(error instanceof UpgradeError)) throw error;
        return { missing: messageOf(error) };
      }
    });
  }

  async #previewOnTarget(
    { purpose, view, state }: PreviewQuestion,
    hops: readonly Hop[],
    progress: TaskProgress,
  ): Promise<EngineLog> {
    const { rehearsing } = this;
    const { copies } = this.tools;
    const { targets } = this.options;
    const program = view.commit
      ? await copies.installed(targets, view.commit)
      : (await copies.start(targets).installed).program;
    const { scratch } = rehearsing;
    const configText = patchedConfig(rehearsing, scratch.configText, purpose === "plainBump" ? [] : hops).text;
    return scratch.preview(state, program, { ...view, configText, skipTypeCheck: rehearsing.skipTypeCheck, progress });
  }

  async #previewOnOldVersion({ purpose, view, state }: PreviewQuestion, progress: TaskProgress): Promise<EngineLog> {
    const { stack, scratch } = this.rehearsing;
    const { backend, copies } = this.tools;
    await this.#ensureOldPlugins();
    // The second baseline runs in another folder, so that a value which depends on the folder's path is seen to vary.
    const source = purpose === "secondBaseline" ? this.#otherCopies : copies;
    const program = await this.#oldProgram(source, view.commit);
    if (!this.options.isInPlace || purpose === "refreshedBaseline")
      return scratch.preview(state, program, { ...view, progress });
    return withBackend(program.project, undefined, () =>
      backend.preview(stack, program, { configText: stack.configText, progress }),
    );
  }

  async #refresh(urns: ReadonlySet<string>, progress: TaskProgress): Promise<Refreshed> {
    const { start, scratch, bumps, baselineRef } = this.rehearsing;
    await this.#ensureOldPlugins();
    const program = this.options.runProgram ? await this.#oldProgram(this.tools.copies, baselineRef) : undefined;
    // Each provider starts from the whole state, since one from which resources have vanished cannot be imported.
    let refreshed: Refreshed = { state: start, errors: [] };
    for (const provider of bumps.map(({ plugin }) => plugin.name)) {
      const all = this.#versionsOf(provider).flatMap((version) => resourcesOn(start, provider, version));
      const resources = all.filter(({ urn }) => urns.has(urn));
      const translate = settingsTranslation(this.#bumpOf(provider), [], this.rehearsing.declared);
      const { state, errors } = await scratch.refresh(start, { provider, resources, translate, program, progress });
      const read = new Set(resources.map(({ urn }) => urn));
      refreshed = { state: takeRefresh(refreshed.state, state, [], read), errors: [...refreshed.errors, ...errors] };
    }
    return refreshed;
  }

  #oldProgram(copies: Copies, gitRef: string | undefined): Promise<Program> {
    return programOnOldVersion(copies, this.rehearsing, { gitRef, run: this.options.run });
  }

  async #ensureOldPlugins(): Promise<void> {
    for (const { plugin } of this.rehearsing.bumps)
      for (const version of this.#versionsOf(plugin.name)) await this.tools.plugins.ensure(plugin, version);
  }

  async #schemas(): Promise<Map<string, Schema>> {
    const schemas = new Map<string, Schema>();
    for (const { plugin, to } of this.rehearsing.bumps) {
      const schema = await this.tools.plugins.schema(plugin, to);
      if (schema) schemas.set(plugin.name, schema);
    }
    return schemas;
  }

  #bumpOf(provider: string): Bump {
    const bump = this.rehearsing.bumps.find(({ plugin }) => plugin.name === provider);
    if (bump) return bump;
    throw new Error(`${provider} is not among the providers that move.`);
  }

  #versionsOf(provider: string): string[] {
    return useOf(this.rehearsing.start, provider)?.versions ?? [];
  }
}

function isAboutTarget(question: Question): boolean {
  return question.about === "targetSchemas" || (question.about === "preview" && ON_TARGET.includes(question.purpose));
}

function labelOf({ purpose, view: { commit, only } }: PreviewQuestion): string {
  const details = [commit && `at commit ${commit.slice(0, 12)}`, only && "for what pending changes hide"];
  return [LABELS[purpose], ...details.filter(Boolean)].join(", ");
}
