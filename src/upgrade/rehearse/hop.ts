import type { Session } from "../../actions/open-project.js";
import { UpgradeError } from "../../core/errors.js";
import { compareRefresh } from "../../core/gate/compare-refresh.js";
import type { EngineError } from "../../core/gate/engine-errors.js";
import type { Attempt, MadeHop, Upgrade } from "../../core/gate/observations.js";
import type { UpgradeOptions } from "../../core/options.js";
import { patchConfig } from "../../core/patch/patch-config.js";
import { type Bump, type Hop, prepareHop } from "../../core/path/hops.js";
import type { Target } from "../../core/report.js";
import { resourcesOn } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { Copies } from "./copies.js";
import type { ScratchStack } from "./scratch-stack.js";

export interface FailedHop extends Attempt {
  errors: EngineError[];
}

/** Maps a state to the next one, or to a failure. Nothing else changes, so a hop can be tried again. */
export function makeHop(context: StackContext, state: State, hop: Hop): Promise<MadeHop | FailedHop> {
  const { session, stack, scratch } = context;
  const { bump, version } = hop;
  const provider = bump.plugin.name;
  const label = `Hop to ${provider} ${version}`;

  return session.task<MadeHop | FailedHop>(
    { name: "hop", stack: stack.name, label, succeeded: ({ errors }) => !errors },
    async (progress) => {
      const patched = prepareHop(state, hop);
      if (patched.unreadable.length > 0)
        throw new UpgradeError("secrets", `The export of ${stack.name} holds values that are still encrypted.`);
      const refreshed = await scratch.refresh(patched.state, {
        provider,
        resources: resourcesOn(patched.state, provider, version),
        program: await programFor(context, hop),
        configText: configAt(context, scratch.configText, hop),
        progress,
      });
      if (refreshed.errors) return { hop, patched, errors: refreshed.errors };
      return { hop, patched, state: refreshed.state, findings: compareRefresh(patched.state, refreshed.state) };
    },
  );
}

/** A config file's text with the patches that are due by a leg, or by the end. */
export function configAt({ bumps }: StackContext, text: string | undefined, hop?: Hop): string | undefined {
  const reached = hop ? bumps.slice(0, bumps.indexOf(hop.bump) + 1) : bumps;
  return reached.reduce((patched, bump) => {
    const version = bump === hop?.bump ? hop.version : bump.to;
    return (
      patched && patchConfig(patched, bump.rules.patches, { provider: bump.plugin.name, from: bump.from, version }).text
    );
  }, text);
}

async function programFor(
  { options, copies, targets, declared, bumps }: StackContext,
  { bump, version }: Hop,
): Promise<Program | undefined> {
  if (!options.runProgram) return undefined;
  const current = declared.get(bump.plugin.name) ?? bump.to;
  // A program that has been edited for the target need not run on anything earlier.
  if (current === bump.to && version !== bump.to) return undefined;
  const later = bumps.slice(bumps.indexOf(bump) + 1).map(({ plugin }) => plugin.name);
  return copies.installed(
    targets.map(({ provider, to }) => {
      if (provider === bump.plugin.name) return { provider, to: version };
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
  stack: ExportedStack;
  scratch: ScratchStack;
  bumps: readonly Bump[];
  /** False if the program refers to stacks that a scratch backend cannot hold. */
  canPreview: boolean;
  /** The preview is left to the real stack. */
  isInPlace: boolean;
}

/** What the gate needs to know of the hops so far. */
export function upgradeOf({ session, stack, bumps }: StackContext, hops: readonly MadeHop[]): Upgrade {
  return { start: stack.state, bumps, hops, redact: (text) => session.processes.redactor.redact(text) };
}
