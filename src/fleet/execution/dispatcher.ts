import { addTo } from "../../core/collections.js";
import { isFailure, nameStack, type Status } from "../../core/report.js";
import type { Agenda, AgendaRun, AgendaStack, Hold, StackOutcome } from "../agenda/agenda.js";

export type NextStep = { kind: "start"; run: AgendaRun } | { kind: "wait" } | { kind: "done" } | Hold;

const WINDOW_CLOSED: StackOutcome = { status: "skipped", reason: "The maintenance window is closed.", postponed: true };

/**
 * Decides what runs next, for both runners. It has no clock and does no I/O, so a Temporal workflow can replay it. All
 * its steps together take time in proportion to the stacks and their references.
 */
export class Dispatcher {
  /** By stack id, for the stacks of the agenda's runs. */
  readonly outcomes = new Map<string, StackOutcome>();
  /** For each stack that failed or depends on one that did, by its id: the name of the stack that failed. */
  readonly #culprits = new Map<string, string>();
  /** For each project, by its folder: the first of its stacks that failed or was held back. */
  readonly #heldProjects = new Map<string, { wave: number; label: string }>();
  readonly #approved = new Set<string>();
  /** For each run's id, the runs that come after it. */
  readonly #followers = new Map<number, AgendaRun[]>();
  /** For each run's id, the number of runs that must still end before it can start. */
  readonly #awaited = new Map<number, number>();
  /** The workspaces with a run under way. */
  readonly #busyWorkspaces = new Set<string>();
  /** The runs that wait for their workspace. One is woken at a time, since waking all would take quadratic time. */
  readonly #parked = new Map<string, AgendaRun[]>();
  /** The runs whose predecessors have ended. The next one is taken from the end. */
  #ready: AgendaRun[] = [];
  #waveIndex = -1;
  #failures = 0;
  /** When the soaks of all waves so far end, including the current wave's. */
  #soaksEndAt = 0;
  /** When the soaks of the earlier waves end, and so the current wave may start. */
  #opensAt = 0;
  /** Once this is set, no run starts, and each remaining stack gets this outcome. */
  #haltOutcome?: StackOutcome;

  constructor(
    private readonly agenda: Agenda,
    private readonly onOutcome: (id: string, outcome: StackOutcome) => void = () => {},
  ) {
    for (const { id, folder, label, wave } of agenda.failed) this.#blame(id, label, { folder, wave, label });
  }

