import type { Session } from "../../actions/open-project.js";
import { UpgradeError } from "../../core/errors.js";
import { compareRefresh } from "../../core/gate/compare-refresh.js";
import type { EngineError } from "../../core/gate/engine-errors.js";
import type { Attempt, MadeHop, Upgrade } from "../../core/gate/observations.js";
import type { UpgradeOptions } from "../../core/options.js";
import { patchConfig } from "../../core/patch/patch-config.js";
import { type Leg, type Move, prepareHop } from "../../core/path/hops.js";
import type { Target } from "../../core/report.js";
import { resourcesOn } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import type { InspectedStack } from "../../pulumi/backend.js";
import type { Copies } from "./copies.js";
import type { ScratchStack } from "./scratch-stack.js";

export interface FailedHop extends Attempt {
  errors: EngineError[];
}

/** Maps a state to the next one, or to a failure. Nothing else changes, so a hop can be tried again. */
export function hop(context: StackContext, state: State, leg: Leg): Promise<MadeHop | FailedHop> {
  const { session, stack, scratch } = context;
  const { move, version } = leg;
  const provider = move.plugin.name;
  const label = `Hop to ${provider} ${version}`;

  return session.task<MadeHop | FailedHop>(
    { name: "hop", stack: stack.name, label, succeeded: ({ errors }) => !errors },
    async (progress) => {
      const patched = prepareHop(state, leg);
      if (patched.unreadable.length > 0)
        throw new UpgradeError("secrets", `The export of ${stack.name} holds values that are still encrypted.`);
      const refreshed = await scratch.refresh(patched.state, {
        provider,
        resources: resourcesOn(patched.state, provider, version),
        program: await programFor(context, leg),
        configText: configAt(context, scratch.configText, leg),
        progress,
      });
      if (refreshed.errors) return { leg, patched, errors: refreshed.errors };
      return { leg, patched, state: refreshed.state, findings: compareRefresh(patched.state, refreshed.state) };
    },
  );
}

/** A config file's text with the patches that are due by a leg, or by the end. */
export function configAt({ moves }: StackContext, text: string | undefined, leg?: Leg): string | undefined {
  const reached = leg ? moves.slice(0, moves.indexOf(leg.move) + 1) : moves;
  return reached.reduce((patched, move) => {
    const version = move === leg?.move ? leg.version : move.to;
    return (
      patched && patchConfig(patched, move.rules.patches, { provider: move.plugin.name, from: move.from, version }).text
    );
  }, text);
}

async function programFor(
  { options, copies, targets, declared, moves }: StackContext,
  { move, version }: Leg,
): Promise<Program | undefined> {
  if (!options.runProgram) return undefined;
  const current = declared.get(move.plugin.name) ?? move.to;
  // A program that has been edited for the target need not run on anything earlier.
  if (current === move.to && version !== move.to) return undefined;
  const later = moves.slice(moves.indexOf(move) + 1).map(({ plugin }) => plugin.name);
  return copies.installed(
    targets.map(({ provider, to }) => {
      if (provider === move.plugin.name) return { provider, to: version };
      return { provider, to: later.includes(provider) ? (declared.get(provider) ?? to) : to };
    }),
  );
}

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
