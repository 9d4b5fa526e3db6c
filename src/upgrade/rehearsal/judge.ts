import { changeAnomaly, driftAnomaly, type SightedChange, type Sighting } from "../../core/gate/anomalies.js";
import { allow, asKnown, subtract } from "../../core/gate/changes.js";
import { asChange, type Loss, stillLost } from "../../core/gate/compare-refresh.js";
import { type Expectations, examinePreview } from "../../core/gate/examine-preview.js";
import { hasOutput } from "../../core/repair/schema.js";
import type { Anomaly, Notice, PendingChange, Status } from "../../core/report.js";
import { resourcesOn } from "../../core/state/providers.js";
import { chainRenames, type Renames } from "../../core/state/urn.js";
import type { Baseline } from "./baseline.js";
import type { StackContext } from "./context.js";
import type { MadeHop } from "./hop.js";
import type { Arrived } from "./walk.js";

export interface Verdict {
  status: Extract<Status, "rehearsed" | "blocked" | "inconclusive">;
  reason?: string;
  anomalies: Anomaly[];
  pendingChanges: PendingChange[];
  notices: Notice[];
  /** For the confirming preview. */
  expectations: Expectations;
}

/** Decides what the upgrade adds to what would have happened anyway. */
export async function judge(context: StackContext, arrived: Arrived, baseline: Baseline): Promise<Verdict> {
  const { moves, options } = context;
  const { hops, preview } = arrived;
  const renames = renamesOf(hops);
  const expectations = expectationsOf(context, arrived);
  const previewed = preview ? examinePreview(preview, expectations) : { changes: [], anomalies: [], notices: [] };
  const lost = await weighLosses(context, arrived);
  const idChanges = sighted(hops, (made) => made.findings.idChanges);

  const { accepted: pendingChanges, rest: candidates } = allow(
    [...previewed.changes, ...lost.changes, ...idChanges],
    moves,
  );
  const notices = [...previewed.notices, ...lost.notices];
  const isPreviewed = ({ kind }: SightedChange): boolean => kind !== "output-lost" && kind !== "id-change";
  let rest = candidates;
  let noBaseline: string | undefined;

  // Without a rehearsed preview, the baseline is what the confirming one will be held against.
  if (rest.some(isPreviewed) || (!preview && options.previewInPlace)) {
    const before = await baseline.changes();
    noBaseline = before.missing;
    const known = before.missing === undefined ? asKnown(before.value, "baseline", renames) : [];
    const sifted = subtract(rest, known);
    pendingChanges.push(...(preview ? sifted.accepted : known));
    rest = sifted.rest;
  }
  if (noBaseline) notices.push({ kind: "no-baseline", message: `No baseline could be taken. ${noBaseline}` });

  const drifted: Anomaly[] = [];
  if (rest.some(({ kind }) => kind !== "id-change") && !noBaseline) {
    const drift = await baseline.drift();
    if (drift.missing !== undefined)
      notices.push({ kind: "not-checked", message: `Not checked: whether this is drift. ${drift.missing}` });
    const known = drift.missing === undefined ? asKnown(drift.value, "drift", renames) : [];
    rest = rest.flatMap((change) => {
      const sifted = subtract(
        [change],
        known.filter(({ urn }) => urn === change.urn),
      );
      if (options.acceptDrift) pendingChanges.push(...sifted.accepted);
      else drifted.push(...sifted.accepted.map((each) => driftAnomaly(each, change.seen)));
      return sifted.rest;
    });
  }

  const isUnjudged = (change: SightedChange): boolean =>
    isPreviewed(change) ? noBaseline !== undefined : lost.unjudged.has(change.urn) && change.kind === "output-lost";
  const isCertain = previewed.anomalies.length + drifted.length > 0 || !rest.every(isUnjudged);
  const anomalies = [...previewed.anomalies, ...rest.map(changeAnomaly), ...drifted];
  const verdict = { anomalies, pendingChanges, notices, expectations: { ...expectations, known: pendingChanges } };
  if (isCertain) return { ...verdict, status: "blocked" };
  if (rest.length > 0)
    return {
      ...verdict,
      status: "inconclusive",
      reason: "There are differences, and nothing to tell whether the upgrade causes them.",
    };
  return { ...verdict, status: "rehearsed" };
}

function renamesOf(hops: readonly MadeHop[]): Renames {
  return hops.map(({ patched }) => patched.renames).reduce(chainRenames, new Map());
}

/** What each hop found, under the URNs that later hops have given its resources. */
function sighted<T extends { urn: string }>(
  hops: readonly MadeHop[],
  found: (made: MadeHop) => T[],
): (T & { seen: Sighting })[] {
  return hops.flatMap((made, index) => {
    const later = renamesOf(hops.slice(index + 1));
    return found(made).map((each) => ({ ...each, urn: later.get(each.urn) ?? each.urn, seen: made.leg }));
  });
}

function expectationsOf({ moves }: StackContext, { hops, state }: Arrived): Expectations {
  const received = sighted(hops, ({ leg, patched }) =>
    patched.applied.map(({ id, urn }) => ({
      id,
      urn: patched.renames.get(urn) ?? urn,
      at: leg.move.rules.patches.find((patch) => patch.id === id)?.at ?? leg.version,
    })),
  );
  const checks = moves.map((move) => ({
    move,
    patches: received.filter(({ seen }) => seen.move === move),
    hasResources: resourcesOn(state, move.plugin.name, move.to).length > 0,
  }));
  return { checks, known: [] };
}

/** A lost output matters if it was a secret or the target still has it. `unjudged` are the resources with no schema to ask. */
async function weighLosses(
  { session }: StackContext,
  { hops, state }: Arrived,
): Promise<{ changes: SightedChange[]; notices: Notice[]; unjudged: Set<string> }> {
  const changes: SightedChange[] = [];
  const notices: Notice[] = [];
  const unjudged = new Set<string>();
  const losses: (Loss & { seen: Sighting })[] = stillLost(
    sighted(hops, (made) => made.findings.losses),
    state,
  );
  for (const loss of losses) {
    const { urn, type, path, shownPath, secret, seen } = loss;
    const { plugin, to } = seen.move;
    const schema = secret ? undefined : await session.plugins.schema(plugin, to);
    if (schema && !hasOutput(schema, type, path)) {
      notices.push({
        kind: "output-removed",
        urn,
        message: `The output ${shownPath} is gone: ${plugin.name} ${to} no longer has it.`,
      });
      continue;
    }
    changes.push({ ...asChange(loss), seen });
    if (schema || secret) continue;
    unjudged.add(urn);
    notices.push({
      kind: "not-checked",
      urn,
      message: `Not checked: whether ${plugin.name} ${to} still has ${shownPath}, since its schema could not be had.`,
    });
  }
  return { changes, notices, unjudged };
}
