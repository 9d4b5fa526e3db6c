import { addTo } from "../../core/collections.js";
import { isFailure, nameStack, type Status } from "../../core/report.js";
import type { Agenda, AgendaRun, AgendaStack, Hold, Outcome } from "../agenda/agenda.js";

export type NextStep = { kind: "start"; run: AgendaRun } | { kind: "wait" } | { kind: "done" } | Hold;

const WINDOW_CLOSED: Outcome = { status: "skipped", reason: "The maintenance window is closed.", postponed: true };

/** What differs between running in this process and running on Temporal. */
export interface Runner {
  now(): number;
  /** The status of each of the run's stacks, in their order. It never rejects. */
  execute(run: AgendaRun): Promise<Status[]>;
  /** True once the soak is over or the wave is approved. False ends the pass here. */
  waitOut(hold: Hold): Promise<boolean>;
  isStopped(): boolean;
  onOutcome?(id: string, outcome: Outcome): void;
}

const STOPPED: Outcome = { status: "skipped", reason: "The rollout was stopped.", postponed: true };

/** Works through an agenda, and gives each of its stacks an outcome. */
export async function drive(agenda: Agenda, runner: Runner): Promise<ReadonlyMap<string, Outcome>> {
  const dispatcher = new Dispatcher(agenda, runner.onOutcome);
  const { deadline = Number.POSITIVE_INFINITY } = agenda;
  const running = new Set<Promise<void>>();
  for (;;) {
    if (runner.isStopped()) dispatcher.halt(STOPPED);
    const step = dispatcher.next(runner.now());
    if (step.kind === "done") return dispatcher.outcomes;
    if (step.kind === "wait") await Promise.race(running);
    else if (step.kind === "start") {
      const work = runner.execute(step.run).then((statuses) => {
        running.delete(work);
        dispatcher.finish(step.run, statuses, runner.now());
      });
      running.add(work);
    } else {
      const isOver = (step.kind === "approval" || step.until < deadline) && (await runner.waitOut(step));
      if (!isOver) dispatcher.halt(heldBy(step));
      else if (step.kind === "approval") dispatcher.approve(step.wave);
    }
  }
}

function heldBy(hold: Hold): Outcome {
  return { status: hold.kind === "soak" ? "skipped" : "awaiting-approval", hold, postponed: true };
}

/**
 * Decides what runs next, for both runners. It has no clock and does no I/O, so a Temporal workflow can replay it. All
 * its steps together take time in proportion to the stacks and their references.
 */
class Dispatcher {
  /** By stack id, for the stacks of the agenda's runs. */
  readonly outcomes = new Map<string, Outcome>();
  /** The stacks that failed or follow one that did, each with the name of the one at fault. */
  readonly #culprits = new Map<string, string>();
  /** By folder: the project's first stack that did not get through. */
  readonly #heldProjects = new Map<string, { wave: number; label: string }>();
  readonly #approved = new Set<string>();
  readonly #followers = new Map<number, AgendaRun[]>();
  readonly #awaited = new Map<number, number>();
  /** The workspaces with a run under way. */
  readonly #busy = new Set<string>();
  /** By workspace, the runs that wait for their turn. Only one is woken at a time, or a monorepo would be quadratic. */
  readonly #parked = new Map<string, AgendaRun[]>();
  /** The next run is the last. */
  #ready: AgendaRun[] = [];
  #wave = -1;
  #failures = 0;
  /** When the soak of all the waves so far ends, and when that of the waves before this one does. */
  #soakedAt = 0;
  #opensAt = 0;
  #halt?: Outcome;

  constructor(
    private readonly agenda: Agenda,
    private readonly onOutcome: (id: string, outcome: Outcome) => void = () => {},
  ) {
    for (const { id, folder, label, wave } of agenda.failed) this.#blame(id, label, { folder, wave, label });
  }

