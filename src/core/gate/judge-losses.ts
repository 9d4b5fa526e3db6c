import type { Notice } from "../report.js";
import { hasProperty } from "../state/schema.js";
import { changeAnomalies, type Findings } from "./anomalies.js";
import { compareRefresh } from "./compare-refresh.js";
import { allow } from "./excuses.js";
import { type LossAtHop, lossAsDifference, lossesIn, lossNotice, renamesOf } from "./hop-findings.js";
import { isNeed, type Need, type Observations, type Upgrade } from "./observations.js";
import { refreshedState } from "./old-version.js";

/**
 * The preview shows whatever reads a lost output, so most are notices. Two kinds block all the same: a secret, which
 * may exist nowhere else, and a whole output that the target promises and the old version does deliver.
 */
export function judgeLosses(upgrade: Upgrade, seen: Observations): Need | Findings {
  const notices: Notice[] = [];
  const noting = (losses: LossAtHop[], why: (loss: LossAtHop) => string | false): LossAtHop[] =>
    losses.filter((loss) => {
      const cause = !loss.secret && why(loss);
      if (cause) notices.push(lossNotice(loss, cause));
      return !cause;
    });
  const hasPlain = (losses: LossAtHop[]): boolean => losses.some(({ secret }) => !secret);
  const nameOf = ({ hop: { bump } }: LossAtHop): string => `${bump.plugin.name} ${bump.to}`;
  const schemaOf = ({ hop: { bump } }: LossAtHop) => seen.schemas?.get(bump.plugin.name);

  let losses = noting(lossesIn(upgrade), ({ path }) => path.length > 1 && "the provider no longer records it.");
  if (hasPlain(losses) && !seen.schemas) return { needs: "schemas" };
  losses = noting(losses, (loss) => {
    const schema = schemaOf(loss);
    return !!schema && !hasProperty(schema, loss.type, "outputs", loss.path) && `${nameOf(loss)} no longer has it.`;
  });

  const isAllowed = (loss: LossAtHop): boolean => allow([lossAsDifference(loss)], upgrade.bumps).rest.length === 0;
  const { excused } = allow(losses.map(lossAsDifference), upgrade.bumps);
  losses = losses.filter((loss) => !isAllowed(loss));

  if (hasPlain(losses)) {
    const refreshed = refreshedState(seen);
    if (isNeed(refreshed)) return refreshed;
    const renames = renamesOf(upgrade.hops);
    const anyway = refreshed.value ? compareRefresh(upgrade.start, refreshed.value).losses : [];
    const keys = new Set(anyway.map(({ urn, shownPath }) => `${renames.get(urn) ?? urn} ${shownPath}`));
    losses = noting(losses, ({ urn, shownPath }) => keys.has(`${urn} ${shownPath}`) && "the old version drops it too.");
    const message = `Not checked: whether the old version loses these outputs too. ${refreshed.missing}`;
    if (!refreshed.value) notices.push({ kind: "not-checked", message });
  }

  const unjudged = losses.filter((loss) => !loss.secret && !schemaOf(loss));
  for (const loss of unjudged) {
    const message = `Not checked: whether ${nameOf(loss)} still has ${loss.shownPath}, since its schema could not be had.`;
    notices.push({ kind: "not-checked", urn: loss.urn, message });
  }
  return {
    anomalies: changeAnomalies(losses.filter((loss) => !unjudged.includes(loss)).map(lossAsDifference), upgrade),
    unjudged: changeAnomalies(unjudged.map(lossAsDifference), upgrade),
    excused,
    notices,
  };
}
