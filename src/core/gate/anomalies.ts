import type { Move } from "../path/route.js";
import type { Anomaly, Change, ChangeKind } from "../report.js";
import { formatPath, parsePattern } from "../state/property-path.js";
import type { RefreshFindings } from "./compare-refresh.js";
import type { EngineError } from "./engine-errors.js";

/** The hop at which something was seen. What a preview shows belongs to the last. */
export interface Sighting {
  move: Move;
  version: string;
}

export type SightedChange = Change & { seen: Sighting };

const ALLOW = "If it is expected, add the allowance to upgrade-stack.yaml.";

const WORDS: Record<ChangeKind, { message: string; hint: string }> = {
  create: {
    message: "The next `up` would create this resource.",
    hint: `If it exists under another name or type, give it an alias or import it. ${ALLOW}`,
  },
  update: {
    message: "The next `up` would update this resource.",
    hint: `Set these properties in the program to their present values. ${ALLOW}`,
  },
  replace: {
    message: "The next `up` would replace this resource.",
    hint: `Look these properties up in the provider's migration guide, try a stop with --via, or patch them. ${ALLOW}`,
  },
  delete: {
    message: "The next `up` would delete this resource.",
    hint: `If it was renamed, give it an alias. To stop managing it and leave it in the cloud, use --forget URN. ${ALLOW}`,
  },
  output: {
    message: "These stack outputs would change.",
    hint: `Check the stacks that read them. ${ALLOW}`,
  },
  "id-change": {
    message: "The refresh changed this resource's id.",
    hint: `Check that it is still the same resource, and what else holds the old id. ${ALLOW}`,
  },
  "output-lost": {
    message: "The refresh lost these outputs.",
    hint: `The provider may be unable to read them back; a patch can carry them over. ${ALLOW}`,
  },
};

function placeOf({ move, version }: Sighting): Pick<Anomaly, "provider" | "hop"> {
  return { provider: move.plugin.name, hop: version };
}

export function changeAnomaly({ kind, urn, paths, seen }: SightedChange): Anomaly {
  // Stack outputs and some providers have names that a plan takes only in quotes.
  const patterns = paths.map((path) => (parsePattern(path) ? path : formatPath([path])));
  const allowance = { at: seen.move.to, urn, operation: kind, paths: patterns };
  return { kind, urn, paths, ...placeOf(seen), ...WORDS[kind], allowance };
}

export function driftAnomaly({ kind, urn, paths }: Change, seen: Sighting): Anomaly {
  return {
    kind: "drift",
    urn,
    paths,
    ...placeOf(seen),
    message: `${WORDS[kind].message} A refresh on the old version brings this too: something was changed outside Pulumi.`,
    hint: "Put the outside change into the program, or accept that the next `up` undoes it, with --accept-drift.",
  };
}

export function errorAnomaly({ urn, message }: EngineError, seen: Sighting, culprit: "provider" | "program"): Anomaly {
  const hint =
    culprit === "provider"
      ? "Add a stop with --via, or patch the state with a rule in upgrade-stack.yaml (see docs/plans.md)."
      : `Edit the program for ${seen.move.plugin.name} ${seen.move.to}, move its dependency there, and run again.`;
  return { kind: "error", urn, paths: [], ...placeOf(seen), message, hint };
}

/** What no baseline or allowance can excuse. */
export function refreshAnomalies({ vanished, exposed }: RefreshFindings, seen: Sighting): Anomaly[] {
  return [
    ...vanished.map(
      (urn): Anomaly => ({
        kind: "vanished",
        urn,
        paths: [],
        ...placeOf(seen),
        message: "The provider could not find this resource, so the refresh dropped it.",
        hint: "Check the credentials, account and region. If it really is gone, run `pulumi refresh` first.",
      }),
    ),
    ...exposed.map(
      ({ urn, paths }): Anomaly => ({
        kind: "secret-exposed",
        urn,
        paths,
        ...placeOf(seen),
        message: "The refresh turned a secret into plain text.",
        hint: "List these properties in the resource's additionalSecretOutputs and run `pulumi up` first, or choose another release.",
      }),
    ),
  ];
}
