import type { Upgrade } from "../../core/gate/observations.js";
import type { Schema } from "../../core/state/schema.js";
import { type ReportFindings, showsValues, withoutSchemaSecrets } from "../../core/state/schema-secrets.js";
import type { Plugins } from "../../pulumi/plugins.js";

/** Findings with no value in them that a target's schema marks secret. */
export async function maskedForTargets<F extends ReportFindings>(
  findings: F,
  { start, bumps, redact }: Pick<Upgrade, "start" | "bumps" | "redact">,
  plugins: Plugins,
): Promise<F> {
  if (!showsValues(findings)) return findings;
  const schemas: Schema[] = [];
  for (const { plugin, to } of bumps) {
    const schema = await plugins.schema(plugin, to);
    if (schema) schemas.push(schema);
  }
  return withoutSchemaSecrets(findings, start, schemas, redact);
}
