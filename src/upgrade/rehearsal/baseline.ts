import { isDeepStrictEqual } from "node:util";
import { isInterruption, messageOf, UpgradeError } from "../../core/errors.js";
import { changesIn } from "../../core/gate/changes.js";
import { asChange, compareRefresh } from "../../core/gate/compare-refresh.js";
import type { EngineError } from "../../core/gate/engine-errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import type { Change, Target } from "../../core/report.js";
import { resourcesOn, useOf } from "../../core/state/providers.js";
import { resourcesOf, type State } from "../../core/state/state.js";
import { dependencyOn, type Program } from "../../project/program.js";
import { previewRealStack } from "../preview.js";
import type { StackContext } from "./context.js";

/** What was seen on the old version, or why nothing could be. */
export type Observed<T> = { value: T; missing?: undefined } | { missing: string; errors: EngineError[] };

/** The stack on its old version. Each part costs a refresh or a preview, so it is taken only when asked for. */
export class Baseline {
  #changes?: Promise<Observed<Change[]>>;
  #refreshed?: Promise<Observed<State>>;

  constructor(private readonly context: StackContext) {}

  /** What the next `up` would have done anyway. */
  changes(): Promise<Observed<Change[]>> {
    this.#changes ??= this.#observe("Preview on the old version", () => this.#preview(this.context.stack.state));
    return this.#changes;
  }

  refreshed(): Promise<Observed<State>> {
    this.#refreshed ??= this.#observe("Refresh on the old version", () => this.#refresh());
    return this.#refreshed;
  }

  /** What a mere refresh, with no upgrade, would bring. */
  async drift(): Promise<Observed<Change[]>> {
    const refreshed = await this.refreshed();
    if (refreshed.missing !== undefined) return refreshed;
    const { state } = this.context.stack;
    const content = (of: State): unknown[] => resourcesOf(of).map(({ urn, inputs, outputs }) => [urn, inputs, outputs]);
    const losses = compareRefresh(state, refreshed.value)
      .losses.filter(({ secret }) => !secret)
      .map(asChange);
    if (!this.context.canPreview || isDeepStrictEqual(content(state), content(refreshed.value)))
      return { value: losses };
    const previewed = await this.#observe("Preview the refreshed state on the old version", () =>
      this.#preview(refreshed.value),
    );
    return previewed.missing === undefined ? { value: [...previewed.value, ...losses] } : previewed;
  }

  #observe<T>(label: string, look: () => Promise<Observed<T>>): Promise<Observed<T>> {
    const { session, stack, moves } = this.context;
    const succeeded = (observed: Observed<T>): boolean => observed.missing === undefined;
    return session.task<Observed<T>>({ name: "baseline", stack: stack.name, label, succeeded }, async () => {
      try {
        for (const { plugin } of moves)
          for (const version of this.#versionsOf(plugin.name)) await session.plugins.ensure(plugin, version);
        return await look();
      } catch (error) {
        if (isInterruption(error) || !(error instanceof UpgradeError)) throw error;
        return { missing: messageOf(error), errors: [] };
      }
    });
  }

  async #preview(state: State): Promise<Observed<Change[]>> {
    const { session, stack, scratch, canPreview } = this.context;
    const program = await this.#program();
    const log: EngineLog = await (canPreview
      ? scratch.preview(state, program)
      : previewRealStack(session, stack, program, stack.configText));
    const [error] = log.errors;
    return error
      ? { missing: `The preview fails on the old version: ${error.message}`, errors: log.errors }
      : { value: changesIn(log) };
  }

  async #refresh(): Promise<Observed<State>> {
    const { stack, scratch, moves, options } = this.context;
    const program = options.runProgram ? await this.#program() : undefined;
    let { state } = stack;
    for (const provider of moves.map(({ plugin }) => plugin.name)) {
      const resources = this.#versionsOf(provider).flatMap((version) => resourcesOn(state, provider, version));
      const refreshed = await scratch.refresh(state, { provider, resources, program });
      if (refreshed.errors)
        return {
          missing: `The refresh fails on the old version: ${refreshed.errors[0]?.message}`,
          errors: refreshed.errors,
        };
      state = refreshed.state;
    }
    return { value: state };
  }

  #versionsOf(provider: string): string[] {
    return useOf(this.context.stack.state, provider)?.versions ?? [];
  }

  async #isOnTarget(program: Program): Promise<boolean> {
    const dependencies = await program.dependencies();
    return this.context.moves.some(
      ({ plugin, from, to }) => from !== to && dependencyOn(dependencies, plugin.name)?.version === to,
    );
  }

  /** The same source on the SDK that the state was written with. */
  async #program(): Promise<Program> {
    const { session, copies, moves, declared, options } = this.context;
    if (options.baseline) return copies.installed([], options.baseline);
    const saved = options.baselineRun ? await copies.before(options.baselineRun) : undefined;
    if (saved && !(await this.#isOnTarget(saved))) return saved;
    const versions = moves.flatMap(({ plugin: { name: provider }, to }): Target[] => {
      const [current, recorded] = [declared.get(provider), this.#versionsOf(provider)];
      const newest = recorded.at(-1) ?? to;
      if (!current) return [];
      // On the target, the baseline would excuse everything that the upgrade does.
      return [{ provider, to: recorded.includes(current) || newest === to ? current : newest }];
    });
    if (versions.length > 0) return copies.installed(versions);
    const hint = session.program.inline ? "" : " Name a commit that is on it with --baseline.";
    throw new UpgradeError("usage", `This program cannot be put back on the old version.${hint}`);
  }
}
