import { basename } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import { compareRefresh } from "../../core/gate/compare-refresh.js";
import type { EngineError } from "../../core/gate/engine-errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import type { Attempt, MadeHop, Upgrade } from "../../core/gate/observations.js";
import { type ConfigAlongPath, configAlongPath } from "../../core/path/config-along-path.js";
import { type Hop, prepareHop } from "../../core/path/hops.js";
import { resourcesOn } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import type { Program, Versions } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { Events } from "../../system/event-sender.js";
import type { PreviewRequest, ScratchStack } from "./scratch-stack.js";

/** One stack's upgrade, and where it is rehearsed. */
export interface Rehearsing extends Omit<Upgrade, "hops"> {
  stack: ExportedStack;
  /** What the project's files ask for, before the upgrade. */
  declared: Versions;
  scratch: ScratchStack;
  events: Events;
}

export interface FailedHop extends Attempt {
  errors: EngineError[];
}

/**
 * Maps a state to the next one, or to a failure. Nothing else changes, so a hop can be tried again. With a program, the
 * refresh runs it.
 */
export function makeHop(
  rehearsing: Rehearsing,
  state: State,
  { hop, hops }: { hop: Hop; hops: readonly Hop[] },
  programAt: (hop: Hop) => Promise<Program | undefined>,
): Promise<MadeHop | FailedHop> {
  const { stack, scratch, events } = rehearsing;
  const { bump, version } = hop;
  const provider = bump.plugin.name;
  const label = `Hop to ${provider} ${version}`;

  return events.task<MadeHop | FailedHop>(
    { name: "hop", stack: stack.name, label, succeeded: ({ errors }) => !errors },
    async (progress) => {
      const patched = prepareHop(state, hop);
      if (patched.unreadable.length > 0)
        throw new UpgradeError("secrets", `The export of ${stack.name} holds values that are still encrypted.`);
      const refreshed = await scratch.refresh(patched.state, {
        provider,
        resources: resourcesOn(patched.state, provider, version),
        program: await programAt(hop),
        configText: patchedConfig(rehearsing, scratch.configText, hops).hops.get(hop)?.text,
        progress,
      });
      if (refreshed.errors) return { hop, patched, errors: refreshed.errors };
      return { hop, patched, state: refreshed.state, findings: compareRefresh(patched.state, refreshed.state) };
    },
  );
}

export function previewTarget(
  rehearsing: Rehearsing,
  state: State,
  hops: readonly Hop[],
  program: Program,
  onStep: PreviewRequest["onStep"],
): Promise<EngineLog> {
  const { stack, scratch, events } = rehearsing;
  const label = "Preview the program on the target";
  return events.task<EngineLog>(
    { name: "preview", stack: stack.name, label, succeeded: ({ errors }) => errors.length === 0 },
    () =>
      scratch.preview(state, program, { configText: patchedConfig(rehearsing, scratch.configText, hops).text, onStep }),
  );
}

/** `text` is the stack's config, as the real backend or the scratch one reads it. */
export function patchedConfig(rehearsing: Rehearsing, text: string | undefined, hops: readonly Hop[]): ConfigAlongPath {
  const file = { name: basename(rehearsing.stack.configFile), text, versions: rehearsing.declared };
  return configAlongPath(file, rehearsing, hops);
}
