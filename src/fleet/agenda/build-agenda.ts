import { addTo } from "../../core/collections.js";
import { type Notice, nameStack } from "../../core/report.js";
import { fullNameOf } from "../../core/state/stack-references.js";
import type { FleetFile } from "../config/fleet-file.js";
import { emptyWaves, variablesOf, waveOf } from "../config/selection.js";
import { millisecondsIn } from "../config/times.js";
import { type ProjectFacts, type StackFacts, stackId, UNKNOWN_STACKS } from "../inventory/inventory.js";
import type { Agenda, AgendaWave, FailedStack, StackOutcome } from "./agenda.js";
import { type DueStack, orderWave } from "./order.js";
import { type Goal, triage, upgradeTimeOf } from "./triage.js";

const MAX_NAMED_IN_CYCLE = 10;

/** One stack, as the fleet's report lists it. */
export interface FleetEntry {
  id: string;
  folder: string;
  project: string;
  name: string;
  fullName?: string;
  wave?: string;
  /** Provider to the versions that the state had when the pass began. */
  versions: Record<string, string[]>;
  /** Set if the stack needs no run, or cannot have one. */
  outcome?: StackOutcome;
}

export interface ListedAgenda {
  /** In the order of the waves. */
  entries: FleetEntry[];
  agenda: Agenda;
  notices: Notice[];
}

/** Decides which stacks need a run, and in what order. */
export function buildAgenda(
  file: FleetFile,
  projects: readonly ProjectFacts[],
  goal: Goal,
): ListedAgenda & Pick<Goal, "upgradedAt"> {
  return new AgendaBuilder(file, projects, goal).build();
}

class AgendaBuilder {
  readonly #waves: AgendaWave[];
  readonly #resolveReference: ReferenceResolver;
  readonly #entries = new Map<string, FleetEntry>();
  readonly #failed: FailedStack[] = [];
  /** The stacks that need a run, by the index of their wave. */
  readonly #due = new Map<number, DueStack[]>();
  readonly #upgradedAt: Record<string, string> = {};
  readonly #notices: Notice[] = [];

