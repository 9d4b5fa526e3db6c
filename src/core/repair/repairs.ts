import { createHash } from "node:crypto";
import { own } from "../json.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { patchFor } from "../path/route.js";
import type { Operation } from "../plan/operations.js";
import type { Anomaly } from "../report.js";
import type { Resource } from "../state/state.js";
import { fitResource, type Mismatch } from "./fit.js";
import { type Schema, successorOf } from "./schema.js";

export interface Repairs {
  patches: TargetedPatch[];
  /** What no lossless conversion can mend. */
  anomalies: Anomaly[];
}

interface Release {
  provider: string;
  version: string;
  schema: Schema;
}

/** Works out from a release's schema how to make resources fit it, one patch per type. */
export function planRepairs(resources: readonly Resource[], release: Release): Repairs {
  const repairs = [...new Set(resources.map(({ type }) => type))].map((type) =>
    repairType(
      type,
      resources.filter((resource) => resource.type === type),
      release,
    ),
  );
  return {
    patches: repairs.flatMap(({ patches }) => patches),
    anomalies: repairs.flatMap(({ anomalies }) => anomalies),
  };
}

function repairType(type: string, resources: readonly Resource[], release: Release): Repairs {
  const { provider, version, schema } = release;
  const successor = own(schema.resources, type) ? type : successorOf(schema, type);
  if (!successor) return { patches: [], anomalies: resources.map((resource) => removedType(resource, release)) };

  const fits = resources.map((resource) => fitResource({ ...resource, type: successor }, schema));
  // Outer values first: the paths of inner ones assume that they have been converted.
  const edits = fits.flatMap((fit) => fit.repairs).sort((a, b) => a.depth - b.depth);
  const operations: Operation[] = [
    ...new Map(edits.map(({ operation }) => [JSON.stringify(operation), operation])).values(),
    ...(successor === type ? [] : [{ renameType: { to: successor } }]),
  ];
  const digest = createHash("sha256")
    .update(JSON.stringify([type, version, operations]))
    .digest("hex")
    .slice(0, 6);
  const patch = patchFor(
    resources.map(({ urn }) => urn),
    {
      id: `repair-${type.slice(type.lastIndexOf(":") + 1).replace(/[^\w]/g, "")}-${digest}`,
      reason: `Derived from the schema of ${provider} ${version}.`,
      at: version,
      types: [type],
      operations,
    },
  );
  return {
    patches: operations.length > 0 ? [patch] : [],
    anomalies: fits.flatMap((fit) => fit.mismatches).map((mismatch) => mismatchAnomaly(mismatch, release)),
  };
}

function removedType({ urn, type }: Resource, { provider, version }: Release): Anomaly {
  return {
    kind: "removed-type",
    urn,
    paths: [],
    provider,
    hop: version,
    message: `${provider} ${version} has no type ${type}, and no alias leads from it.`,
    hint: "Take it out of the program and run again with --forget URN, which leaves it in the cloud; import what replaces it. Do not let `pulumi up` remove it: that deletes the real resource.",
  };
}

function mismatchAnomaly({ urn, path, found, wanted }: Mismatch, { provider, version }: Release): Anomaly {
  const place = { urn, paths: [path], provider, hop: version };
  if (found === "encrypted") return encryptedAnomaly(place, "The comparison with the schema");
  return {
    kind: "schema-mismatch",
    ...place,
    message: `Found ${found}, wanted ${wanted}. No conversion does that without loss, so the value was left alone.`,
    hint: "Say what it should become, with a patch in upgrade-stack.yaml.",
  };
}

export function encryptedAnomaly(place: Pick<Anomaly, "urn" | "paths" | "provider" | "hop">, reader: string): Anomaly {
  return {
    kind: "encrypted",
    ...place,
    message: `${reader} would have to read an encrypted value.`,
    hint: "Upgrade the stack itself, which decrypts in memory only, or export it with --show-secrets.",
  };
}