  next(now: number): NextStep {
    for (;;) {
      const run = this.#ready.at(-1);
      if (!run && this.#busy.size > 0) return { kind: "wait" };
      if (!run && this.#wave >= this.agenda.waves.length) return { kind: "done" };
      if (!run) this.#openNextWave();
      else if (this.#busy.size >= this.agenda.concurrency) return { kind: "wait" };
      else {
        const step = this.#consider(run, now);
        if (step) return step;
      }
    }
  }

  /** `statuses` are in the order of the run's stacks. */
  finish(run: AgendaRun, statuses: readonly Status[], now: number): void {
    const results = run.stacks.map((stack, index) => ({ stack, status: statuses[index] ?? "failed" }));
    const culprit = results.find(({ status }) => isFailure(status));
    for (const { stack, status } of results) {
      this.#settle(stack, { status });
      if (isFailure(status)) this.#holdBack(run, stack, labelOf(run, stack));
    }
    for (const { stack } of results.filter(({ status }) => status === "skipped"))
      this.#holdBack(run, stack, labelOf(run, culprit?.stack ?? stack));
    if (statuses.includes("upgraded")) this.#soakFrom(now);
    if (statuses.includes("rollback-failed"))
      this.halt({ status: "skipped", reason: `A rollback of ${run.project} failed, so nothing more is started.` });
    if (culprit) this.#spend(1);

    this.#busy.delete(run.workspace);
    this.#release(run);
  }

  approve(wave: string): void {
    this.#approved.add(wave);
  }

  /** Starts nothing more. The stacks that have not started get this outcome. */
  halt(outcome: Outcome): void {
    this.#halt ??= outcome;
  }

  /** Looks at the top of the ready runs, which stays there only if its wave is held. */
  #consider(run: AgendaRun, now: number): NextStep | undefined {
    const { deadline = Number.POSITIVE_INFINITY } = this.agenda;
    if (now >= deadline) this.halt(WINDOW_CLOSED);
    const stacks = run.stacks.filter((stack) => this.#admit(run, stack));
    const hold = stacks.length > 0 ? this.#hold(now) : undefined;
    if (hold) return hold;

    this.#ready.pop();
    if (stacks.length === 0) this.#release(run);
    else if (this.#busy.has(run.workspace)) addTo(this.#parked, run.workspace, run);
    else {
      this.#busy.add(run.workspace);
      return { kind: "start", run: { ...run, stacks } };
    }
    return undefined;
  }

  /** Settles a stack that cannot be run. */
  #admit(run: AgendaRun, stack: AgendaStack): boolean {
    if (this.outcomes.has(stack.id)) return false;
    const culprit = stack.references.map((id) => this.#culprits.get(id)).find(Boolean);
    const held = this.#heldProjects.get(run.folder);
    if (culprit) {
      this.#settle(stack, { status: "skipped", reason: `Its stack references are held back by ${culprit}.` });
      this.#holdBack(run, stack, culprit);
    } else if (held && held.wave < this.#wave) {
      const reason = `${held.label}, in an earlier wave of the same project, did not get through.`;
      this.#settle(stack, { status: "skipped", reason });
      this.#holdBack(run, stack, held.label);
    } else if (this.#halt) this.#settle(stack, this.#halt);
    return !this.outcomes.has(stack.id);
  }

  #hold(now: number): Hold | undefined {
    const { name = "", needsApproval } = this.agenda.waves[this.#wave] ?? {};
    if (now < this.#opensAt) return { kind: "soak", wave: name, until: this.#opensAt };
    if (needsApproval && !this.#approved.has(name))
      return { kind: "approval", wave: name, until: this.agenda.deadline };
    return undefined;
  }

  #openNextWave(): void {
    // A canary that could not be read has proved nothing.
    this.#spend(new Set(this.agenda.failed.filter(({ wave }) => wave === this.#wave).map(({ folder }) => folder)).size);
    this.#opensAt = this.#soakedAt;
    const { runs = [], upgradedAt } = this.agenda.waves[++this.#wave] ?? {};
    if (upgradedAt !== undefined) this.#soakFrom(upgradedAt);
    for (const run of runs) {
      this.#awaited.set(run.id, run.after.length);
      for (const id of run.after) addTo(this.#followers, id, run);
    }
    this.#ready = runs.filter(({ after }) => after.length === 0).reverse();
  }

  #soakFrom(time: number): void {
    const { soakMs = 0 } = this.agenda.waves[this.#wave] ?? {};
    if (soakMs > 0) this.#soakedAt = Math.max(this.#soakedAt, time + soakMs);
  }

  #spend(failures: number): void {
    this.#failures += failures;
    if (this.#failures > this.agenda.failureBudget)
      this.halt({ status: "skipped", reason: `The failure budget of ${this.agenda.failureBudget} is spent.` });
  }

  #release({ id, workspace }: AgendaRun): void {
    const parked = this.#parked.get(workspace)?.pop();
    if (parked) this.#ready.push(parked);
    for (const follower of this.#followers.get(id)?.toReversed() ?? []) {
      const awaited = (this.#awaited.get(follower.id) ?? 0) - 1;
      this.#awaited.set(follower.id, awaited);
      if (awaited === 0) this.#ready.push(follower);
    }
  }

  #settle({ id }: AgendaStack, outcome: Outcome): void {
    this.outcomes.set(id, outcome);
    this.onOutcome(id, outcome);
  }

  #holdBack(run: AgendaRun, stack: AgendaStack, culprit: string): void {
    this.#blame(stack.id, culprit, { folder: run.folder, wave: this.#wave, label: labelOf(run, stack) });
  }

  #blame(id: string, culprit: string, { folder, wave, label }: { folder: string; wave: number; label: string }): void {
    this.#culprits.set(id, culprit);
    if (wave < (this.#heldProjects.get(folder)?.wave ?? Number.POSITIVE_INFINITY))
      this.#heldProjects.set(folder, { wave, label });
  }
}

function labelOf({ project }: AgendaRun, { name }: AgendaStack): string {
  return nameStack({ project, name });
}
