import type { Session } from "../../actions/open-project.js";
import type { MadeHop, Upgrade } from "../../core/gate/observations.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { Move } from "../../core/path/hops.js";
import type { Target } from "../../core/report.js";
import type { InspectedStack } from "../../pulumi/backend.js";
import type { Copies } from "../rehearse/copies.js";
import type { ScratchStack } from "../rehearse/scratch-stack.js";

/** What the rehearsals of one run share. */
export interface RunContext {
  session: Session;
  options: UpgradeOptions;
  copies: Copies;
  targets: readonly Target[];
  /** The versions that the project's files ask for today. */
  declared: ReadonlyMap<string, string>;
}

/** All that one stack's rehearsal works with. */
export interface StackContext extends RunContext {
  stack: InspectedStack;
  scratch: ScratchStack;
  moves: readonly Move[];
  /** False if the program refers to stacks that a scratch backend cannot hold. */
  canPreview: boolean;
  /** The preview is left to the real stack. */
  isInPlace: boolean;
}

/** What the gate needs to know of the hops so far. */
export function upgradeOf({ session, stack, moves }: StackContext, hops: readonly MadeHop[]): Upgrade {
  return { start: stack.state, moves, hops, redact: (text) => session.processes.redactor.redact(text) };
}
