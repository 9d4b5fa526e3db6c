import { basename } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import type { EngineError } from "../../core/gate/engine-errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { endOf } from "../../core/gate/hop-findings.js";
import type { Attempt, MadeHop, Upgrade } from "../../core/gate/observations.js";
import { type RefreshLimits, resourcesForHop, settleHop } from "../../core/gate/refresh-limits.js";
import { type ConfigAlongPath, configAlongPath } from "../../core/path/config-along-path.js";
import { type Hop, prepareHop } from "../../core/path/hops.js";
import type { State } from "../../core/state/state.js";
import type { Program, Versions } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { Events } from "../../system/event-sender.js";
import type { ScratchStack } from "./scratch-stack.js";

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

export interface HopRequest {
  hop: Hop;
  /** The whole path. */
  hops: readonly Hop[];
  /** The hops before this one. */
  made: readonly MadeHop[];
  limits: RefreshLimits;
  /** Set to have the refresh run the program. */
  programAt?: (hop: Hop) => Promise<Program | undefined>;
}

/** Maps a state to the next one, or to a failure. Nothing else changes, so a hop can be tried again. */
export function makeHop(rehearsing: Rehearsing, request: HopRequest): Promise<MadeHop | FailedHop> {
  const { start, stack, scratch, events } = rehearsing;
  const { hop, hops, made, limits, programAt } = request;
  const provider = hop.bump.plugin.name;
  const label = `Hop to ${provider} ${hop.version}`;

  return events.task<MadeHop | FailedHop>(
    { name: "hop", stack: stack.name, label, succeeded: ({ errors }) => !errors },
    async (progress) => {
      const patched = prepareHop(endOf({ start, hops: made }), hop);
      if (patched.unreadable.length > 0)
        throw new UpgradeError("secrets", `The export of ${stack.name} holds values that are still encrypted.`);
      const attempt = { hop, patched };
      const { state: read, errors } = await scratch.refresh(patched.state, {
        provider,
        resources: resourcesForHop(attempt, made, limits),
        program: await programAt?.(hop),
        configText: patchedConfig(rehearsing, scratch.configText, hops).hops.get(hop)?.text,
        progress,
      });
      return errors.length > 0
        ? { ...attempt, errors }
        : settleHop(attempt, read, { ...rehearsing, hops: made }, limits);
    },
  );
}

export function previewTarget(
  rehearsing: Rehearsing,
  state: State,
  hops: readonly Hop[],
  program: Program,
): Promise<EngineLog> {
  const { stack, scratch, events } = rehearsing;
  const label = "Preview the program on the target";
  return events.task<EngineLog>(
    { name: "preview", stack: stack.name, label, succeeded: ({ errors }) => errors.length === 0 },
    () => scratch.preview(state, program, { configText: patchedConfig(rehearsing, scratch.configText, hops).text }),
  );
}

/** `text` is the stack's config, as the real backend or the scratch one reads it. */
export function patchedConfig(rehearsing: Rehearsing, text: string | undefined, hops: readonly Hop[]): ConfigAlongPath {
  const file = { name: basename(rehearsing.stack.configFile), text, versions: rehearsing.declared };
  return configAlongPath(file, rehearsing, hops);
}
