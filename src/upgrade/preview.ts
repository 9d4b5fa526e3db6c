import { join } from "node:path";
import type { EngineLog } from "../core/gate/engine-log.js";
import { containsSecret } from "../core/state/secrets.js";
import { type State, stackOutputsOf } from "../core/state/state.js";
import type { Program } from "../project/program.js";
import { Engine, type EngineTarget } from "../pulumi/engine.js";
import { copyOfConfig } from "./config-copy.js";
import type { InspectedStack } from "./inspect.js";
import type { Session } from "./session.js";

/** Previews a program against a stack, real or scratch, that holds `state`. */
export async function previewProgram(
  session: Session,
  target: EngineTarget,
  program: Program,
  state: State,
): Promise<EngineLog> {
  const hasSecretOutputs = containsSecret(stackOutputsOf(state));
  const planFile = hasSecretOutputs ? join(await session.scratch.newFolder("plan"), "plan.json") : undefined;
  return new Engine(session.pulumi, target).preview({ program: program.inline, planFile });
}

export async function previewRealStack(
  session: Session,
  stack: InspectedStack,
  program: Program,
  configText: string | undefined,
): Promise<EngineLog> {
  const configFile = await copyOfConfig(session, stack.configFile, configText);
  return previewProgram(
    session,
    { place: { cwd: program.project.folder }, name: stack.name, configFile },
    program,
    stack.state,
  );
}
