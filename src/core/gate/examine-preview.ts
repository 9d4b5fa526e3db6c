import type { Anomaly, Notice, PendingChange } from "../report.js";
import { packageOf } from "../state/providers.js";
import { typeOf } from "../state/urn.js";
import { changeAnomaly, errorAnomaly, type SightedChange, type Sighting } from "./anomalies.js";
import { allow, changesIn, noticesIn, subtract } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { checkVersions, type VersionCheck } from "./program-versions.js";

/** What a preview of the upgraded stack is held against. */
export interface Expectations {
  /** One for each provider that moves. */
  checks: readonly VersionCheck[];
  known: readonly PendingChange[];
}

export interface Findings {
  anomalies: Anomaly[];
  pendingChanges: PendingChange[];
  notices: Notice[];
}

/** The last hop of the provider that a resource belongs to, or else the last hop of all. */
function sightingOf(urn: string | undefined, { checks }: Expectations): Sighting[] {
  const owner = checks.find(({ move }) => urn && move.plugin.name === packageOf(typeOf(urn))) ?? checks.at(-1);
  return owner ? [{ move: owner.move, version: owner.move.to }] : [];
}

/** The changes are yet to be judged; the anomalies stand whatever the baseline. */
export function examinePreview(
  preview: EngineLog,
  expectations: Expectations,
): { changes: SightedChange[]; anomalies: Anomaly[]; notices: Notice[] } {
  const versions = expectations.checks.map((check) => checkVersions(preview, check));
  return {
    changes: changesIn(preview).flatMap((change) =>
      sightingOf(change.urn, expectations).map((seen) => ({ ...change, seen })),
    ),
    anomalies: versions.flatMap(({ anomalies }) => anomalies),
    notices: [...noticesIn(preview), ...versions.flatMap(({ notices }) => notices)],
  };
}

/** Judges the changes that the confirming preview shows and the rehearsal did not accept. */
export function confirmPreview(preview: EngineLog, expectations: Expectations): Findings {
  const [error] = preview.errors;
  if (error) {
    const anomalies = sightingOf(error.urn, expectations).map((seen) => errorAnomaly(error, seen, "provider"));
    return { anomalies, pendingChanges: [], notices: [] };
  }
  const { changes, anomalies, notices } = examinePreview(preview, expectations);
  const moves = expectations.checks.map(({ move }) => move);
  const { accepted, rest } = allow(subtract(changes, expectations.known).rest, moves);
  return { anomalies: [...anomalies, ...rest.map(changeAnomaly)], pendingChanges: accepted, notices };
}
