import { isInterruption, messageOf, UpgradeError } from "../../core/errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { isNeed, type Need, type Observations, type Observed, type Refreshed } from "../../core/gate/observations.js";
import { versionsBehind } from "../../core/path/hazards.js";
import type { Target } from "../../core/report.js";
import { resourcesOn, useOf } from "../../core/state/providers.js";
import type { Schema } from "../../core/state/schema.js";
import type { State } from "../../core/state/state.js";
import { dependencyOn, type Program } from "../../project/program.js";
import { previewRealStack } from "../../pulumi/backend.js";
import { Copies } from "./copies.js";
import type { StackContext } from "./hop.js";

/** Runs Pulumi for the observations that the gate asks for, each once. It decides nothing. */
export class Observer {
  #seen: Observations = {};

  constructor(private readonly context: StackContext) {}

  async decide<T extends object>(decision: (seen: Observations) => Need | T): Promise<T> {
    for (;;) {
      const answer = decision(this.#seen);
      if (!isNeed(answer)) return answer;
      this.#seen = { ...this.#seen, [answer.needs]: await this.#observe(answer) };
    }
  }

  #observe({ needs }: Need): Promise<NonNullable<Observations[keyof Observations]>> {
    const { session, stack, isInPlace, canPreview } = this.context;
    const baseline = (program: Program): Promise<EngineLog> =>
      isInPlace || !canPreview
        ? previewRealStack(session, stack, program, stack.configText)
        : this.context.scratch.preview(stack.state, program);
    switch (needs) {
      case "baseline":
        return this.#onOldVersion("Preview on the old version", async () => baseline(await this.#program()));
      case "secondBaseline":
        // In another folder, so that a value which is derived from the folder shows itself too.
        return this.#onOldVersion("Preview on the old version again", async () =>
          baseline(await this.#program(new Copies(session))),
        );
      case "refresh":
        return this.#onOldVersion("Refresh on the old version", () => this.#refresh());
      case "refreshedBaseline":
        return this.#onOldVersion("Preview the refreshed state on the old version", () => this.#previewRefreshed());
      case "schemas":
        return session.task({ name: "inspect", stack: stack.name, label: "Read the target's schema" }, () =>
          this.#schemas(),
        );
    }
  }

  #onOldVersion<T extends EngineLog | Refreshed>(label: string, look: () => Promise<T>): Promise<Observed<T>> {
    const { session, stack, bumps } = this.context;
    const succeeded = ({ value }: Observed<T>): boolean => value !== undefined && !value.errors?.length;
    return session.task<Observed<T>>({ name: "baseline", stack: stack.name, label, succeeded }, async () => {
      try {
        for (const { plugin } of bumps)
          for (const version of this.#versionsOf(plugin.name)) await session.plugins.ensure(plugin, version);
        return { value: await look() };
      } catch (error) {
        if (isInterruption(error) || !(error instanceof UpgradeError)) throw error;
        return { missing: messageOf(error) };
      }
    });
  }

  async #refresh(): Promise<Refreshed> {
    const { stack, scratch, bumps, options } = this.context;
    const program = options.runProgram ? await this.#program() : undefined;
    let state: State = stack.state;
    for (const provider of bumps.map(({ plugin }) => plugin.name)) {
      const resources = this.#versionsOf(provider).flatMap((version) => resourcesOn(state, provider, version));
      const refreshed = await scratch.refresh(state, { provider, resources, program });
      if (refreshed.errors) return refreshed;
      state = refreshed.state;
    }
    return { state };
  }

  async #previewRefreshed(): Promise<EngineLog> {
    const { scratch, canPreview } = this.context;
    const refreshed = this.#seen.refresh?.value;
    if (canPreview && refreshed && !refreshed.errors) return scratch.preview(refreshed.state, await this.#program());
    throw new UpgradeError("usage", "The refreshed state cannot be previewed without the real backend.");
  }

  async #schemas(): Promise<Map<string, Schema>> {
    const { session, bumps } = this.context;
    const schemas = new Map<string, Schema>();
    for (const { plugin, to } of bumps) {
      const schema = await session.plugins.schema(plugin, to);
      if (schema) schemas.set(plugin.name, schema);
    }
    return schemas;
  }

  #versionsOf(provider: string): string[] {
    return useOf(this.context.stack.state, provider)?.versions ?? [];
  }

  /** The source that the baseline is taken from, on the SDK that the state was written with. */
  async #program(copies = this.context.copies): Promise<Program> {
    const { session, options } = this.context;
    const saved = options.baselineRun && !options.baseline ? await copies.before(options.baselineRun) : undefined;
    if (saved && (await this.#movesBack(saved)).length === 0) return saved;
    if (options.baseline) {
      const committed = await copies.installed([], options.baseline);
      const back = await this.#movesBack(committed);
      return back.length === 0 ? committed : copies.installed(back, options.baseline);
    }
    const versions = (await this.#oldVersions(session.program)).map(({ provider, to }) => ({ provider, to }));
    if (versions.length > 0) return copies.installed(versions);
    const hint = session.program.inline ? "" : " Name a commit that is on it with --baseline.";
    throw new UpgradeError("usage", `This program cannot be put back on the old version.${hint}`);
  }

  /** For each provider that a program declares, the version that the baseline needs. */
  async #oldVersions(program: Program): Promise<(Target & { isThere: boolean })[]> {
    const dependencies = await program.dependencies();
    return this.context.bumps.flatMap(({ plugin: { name: provider }, to }) => {
      const current = dependencyOn(dependencies, provider)?.version;
      // An `up` that failed half way has left a newer version in the state too, and a component may hold an older one.
      const old = this.#versionsOf(provider).filter((version) => version !== to);
      const [behind] = versionsBehind(this.context.stack.state, { provider, inState: old, inProgram: to });
      const wanted = current && (behind ?? (old.includes(current) ? current : (old.at(-1) ?? current)));
      return wanted ? [{ provider, to: wanted, isThere: wanted === current }] : [];
    });
  }

  async #movesBack(program: Program): Promise<Target[]> {
    return (await this.#oldVersions(program)).filter(({ isThere }) => !isThere);
  }
}
