import type { Status } from "../core/report.js";
import type { Agenda, AgendaRun, Outcome } from "./agenda/agenda.js";
import { Dispatcher, type Hold } from "./execution/dispatcher.js";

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

export function heldBy(hold: Hold): Required<Outcome> {
  if (hold.kind === "soak") {
    const until = new Date(hold.until).toISOString();
    return {
      status: "skipped",
      reason: `The wave ${hold.wave} waits for a soak that ends at ${until}.`,
      postponed: true,
    };
  }
  const reason = `The wave ${hold.wave} needs \`upgrade-stack fleet approve ${hold.wave}\`.`;
  return { status: "awaiting-approval", reason, postponed: true };
}
