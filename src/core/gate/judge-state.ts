// Judges the state that is to be imported against the state that was exported. Harm that no allowance can excuse, such
// as a vanished resource, has stopped its hop already.

import { groupBy } from "../collections.js";
import type { Anomaly, Notice } from "../report.js";
import { hasProperty, type Schema } from "../state/schema.js";
import type { State } from "../state/state.js";
import { renamed } from "../state/urn.js";
import { changeAnomalies } from "./anomalies.js";
import { stateAfterOldRefresh } from "./baseline.js";
import { namePaths } from "./changes.js";
import { compareRefresh } from "./compare-refresh.js";
import { allow } from "./excuses.js";
import { type GateFindings, joined } from "./gate-findings.js";
import { endOf, idChangesOf, type LossAtHop, lossAsDifference, lossesIn, renamesOf } from "./hop-findings.js";
import { type Loss, stillLost } from "./lost-outputs.js";
import { ask, type Deciding, type Upgrade } from "./observations.js";

export function* judgeState(upgrade: Upgrade): Deciding<GateFindings> {
  const losses = lossesIn(upgrade, "lost").map(lossAsDifference);
  const { excused, rest } = allow([...idChangesOf(upgrade), ...losses], upgrade);
  const emptied = yield* judgeEmptiedOutputs(upgrade);
  return joined({ anomalies: changeAnomalies(rest, upgrade), excused, notices: keptNotices(upgrade) }, emptied);
}

/** A value that was respelled since has been read again, and only what that refresh did to it counts. */
function stillKept(upgrade: Upgrade): LossAtHop[] {
  const respellings = upgrade.hops.filter(({ hop }) => hop.repeats === "respelling");
  const respelled = respellings.flatMap(({ patched }) => patched.applied);
  const isRespelled = ({ urn, shownPath }: Loss): boolean =>
    respelled.some((patch) => patch.urn === urn && patch.edits.some(({ path }) => path === `outputs.${shownPath}`));
  return lossesIn(upgrade, "kept").filter(
    (loss) => respellings.some(({ hop }) => hop === loss.hop) || !isRespelled(loss),
  );
}

function keptNotices(upgrade: Upgrade): Notice[] {
  return groupBy(stillKept(upgrade), ({ urn }) => urn).map((group) => {
    const leaves = group.flatMap((loss) => lossAsDifference(loss).leaf ?? []);
    const paths = namePaths(leaves, upgrade);
    const message = `The refresh dropped or changed a secret, or an input under \`ignoreChanges\`, so the stored value was kept: ${paths}. Your own \`pulumi refresh\` would not keep it.`;
    return { kind: "kept", urn: group[0].urn, message };
  });
}

/**
 * Anomalies for the values that were put back into resources which then do not preview clean. Such a value may be the
 * very cause. If the user allows its loss, the refresh's value is taken instead.
 */
export function keptInVain(anomalies: readonly Anomaly[], upgrade: Upgrade): Anomaly[] {
  const unclean = anomalies.filter(({ kind }) => kind === "update" || kind === "replace" || kind === "error");
  const uncleanUrns = new Set(unclean.map(({ urn }) => urn));
  const kept = stillKept(upgrade).filter(({ urn }) => uncleanUrns.has(urn));
  return changeAnomalies(kept.map(lossAsDifference), upgrade);
}

/**
 * Judges the ordinary outputs that are gone. Most of them are notices, because the preview shows whatever reads them.
 * An output blocks only if it is gone whole, the target's schema still has it, and the old version still delivers it.
 */
function* judgeEmptiedOutputs(upgrade: Upgrade): Deciding<GateFindings> {
  const emptied = stillLost(lossesIn(upgrade, "emptied"), endOf(upgrade));
  const partsOfOutputs = emptied.filter(({ path }) => path.length > 1);
  const wholeOutputs = emptied.filter(({ path }) => path.length <= 1);
  const notices = partsOfOutputs.map((loss) => removalNotice(loss, "the provider no longer records it."));
  if (wholeOutputs.length === 0) return joined({ notices });

  const schemas = yield* ask({ about: "targetSchemas" });
  const stillPromised: LossAtHop[] = [];
  for (const loss of wholeOutputs) {
    const schema = schemas.get(loss.hop.bump.plugin.name);
    const isRemoved = schema && !hasProperty(schema, loss.type, "outputs", loss.path);
    if (isRemoved) notices.push(removalNotice(loss, `${targetOf(loss)} no longer has it.`));
    else stillPromised.push(loss);
  }
  const { excused, rest } = allow(stillPromised.map(lossAsDifference), upgrade);
  if (rest.length === 0) return joined({ excused, notices });
  return joined({ excused, notices }, yield* judgeAgainstOldRefresh(rest, schemas, upgrade));
}

/** Blames the upgrade for the lost outputs that a refresh on the old version does not lose too. */
function* judgeAgainstOldRefresh(
  losses: readonly LossAtHop[],
  schemas: ReadonlyMap<string, Schema>,
  upgrade: Upgrade,
): Deciding<GateFindings> {
  const refreshed = yield* stateAfterOldRefresh(upgrade);
  const isLostOnOldVersion = refreshed.value ? oldLossTest(refreshed.value, upgrade) : () => false;
  const notices = losses.filter(isLostOnOldVersion).map((loss) => removalNotice(loss, "the old version drops it too."));
  if (!refreshed.value) {
    const message = `Not checked: whether the old version loses these outputs too. ${refreshed.missing}`;
    notices.push({ kind: "not-checked", message });
  }

  const lostByUpgrade = losses.filter((loss) => !isLostOnOldVersion(loss)).map(lossAsDifference);
  const hasSchema = ({ hop }: LossAtHop): boolean => schemas.has(hop.bump.plugin.name);
  const withoutSchema = lostByUpgrade.filter((loss) => !hasSchema(loss));
  for (const loss of withoutSchema) {
    const message = `Not checked: whether ${targetOf(loss)} still has ${loss.shownPath}, since its schema could not be had.`;
    notices.push({ kind: "not-checked", urn: loss.urn, message });
  }
  return joined({
    anomalies: changeAnomalies(lostByUpgrade.filter(hasSchema), upgrade),
    unjudged: changeAnomalies(withoutSchema, upgrade),
    notices,
  });
}

/** Returns a test of whether the old version's refresh, which gave `refreshed`, has lost an output too. */
function oldLossTest(refreshed: State, { start, hops }: Upgrade): (loss: Loss) => boolean {
  const renames = renamesOf(hops);
  const { emptied } = compareRefresh(start, refreshed).findings;
  const lost = new Set(emptied.map(({ urn, shownPath }) => `${renamed(urn, renames)} ${shownPath}`));
  return ({ urn, shownPath }) => lost.has(`${urn} ${shownPath}`);
}

function removalNotice({ urn, shownPath, heir }: Loss, reason: string): Notice {
  const successor = heir ? ` ${heir} now has its value.` : "";
  return { kind: "output-removed", urn, message: `The output ${shownPath} is gone: ${reason}${successor}` };
}

function targetOf({ hop }: LossAtHop): string {
  return `${hop.bump.plugin.name} ${hop.bump.to}`;
}