  constructor(
    private readonly file: FleetFile,
    private readonly projects: readonly ProjectFacts[],
    private readonly goal: Goal,
  ) {
    this.#waves = file.waves.map(({ name, soak, approval }) => {
      return { name, soakMs: millisecondsIn(soak), needsApproval: approval, runs: [] };
    });
    this.#resolveReference = referenceResolver(projects);
  }

  build(): ListedAgenda & Pick<Goal, "upgradedAt"> {
    for (const facts of this.projects) {
      for (const stack of stacksOf(facts)) this.#addStack(facts, stack);
    }
    this.#orderRuns();

    const entries = this.#entriesByWave();
    const { concurrency, failureBudget } = this.file;
    return {
      entries,
      agenda: { waves: this.#waves, failed: this.#failed, concurrency, failureBudget },
      notices: [...emptyWaves(this.file, entries), ...this.#notices],
      upgradedAt: this.#upgradedAt,
    };
  }

  #addStack(facts: ProjectFacts, stack: StackFacts): void {
    const { folder, project, workspace } = facts;
    const { name, fullName } = stack;
    const id = stackId(folder, name);
    const versions = Object.fromEntries(stack.providers.map((use) => [use.provider, use.versions]));
    const decision = triage(this.goal, facts, stack);
    const waveIndex = facts.error ? undefined : waveOf(this.file, project, name);
    const wave = waveIndex === undefined ? undefined : this.#waves[waveIndex];
    const entry = { id, folder, project, name, fullName, wave: wave?.name, versions, outcome: decision.outcome };
    this.#entries.set(id, entry);
    if (waveIndex === undefined || !wave) {
      entry.outcome ??= { status: "skipped", reason: "No wave takes it." };
      return;
    }

    if (wave.soakMs > 0) this.#noteUpgradeTime(wave, facts, stack);
    if (stack.error) this.#failed.push({ id, folder, label: nameStack(entry), wave: waveIndex });
    if (decision.outcome) return;

    const { targets } = decision;
    const referencedIds = stack.references.flatMap((reference) => this.#resolveReference(project, reference));
    const references = referencedIds.filter((other) => other !== id);
    const environment = JSON.stringify(variablesOf(this.file, project, name));
    addTo(this.#due, waveIndex, { id, name, fullName, folder, project, workspace, targets, references, environment });
  }

  /** A wave's soak counts from the latest upgrade of any of its stacks. */
  #noteUpgradeTime(wave: AgendaWave, facts: ProjectFacts, stack: StackFacts): void {
    const upgrade = upgradeTimeOf(this.goal, facts, stack);
    if (!upgrade) return;
    this.#upgradedAt[stackId(facts.folder, stack.name)] = upgrade.time;
    wave.upgradedAt = Math.max(wave.upgradedAt ?? 0, Date.parse(upgrade.time));
    if (upgrade.isEstimate) {
      const label = nameStack({ project: facts.project, name: stack.name });
      this.#notices.push(estimateNotice(label, upgrade.time));
    }
  }

  #orderRuns(): void {
    let nextRunId = 0;
    for (const [waveIndex, wave] of this.#waves.entries()) {
      const { runs, cycles, notices } = orderWave(this.#due.get(waveIndex) ?? [], nextRunId);
      wave.runs = runs;
      nextRunId += runs.length;
      this.#notices.push(...notices);
      for (const cycle of cycles) this.#failCycle(cycle, waveIndex);
    }
  }

  #failCycle(cycle: readonly DueStack[], waveIndex: number): void {
    const outcome: StackOutcome = { status: "failed", reason: describeCycle(cycle) };
    for (const { id, folder, project, name } of cycle) {
      this.#failed.push({ id, folder, label: nameStack({ project, name }), wave: waveIndex });
      const entry = this.#entries.get(id);
      if (entry) entry.outcome = outcome;
    }
  }

  /** The stacks that are in no wave come last. */
  #entriesByWave(): FleetEntry[] {
    const positions = new Map<string | undefined, number>(this.#waves.map(({ name }, index) => [name, index]));
    const positionOf = ({ wave }: FleetEntry): number => positions.get(wave) ?? this.#waves.length;
    return [...this.#entries.values()].sort((a, b) => positionOf(a) - positionOf(b));
  }
}

/** A project that could not be read is listed as a single failed stack. */
function stacksOf({ stacks, error }: ProjectFacts): StackFacts[] {
  return error ? [{ name: UNKNOWN_STACKS, providers: [], references: [], error }] : stacks;
}

function estimateNotice(label: string, time: string): Notice {
  const message = `No run says when ${label} was upgraded, so its soak counts from the last write of its state, at ${time}.`;
  return { kind: "project", message };
}

/** Gives the ids of the fleet's stacks that a stack reference in `project` can mean. */
type ReferenceResolver = (project: string, reference: string) => string[];

function referenceResolver(projects: readonly ProjectFacts[]): ReferenceResolver {
  const ids = new Map<string, string[]>();
  for (const { folder, project, stacks } of projects) {
    for (const { name, fullName = name } of stacks) addTo(ids, fullNameOf(fullName, project), stackId(folder, name));
  }
  // No default organization is needed, because Pulumi Cloud accepts only full names in a stack reference.
  return (project, reference) => ids.get(fullNameOf(reference, project)) ?? [];
}

function describeCycle(cycle: readonly DueStack[]): string {
  const names = cycle.slice(0, MAX_NAMED_IN_CYCLE).map(nameStack);
  const more = cycle.length > names.length ? ` and ${cycle.length - names.length} more` : "";
  return `A cycle of stack references joins ${names.join(", ")}${more}. Put one of them in another wave.`;
}
