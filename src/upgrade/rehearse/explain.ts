import { advise, type Circumstances } from "../../core/advice/advise.js";
import { editNotice, programEdits } from "../../core/advice/program-edits.js";
import { locateEdits } from "../../core/advice/source-places.js";
import type { Upgrade } from "../../core/gate/observations.js";
import type { Bump } from "../../core/path/hops.js";
import type { Notice, StackReport } from "../../core/report.js";
import { packageOf } from "../../core/state/providers.js";
import type { Schema } from "../../core/state/schema.js";
import { type ReportFindings, showsValues, withoutSchemaSecrets } from "../../core/state/schema-secrets.js";
import { resourcesOf, type State } from "../../core/state/state.js";
import type { Project } from "../../project/project.js";
import { readProgramSource } from "../../project/source-files.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { Events } from "../../system/event-sender.js";

/** The edits that a stack's program needs for a bump, from the two versions' schemas and the program's source. */
export async function circumstancesOf(
  plugins: Plugins,
  project: Project,
  state: State,
  { plugin, from, to }: Bump,
): Promise<Omit<Circumstances, "commands"> & { notices: Notice[] }> {
  const [old, target] = [await plugins.schema(plugin, from), await plugins.schema(plugin, to)];
  const resources = resourcesOf(state).filter((each) => packageOf(each.type) === plugin.name && !each.delete);
  const known = {
    provider: plugin.name,
    to,
    resources,
    language: project.runtime.name,
    schemas: target && { old, target },
  };
  if (!old || !target) {
    const message = `Not checked: what the program must change, since the schema of ${plugin.name} ${old ? to : from} could not be had.`;
    return { ...known, edits: [], notices: [{ kind: "not-checked", message }] };
  }
  const edits = locateEdits(programEdits(resources, { old, target }), resources, await readProgramSource(project));
  return { ...known, edits, notices: edits.map(editNotice) };
}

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

/** Gives each anomaly the advice that follows from its cause. Reading schemas takes time, so a clean stack is spared it. */
export async function explain(
  report: StackReport,
  { start, bumps, commands }: Pick<Upgrade, "start" | "bumps" | "commands">,
  { plugins, events, project }: { plugins: Plugins; events: Events; project: Project },
): Promise<StackReport> {
  const kinds = report.anomalies.map(({ kind }) => kind);
  if (!kinds.some((kind) => ["error", "update", "replace"].includes(kind))) return report;
  return events.task({ name: "inspect", stack: report.name, label: "Look for the cause in the schemas" }, async () => {
    let { anomalies, notices } = report;
    for (const bump of bumps) {
      const circumstances = await circumstancesOf(plugins, project, start, bump);
      anomalies = anomalies.map((anomaly) => advise(anomaly, { ...circumstances, commands }));
      // A preview that has run shows by itself which edits matter.
      if (kinds.includes("error")) notices = [...notices, ...circumstances.notices];
    }
    return { ...report, anomalies, notices };
  });
}
