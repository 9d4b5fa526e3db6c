import type { Releases } from "../../catalogue/releases.js";
import { UpgradeError } from "../../core/errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { errorAnomaly, failingBump } from "../../core/gate/error-anomaly.js";
import { type Blame, type Failed, judgeFailure } from "../../core/gate/judge-failure.js";
import type { Attempt, MadeHop } from "../../core/gate/observations.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { TargetedPatch } from "../../core/patch/apply-patches.js";
import { type Bump, describeHop, type Hop } from "../../core/path/hops.js";
import { usableReleases } from "../../core/path/requests.js";
import { deriveRepairs, failingTypes, type Repairs, repairsThatHelped } from "../../core/repair/repairs.js";
import { editsNeeded } from "../../core/repair/source-edits.js";
import { StopSearch } from "../../core/repair/stop-search.js";
import type { Anomaly, Notice } from "../../core/report.js";
import { resourcesOn } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { Rehearsing } from "./hop.js";
import type { Observer } from "./observer.js";

export interface HopFailure extends Pick<Failed, "errors" | "during"> {
  /** The hop that failed, or whose provider failed in the preview. Absent for an error of the program. */
  attempt: Attempt | undefined;
  /** Those that had been made. */
  made: readonly MadeHop[];
  /** The path that was being tried. */
  hops: readonly Hop[];
}

interface HopsTried {
  /** The path as it was last tried, with any repairs and stepping stones. */
  hops: readonly Hop[];
  attempts: readonly Attempt[];
  notices: Notice[];
}

export interface HopsMade extends HopsTried {
  made: readonly MadeHop[];
  state: State;
  /** Absent if it is not rehearsed. */
  preview?: EngineLog;
  anomalies?: undefined;
}

export interface HopsStopped extends HopsTried {
  anomalies: Anomaly[];
}

/** A preview stops at its first errors, so each round may bring only one more type to light. */
const MAX_REPAIR_ROUNDS = 8;

/** What can be tried when a provider fails: first repairs from the schema, then releases in between. */
export class Remedies {
  readonly #searches = new Map<Bump, StopSearch>();
  #rounds = 0;
  /** The repairs that are being tried, and the failure that they are to cure. */
  #trial?: { repairs: readonly TargetedPatch[]; hop: Hop; failure: HopFailure };
  /** The repairs that did not help, each with the version that its hop started from. */
  readonly #dropped = new Set<string>();
  /** The last failure of a hop of the first path that no repair of ours has caused, which is the one to report. */
  #fault?: { failure: HopFailure; blame: Blame };
  #beyondRepair: Anomaly[] = [];
  readonly #notices = new Map<string, Notice>();

  constructor(
    private readonly rehearsing: Rehearsing,
    private readonly observer: Observer,
    private readonly plugins: Plugins,
    private readonly releases: Releases,
    private readonly options: Pick<UpgradeOptions, "repair" | "learn">,
  ) {}

  /** The path to try next, or else how things stand. */
  async after(failure: HopFailure): Promise<readonly Hop[] | HopsStopped> {
    const { hops } = failure;
    const trial = this.#trial;
    this.#trial = undefined;
    // The failure of another hop says nothing against a repair.
    if (trial && (failure.attempt?.hop ?? trial.hop) === trial.hop) {
      const helped = repairsThatHelped(trial.repairs, trial.failure, failure);
      const dropped = trial.repairs.filter((repair) => !helped.includes(repair));
      this.#drop(dropped, hops, trial.hop);
      if (helped.length === 0) return this.#withoutRepair(trial.failure);
      const extra = trial.hop.extra.filter((repair) => !dropped.includes(repair));
      if (dropped.length > 0) return hops.with(hops.indexOf(trial.hop), { ...trial.hop, extra });
    }

    const attempt = this.options.repair === false ? undefined : failure.attempt;
    if (attempt?.hop.searched) return (await this.#search(hops, attempt.hop)) ?? this.#giveUp(failure);
    const repairs = attempt ? await this.#repairsFor(attempt, failure) : [];
    if (!attempt || repairs.length === 0) return this.#withoutRepair(failure);
    const hop = { ...attempt.hop, extra: [...attempt.hop.extra, ...repairs] };
    this.#trial = { repairs, hop, failure };
    return hops.with(hops.indexOf(attempt.hop), hop);
  }

  /** For a refresh that has lost a resource or a secret. `undefined` unless a repair of ours may have done that. */
  async afterDamage(hops: readonly Hop[], hop: Hop): Promise<readonly Hop[] | HopsStopped | undefined> {
    const trial = this.#trial;
    if (trial?.hop !== hop) return undefined;
    this.#trial = undefined;
    this.#drop(trial.repairs, hops, hop);
    return this.#withoutRepair(trial.failure);
  }

  successes(hops: readonly Hop[]): Notice[] {
    const count = hops.filter((hop) => hop.searched).length + hops.flatMap((hop) => hop.extra).length;
    const message = `${count} stop(s) or repair(s) were worked out in the rehearsal. --learn FILE saves them as a plan.`;
    return count > 0 && !this.options.learn ? [{ kind: "repair", message }] : [];
  }

  #drop(repairs: readonly TargetedPatch[], hops: readonly Hop[], hop: Hop): void {
    for (const { id } of repairs) this.#dropped.add(`${describeHop(hops, hop).from} ${id}`);
  }

