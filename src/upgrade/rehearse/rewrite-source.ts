// Rehearses with the rewriter's edits to the source, and with more of them for as long as a rehearsal gives evidence.
import { join } from "node:path";
import semver from "semver";
import { chooseEdits, type EditChoice, NO_CHOICE } from "../../core/advice/choose-edits.js";
import type { Evidence } from "../../core/advice/evidence.js";
import type { ProviderPath } from "../../core/path/hops.js";
import type { Target } from "../../core/report.js";
import type { Plugin } from "../../core/state/providers.js";
import type { Program } from "../../project/program.js";
import type { Rewritten } from "../../rewrite/rewrite-program.js";
import type { SourceBump } from "../../rewrite/start-job.js";
import type { Prepared } from "../prepare/prepare.js";
import { mayNeedEdit, schemaChangeOf } from "./explain.js";
import type { RehearsalTools } from "./rehearsal-tools.js";
import type { Rehearsal } from "./rehearse-stack.js";

export interface EditedRehearsal {
  rewritten: Rewritten;
  rehearsals: Rehearsal[];
}

export interface EditTrials {
  /** Rehearses every stack with the edits that the copies have. */
  rehearseAll(rewritten: Rewritten): Promise<Rehearsal[]>;
  /** Rehearsals of the source as it is, if the run has made those already. */
  unedited?: Rehearsal[];
  /** Whether those would be the same if they were made again with no edits. */
  areUneditedFinal?: boolean;
}

/** Each round can bring changes to light that an error, or another change, had hidden. */
const MAX_ROUNDS = 6;

/** Leaves the copies with the edits of the last round. */
export async function rehearseWithEdits(
  tools: RehearsalTools,
  prepared: Pick<Prepared, "targets" | "due">,
  { rehearseAll, unedited, areUneditedFinal }: EditTrials,
): Promise<EditedRehearsal> {
  const { copies } = tools;
  const bumps = await sourceBumps(copies.original, prepared);
  const byEdits = new Map<string, Rehearsal[]>();
  let choices = bumps.map(() => NO_CHOICE);
  if (unedited) choices = await nextChoices(tools, bumps, choices, unedited);

  for (let round = 1; ; round++) {
    const rewritten = await rewriteWith(tools, bumps, choices);
    await copies.useEdits(rewritten.edits);
    const key = JSON.stringify([rewritten.edits, rewritten.remaining.length === 0]);
    const known = rewritten.edits.length === 0 && areUneditedFinal ? unedited : byEdits.get(key);
    const rehearsals = known ?? (await rehearseAll(rewritten));
    byEdits.set(key, rehearsals);

    const isClean =
      rewritten.remaining.length === 0 && !rehearsals.some(({ report }) => report.anomalies.some(mayNeedEdit));
    if (isClean && choices.every((choice) => choice === NO_CHOICE)) return { rewritten, rehearsals };
    const next = await nextChoices(tools, bumps, choices, rehearsals);
    const isSettled = next.every((choice, index) => choice === choices[index]);
    // A clean rehearsal can still refute an edit, and each edit can be refuted only once.
    if (isSettled || (round >= MAX_ROUNDS && !isClean)) return { rewritten, rehearsals };
    choices = next;
  }
}

async function nextChoices(
  { plugins }: RehearsalTools,
  bumps: readonly SourceBump[],
  choices: readonly EditChoice[],
  rehearsals: readonly Rehearsal[],
): Promise<EditChoice[]> {
  const next: EditChoice[] = [];
  for (const [index, bump] of bumps.entries()) {
    const last = choices[index] ?? NO_CHOICE;
    const change = await schemaChangeOf(bump, plugins);
    const evidence = rehearsals.flatMap(({ stack, report, observed }): Evidence[] => {
      if (!change || !observed) return [];
      const { made: hops, preview } = observed;
      return [{ change, start: stack.stack.state, hops, preview, anomalies: report.anomalies }];
    });
    next.push(evidence.length > 0 ? chooseEdits(last, evidence) : last);
  }
  return next;
}

export async function rewriteWith(
  { copies, plugins, scratch, events }: RehearsalTools,
  bumps: readonly SourceBump[],
  choices: readonly EditChoice[] = [],
): Promise<Rewritten> {
  const { rewriteProgram } = await import("../../rewrite/rewrite-program.js");
  const program = copies.original;
  const generatedSdk = async ({ name }: Plugin, version: string): Promise<string> => {
    const isInstalled = await program.isInstalled([{ provider: name, to: version }]);
    const { project } = isInstalled ? program : await copies.installed([{ provider: name, to: version }]);
    return join(project.folder, "sdks", name);
  };
  const schemaOf = (plugin: Plugin, version: string) => plugins.schema(plugin, version);
  const withEvidence = bumps.map((bump, index) => ({ ...bump, evidence: choices[index] }));
  return rewriteProgram({ program, scratch, events, schemaOf, generatedSdk }, withEvidence);
}

/** On a bot's branch the manifest has moved already, and only the states tell what the source was written for. */
export async function sourceBumps(
  program: Program,
  { targets, due }: { targets: readonly Target[]; due: readonly { paths: readonly ProviderPath[] }[] },
): Promise<SourceBump[]> {
  const declared = await program.declaredVersions();
  const all = due.flatMap(({ paths }) => paths.map(({ bump }) => bump));
  return targets.flatMap(({ provider, to }) => {
    const bumps = all.filter(({ plugin }) => plugin.name === provider);
    const [oldest] = bumps.toSorted((a, b) => semver.compare(a.from, b.from));
    const current = declared.get(provider);
    const from = current && semver.major(current) < semver.major(to) ? current : oldest?.from;
    return oldest && from && from !== to ? [{ ...oldest, from }] : [];
  });
}
