// What to try when a path does not end in a clean preview: repairs from the schema, releases in between, and respellings.
// Like the gate, this is pure. It decides from the tries so far, and yields a question for whatever else it needs.
import { isDeepStrictEqual } from "node:util";
import { UpgradeError } from "../errors.js";
import { differencesIn } from "../gate/changes.js";
import { errorAnomaly, failingBump } from "../gate/error-anomaly.js";
import { type Blame, judgeFailure } from "../gate/judge-failure.js";
import type { Attempt, Deciding, Upgrade } from "../gate/observations.js";
import { NOTHING_READ_HINT } from "../gate/refresh-limits.js";
import type { Hop } from "../path/hops.js";
import type { Anomaly, Notice } from "../report.js";
import { isDefaultProvider, packageOf } from "../state/providers.js";
import { typeOf } from "../state/urn.js";
import { repairsThatHelped } from "./choose-repairs.js";
import { findRespellings, RESPELLING_REASON } from "./respellings.js";
import { repairsFor } from "./schema-repairs.js";
import { nextStop, stopsTried } from "./stop-search.js";
import {
  type Damaged,
  type HopFailure,
  type NextTry,
  type PathTry,
  type Previewed,
  remediesOfKind,
  type TryOutcome,
  versionBefore,
} from "./tries.js";

/** The upgrade that is being rehearsed, and the remedies that are allowed for it. */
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

/** Decides what follows the `last` try. `earlier` has the tries before it, oldest first. */
export function* nextRemedy(earlier: readonly PathTry[], last: PathTry, upgrade: RemedyTerms): Deciding<Decision> {
  const tries = [...earlier, last];
  const { remedy, outcome } = last;
  // A respelling that has not helped is taken back, and the gate judges the preview from before it.
  if (remedy?.kind === "respelling" && !hasFewerDifferences(outcome, remedy.against)) return remedy.against;
  if (outcome.kind === "previewed") return (yield* nextRespelling(tries, outcome, upgrade)) ?? outcome;

  if (remedy?.kind === "repairs" && !isAtAnotherHop(outcome, remedy.hop)) {
    const helped = outcome.kind === "damaged" ? [] : repairsThatHelped(remedy.repairs, remedy.against, outcome);
    if (helped.length === 0) return yield* afterFailure(tries, remedy.against, upgrade);
    const useless = remedy.repairs.filter((repair) => !helped.includes(repair));
    if (useless.length > 0) {
      const extra = remedy.hop.extra.filter((repair) => !useless.includes(repair));
      return { hops: replaceHop(outcome.hops, remedy.hop, { ...remedy.hop, extra }), remedy: { kind: "withdrawal" } };
    }
  }
  if (outcome.kind === "failed") return yield* afterFailure(tries, outcome, upgrade);
  return { kind: "stopped", hops: outcome.hops, attempts: outcome.made, anomalies: outcome.anomalies, notices: [] };
}

/** A failure or damage at another hop says nothing against the repairs of this one. */
function isAtAnotherHop(outcome: Damaged | HopFailure, hop: Hop): boolean {
  const hopInTrouble = outcome.kind === "damaged" ? outcome.hop : outcome.attempt?.hop;
  return hopInTrouble !== undefined && hopInTrouble !== hop;
}

function hasFewerDifferences(outcome: TryOutcome, before: Previewed): boolean {
  if (outcome.kind !== "previewed" || !outcome.preview || !before.preview) return false;
  return differencesIn(outcome.preview).length < differencesIn(before.preview).length;
}

/** A respelling is a hop of its own, after the provider has migrated the state. Its refresh gives the cloud the last word. */
function* nextRespelling(
  tries: readonly PathTry[],
  outcome: Previewed,
  upgrade: RemedyTerms,
): Deciding<NextTry | undefined> {
  const { hops, made, preview } = outcome;
  if (!preview || upgrade.repair === false) return undefined;
  if (remediesOfKind(tries, "respelling").length >= MAX_RESPELLING_ROUNDS) return undefined;

  // If the same respelling is found again, the refresh has undone it, and would do so once more.
  const applied = hops.flatMap(({ extra }) => extra);
  const bumpsWithHops = upgrade.bumps.filter((bump) => hops.some((hop) => hop.bump === bump));
  const added: Hop[] = [];
  for (const bump of bumpsWithHops) {
    const found = yield* findRespellings(preview, bump, { ...upgrade, hops: made });
    const extra = found.filter((patch) => !applied.some((other) => isDeepStrictEqual(other, patch)));
    if (extra.length > 0) {
      added.push({ bump, version: bump.to, reason: RESPELLING_REASON, extra, repeats: "respelling" });
    }
  }
  if (added.length === 0) return undefined;
  return { hops: [...hops, ...added], remedy: { kind: "respelling", against: outcome } };
}

