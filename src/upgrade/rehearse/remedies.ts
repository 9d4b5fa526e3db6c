import { UpgradeError } from "../../core/errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { errorAnomaly, failingMove } from "../../core/gate/error-anomaly.js";
import { type Blame, type Failed, judgeFailure } from "../../core/gate/judge-failure.js";
import type { Attempt, MadeHop } from "../../core/gate/observations.js";
import type { TargetedPatch } from "../../core/patch/apply-patches.js";
import { describeHop, type Leg, type Move } from "../../core/path/hops.js";
import { usableReleases } from "../../core/path/requests.js";
import { failingTypes, planRepairs, type Repairs, repairsThatHelped } from "../../core/repair/repairs.js";
import { StoneSearch } from "../../core/repair/stop-search.js";
import type { Anomaly, Notice } from "../../core/report.js";
import { resourcesOn } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import { editsNeeded } from "../prepare/find-paths.js";
import { type StackContext, upgradeOf } from "./hop.js";
import type { Observer } from "./observer.js";

export interface Setback extends Pick<Failed, "errors" | "during"> {
  /** The hop that failed, or whose provider failed in the preview. Absent for an error of the program. */
  attempt: Attempt | undefined;
  /** Those that had been made. */
  hops: readonly MadeHop[];
  /** The path that was being tried. */
  legs: readonly Leg[];
}

/** A preview stops at its first errors, so each round may bring only one more type to light. */
const MAX_REPAIR_ROUNDS = 8;

/** What can be tried when a provider fails: first repairs from the schema, then releases in between. */
export class Remedies {
  readonly #searches = new Map<Move, StoneSearch>();
  #rounds = 0;
  /** The repairs that are being tried, and the failure that they are to cure. */
  #trial?: { repairs: readonly TargetedPatch[]; leg: Leg; setback: Setback };
  /** The repairs that did not help, each with the version that its hop started from. */
  readonly #dropped = new Set<string>();
  /** The last failure of a planned hop that no repair of ours has caused, which is the one to report. */
  #fault?: { setback: Setback; blame: Blame };
  #beyondRepair: Anomaly[] = [];
  readonly #notices = new Map<string, Notice>();

  constructor(
    private readonly context: StackContext,
    private readonly observer: Observer,
  ) {}

  /** The path to try next, or else how things stand. */
  async after(setback: Setback): Promise<readonly Leg[] | Stopped> {
    const { legs } = setback;
    const trial = this.#trial;
    this.#trial = undefined;
    // The failure of another hop says nothing against a repair.
    if (trial && (setback.attempt?.leg ?? trial.leg) === trial.leg) {
      const helped = repairsThatHelped(trial.repairs, trial.setback, setback);
      const dropped = trial.repairs.filter((repair) => !helped.includes(repair));
      this.#drop(dropped, legs, trial.leg);
      if (helped.length === 0) return this.#withoutRepair(trial.setback);
      const extra = trial.leg.extra.filter((repair) => !dropped.includes(repair));
      if (dropped.length > 0) return legs.with(legs.indexOf(trial.leg), { ...trial.leg, extra });
    }

    const attempt = this.context.options.repair === false ? undefined : setback.attempt;
    if (attempt?.leg.searched) return (await this.#search(legs, attempt.leg)) ?? this.#giveUp(setback);
    const repairs = attempt ? await this.#repairsFor(attempt, setback) : [];
    if (!attempt || repairs.length === 0) return this.#withoutRepair(setback);
    const leg = { ...attempt.leg, extra: [...attempt.leg.extra, ...repairs] };
    this.#trial = { repairs, leg, setback };
    return legs.with(legs.indexOf(attempt.leg), leg);
  }

  /** For a refresh that has lost a resource or a secret. `undefined` unless a repair of ours may have done that. */
  async afterDamage(legs: readonly Leg[], leg: Leg): Promise<readonly Leg[] | Stopped | undefined> {
    const trial = this.#trial;
    if (trial?.leg !== leg) return undefined;
    this.#trial = undefined;
    this.#drop(trial.repairs, legs, leg);
    return this.#withoutRepair(trial.setback);
  }

  successes(legs: readonly Leg[]): Notice[] {
    const count = legs.filter((leg) => leg.searched).length + legs.flatMap((leg) => leg.extra).length;
    const message = `${count} stop(s) or repair(s) were worked out in the rehearsal. --learn FILE saves them as a plan.`;
    return count > 0 && !this.context.options.learn ? [{ kind: "repair", message }] : [];
  }

  #drop(repairs: readonly TargetedPatch[], legs: readonly Leg[], leg: Leg): void {
    for (const { id } of repairs) this.#dropped.add(`${describeHop(legs, leg).from} ${id}`);
  }

