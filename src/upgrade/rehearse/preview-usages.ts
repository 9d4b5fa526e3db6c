import { type EngineLog, readEngineLog } from "../../core/gate/engine-log.js";
import { usagesIn } from "../../core/gate/version-check.js";
import { withResources } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import { UnservedRequest } from "../../pulumi/scratch/cloud-server.js";
import type { Events } from "../../system/event-sender.js";
import type { ProgramUsages } from "../prepare/targets.js";
import type { RehearsalTools } from "./rehearsal-tools.js";
import { ScratchStack } from "./scratch-stack.js";

/**
 * Asks the program which version it wants for each resource, where no manifest tells. It is previewed against an empty
 * stack, because the real state may be just what its providers cannot read.
 */
export async function previewUsages(
  { backend, scratch, copies, events, redact }: RehearsalTools,
  stack: ExportedStack,
): Promise<ProgramUsages> {
  const copy = await copies.installed([]);
  const preview = await ScratchStack.use(backend, scratch, { stack, copy }, (on) =>
    previewEmpty(on, stack, copy, events),
  ).catch((error) => {
    if (!(error instanceof UnservedRequest)) throw error;
    return readEngineLog([], redact(error.message));
  });
  return { usages: usagesIn(preview).filter(({ version }) => version), error: preview.errors[0]?.message };
}

export function previewEmpty(
  scratch: ScratchStack,
  stack: ExportedStack,
  program: Program,
  events: Events,
): Promise<EngineLog> {
  const label = "Ask the program which versions it uses";
  return events.task({ name: "inspect", label }, () => scratch.preview(withResources(stack.state, []), program));
}