  next(now: number): NextStep {
    for (;;) {
      const run = this.#ready.at(-1);
      if (!run) {
        if (this.#busyWorkspaces.size > 0) return { kind: "wait" };
        if (this.#waveIndex >= this.agenda.waves.length) return { kind: "done" };
        this.#openNextWave();
        continue;
      }
      if (this.#busyWorkspaces.size >= this.agenda.concurrency) return { kind: "wait" };
      const step = this.#consider(run, now);
      if (step) return step;
    }
  }

  /** `statuses` are in the order of the run's stacks. */
  finish(run: AgendaRun, statuses: readonly Status[], now: number): void {
    const results = run.stacks.map((stack, index) => ({ stack, status: statuses[index] ?? "failed" }));
    const culprit = results.find(({ status }) => isFailure(status));
    for (const { stack, status } of results) {
      this.#settle(stack, { status });
      if (isFailure(status) || status === "proposed") this.#holdBack(run, stack, labelOf(run, stack));
    }
    for (const { stack } of results.filter(({ status }) => status === "skipped")) {
      this.#holdBack(run, stack, labelOf(run, culprit?.stack ?? stack));
    }
    if (statuses.includes("upgraded")) this.#soakFrom(now);
    if (statuses.includes("rollback-failed")) {
      this.halt({ status: "skipped", reason: `A rollback of ${run.project} failed, so nothing more is started.` });
    }
    if (culprit) this.#countFailures(1);

    this.#busyWorkspaces.delete(run.workspace);
    this.#release(run);
  }

  approve(wave: string): void {
    this.#approved.add(wave);
  }

  /** Starts nothing more. The stacks that have not started get this outcome. */
  halt(outcome: StackOutcome): void {
    this.#haltOutcome ??= outcome;
  }

  /** Starts, parks or drops the next ready run. If its wave must wait, the run stays ready and the hold is returned. */
  #consider(run: AgendaRun, now: number): NextStep | undefined {
    const { deadline = Number.POSITIVE_INFINITY } = this.agenda;
    if (now >= deadline) this.halt(WINDOW_CLOSED);
    const stacks = run.stacks.filter((stack) => this.#admit(run, stack));
    const hold = stacks.length > 0 ? this.#hold(now) : undefined;
    if (hold) return hold;

    this.#ready.pop();
    if (stacks.length === 0) {
      this.#release(run);
      return undefined;
    }
    if (this.#busyWorkspaces.has(run.workspace)) {
      addTo(this.#parked, run.workspace, run);
      return undefined;
    }
    this.#busyWorkspaces.add(run.workspace);
    return { kind: "start", run: { ...run, stacks } };
  }

  /** True if the stack may be run. If it may not, it is given its outcome. */
  #admit(run: AgendaRun, stack: AgendaStack): boolean {
    if (this.outcomes.has(stack.id)) return false;
    const culprit = stack.references.map((id) => this.#culprits.get(id)).find(Boolean);
    if (culprit) {
      this.#settle(stack, { status: "skipped", reason: `Its stack references are held back by ${culprit}.` });
      this.#holdBack(run, stack, culprit);
      return false;
    }
    const held = this.#heldProjects.get(run.folder);
    if (held && held.wave < this.#waveIndex) {
      const reason = `${held.label}, in an earlier wave of the same project, did not get through.`;
      this.#settle(stack, { status: "skipped", reason });
      this.#holdBack(run, stack, held.label);
      return false;
    }
    if (this.#haltOutcome) {
      this.#settle(stack, this.#haltOutcome);
      return false;
    }
    return true;
  }

  #hold(now: number): Hold | undefined {
    const { name = "", needsApproval } = this.agenda.waves[this.#waveIndex] ?? {};
    if (now < this.#opensAt) return { kind: "soak", wave: name, until: this.#opensAt };
    if (needsApproval && !this.#approved.has(name)) {
      return { kind: "approval", wave: name, until: this.agenda.deadline };
    }
    return undefined;
  }

  #openNextWave(): void {
    // Stacks that failed before any run count against the budget too, since an unreadable canary has proved nothing.
    const failedInWave = this.agenda.failed.filter(({ wave }) => wave === this.#waveIndex);
    const failedProjects = new Set(failedInWave.map(({ folder }) => folder));
    this.#countFailures(failedProjects.size);
    const { name, awaitsMerge } = this.agenda.waves[this.#waveIndex] ?? {};
    if (awaitsMerge) {
      this.halt({ status: "skipped", reason: `The wave ${name} goes first, and none of its proposals is merged yet.` });
    }

    this.#waveIndex++;
    this.#opensAt = this.#soaksEndAt;
    const { runs = [], upgradedAt } = this.agenda.waves[this.#waveIndex] ?? {};
    if (upgradedAt !== undefined) this.#soakFrom(upgradedAt);
    for (const run of runs) {
      this.#awaited.set(run.id, run.after.length);
      for (const id of run.after) addTo(this.#followers, id, run);
    }
    this.#ready = runs.filter(({ after }) => after.length === 0).reverse();
  }

  #soakFrom(time: number): void {
    const { soakMs = 0 } = this.agenda.waves[this.#waveIndex] ?? {};
    if (soakMs > 0) this.#soaksEndAt = Math.max(this.#soaksEndAt, time + soakMs);
  }

  #countFailures(failures: number): void {
    this.#failures += failures;
    if (this.#failures > this.agenda.failureBudget && !this.agenda.writesNoState) {
      this.halt({ status: "skipped", reason: `The failure budget of ${this.agenda.failureBudget} is spent.` });
    }
  }

  /** Readies the runs that were waiting for this one, or for its workspace. */
  #release({ id, workspace }: AgendaRun): void {
    const parked = this.#parked.get(workspace)?.pop();
    if (parked) this.#ready.push(parked);
    for (const follower of this.#followers.get(id)?.toReversed() ?? []) {
      const awaited = (this.#awaited.get(follower.id) ?? 0) - 1;
      this.#awaited.set(follower.id, awaited);
      if (awaited === 0) this.#ready.push(follower);
    }
  }

  #settle({ id }: AgendaStack, outcome: StackOutcome): void {
    this.outcomes.set(id, outcome);
    this.onOutcome(id, outcome);
  }

  /** Keeps the stacks that reference this one, and its project's later waves, from being run. */
  #holdBack(run: AgendaRun, stack: AgendaStack, culprit: string): void {
    this.#blame(stack.id, culprit, { folder: run.folder, wave: this.#waveIndex, label: labelOf(run, stack) });
  }

  #blame(id: string, culprit: string, { folder, wave, label }: { folder: string; wave: number; label: string }): void {
    if (this.agenda.writesNoState) return;
    this.#culprits.set(id, culprit);
    const held = this.#heldProjects.get(folder);
    if (!held || wave < held.wave) this.#heldProjects.set(folder, { wave, label });
  }
}

function labelOf({ project }: AgendaRun, { name }: AgendaStack): string {
  return nameStack({ project, name });
}
