import type { Notice } from "../report.js";
import { renamed, reversed } from "../state/urn.js";
import { changeAnomalies, type Findings, joined } from "./anomalies.js";
import { describeCommit, previewOnOldVersion, unlessFailed } from "./baseline.js";
import type { Difference } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { allow, isAllowed } from "./excuses.js";
import { previewOnTarget } from "./explain-by-baseline.js";
import { hiddenIn } from "./hidden.js";
import { renamesOf } from "./hop-findings.js";
import { judgePlan, type Terms } from "./judge-plan.js";
import { ask, type Deciding, type View } from "./observations.js";
import { aliasesIn, inTermsOf, plannedAs } from "./planned.js";

interface Uncovered {
  findings: Findings;
  /** What is hidden still. */
  hidden: Difference[];
}

/**
 * Asks the target about what pending changes hide, in previews of those resources alone: the others then give the program
 * the outputs that the state has. What the working source hides even so is judged in the deployed one.
 */
export function* judgeHidden(preview: EngineLog, view: View, terms: Terms): Deciding<Findings> {
  let { findings, hidden } = yield* uncover(hiddenIn(preview), preview, view, terms);
  if (hidden.length > 0) {
    const named = terms.baselineRef && { id: terms.baselineRef, description: `commit ${terms.baselineRef}` };
    const commits = named
      ? [named]
      : (yield* ask({ about: "deployedCommits" })).map((each) => ({ id: each.id, description: describeCommit(each) }));
    for (const { id, description } of commits) {
      const deployed = yield* uncover(hidden, preview, { ...view, commit: id }, terms);
      if (deployed.hidden.length === hidden.length) continue;
      const notice: Notice = {
        kind: "baseline",
        message: `What the pending changes hide was judged in ${description}.`,
      };
      findings = joined(findings, deployed.findings, { notices: [notice] });
      hidden = deployed.hidden;
    }
  }
  if (findings.anomalies.length > 0) return findings;
  return joined(findings, leftHidden([...hidden, ...(yield* neverReached(preview, hidden, view, terms))], terms));
}

/** One hidden resource can hide the next with a pending change of its own, so this goes on while it helps. */
function* uncover(hidden: Difference[], whole: EngineLog, view: View, terms: Terms): Deciding<Uncovered> {
  const nothing = { findings: joined(), hidden };
  if (hidden.length === 0) return nothing;
  const beforeAlias = reversed(aliasesIn(whole));
  const storedUrns = hidden.map(({ urn }) => renamed(urn, beforeAlias));
  // The engine refuses to leave out the create of something that a resource in the preview needs.
  const inWorkingSource = [...hidden, ...plannedAs("create", whole)].map(({ urn }) => urn);
  const only = [...new Set([...storedUrns, ...(view.commit ? [] : inWorkingSource)])].sort();

  const { value: preview } = yield* previewOnTarget("target", { ...view, only }, terms);
  if (!preview) return nothing;
  const judged = yield* judgePlan(preview, { ...view, only }, terms);
  const stillHidden = urnsHiddenIn(judged.preview, only);
  const left = hidden.filter(({ urn }) => stillHidden.has(renamed(urn, beforeAlias)));
  if (left.length === hidden.length || judged.findings.unjudged.length > 0) return nothing;

  // The pending changes are those of the whole preview, and an allowance can only add to them.
  const excused = judged.findings.excused
    .filter(({ excuse }) => excuse.allowance)
    .map((each) => ({ ...each, isBetweenPlans: true }));
  const rest = yield* uncover(left, whole, view, terms);
  return { findings: joined({ anomalies: judged.findings.anomalies, excused }, rest.findings), hidden: rest.hidden };
}

/** By the URNs that the state has. An older engine passes over a resource whose new name is not among `only`. */
function urnsHiddenIn(preview: EngineLog, only: readonly string[]): Set<string> {
  const aliases = aliasesIn(preview);
  const passedOver = [...aliases].filter(([, urn]) => !only.includes(urn)).map(([stored]) => stored);
  const beforeAlias = reversed(aliases);
  return new Set([...hiddenIn(preview).map(({ urn }) => renamed(urn, beforeAlias)), ...passedOver]);
}

/** A resource that even the deployed commit seems to delete is one that no preview reaches, and every `up` does. */
function* neverReached(
  preview: EngineLog,
  hidden: readonly Difference[],
  view: View,
  terms: Terms,
): Deciding<Difference[]> {
  const known = new Set(hidden.map(({ urn }) => urn));
  const deleted = plannedAs("delete", preview).filter(
    ({ urn }) => !known.has(urn) && !isAllowed({ kind: "delete", urn }, terms),
  );
  if (deleted.length === 0) return [];
  const recorded = (yield* ask({ about: "deployedCommits" })).find(({ evidence }) => evidence === "history");
  const only = deleted.map(({ urn }) => urn).sort();
  const { value: deployed } = recorded
    ? unlessFailed(yield* previewOnOldVersion("baseline", { ...view, commit: recorded.id, only }, terms))
    : { value: undefined };
  if (!deployed) return [];
  return plannedAs("delete", inTermsOf(preview, deployed, renamesOf(terms.hops)))
    .filter(({ urn }) => only.includes(urn))
    .map(({ urn }) => ({ kind: "hidden", urn, isBetweenPlans: true }));
}

/** What stays hidden cannot be judged, unless the user has accepted that. */
export function leftHidden(hidden: readonly Difference[], terms: Terms): Findings {
  const { excused, rest } = allow(hidden, terms);
  return joined({ excused, unjudged: changeAnomalies(rest, terms) });
}
