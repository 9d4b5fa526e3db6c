import { isInterruption, messageOf, UpgradeError, usageError } from "../../core/errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { needsBaseline } from "../../core/gate/judge-preview.js";
import { isNeed, type Need, type Observations, type Observed, type Refreshed } from "../../core/gate/observations.js";
import { resourcesOn, useOf } from "../../core/state/providers.js";
import type { Schema } from "../../core/state/schema.js";
import type { State } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { Rehearsing } from "./hop.js";

const BASELINE = "Preview on the old version";

/** Two programs that read the clock in the same second would agree on a value that is new on every run. */
const LEAST_GAP_MS = 1500;

interface OldVersion {
  /** `anew` asks for a copy in another folder than the last. */
  program(anew?: boolean): Promise<Program>;
  /** Previews the state as the run found it. */
  preview(program: Program): Promise<EngineLog>;
  runsInRefresh: boolean;
}

/** Runs Pulumi for the observations that the gate asks for, each once. It decides nothing. */
export class Observer {
  #earlyBaseline?: Promise<Observed<EngineLog>>;
  /** When each preview came to the program's first resource. */
  readonly #ranAt: { baseline?: number; target?: number } = {};

  constructor(
    private readonly rehearsing: Rehearsing,
    private readonly plugins: Plugins,
    private readonly old: OldVersion,
    /** It is added to. What was seen on the old version holds whatever the target. */
    private readonly seen: Observations,
  ) {}

  async decide<T extends object>(decision: (seen: Observations) => Need | T): Promise<T> {
    for (;;) {
      const answer = decision(this.seen);
      if (!isNeed(answer)) return answer;
      Object.assign(this.seen, { [answer.needs]: await this.#observe(answer) });
    }
  }

  /** Takes the baseline beside the rest of the rehearsal, when the gate is likely to ask for it. */
  startBaseline(): void {
    if (this.seen.baseline || this.#earlyBaseline) return;
    const { stack, scratch } = this.rehearsing;
    const onStep = (): void => {
      this.#ranAt.baseline ??= performance.now();
    };
    this.#earlyBaseline = this.#onOldVersion(BASELINE, async () => {
      const program = await this.old.program();
      return scratch.withTwin((twin) => twin.preview(stack.state, program, { onStep }));
    });
    this.#earlyBaseline.catch(() => {});
  }

  /** Returns a listener for the steps of one preview on the target. It starts the baseline at the first that needs it. */
  watchPreview(): (step: EngineLog) => void {
    this.#ranAt.target = undefined;
    return (step) => {
      this.#ranAt.target ??= performance.now();
      if (needsBaseline(step, this.rehearsing.bumps)) this.startBaseline();
    };
  }

  /** Waits for an early baseline, whether or not the gate is going to ask for it. */
  async finish(): Promise<void> {
    await this.#earlyBaseline?.catch(() => {});
  }

  async #baseline(): Promise<Observed<EngineLog>> {
    const early = await this.#earlyBaseline;
    const { baseline = 0, target = Number.POSITIVE_INFINITY } = this.#ranAt;
    // One that failed may only have got in the way of the other program.
    if (early?.value?.errors.length === 0 && Math.abs(target - baseline) >= LEAST_GAP_MS) return early;
    return this.#onOldVersion(BASELINE, async () => this.old.preview(await this.old.program()));
  }

  #observe({ needs }: Need): Promise<NonNullable<Observations[keyof Observations]>> {
    const { events, stack } = this.rehearsing;
    const { program, preview } = this.old;
    switch (needs) {
      case "baseline":
        return this.#baseline();
      case "secondBaseline":
        // In another folder, so that a value which is derived from the folder shows itself too.
        return this.#onOldVersion("Preview on the old version again", async () => preview(await program(true)));
      case "refresh":
        return this.#onOldVersion("Refresh on the old version", () => this.#refresh());
      case "refreshedBaseline":
        return this.#onOldVersion("Preview the refreshed state on the old version", () => this.#previewRefreshed());
      case "schemas":
        return events.task({ name: "inspect", stack: stack.name, label: "Read the target's schema" }, () =>
          this.#schemas(),
        );
    }
  }

  #onOldVersion<T extends EngineLog | Refreshed>(label: string, look: () => Promise<T>): Promise<Observed<T>> {
    const { events, stack, bumps } = this.rehearsing;
    const succeeded = ({ value }: Observed<T>): boolean => value !== undefined && !value.errors?.length;
    return events.task<Observed<T>>({ name: "baseline", stack: stack.name, label, succeeded }, async () => {
      try {
        for (const { plugin } of bumps)
          for (const version of this.#versionsOf(plugin.name)) await this.plugins.ensure(plugin, version);
        return { value: await look() };
      } catch (error) {
        if (isInterruption(error) || !(error instanceof UpgradeError)) throw error;
        return { missing: messageOf(error) };
      }
    });
  }

  async #refresh(): Promise<Refreshed> {
    const { stack, scratch, bumps } = this.rehearsing;
    const program = this.old.runsInRefresh ? await this.old.program() : undefined;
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
    const { scratch } = this.rehearsing;
    const refreshed = this.seen.refresh?.value;
    if (refreshed && !refreshed.errors) return scratch.preview(refreshed.state, await this.old.program());
    throw usageError("The refresh on the old version failed.");
  }

  async #schemas(): Promise<Map<string, Schema>> {
    const schemas = new Map<string, Schema>();
    for (const { plugin, to } of this.rehearsing.bumps) {
      const schema = await this.plugins.schema(plugin, to);
      if (schema) schemas.set(plugin.name, schema);
    }
    return schemas;
  }

  #versionsOf(provider: string): string[] {
    return useOf(this.rehearsing.start, provider)?.versions ?? [];
  }
}
