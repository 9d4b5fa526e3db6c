import { basename } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import type { EngineError } from "../../core/gate/engine-errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { endOf } from "../../core/gate/hop-findings.js";
import type { Attempt, MadeHop, Refreshed, Upgrade } from "../../core/gate/observations.js";
import { type RefreshLimits, resourcesForHop, settleHop } from "../../core/gate/refresh-limits.js";
import { type ConfigAlongPath, configAlongPath } from "../../core/path/config-along-path.js";
import { type Hop, prepareHop } from "../../core/path/hops.js";
import { settingsTranslation } from "../../core/path/translate-settings.js";
import type { State } from "../../core/state/state.js";
import { sha256 } from "../../core/text.js";
import type { Program, Versions } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { Events } from "../../system/event-sender.js";
import type { StackMemory } from "./rehearsal-tools.js";
import type { ScratchStack } from "./scratch-stack.js";

/** One stack's upgrade, and where it is rehearsed. */
export interface Rehearsing extends Omit<Upgrade, "hops"> {
  stack: ExportedStack;
  /** What the project's files ask for, before the upgrade. */
  declared: Versions;
  scratch: ScratchStack;
  events: Events;
  memory: StackMemory;
  /** For the previews on the target. */
  skipTypeCheck?: boolean;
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
export async function makeHop(rehearsing: Rehearsing, request: HopRequest): Promise<MadeHop | FailedHop> {
  const { start, stack } = rehearsing;
  const { hop, made, limits } = request;
  const patched = prepareHop(endOf({ start, hops: made }), hop);
  if (patched.unreadable.length > 0) {
    throw new UpgradeError("secrets", `The export of ${stack.name} holds values that are still encrypted.`);
  }
  const attempt = { hop, patched };
  const { state: read, errors } = await refresh(rehearsing, attempt, request);
  if (errors.length > 0) return { ...attempt, errors };
  return settleHop(attempt, read, { ...rehearsing, hops: made }, limits);
}

/** A refresh that does not run the program is the same whatever the source, so a later rehearsal takes it from memory. */
async function refresh(rehearsing: Rehearsing, attempt: Attempt, request: HopRequest): Promise<Refreshed> {
  const { stack, scratch, events, memory } = rehearsing;
  const { hop, hops, made, limits, programAt } = request;
  const { state } = attempt.patched;
  const resources = resourcesForHop(attempt, made, limits);
  const configAtHop = (text: string | undefined): string | undefined =>
    patchedConfig(rehearsing, text, hops).hops.get(hop)?.text;
  const key = sha256(JSON.stringify([state, resources.map(({ urn }) => urn), configAtHop(stack.configText)]));
  const remembered = programAt ? undefined : memory.refreshes.get(key);
  if (remembered) return remembered;

  const succeeded = ({ errors }: Refreshed): boolean => errors.length === 0;
  const refreshed = await events.task<Refreshed>(
    { name: "hop", stack: stack.name, label: labelOf(hop), succeeded },
    async (progress) => {
      const program = await programAt?.(hop);
      const configText = configAtHop(scratch.configText);
      const provider = hop.bump.plugin.name;
      const translate = settingsTranslation(hop.bump, hops, rehearsing.declared);
      return scratch.refresh(state, { provider, resources, translate, program, configText, progress });
    },
  );
  memory.refreshes.set(key, refreshed);
  return refreshed;
}

function labelOf({ bump, version, repeats }: Hop): string {
  const release = `${bump.plugin.name} ${version}`;
  if (repeats === "respelling") return `Respell values for ${release}, and read them again`;
  return repeats ? `Refresh on ${release} again, as each update will` : `Hop to ${release}`;
}

export function previewTarget(
  rehearsing: Rehearsing,
  state: State,
  hops: readonly Hop[],
  program: Program,
  only?: readonly string[],
): Promise<EngineLog> {
  const { stack, scratch, events, skipTypeCheck } = rehearsing;
  const label = only ? "Preview the other resources on the target" : "Preview the program on the target";
  const configText = patchedConfig(rehearsing, scratch.configText, hops).text;
  return events.task<EngineLog>(
    { name: "preview", stack: stack.name, label, succeeded: ({ errors }) => errors.length === 0 },
    () => scratch.preview(state, program, { configText, only, skipTypeCheck }),
  );
}

/** `text` is the stack's config, as the real backend or the scratch one reads it. */
export function patchedConfig(rehearsing: Rehearsing, text: string | undefined, hops: readonly Hop[]): ConfigAlongPath {
  const file = { name: basename(rehearsing.stack.configFile), text, versions: rehearsing.declared };
  return configAlongPath(file, rehearsing, hops);
}