/** Repairs come first, and then the search for a stop. A stop that fails is not repaired: the search goes on instead. */
function* afterFailure(tries: readonly PathTry[], failure: HopFailure, upgrade: RemedyTerms): Deciding<Decision> {
  const { hops } = failure;
  const attempt = attemptToRepair(failure, upgrade);
  const reasonForSearch = attempt?.hop.searched ? remediesOfKind(tries, "stop").at(-1)?.against : undefined;
  if (attempt && reasonForSearch) {
    const next = yield* nextStop(tries, { hops, failed: attempt.hop }, reasonForSearch);
    return next ?? (yield* giveUp(tries, reasonForSearch, failure, upgrade));
  }

  const repairs = attempt && (yield* repairsFor(tries, attempt, failure));
  if (attempt && repairs && repairs.untried.length > 0) {
    const hop = { ...attempt.hop, extra: [...attempt.hop.extra, ...repairs.untried] };
    const remedy = { kind: "repairs" as const, hop, repairs: repairs.untried, against: failure };
    return { hops: replaceHop(hops, attempt.hop, hop), remedy };
  }

  // No release on the way can bring back a type, mend a program or undo drift.
  const blame = yield* blameFor(failure, upgrade);
  const isProgramsFault = failure.during === "preview" && !failingBump(blame.errors, upgrade.bumps);
  const lacksType = repairs?.beyondRepair.some(({ kind }) => kind === "removed-type");
  const mayNeedStop = upgrade.searchStops && failure.attempt && !isProgramsFault && !lacksType;
  const next = attempt && mayNeedStop ? yield* nextStop(tries, { hops, failed: attempt.hop }, failure) : undefined;
  return next ?? (yield* giveUp(tries, failure, failure, upgrade));
}

/**
 * The hop that a remedy is for. A default provider that refuses its settings fails like a program, but the program does
 * not give those settings, so that provider's last hop is repaired.
 */
function attemptToRepair({ attempt, errors, made }: HopFailure, { repair }: RemedyTerms): Attempt | undefined {
  if (repair === false) return undefined;
  const refusing = errors.flatMap(({ urn }) => (urn && isDefaultProvider(urn) ? packageOf(typeOf(urn)) : []));
  return attempt ?? made.findLast(({ hop }) => refusing.includes(hop.bump.plugin.name));
}

/** Throws if the old version has all of the errors too. */
function* blameFor({ errors, during, made, preview }: HopFailure, upgrade: RemedyTerms): Deciding<Blame> {
  const blame = yield* judgeFailure({ ...upgrade, hops: made, errors, during, preview });
  if (blame.errors.length + blame.drift.length > 0) return blame;
  throw new UpgradeError(
    "already-failing",
    `The ${during} of ${upgrade.stackName} fails on the old version too: ${errorAnomaly(errors, upgrade).message}`,
    during === "refresh"
      ? NOTHING_READ_HINT
      : "This is not the upgrade's doing. Check the credentials and the program.",
  );
}

/** `failure` is the one to report. `latest` differs from it if a search has ended on an added stop that failed. */
function* giveUp(
  tries: readonly PathTry[],
  failure: HopFailure,
  latest: HopFailure,
  upgrade: RemedyTerms,
): Deciding<Stopped> {
  const { attempt, during } = failure;
  const isFailedStop = (hop: Hop): boolean => Boolean(hop.searched) && hop === latest.attempt?.hop;
  const hops = latest.hops.filter((hop) => !isFailedStop(hop));
  // A hop whose provider has failed in the preview is among those that were made.
  const upToFailure = attempt ? [...new Set([...failure.made, attempt])] : failure.made;

  const toRepair = attemptToRepair(failure, upgrade);
  const repairs = toRepair && (yield* repairsFor(tries, toRepair, failure));
  const notices: Notice[] = [];
  if (toRepair && !repairs) notices.push(noSchemaNotice(toRepair.hop));
  if (attempt) notices.push(...searchNotices(tries, hops, attempt.hop));
  const stopped = { kind: "stopped" as const, hops, attempts: [...latest.made, ...upToFailure], notices, failure };

  const blame = yield* blameFor(failure, upgrade);
  if (blame.errors.length === 0) return { ...stopped, anomalies: blame.drift };
  const error = errorAnomaly(blame.errors, {
    bumps: upgrade.bumps,
    refreshing: during === "refresh" ? attempt?.hop : undefined,
    patches: upToFailure.flatMap(({ patched }) => patched.applied),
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
  if (tried.length === 0) return [];
  const message = `No stop in between leads to ${failed.version}; tried ${tried.join(", ")}. The last release that worked is ${versionBefore(hops, failed)}.`;
  return [{ kind: "repair", message }];
}

function replaceHop(hops: readonly Hop[], old: Hop, hop: Hop): Hop[] {
  return hops.with(hops.indexOf(old), hop);
}
