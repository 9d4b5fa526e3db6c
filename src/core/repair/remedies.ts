// What to try when a path does not end in a clean preview: repairs from the schema, releases in between, and respellings.
// Like the gate, it is pure. It decides from the tries so far, and yields a question for whatever else it needs.
import { UpgradeError } from "../errors.js";
import { differencesIn } from "../gate/changes.js";
import { errorAnomaly, failingBump } from "../gate/error-anomaly.js";
import { type Blame, judgeFailure } from "../gate/judge-failure.js";
import type { Attempt, Deciding, Upgrade } from "../gate/observations.js";
import { NOTHING_READ_HINT } from "../gate/refresh-limits.js";
import { describeHop, type Hop } from "../path/hops.js";
import type { Anomaly, Notice } from "../report.js";
import { isDefaultProvider, packageOf } from "../state/providers.js";
import { typeOf } from "../state/urn.js";
import { repairsThatHelped } from "./choose-repairs.js";
import { findRespellings, RESPELLING_REASON } from "./respellings.js";
import { repairsFor } from "./schema-repairs.js";
import { nextStop, stopsTried } from "./stop-search.js";
import {
  type HopFailure,
  type NextTry,
  type PathTry,
  type Previewed,
  remediesOfKind,
  type TryOutcome,
} from "./tries.js";

export interface RemedyTerms extends Omit<Upgrade, "hops"> {
  stackName: string;
  /** False turns off every remedy. */
  repair?: boolean;
  searchStops: boolean;
}

/** Nothing is left to try. */
export interface Stopped {
  kind: "stopped";
  /** The path as it was last tried, with any repairs and added stops. */
  hops: readonly Hop[];
  attempts: readonly Attempt[];
  anomalies: Anomaly[];
  notices: Notice[];
  /** Absent if a refresh has done damage, and nothing has failed. */
  failure?: HopFailure;
}

/** Another path to try, a preview for the gate to judge, or the end. */
export type Decision = NextTry | Previewed | Stopped;

/** A resource's values can be hidden behind the replacement of another, until that one is respelled. */
const MAX_RESPELLING_ROUNDS = 4;

/** `last` is the latest of the tries. */
export function* nextRemedy(earlier: readonly PathTry[], last: PathTry, terms: RemedyTerms): Deciding<Decision> {
  const tries = [...earlier, last];
  const { remedy, outcome } = last;
  if (remedy?.kind === "respelling" && !hasFewerDifferences(outcome, remedy.against)) return remedy.against;
  if (outcome.kind === "previewed") return (yield* nextRespelling(tries, outcome, terms)) ?? outcome;

  // The trouble of another hop says nothing against a repair.
  const troubled = outcome.kind === "damaged" ? outcome.hop : outcome.attempt?.hop;
  if (remedy?.kind === "repairs" && (troubled ?? remedy.hop) === remedy.hop) {
    const helped = outcome.kind === "damaged" ? [] : repairsThatHelped(remedy.repairs, remedy.against, outcome);
    if (helped.length === 0) return yield* afterFailure(tries, remedy.against, terms);
    const useless = remedy.repairs.filter((repair) => !helped.includes(repair));
    if (useless.length > 0) {
      const extra = remedy.hop.extra.filter((repair) => !useless.includes(repair));
      return { hops: replaceHop(outcome.hops, remedy.hop, { ...remedy.hop, extra }), remedy: { kind: "withdrawal" } };
    }
  }
  if (outcome.kind === "failed") return yield* afterFailure(tries, outcome, terms);
  return { kind: "stopped", hops: outcome.hops, attempts: outcome.made, anomalies: outcome.anomalies, notices: [] };
}

function hasFewerDifferences(outcome: TryOutcome, before: Previewed): boolean {
  if (outcome.kind !== "previewed" || !outcome.preview || !before.preview) return false;
  return differencesIn(outcome.preview).length < differencesIn(before.preview).length;
}

/** A respelling is a hop of its own, after the provider has migrated the state. Its refresh gives the cloud the last word. */
function* nextRespelling(
  tries: readonly PathTry[],
  outcome: Previewed,
  terms: RemedyTerms,
): Deciding<NextTry | undefined> {
  const { hops, made, preview } = outcome;
  if (!preview || terms.repair === false || remediesOfKind(tries, "respelling").length >= MAX_RESPELLING_ROUNDS) {
    return undefined;
  }
  const added: Hop[] = [];
  for (const bump of terms.bumps.filter((each) => hops.some((hop) => hop.bump === each))) {
    const extra = yield* findRespellings(preview, bump, { ...terms, hops: made });
    if (extra.length > 0)
      added.push({ bump, version: bump.to, reason: RESPELLING_REASON, extra, repeats: "respelling" });
  }
  return added.length > 0 ? { hops: [...hops, ...added], remedy: { kind: "respelling", against: outcome } } : undefined;
}

