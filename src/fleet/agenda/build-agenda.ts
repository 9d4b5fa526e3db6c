import { addTo } from "../../core/collections.js";
import { type Notice, nameStack } from "../../core/report.js";
import { fullNameOf } from "../../core/state/stack-references.js";
import type { FleetFile } from "../config/fleet-file.js";
import { emptyWaves, variablesOf, waveOf } from "../config/selection.js";
import { millisecondsIn } from "../config/times.js";
import { type ProjectFacts, type StackFacts, stackId, UNKNOWN_STACKS } from "../inventory/inventory.js";
import type { Agenda, AgendaWave, FailedStack, Outcome } from "./agenda.js";
import { type DueStack, orderWave } from "./order.js";
import { type Goal, triage, upgradeTimeOf } from "./triage.js";

const MAX_NAMED_IN_CYCLE = 10;

/** A line of the report. */
export interface Entry {
  id: string;
  folder: string;
  project: string;
  name: string;
  fullName?: string;
  wave?: string;
  /** Provider to the versions that the state had when the pass began. */
  versions: Record<string, string[]>;
  /** Present if it is known without a run. */
  outcome?: Outcome;
}

export interface ListedAgenda {
  /** In the order of the waves. */
  entries: Entry[];
  agenda: Agenda;
  notices: Notice[];
}

/** Decides which stacks need a run, and in what order. */
export function buildAgenda(
  file: FleetFile,
  projects: readonly ProjectFacts[],
  goal: Goal,
): ListedAgenda & Pick<Goal, "upgradedAt"> {
  const entries = new Map<string, Entry>();
  const failed: FailedStack[] = [];
  const due = new Map<number, DueStack[]>();
  const waves = file.waves.map(({ name, soak, approval }): AgendaWave => {
    return { name, soakMs: millisecondsIn(soak), needsApproval: approval, runs: [] };
  });
  const upgradedAt: Record<string, string> = {};
  const estimates: Notice[] = [];
  const referenced = referenceResolver(projects);

  for (const facts of projects) {
    const { folder, project, workspace, error } = facts;
    const stacks: StackFacts[] = error
      ? [{ name: UNKNOWN_STACKS, providers: [], references: [], error }]
      : facts.stacks;
    for (const stack of stacks) {
      const { name, fullName } = stack;
      const id = stackId(folder, name);
      const index = error ? undefined : waveOf(file, project, name);
      const wave = waves[index ?? -1];
      const versions = Object.fromEntries(stack.providers.map((use) => [use.provider, use.versions]));
      const found = triage(goal, facts, stack);
      const outcome = found.outcome ?? (wave ? undefined : { status: "skipped", reason: "No wave takes it." });
      entries.set(id, { id, folder, project, name, fullName, wave: wave?.name, versions, outcome });
      if (!wave || index === undefined) continue;

      const upgrade = wave.soakMs > 0 ? upgradeTimeOf(goal, facts, stack) : undefined;
      if (upgrade) {
        upgradedAt[id] = upgrade.time;
        wave.upgradedAt = Math.max(wave.upgradedAt ?? 0, Date.parse(upgrade.time));
      }
      if (upgrade?.isEstimate) estimates.push(estimateNotice(nameStack({ project, name }), upgrade.time));
      if (stack.error) failed.push({ id, folder, label: nameStack({ project, name }), wave: index });
      if (found.outcome) continue;
      const references = stack.references.flatMap((to) => referenced(project, to)).filter((other) => other !== id);
      const environment = JSON.stringify(variablesOf(file, project, name));
      addTo(due, index, {
        id,
        name,
        fullName,
        folder,
        project,
        workspace,
        targets: found.targets,
        references,
        environment,
      });
    }
  }

  const notices = [...emptyWaves(file, [...entries.values()]), ...estimates];
  let count = 0;
  for (const [index, wave] of waves.entries()) {
    const ordered = orderWave(due.get(index) ?? [], count);
    wave.runs = ordered.runs;
    count += ordered.runs.length;
    notices.push(...ordered.notices);
    for (const cycle of ordered.cycles) {
      const outcome: Outcome = { status: "failed", reason: describeCycle(cycle) };
      for (const { id, folder, project, name } of cycle) {
        failed.push({ id, folder, label: nameStack({ project, name }), wave: index });
        const entry = entries.get(id);
        if (entry) entry.outcome = outcome;
      }
    }
  }
  const { concurrency, failureBudget } = file;
  const positions = new Map<string | undefined, number>(waves.map(({ name }, index) => [name, index]));
  const positionOf = ({ wave }: Entry): number => positions.get(wave) ?? waves.length;
  const byWave = [...entries.values()].sort((a, b) => positionOf(a) - positionOf(b));
  return { entries: byWave, agenda: { waves, failed, concurrency, failureBudget }, notices, upgradedAt };
}

function estimateNotice(label: string, time: string): Notice {
  const message = `No run says when ${label} was upgraded, so its soak counts from the last write of its state, at ${time}.`;
  return { kind: "project", message };
}

/** From a reference, as a stack of `project` writes it, to the ids of the fleet's stacks that it can mean. */
function referenceResolver(projects: readonly ProjectFacts[]): (project: string, reference: string) => string[] {
  const ids = new Map<string, string[]>();
  for (const { folder, project, stacks } of projects)
    for (const { name, fullName = name } of stacks) addTo(ids, fullNameOf(fullName, project), stackId(folder, name));
  // Pulumi Cloud takes only full names here.
  return (project, reference) => ids.get(fullNameOf(reference, project)) ?? [];
}

function describeCycle(cycle: readonly DueStack[]): string {
  const names = cycle.slice(0, MAX_NAMED_IN_CYCLE).map(nameStack);
  const more = cycle.length > names.length ? ` and ${cycle.length - names.length} more` : "";
  return `A cycle of stack references joins ${names.join(", ")}${more}. Put one of them in another wave.`;
}
