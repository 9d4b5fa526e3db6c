import { join } from "node:path";
import type { Session } from "../actions/open-project.js";
import { asAtHome } from "../core/gate/copy-paths.js";
import type { EngineLog } from "../core/gate/engine-log.js";
import { containsSecret } from "../core/state/secrets.js";
import { stackOutputsOf } from "../core/state/state.js";
import type { Program } from "../project/program.js";
import type { InspectedStack } from "../pulumi/backend.js";
import { Engine } from "../pulumi/engine.js";
import type { Scratch } from "../system/scratch-folder.js";
import { copyOfConfig } from "./config-copy.js";

export async function newPlanFile(scratch: Scratch): Promise<string> {
  return join(await scratch.newFolder("plan"), "plan.json");
}

/** Previews the project, or a copy of it, against the real backend. */
export async function previewRealStack(
  session: Session,
  stack: InspectedStack,
  { project, site, inline }: Program,
  configText: string | undefined,
): Promise<EngineLog> {
  const configFile = await copyOfConfig(session, stack.configFile, configText);
  const planFile = containsSecret(stackOutputsOf(stack.state)) ? await newPlanFile(session.scratch) : undefined;
  const engine = new Engine(session.pulumi, { place: { cwd: project.folder }, name: stack.name, configFile });
  const { log } = await engine.preview({ program: inline, planFile });
  return site.copyRoot ? asAtHome(log, site.copyRoot) : log;
}
