import { advise } from "../../core/advice/advise.js";
import type { Circumstances } from "../../core/advice/circumstances.js";
import { withConsequences } from "../../core/advice/consequences.js";
import { editNotice, programEdits, settingEdits } from "../../core/advice/stored-edits.js";
import { endOf, renamesOf } from "../../core/gate/hop-findings.js";
import { aliasesIn } from "../../core/gate/planned.js";
import type { Bump } from "../../core/path/hops.js";
import type { Anomaly, Notice, StackReport } from "../../core/report.js";
import type { ListedSite } from "../../core/rewrite/messages.js";
import { SchemaChange } from "../../core/rewrite/schema-change.js";
import { packageOf } from "../../core/state/providers.js";
import { type Resource, resourcesOf, type State } from "../../core/state/state.js";
import { renamed } from "../../core/state/urn.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { RehearsalTools } from "./rehearsal-tools.js";
import type { Rehearsal } from "./rehearse-stack.js";

/** Whether an edit to the program could cure it. Reading schemas and SDKs takes time, so other anomalies are spared that. */
export function mayNeedEdit({ kind }: Anomaly): boolean {
  return kind === "error" || kind === "update" || kind === "replace";
}

/** `undefined` if the target's schema cannot be had. */
export async function schemaChangeOf(bump: Omit<Bump, "held">, plugins: Plugins): Promise<SchemaChange | undefined> {
  const old = await plugins.schema(bump.plugin, bump.from);
  const target = await plugins.schema(bump.plugin, bump.to);
  return target && new SchemaChange(bump, { old, target });
}

export function liveResourcesOf(state: State, { plugin }: Bump): Resource[] {
  return resourcesOf(state).filter((resource) => packageOf(resource.type) === plugin.name && !resource.delete);
}

/** Gives each anomaly the advice that follows from its cause. `sites` are the edits that the rewriter has found. */
export async function explain(
  { plugins, events, commands, copies }: RehearsalTools,
  { stack: prepared, report, observed }: Rehearsal,
  sites: readonly ListedSite[],
): Promise<StackReport> {
  if (!report.anomalies.some(mayNeedEdit)) return report;
  const { name, state: start } = prepared.stack;
  const { made = [], preview, errors = [] } = observed ?? {};
  const renames = renamesOf(made);
  const deployed = new Map(resourcesOf(start).map((resource) => [renamed(resource.urn, renames), resource]));
  for (const [storedUrn, newUrn] of preview ? aliasesIn(preview) : []) {
    const resource = deployed.get(storedUrn);
    if (resource) deployed.set(newUrn, resource);
  }
  const end = endOf({ start, hops: made });
  const program = copies.original;
  const known = { deployed, preview, errors, sites, language: program.project.runtime.name };

  return events.task({ name: "inspect", stack: name, label: "Look for the cause in the schemas" }, async () => {
    let { anomalies } = report;
    const notices: Notice[] = [...report.notices];
    for (const { bump } of prepared.paths) {
      const change = await schemaChangeOf(bump, plugins);
      const isCompared = change?.schemas.old !== undefined;
      // The hops have patched the settings that the plans know of, in the stack's config too.
      const settings = isCompared ? settingEdits(liveResourcesOf(end, bump), change, commands.forStack(name)) : [];
      const circumstances: Circumstances = { ...known, provider: bump.plugin.name, to: bump.to, change, settings };
      anomalies = anomalies.map((anomaly) => advise(anomaly, circumstances));

      // An inline program has no source to read. A preview that has run shows by itself which edits matter.
      const ofProgram = isCompared && program.inline ? programEdits(liveResourcesOf(start, bump), change) : [];
      if (errors.length > 0) notices.push(...[...settings, ...ofProgram].map(editNotice));
    }
    return { ...report, anomalies: withConsequences(anomalies, resourcesOf(end)), notices };
  });
}
