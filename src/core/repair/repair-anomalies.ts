// The anomalies for resources that do not fit a release's schema, and that no repair can mend.
import type { Anomaly } from "../report.js";
import type { Resource } from "../state/state.js";
import { atMost, sha256 } from "../text.js";
import type { Mismatch } from "./compare-with-schema.js";

type AnomalyPlace = Pick<Anomaly, "urn" | "paths" | "provider" | "hop">;

interface NamedRelease {
  provider: string;
  version: string;
}

const MAX_SUCCESSORS_NAMED = 3;

/** For a type that is gone, and that no other type claims as an alias. */
export function unclaimedTypeAnomaly(
  { urn, type }: Resource,
  likelySuccessors: readonly string[],
  { provider, version }: NamedRelease,
): Anomaly {
  const sentences = [`${provider} ${version} has no type ${type}, and no alias leads from it.`];
  if (likelySuccessors.length > 0) {
    sentences.push(`Its successor may be ${atMost(MAX_SUCCESSORS_NAMED, likelySuccessors, "type").join(" or ")}.`);
  }
  return {
    ...removedTypeOf(urn, { provider, version }),
    message: sentences.join(" "),
    hint: "Take it out of the program and run again with --forget URN, which leaves it in the cloud; import what replaces it. Do not let `pulumi up` remove it: that deletes the real resource.",
  };
}

/** For a type that is gone, and that several types claim as an alias. */
export function contestedTypeAnomaly(
  { urn, type }: Resource,
  claimants: readonly string[],
  { provider, version }: NamedRelease,
): Anomaly {
  const id = `retype-${sha256(type).slice(0, 8)}`;
  const operation = `renameType: { to: ${JSON.stringify(claimants[0])} }`;
  const patch = `{ id: ${id}, at: ${version}, reason: Retired., types: [${JSON.stringify(type)}], operations: [${operation}] }`;
  return {
    ...removedTypeOf(urn, { provider, version }),
    message: `${provider} ${version} does not list ${type}. These types claim it as an alias: ${claimants.join(", ")}.`,
    hint: `Choose one of them in the program, and give the state the same type with a patch in upgrade-stack.yaml. For the first, add under \`patches\`: ${patch}`,
  };
}

function removedTypeOf(urn: string, { provider, version }: NamedRelease): Omit<Anomaly, "message" | "hint"> {
  return { kind: "removed-type", cause: "state", urn, paths: [], provider, hop: version };
}

export function mismatchAnomaly({ urn, path, found, wanted }: Mismatch, { provider, version }: NamedRelease): Anomaly {
  const place = { urn, paths: [path], provider, hop: version };
  if (found === "encrypted") return encryptedAnomaly(place, "The comparison with the schema");
  return {
    kind: "schema-mismatch",
    cause: "state",
    ...place,
    message: `Found ${found}, wanted ${wanted}. No conversion is certain to be right, so the value was left alone.`,
    hint: "Say what it should become, with a patch in upgrade-stack.yaml.",
  };
}

/** `reader` names what needs the value, as the subject of a sentence. */
export function encryptedAnomaly(place: AnomalyPlace, reader: string): Anomaly {
  return {
    kind: "encrypted",
    cause: "unknown",
    ...place,
    message: `${reader} would have to read an encrypted value.`,
    hint: "Upgrade the stack itself, which decrypts in memory only, or export it with --show-secrets.",
  };
}
