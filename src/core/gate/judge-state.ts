// The state as it is to be imported, against the state as it was exported. What no allowance can excuse has stopped
// the hop already.

import { groupBy } from "../collections.js";
import type { Anomaly, Notice } from "../report.js";
import { hasProperty } from "../state/schema.js";
import { renamed } from "../state/urn.js";
import { changeAnomalies, type Findings, joined } from "./anomalies.js";
import { stateAfterOldRefresh } from "./baseline.js";
import { namePaths } from "./changes.js";
import { compareRefresh } from "./compare-refresh.js";
import { allow } from "./excuses.js";
import { endOf, idChangesOf, type LossAtHop, lossAsDifference, lossesIn, renamesOf } from "./hop-findings.js";
import { stillLost } from "./lost-outputs.js";
import { ask, type Deciding, type Upgrade } from "./observations.js";

export function* judgeState(upgrade: Upgrade): Deciding<Findings> {
  const { excused, rest } = allow(
    [...idChangesOf(upgrade), ...lossesIn(upgrade, "lost").map(lossAsDifference)],
    upgrade,
  );
  const emptied = yield* judgeEmptiedOutputs(upgrade);
  return joined({ anomalies: changeAnomalies(rest, upgrade), excused, notices: keptNotices(upgrade) }, emptied);
}

function keptNotices(upgrade: Upgrade): Notice[] {
  return groupBy(lossesIn(upgrade, "kept"), ({ urn }) => urn).map((group) => {
    const paths = namePaths(
      group.flatMap((loss) => lossAsDifference(loss).leaf ?? []),
      upgrade,
    );
    const message = `The refresh dropped or changed a secret, or an input under \`ignoreChanges\`, so the stored value was kept: ${paths}. Your own \`pulumi refresh\` would not keep it.`;
    return { kind: "kept", urn: group[0].urn, message };
  });
}

/** A value that was put back may be just why its resource is not clean. Allowing its loss lets the refresh have its way. */
export function keptInVain(anomalies: readonly Anomaly[], upgrade: Upgrade): Anomaly[] {
  const troubled = new Set(
    anomalies.flatMap(({ kind, urn }) => (["update", "replace", "error"].includes(kind) ? urn : [])),
  );
  const kept = lossesIn(upgrade, "kept").filter(({ urn }) => troubled.has(urn));
  return changeAnomalies(kept.map(lossAsDifference), upgrade);
}

/**
 * The preview shows whatever reads an output that is gone, so most of those are notices. A whole output blocks if the
 * target promises it and the old version does deliver it.
 */
function* judgeEmptiedOutputs(upgrade: Upgrade): Deciding<Findings> {
  const notices: Notice[] = [];
  const without = <L extends LossAtHop>(losses: readonly L[], why: (loss: L) => string | false): L[] =>
    losses.filter((loss) => {
      const cause = why(loss);
      if (cause)
        notices.push({
          kind: "output-removed",
          urn: loss.urn,
          message: `The output ${loss.shownPath} is gone: ${cause}`,
        });
      return !cause;
    });
  const targetOf = ({ hop: { bump } }: LossAtHop): string => `${bump.plugin.name} ${bump.to}`;

  const all = stillLost(lossesIn(upgrade, "emptied"), endOf(upgrade));
  const whole = without(all, ({ path }) => path.length > 1 && "the provider no longer records it.");
  if (whole.length === 0) return joined({ notices });

  const schemas = yield* ask({ about: "targetSchemas" });
  const schemaOf = ({ hop }: LossAtHop) => schemas.get(hop.bump.plugin.name);
  const promised = without(whole, (loss) => {
    const schema = schemaOf(loss);
    return !!schema && !hasProperty(schema, loss.type, "outputs", loss.path) && `${targetOf(loss)} no longer has it.`;
  });
  const { excused, rest } = allow(promised.map(lossAsDifference), upgrade);
  if (rest.length === 0) return joined({ excused, notices });

  const refreshed = yield* stateAfterOldRefresh(upgrade);
  const renames = renamesOf(upgrade.hops);
  const anyway = refreshed.value ? compareRefresh(upgrade.start, refreshed.value).findings.emptied : [];
  const keys = new Set(anyway.map(({ urn, shownPath }) => `${renamed(urn, renames)} ${shownPath}`));
  const own = without(rest, ({ urn, shownPath }) => keys.has(`${urn} ${shownPath}`) && "the old version drops it too.");
  if (!refreshed.value) {
    const message = `Not checked: whether the old version loses these outputs too. ${refreshed.missing}`;
    notices.push({ kind: "not-checked", message });
  }

  const unjudged = own.filter((loss) => !schemaOf(loss));
  for (const loss of unjudged) {
    const message = `Not checked: whether ${targetOf(loss)} still has ${loss.shownPath}, since its schema could not be had.`;
    notices.push({ kind: "not-checked", urn: loss.urn, message });
  }
  return {
    anomalies: changeAnomalies(own.filter(schemaOf), upgrade),
    unjudged: changeAnomalies(unjudged, upgrade),
    excused,
    notices,
  };
}