function* afterFailure(tries: readonly PathTry[], failure: HopFailure, terms: RemedyTerms): Deciding<Decision> {
  const { hops } = failure;
  const attempt = terms.repair === false ? undefined : attemptToRepair(failure);
  const searchBegunBy = attempt?.hop.searched ? remediesOfKind(tries, "stop").at(-1)?.against : undefined;
  if (attempt && searchBegunBy) {
    const next = yield* nextStop(tries, { hops, failed: attempt.hop }, searchBegunBy);
    return next ?? (yield* giveUp(tries, searchBegunBy, failure, terms));
  }

  const repairs = attempt && (yield* repairsFor(tries, attempt, failure));
  if (attempt && repairs && repairs.untried.length > 0) {
    const hop = { ...attempt.hop, extra: [...attempt.hop.extra, ...repairs.untried] };
    const remedy = { kind: "repairs" as const, hop, repairs: repairs.untried, against: failure };
    return { hops: replaceHop(hops, attempt.hop, hop), remedy };
  }

  // No release on the way can bring back a type, mend a program or undo drift.
  const blame = yield* blameFor(failure, terms);
  const isProgramsFault = failure.during === "preview" && !failingBump(blame.errors, terms.bumps);
  const lacksType = repairs?.beyondRepair.some(({ kind }) => kind === "removed-type");
  if (attempt && failure.attempt && terms.searchStops && !isProgramsFault && !lacksType) {
    const next = yield* nextStop(tries, { hops, failed: attempt.hop }, failure);
    if (next) return next;
  }
  return yield* giveUp(tries, failure, failure, terms);
}

/** A default provider that refuses its settings is no fault of the program, which does not give them. */
function attemptToRepair({ attempt, errors, made }: HopFailure): Attempt | undefined {
  const refusing = errors.flatMap(({ urn }) => (urn && isDefaultProvider(urn) ? packageOf(typeOf(urn)) : []));
  return attempt ?? made.findLast(({ hop }) => refusing.includes(hop.bump.plugin.name));
}

function* blameFor({ errors, during, made }: HopFailure, terms: RemedyTerms): Deciding<Blame> {
  const blame = yield* judgeFailure({ ...terms, hops: made, errors, during });
  if (blame.errors.length + blame.drift.length > 0) return blame;
  throw new UpgradeError(
    "already-failing",
    `The ${during} of ${terms.stackName} fails on the old version too: ${errorAnomaly(errors, terms).message}`,
    during === "refresh"
      ? NOTHING_READ_HINT
      : "This is not the upgrade's doing. Check the credentials and the program.",
  );
}

/** `fault` is the failure to report, which no added stop has caused. `last` may be that of such a stop. */
function* giveUp(
  tries: readonly PathTry[],
  fault: HopFailure,
  last: HopFailure,
  terms: RemedyTerms,
): Deciding<Stopped> {
  const { attempt, during } = fault;
  const hops = last.hops.filter((hop) => !hop.searched || hop !== last.attempt?.hop);
  const beforeFault = [...new Set([...fault.made, ...(attempt ? [attempt] : [])])];
  const repaired = terms.repair === false ? undefined : attemptToRepair(fault);
  const repairs = repaired && (yield* repairsFor(tries, repaired, fault));
  const notices = [
    ...(repaired && !repairs ? [noSchemaNotice(repaired.hop)] : []),
    ...(attempt ? searchNotices(tries, hops, attempt.hop) : []),
  ];
  const stopped = { kind: "stopped" as const, hops, attempts: [...last.made, ...beforeFault], notices, failure: fault };

  const blame = yield* blameFor(fault, terms);
  if (blame.errors.length === 0) return { ...stopped, anomalies: blame.drift };
  const error = errorAnomaly(blame.errors, {
    bumps: terms.bumps,
    refreshing: during === "refresh" ? attempt?.hop : undefined,
    patches: beforeFault.flatMap(({ patched }) => patched.applied),
  });
  return { ...stopped, anomalies: [error, ...(repairs?.beyondRepair ?? []), ...blame.drift] };
}

function noSchemaNotice({ bump, version }: Hop): Notice {
  return {
    kind: "repair",
    message: `No repair was tried: the schema of ${bump.plugin.name} ${version} could not be had.`,
  };
}

function searchNotices(tries: readonly PathTry[], hops: readonly Hop[], failed: Hop): Notice[] {
  const tried = stopsTried(tries, failed.bump);
  const message = `No stop in between leads to ${failed.version}; tried ${tried.join(", ")}. The last release that worked is ${describeHop(hops, failed).from}.`;
  return tried.length > 0 ? [{ kind: "repair", message }] : [];
}

function replaceHop(hops: readonly Hop[], old: Hop, hop: Hop): Hop[] {
  return hops.with(hops.indexOf(old), hop);
}
