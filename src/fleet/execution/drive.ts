import type { Status } from "../../core/report.js";
import type { Agenda, AgendaRun, Hold, StackOutcome } from "../agenda/agenda.js";
import { Dispatcher } from "./dispatcher.js";

/** The operations that differ between a pass in this process and a pass on Temporal. */
export interface Runner {
  now(): number;
  /** The status of each of the run's stacks, in their order. It never rejects. */
  execute(run: AgendaRun): Promise<Status[]>;
  /** True once the soak is over or the wave is approved. False ends the pass here. */
  waitOut(hold: Hold): Promise<boolean>;
  isStopped(): boolean;
  onOutcome?(id: string, outcome: StackOutcome): void;
}

const STOPPED: StackOutcome = { status: "skipped", reason: "The rollout was stopped.", postponed: true };

/** Works through an agenda, and gives each of its stacks an outcome. */
export async function drive(agenda: Agenda, runner: Runner): Promise<ReadonlyMap<string, StackOutcome>> {
  // Proposals come first, so that they wait for no soak and no approval.
  const proposing = { name: "proposals", soakMs: 0, needsApproval: false, runs: agenda.proposals ?? [] };
  const proposed = await driveWaves({ ...agenda, waves: [proposing], writesNoState: true }, runner);
  return new Map([...proposed, ...(await driveWaves(agenda, runner))]);
}

async function driveWaves(agenda: Agenda, runner: Runner): Promise<ReadonlyMap<string, StackOutcome>> {
  const dispatcher = new Dispatcher(agenda, runner.onOutcome);
  const { deadline = Number.POSITIVE_INFINITY } = agenda;
  const running = new Set<Promise<void>>();
  const start = (run: AgendaRun): void => {
    const work = runner.execute(run).then((statuses) => {
      running.delete(work);
      dispatcher.finish(run, statuses, runner.now());
    });
    running.add(work);
  };

  for (;;) {
    if (runner.isStopped()) dispatcher.halt(STOPPED);
    const step = dispatcher.next(runner.now());
    switch (step.kind) {
      case "done":
        return dispatcher.outcomes;
      case "wait":
        await Promise.race(running);
        break;
      case "start":
        start(step.run);
        break;
      case "approval":
        if (await runner.waitOut(step)) dispatcher.approve(step.wave);
        else dispatcher.halt({ status: "awaiting-approval", hold: step, postponed: true });
        break;
      case "soak": {
        // A soak that outlasts the maintenance window is left to a later pass.
        const isOver = step.until < deadline && (await runner.waitOut(step));
        if (!isOver) dispatcher.halt({ status: "skipped", hold: step, postponed: true });
        break;
      }
    }
  }
}
