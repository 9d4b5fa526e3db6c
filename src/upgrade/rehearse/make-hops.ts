import { refreshAnomalies } from "../../core/gate/anomalies.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { failingBump } from "../../core/gate/error-anomaly.js";
import { endOf } from "../../core/gate/hop-findings.js";
import type { Deciding, MadeHop } from "../../core/gate/observations.js";
import { leavingOut, type RefreshLimits, troublesOf, withIgnoreChangesOf } from "../../core/gate/refresh-limits.js";
import type { Hop } from "../../core/path/hops.js";
import { nextRemedy, type RemedyTerms, type Stopped } from "../../core/repair/remedies.js";
import type { PathTry, Previewed, Remedy, TryOutcome } from "../../core/repair/tries.js";
import type { State } from "../../core/state/state.js";
import type { ProgramFacts } from "../prepare/find-paths.js";
import type { FailedHop, HopRequest } from "./hop.js";

/** The work that a try at a path takes, all of which runs Pulumi. */
export interface PathRunner {
  hop(request: HopRequest): Promise<MadeHop | FailedHop>;
  /** `undefined` if the preview is not rehearsed. */
  preview(state: State, hops: readonly Hop[]): Promise<EngineLog | undefined>;
  decide<T>(deciding: Deciding<T>): Promise<T>;
  /** New facts, if a preview or the trouble with some resources shows that others are held than was thought. */
  correctHeld(evidence: {
    made: readonly MadeHop[];
    preview?: EngineLog;
    troubled: string[];
  }): Promise<ProgramFacts | undefined>;
}

/** The path was found for the wrong resources, and has to be found again from these facts. */
export interface WrongPath {
  kind: "wrong-path";
  facts: ProgramFacts;
}

/** A path, and how far it has come. */
export interface PathProgress {
  hops: readonly Hop[];
  made: readonly MadeHop[];
  limits: RefreshLimits;
}

export interface PathResult {
  result: Previewed | Stopped;
  limits: RefreshLimits;
}

/** Makes the hops and the preview. For as long as `nextRemedy` has another path, it goes on from the hops that still hold. */
export async function makeHops(
  start: PathProgress,
  runner: PathRunner,
  terms: RemedyTerms,
): Promise<PathResult | WrongPath> {
  const progress = { ...start };
  const tries: PathTry[] = [];
  let remedy: Remedy | undefined;
  for (;;) {
    const outcome = await tryPath(progress, runner, terms);
    if (outcome.kind === "wrong-path") return outcome;
    const latest = { remedy, outcome };
    const decision = await runner.decide(nextRemedy(tries, latest, terms));
    if (!("remedy" in decision)) return { result: decision, limits: progress.limits };

    tries.push(latest);
    remedy = decision.remedy;
    const firstChanged = progress.made.findIndex(({ hop }, index) => hop !== decision.hops[index]);
    progress.hops = decision.hops;
    if (firstChanged >= 0) progress.made = progress.made.slice(0, firstChanged);
  }
}

/** Adds to the progress until the end or a failure. A step is made again when it has changed the limits. */
async function tryPath(
  progress: PathProgress,
  runner: PathRunner,
  terms: RemedyTerms,
): Promise<TryOutcome | WrongPath> {
  for (;;) {
    const hop = progress.hops[progress.made.length];
    const outcome = hop ? await tryHop(hop, progress, runner, terms) : await tryPreview(progress, runner, terms);
    if (outcome) return outcome;
  }
}

async function tryHop(
  hop: Hop,
  progress: PathProgress,
  runner: PathRunner,
  terms: RemedyTerms,
): Promise<TryOutcome | WrongPath | undefined> {
  const { hops, made, limits } = progress;
  const upgrade = { ...terms, hops: made };
  const result = await runner.hop({ hop, hops, made, limits });
  const troubled = [...troublesOf(result, upgrade).keys()];
  const facts = troubled.length > 0 ? await runner.correctHeld({ made, troubled }) : undefined;
  if (facts) return { kind: "wrong-path", facts };

  const narrower = await runner.decide(leavingOut(result, upgrade, limits));
  if (narrower) {
    progress.limits = narrower;
    return undefined;
  }
  if (result.errors) return { kind: "failed", hops, made, attempt: result, errors: result.errors, during: "refresh" };
  progress.made = [...made, result];
  const anomalies = refreshAnomalies(result.findings, hop, terms.commands);
  return anomalies.length > 0 ? { kind: "damaged", hops, made: progress.made, hop, anomalies } : undefined;
}

async function tryPreview(
  progress: PathProgress,
  runner: PathRunner,
  terms: RemedyTerms,
): Promise<TryOutcome | WrongPath | undefined> {
  const { hops, made, limits } = progress;
  const upgrade = { ...terms, hops: made };
  const preview = await runner.preview(endOf(upgrade), hops);
  if (!preview) return { kind: "previewed", hops, made };
  const { errors } = preview;
  const facts = await runner.correctHeld({ made, preview, troubled: errors.flatMap(({ urn }) => urn ?? []) });
  if (facts) return { kind: "wrong-path", facts };

  const ignoring = withIgnoreChangesOf(preview, upgrade, limits);
  progress.limits = ignoring.limits;
  progress.made = made.slice(0, ignoring.standing);
  if (ignoring.standing < made.length) return undefined;
  if (errors.length === 0) return { kind: "previewed", hops, made, preview };

  // A provider's error in the preview fails that provider's last hop.
  const bump = failingBump(errors, terms.bumps);
  const attempt = made.findLast(({ hop }) => hop.bump === bump);
  return { kind: "failed", hops, made, attempt, errors, during: "preview", preview };
}