  async #withoutRepair(setback: Setback): Promise<readonly Leg[] | Stopped> {
    const { stack, moves, options } = this.context;
    const { attempt, during, hops, legs } = setback;
    const failed = { ...upgradeOf(this.context, hops), errors: setback.errors, during };
    const blame = await this.observer.decide((seen) => judgeFailure(failed, seen));
    if (blame.errors.length + blame.drift.length === 0) {
      throw new UpgradeError(
        "already-failing",
        `The ${during} of ${stack.name} fails on the old version too: ${errorAnomaly(setback.errors, { moves }).message}`,
        "This is not the upgrade's doing. Check the credentials and the program; if the program supplies the provider's settings, add --run-program.",
      );
    }
    this.#fault = { setback, blame };
    // No release on the way can bring back a type, mend a program or undo drift.
    const isHopeless =
      (during === "preview" && !failingMove(blame.errors, moves)) ||
      this.#beyondRepair.some(({ kind }) => kind === "removed-type");
    const maySearch = attempt && !isHopeless && options.repair !== false;
    return (maySearch && (await this.#search(legs, attempt.leg))) || this.#giveUp(setback);
  }

  async #giveUp(last: Setback): Promise<Stopped> {
    const { session, stack, moves } = this.context;
    const { setback, blame } = this.#fault ?? { setback: last, blame: { errors: last.errors, drift: [] } };
    const { attempt, during } = setback;
    const legs = last.legs.filter((leg) => !leg.searched || leg !== last.attempt?.leg);
    const attempts = [...last.hops, ...setback.hops, ...(attempt ? [attempt] : [])];

    const notices = [...this.#notices.values()];
    const stones = attempt && this.#searches.get(attempt.leg.move)?.tried;
    if (attempt && stones?.length) {
      const message = `No stepping stone leads to ${attempt.leg.version}; tried ${stones.join(", ")}. The last release that worked is ${describeHop(legs, attempt.leg).from}.`;
      notices.push({ kind: "repair", message });
    }
    if (blame.errors.length === 0) return { legs, attempts, anomalies: blame.drift, notices };

    // A provider that rejects what the program gives it needs edits to the program too.
    if (during === "preview")
      for (const each of moves) notices.push(...(await editsNeeded(session, stack.state, each)));
    const error = errorAnomaly(blame.errors, {
      moves,
      refreshing: during === "refresh" ? attempt?.leg : undefined,
      patches: [...new Set([...setback.hops, ...(attempt ? [attempt] : [])])].flatMap(({ patched }) => patched.applied),
    });
    return { legs, attempts, anomalies: [error, ...(attempt ? this.#beyondRepair : []), ...blame.drift], notices };
  }

  async #repairsFor({ leg, patched }: Attempt, { errors, legs }: Setback): Promise<TargetedPatch[]> {
    const { session, stack } = this.context;
    const { move, version } = leg;
    const provider = move.plugin.name;
    const all = resourcesOn(patched.state, provider, version);
    const failing = all.filter(({ type }) => failingTypes(errors).includes(type));

    const label = `Compare the state with the schema of ${provider} ${version}`;
    const repairs = await session.task<Repairs | undefined>(
      { name: "repair", stack: stack.name, label, succeeded: Boolean },
      async () => {
        const schema = await session.plugins.schema(move.plugin, version);
        // A provider that fails as a whole does not say on which resource.
        return schema && planRepairs(failing.length > 0 ? failing : all, { provider, version, schema });
      },
    );
    if (!repairs) {
      const message = `No repair was tried: the schema of ${provider} ${version} could not be had.`;
      this.#notices.set(message, { kind: "repair", message });
    }
    this.#beyondRepair = failing.length > 0 ? (repairs?.anomalies ?? []) : [];
    const isTried = ({ id }: TargetedPatch): boolean =>
      leg.extra.some((tried) => tried.id === id) || this.#dropped.has(`${describeHop(legs, leg).from} ${id}`);
    const fresh = repairs?.patches.filter((repair) => !isTried(repair)) ?? [];
    return fresh.length > 0 && this.#rounds++ < MAX_REPAIR_ROUNDS ? fresh : [];
  }

  async #search(legs: readonly Leg[], failed: Leg): Promise<readonly Leg[] | undefined> {
    const { plugins, releases } = this.context.session;
    const { plugin, rules } = failed.move;
    const search =
      this.#searches.get(failed.move) ?? new StoneSearch(usableReleases(await releases.of(plugin, rules), rules));
    this.#searches.set(failed.move, search);
    for (let next = search.next(legs, failed); next; next = search.next(legs, failed)) {
      const version = search.tried.at(-1) ?? "";
      if (await plugins.isAvailable(plugin, version)) return next;
      search.exclude(version);
    }
    return undefined;
  }
}

interface Walked {
  /** The path as it was last tried, with any repairs and stepping stones. */
  legs: readonly Leg[];
  attempts: readonly Attempt[];
  notices: Notice[];
}

export interface Arrived extends Walked {
  hops: readonly MadeHop[];
  state: State;
  /** Absent if it is not rehearsed. */
  preview?: EngineLog;
  anomalies?: undefined;
}

export interface Stopped extends Walked {
  anomalies: Anomaly[];
}