  async #withoutRepair(failure: HopFailure): Promise<readonly Hop[] | HopsStopped> {
    const { stack, start, bumps, redact } = this.rehearsing;
    const { attempt, during, made, hops } = failure;
    const failed = { start, bumps, redact, hops: made, errors: failure.errors, during };
    const blame = await this.observer.decide((seen) => judgeFailure(failed, seen));
    if (blame.errors.length + blame.drift.length === 0) {
      throw new UpgradeError(
        "already-failing",
        `The ${during} of ${stack.name} fails on the old version too: ${errorAnomaly(failure.errors, { bumps }).message}`,
        "This is not the upgrade's doing. Check the credentials and the program; if the program supplies the provider's settings, add --run-program.",
      );
    }
    this.#fault = { failure, blame };
    // No release on the way can bring back a type, mend a program or undo drift.
    const isHopeless =
      (during === "preview" && !failingBump(blame.errors, bumps)) ||
      this.#beyondRepair.some(({ kind }) => kind === "removed-type");
    const maySearch = attempt && !isHopeless && this.options.repair !== false;
    return (maySearch && (await this.#search(hops, attempt.hop))) || this.#giveUp(failure);
  }

  async #giveUp(last: HopFailure): Promise<HopsStopped> {
    const { start, bumps } = this.rehearsing;
    const { failure, blame } = this.#fault ?? { failure: last, blame: { errors: last.errors, drift: [] } };
    const { attempt, during } = failure;
    const hops = last.hops.filter((hop) => !hop.searched || hop !== last.attempt?.hop);
    const attempts = [...last.made, ...failure.made, ...(attempt ? [attempt] : [])];

    const notices = [...this.#notices.values()];
    const tried = attempt && this.#searches.get(attempt.hop.bump)?.tried;
    if (attempt && tried?.length) {
      const message = `No stepping stone leads to ${attempt.hop.version}; tried ${tried.join(", ")}. The last release that worked is ${describeHop(hops, attempt.hop).from}.`;
      notices.push({ kind: "repair", message });
    }
    if (blame.errors.length === 0) return { hops, attempts, anomalies: blame.drift, notices };

    // A provider that rejects what the program gives it needs edits to the program too.
    if (during === "preview")
      for (const each of bumps) notices.push(...editsNeeded(start, each, await this.plugins.schemasAround(each)));
    const error = errorAnomaly(blame.errors, {
      bumps,
      refreshing: during === "refresh" ? attempt?.hop : undefined,
      patches: [...new Set([...failure.made, ...(attempt ? [attempt] : [])])].flatMap(({ patched }) => patched.applied),
    });
    return { hops, attempts, anomalies: [error, ...(attempt ? this.#beyondRepair : []), ...blame.drift], notices };
  }

  async #repairsFor({ hop, patched }: Attempt, { errors, hops }: HopFailure): Promise<TargetedPatch[]> {
    const { events, stack } = this.rehearsing;
    const { bump, version } = hop;
    const provider = bump.plugin.name;
    const all = resourcesOn(patched.state, provider, version);
    const failing = all.filter(({ type }) => failingTypes(errors).includes(type));

    const label = `Compare the state with the schema of ${provider} ${version}`;
    const repairs = await events.task<Repairs | undefined>(
      { name: "repair", stack: stack.name, label, succeeded: Boolean },
      async () => {
        const schema = await this.plugins.schema(bump.plugin, version);
        // A provider that fails as a whole does not say on which resource.
        return schema && deriveRepairs(failing.length > 0 ? failing : all, { provider, version, schema });
      },
    );
    if (!repairs) {
      const message = `No repair was tried: the schema of ${provider} ${version} could not be had.`;
      this.#notices.set(message, { kind: "repair", message });
    }
    this.#beyondRepair = failing.length > 0 ? (repairs?.anomalies ?? []) : [];
    const isTried = ({ id }: TargetedPatch): boolean =>
      hop.extra.some((tried) => tried.id === id) || this.#dropped.has(`${describeHop(hops, hop).from} ${id}`);
    const fresh = repairs?.patches.filter((repair) => !isTried(repair)) ?? [];
    return fresh.length > 0 && this.#rounds++ < MAX_REPAIR_ROUNDS ? fresh : [];
  }

  async #search(hops: readonly Hop[], failed: Hop): Promise<readonly Hop[] | undefined> {
    const { plugins, releases } = this;
    const { plugin, rules } = failed.bump;
    const search =
      this.#searches.get(failed.bump) ?? new StopSearch(usableReleases(await releases.of(plugin, rules), rules));
    this.#searches.set(failed.bump, search);
    for (let next = search.next(hops, failed); next; next = search.next(hops, failed)) {
      const version = search.tried.at(-1) ?? "";
      if (await plugins.isAvailable(plugin, version)) return next;
      search.exclude(version);
    }
    return undefined;
  }
}
