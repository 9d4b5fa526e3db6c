import { addTo } from "../../core/collections.js";
import { own } from "../../core/json.js";
import { type Notice, nameStack } from "../../core/report.js";
import { fullNameOf } from "../../core/state/stack-references.js";
import type { FleetFile } from "../config/fleet-file.js";
import { emptyWaves, waveOf } from "../config/selection.js";
import { millisecondsIn } from "../config/times.js";
import { type ProjectFacts, type StackFacts, stackId, UNKNOWN_STACKS } from "../inventory/inventory.js";
import type { Agenda, AgendaWave, FailedStack, StackOutcome } from "./agenda.js";
import { type DueStack, orderWave, proposalRuns } from "./order.js";
import { type FlagsByStack, runKey } from "./stack-flags.js";
import { type Goal, isOnTarget, isProgramBehind, triage, upgradeTimeOf } from "./triage.js";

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
  /** The ids of the stacks that reference it, if there are any. */
  readers?: string[];
  /** Its state could not be read, so nothing tells which stacks it references. */
  isUnreadable?: true;
  /** Set if the stack needs no run, or cannot have one. */
  outcome?: StackOutcome;
}

export interface ListedAgenda {
  /** In the order of the waves. */
  entries: FleetEntry[];
  agenda: Agenda;
  notices: Notice[];
}

interface AgendaGoal extends Goal {
  proposes?: boolean;
  stackFlags?: FlagsByStack;
}

/** The ids of the stacks that have not reached the goal. */
export function dueStackIds(projects: readonly ProjectFacts[], goal: Goal): Set<string> {
  const ids = projects.flatMap((facts) => {
    const due = facts.stacks.filter((stack) => !triage(goal, facts, stack).outcome);
    return due.map(({ name }) => stackId(facts.folder, name));
  });
  return new Set(ids);
}

/** Decides which stacks need a run, and in what order. */
export function buildAgenda(
  file: FleetFile,
  projects: readonly ProjectFacts[],
  goal: AgendaGoal,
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
  /** The stacks that need a run too, but only once their project's edits are merged. */
  readonly #toPropose: DueStack[] = [];
  /** The waves that have a stack to propose for, and the waves that have one on the targets. */
  readonly #proposingWaves = new Set<AgendaWave>();
  readonly #provenWaves = new Set<AgendaWave>();
  /** For each stack's id, the ids of the stacks that reference it. */
  readonly #readers = new Map<string, string[]>();
  readonly #upgradedAt: Record<string, string> = {};
  readonly #notices: Notice[] = [];

  constructor(
    private readonly file: FleetFile,
    private readonly projects: readonly ProjectFacts[],
    private readonly goal: AgendaGoal,
  ) {
    this.#waves = file.waves.map(({ name, soak, approval }) => {
      return { name, soakMs: millisecondsIn(soak), needsApproval: approval, runs: [] };
    });
    this.#resolveReference = referenceResolver(projects);
  }

  build(): ListedAgenda & Pick<Goal, "upgradedAt"> {
    for (const facts of this.projects) {
      const needsProposal = this.#needsProposal(facts);
      for (const stack of stacksOf(facts)) this.#addStack(facts, stack, needsProposal);
    }
    this.#orderRuns();
    const proposals = proposalRuns(this.#toPropose, this.#waves.flatMap(({ runs }) => runs).length);
    for (const wave of this.#proposingWaves) wave.awaitsMerge = wave.runs.length === 0 && !this.#provenWaves.has(wave);
    for (const entry of this.#entries.values()) entry.readers = this.#readers.get(entry.id);

    const entries = this.#entriesByWave();
    const { concurrency, failureBudget } = this.file;
    return {
      entries,
      agenda: { proposals, waves: this.#waves, failed: this.#failed, concurrency, failureBudget },
      notices: [...emptyWaves(this.file, entries), ...this.#notices],
      upgradedAt: this.#upgradedAt,
    };
  }

  #needsProposal(facts: ProjectFacts): boolean {
    if (!this.goal.proposes) return false;
    return facts.stacks.some((stack) => {
      const decision = triage(this.goal, facts, stack);
      return !decision.outcome && isProgramBehind(stack, decision.targets);
    });
  }

  #addStack(facts: ProjectFacts, stack: StackFacts, needsProposal: boolean): void {
    const { folder, project, workspace } = facts;
    const { name, fullName } = stack;
    const id = stackId(folder, name);
    const versions = Object.fromEntries(stack.providers.map((use) => [use.provider, use.versions]));
    const decision = triage(this.goal, facts, stack);
    const waveIndex = facts.error ? undefined : waveOf(this.file, project, name);
    const wave = waveIndex === undefined ? undefined : this.#waves[waveIndex];
    const entry: FleetEntry = { id, folder, project, name, fullName, wave: wave?.name, versions };
    entry.outcome = decision.outcome;
    if (stack.error) entry.isUnreadable = true;
    this.#entries.set(id, entry);
    const referencedIds = stack.references.flatMap((reference) => this.#resolveReference(project, reference));
    const references = [...new Set(referencedIds)].filter((other) => other !== id);
    for (const other of references) addTo(this.#readers, other, id);
    if (waveIndex === undefined || !wave) {
      entry.outcome ??= { status: "skipped", reason: "No wave takes it." };
      return;
    }

    if (wave.soakMs > 0) this.#noteUpgradeTime(wave, facts, stack);
    if (stack.error) this.#failed.push({ id, folder, label: nameStack(entry), wave: waveIndex });
    if (isOnTarget(this.goal, stack)) this.#provenWaves.add(wave);
    if (decision.outcome) return;

    const { targets } = decision;
    const key = runKey(this.file, project, name, own(this.goal.stackFlags, id));
    const due = { id, name, fullName, folder, project, workspace, targets, references, runKey: key };
    if (!needsProposal) {
      addTo(this.#due, waveIndex, due);
      return;
    }
    this.#proposingWaves.add(wave);
    const unreadable = facts.stacks.find(({ error }) => error);
    if (unreadable) {
      const reason = `A proposal needs all of the project's stacks rehearsed, and ${unreadable.name} cannot be read.`;
      entry.outcome = { status: "skipped", reason };
    } else {
      this.#toPropose.push(due);
    }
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
