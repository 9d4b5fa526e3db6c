import type { Releases } from "../../catalogue/releases.js";
import { UpgradeError } from "../../core/errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { errorAnomaly, failingBump } from "../../core/gate/error-anomaly.js";
import { type Blame, type Failed, judgeFailure } from "../../core/gate/judge-failure.js";
import type { Attempt, MadeHop } from "../../core/gate/observations.js";
import { NOTHING_READ_HINT } from "../../core/gate/refresh-limits.js";
import { own } from "../../core/json.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { TargetedPatch } from "../../core/patch/apply-patches.js";
import { movingResources } from "../../core/path/held.js";
import { type Bump, describeHop, type Hop, patchesDue } from "../../core/path/hops.js";
import { usableReleases } from "../../core/path/requests.js";
import { failingTypes, refusesType, repairsInOrder, repairsThatHelped } from "../../core/repair/choose-repairs.js";
import type { Repairs } from "../../core/repair/repairs.js";
import { StopSearch } from "../../core/repair/stop-search.js";
import type { Anomaly, Notice } from "../../core/report.js";
import { isDefaultProvider, packageOf, providerResources } from "../../core/state/providers.js";
import { successorsOf } from "../../core/state/schema.js";
import type { State } from "../../core/state/state.js";
import { typeOf } from "../../core/state/urn.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { Rehearsing } from "./hop.js";
import type { Observer } from "./observer.js";

export interface HopFailure extends Pick<Failed, "errors" | "during"> {
  /** The hop that failed, or whose provider failed in the preview. Absent for an error of the program. */
  attempt: Attempt | undefined;
  /** Those that had been made. */
  made: readonly MadeHop[];
  /** The preview, if it is that which has failed. */
  preview?: EngineLog;
  /** The path that was being tried. */
  hops: readonly Hop[];
}

interface HopsTried {
  /** The path as it was last tried, with any repairs and added stops. */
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
  /** Absent if a refresh has done damage, and nothing has failed. */
  failure?: HopFailure;
}

