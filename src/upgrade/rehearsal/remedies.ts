import { UpgradeError } from "../../core/errors.js";
import { errorAnomaly } from "../../core/gate/anomalies.js";
import { type EngineError, isAmong } from "../../core/gate/engine-errors.js";
import { usableReleases } from "../../core/path/requests.js";
import { describeHop, type Leg, type Move } from "../../core/path/route.js";
import { planRepairs, type Repairs } from "../../core/repair/repairs.js";
import { StoneSearch } from "../../core/repair/stepping-stones.js";
import type { Anomaly, Notice } from "../../core/report.js";
import { resourcesOn } from "../../core/state/providers.js";
import { typeOf } from "../../core/state/urn.js";
import { editsNeeded } from "../schema-diff.js";
import type { Baseline } from "./baseline.js";
import type { StackContext } from "./context.js";
import type { Attempt } from "./hop.js";
import type { Stopped } from "./walked.js";

export interface Setback {
  /** The hop that failed. Absent if there was none to make, and only the program moves. */
  attempt: Attempt | undefined;
  errors: EngineError[];
  during: "refresh" | "preview";
  culprit: "provider" | "program";
}

/** A preview stops at its first errors, so each round may bring only one more type to light. */
const MAX_REPAIR_ROUNDS = 8;

/** What can be tried when a hop fails: first repairs from the schema, then releases in between. */
export class Remedies {
  readonly #searches = new Map<Move, StoneSearch>();
  #rounds = 0;
  /** The last failure of a planned hop, which is the one to report. */
  #fault?: Setback;
  #beyondRepair: Anomaly[] = [];
  readonly #notices = new Map<string, Notice>();

  constructor(
    private readonly context: StackContext,
    private readonly baseline: Baseline,
  ) {}

  /** The path to try next, or `undefined` if there is none. */
  async after(setback: Setback, legs: readonly Leg[]): Promise<readonly Leg[] | undefined> {
    const attempt = this.context.options.repair === false ? undefined : setback.attempt;
    if (attempt?.leg.searched) return this.#search(legs, attempt.leg);

    this.#fault = setback;
    const repaired = attempt && (await this.#repair(attempt, setback));
    if (repaired) return legs.map((leg) => (leg === attempt.leg ? repaired : leg));
    await this.#requireHealthyBefore(setback);
    // No release on the way can bring back a type, or mend a program.
    const isHopeless = setback.culprit === "program" || this.#beyondRepair.some(({ kind }) => kind === "removed-type");
    return attempt && !isHopeless ? this.#search(legs, attempt.leg) : undefined;
  }

  successes(legs: readonly Leg[]): Notice[] {
    const count = legs.filter((leg) => leg.searched).length + legs.flatMap((leg) => leg.extra).length;
    const message = `${count} stop(s) or repair(s) were worked out in the rehearsal. --learn FILE saves them as a plan.`;
    return count > 0 && !this.context.options.learn ? [{ kind: "repair", message }] : [];
  }

  async giveUp(last: Setback, tried: readonly Leg[], hops: readonly Attempt[]): Promise<Stopped> {
    const { session, stack, moves } = this.context;
    const { attempt, errors, culprit } = this.#fault ?? last;
    const legs = tried.filter((leg) => !leg.searched || leg !== last.attempt?.leg);
    const move = attempt?.leg.move ?? moves.at(-1);
    const [error] = errors;
    const seen = move && { move, version: attempt?.leg.version ?? move.to };

    const notices = [...this.#notices.values()];
    const stones = move && this.#searches.get(move)?.tried;
    if (attempt && stones?.length) {
      const message = `No stepping stone leads to ${attempt.leg.version}; tried ${stones.join(", ")}. The last release that worked is ${describeHop(legs, attempt.leg).from}.`;
      notices.push({ kind: "repair", message });
    }
    // A provider that rejects what the program gives it needs edits to the program too.
    if (last.during === "preview")
      for (const each of moves) notices.push(...(await editsNeeded(session, stack.state, each)));
    const anomalies = [...(error && seen ? [errorAnomaly(error, seen, culprit)] : []), ...this.#beyondRepair];
    return { legs, attempts: attempt ? [...hops, attempt] : hops, anomalies, notices };
  }

  async #repair({ leg, patched }: Attempt, { errors, culprit }: Setback): Promise<Leg | undefined> {
    const { session, stack } = this.context;
    const { move, version } = leg;
    const provider = move.plugin.name;
    const all = resourcesOn(patched.state, provider, version);
    const failingTypes = new Set(errors.flatMap(({ urn }) => (urn ? [typeOf(urn)] : [])));
    const failing = all.filter(({ type }) => failingTypes.has(type));

    const label = `Compare the state with the schema of ${provider} ${version}`;
    const repairs = await session.task<Repairs | undefined>(
      { name: "repair", stack: stack.name, label, succeeded: Boolean },
      async () => {
        const schema = await session.plugins.schema(move.plugin, version);
        // An SDK that chokes on an old output does not say whose it is.
        return schema && planRepairs(failing.length > 0 ? failing : all, { provider, version, schema });
      },
    );
    if (!repairs) {
      const message = `No repair was tried: the schema of ${provider} ${version} could not be had.`;
      this.#notices.set(message, { kind: "repair", message });
    }
    this.#beyondRepair = culprit === "provider" && failing.length > 0 ? (repairs?.anomalies ?? []) : [];
    const fresh = repairs?.patches.filter(({ id }) => !leg.extra.some((tried) => tried.id === id)) ?? [];
    return fresh.length > 0 && this.#rounds++ < MAX_REPAIR_ROUNDS
      ? { ...leg, extra: [...leg.extra, ...fresh] }
      : undefined;
  }

  async #requireHealthyBefore({ errors: [error], during }: Setback): Promise<void> {
    const before = await (during === "refresh" ? this.baseline.refreshed() : this.baseline.changes());
    if (!error || before.missing === undefined || !isAmong(error, before.errors)) return;
    throw new UpgradeError(
      "already-failing",
      `The ${during} of ${this.context.stack.name} fails on the old version too: ${error.message}`,
      "This is not the upgrade's doing. Check the credentials and the program; if the program supplies the provider's settings, add --run-program.",
    );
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