/** A preview stops at its first errors, so each round may bring only one more type to light. */
const MAX_REPAIR_ROUNDS = 12;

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
    private readonly options: Pick<UpgradeOptions, "repair" | "learn"> & { searchStops?: boolean },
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
      if (helped.length === 0) return this.#nextRemedy(trial.failure);
      const extra = trial.hop.extra.filter((repair) => !dropped.includes(repair));
      if (dropped.length > 0) return hops.with(hops.indexOf(trial.hop), { ...trial.hop, extra });
    }
    return this.#nextRemedy(failure);
  }

  async #nextRemedy(failure: HopFailure): Promise<readonly Hop[] | HopsStopped> {
    const { hops, errors, made } = failure;
    // A default provider that refuses its settings is no fault of the program, which does not give them.
    const refusing = errors.flatMap(({ urn }) => (urn && isDefaultProvider(urn) ? packageOf(typeOf(urn)) : []));
    const culprit = failure.attempt ?? made.findLast(({ hop }) => refusing.includes(hop.bump.plugin.name));
    const attempt = this.options.repair === false ? undefined : culprit;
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
    return this.#nextRemedy(trial.failure);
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
    const { stack, bumps } = this.rehearsing;
    const { attempt, during, made, hops } = failure;
    const failed = { ...this.rehearsing, hops: made, errors: failure.errors, during };
    const blame = await this.observer.decide(judgeFailure(failed));
    if (blame.errors.length + blame.drift.length === 0) {
      throw new UpgradeError(
        "already-failing",
        `The ${during} of ${stack.name} fails on the old version too: ${errorAnomaly(failure.errors, { bumps }).message}`,
        during === "refresh"
          ? NOTHING_READ_HINT
          : "This is not the upgrade's doing. Check the credentials and the program.",
      );
    }
    this.#fault = { failure, blame };
    // No release on the way can bring back a type, mend a program or undo drift.
    const isHopeless =
      (during === "preview" && !failingBump(blame.errors, bumps)) ||
      this.#beyondRepair.some(({ kind }) => kind === "removed-type");
    const maySearch = attempt && !isHopeless && this.options.repair !== false && this.options.searchStops !== false;
    return (maySearch && (await this.#search(hops, attempt.hop))) || this.#giveUp(failure);
  }

  async #giveUp(last: HopFailure): Promise<HopsStopped> {
    const { bumps } = this.rehearsing;
    const { failure, blame } = this.#fault ?? { failure: last, blame: { errors: last.errors, drift: [] } };
    const { attempt, during } = failure;
    const hops = last.hops.filter((hop) => !hop.searched || hop !== last.attempt?.hop);
    const attempts = [...last.made, ...failure.made, ...(attempt ? [attempt] : [])];

    const notices = [...this.#notices.values()];
    const tried = attempt && this.#searches.get(attempt.hop.bump)?.tried;
    if (attempt && tried?.length) {
      const message = `No stop in between leads to ${attempt.hop.version}; tried ${tried.join(", ")}. The last release that worked is ${describeHop(hops, attempt.hop).from}.`;
      notices.push({ kind: "repair", message });
    }
    if (blame.errors.length === 0) return { hops, attempts, anomalies: blame.drift, notices, failure };

    const error = errorAnomaly(blame.errors, {
      bumps,
      refreshing: during === "refresh" ? attempt?.hop : undefined,
      patches: [...new Set([...failure.made, ...(attempt ? [attempt] : [])])].flatMap(({ patched }) => patched.applied),
    });
    return {
      hops,
      attempts,
      anomalies: [error, ...(attempt ? this.#beyondRepair : []), ...blame.drift],
      notices,
      failure,
    };
  }

  /** For each type, the least of its repairs that has not been tried. */
  async #repairsFor(attempt: Attempt | MadeHop, failure: HopFailure): Promise<TargetedPatch[]> {
    const { hop } = attempt;
    const { errors, hops } = failure;
    const { events, stack } = this.rehearsing;
    const { bump, version } = hop;
    const provider = bump.plugin.name;
    // Once a refresh has passed, the provider has migrated all that it can, and only the rest is for a repair.
    const state = "state" in attempt ? attempt.state : attempt.patched.state;
    const all = failure.attempt ? movingResources(state, bump, version) : [];
    const failing = all.filter(({ type }) => failingTypes(errors).includes(type));
    const from = describeHop(hops, hop).from;

    const label = `Compare the state with the schema of ${provider} ${version}`;
    const inOrder = await events.task<Repairs[] | undefined>(
      { name: "repair", stack: stack.name, label, succeeded: Boolean },
      async () => {
        const schema = await this.plugins.schema(bump.plugin, version);
        if (!schema) return undefined;
        // A provider that fails as a whole does not say on which resource.
        const resources = failing.length > 0 ? failing : all;
        const hasUnlisted = resources.some(({ type }) => successorsOf(schema, type).length === 0);
        const old = hasUnlisted ? await this.plugins.schema(bump.plugin, from) : undefined;
        const isRemoved = (type: string): boolean =>
          own(old?.resources, type) !== undefined ||
          refusesType(errors, type) ||
          Boolean(bump.removedTypes?.includes(type));
        const release = { provider, version, schema, isRemoved, patches: patchesDue(bump, version) };
        return repairsInOrder([...resources, ...providerResources(state, provider)], errors, release);
      },
    );
    if (!inOrder) {
      const message = `No repair was tried: the schema of ${provider} ${version} could not be had.`;
      this.#notices.set(message, { kind: "repair", message });
    }
    this.#beyondRepair = failing.length > 0 ? (inOrder?.at(-1)?.anomalies ?? []) : [];
    const isTried = ({ id }: TargetedPatch): boolean =>
      hop.extra.some((tried) => tried.id === id) || this.#dropped.has(`${from} ${id}`);
    const untried = (inOrder ?? []).map(({ patches }) => patches.filter((repair) => !isTried(repair)));
    const fresh = untried.flatMap((patches, index) =>
      patches.filter(
        ({ types }) =>
          !untried
            .slice(0, index)
            .flat()
            .some((lesser) => lesser.types[0] === types[0]),
      ),
    );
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
