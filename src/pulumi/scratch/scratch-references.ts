import type { Session } from "../../actions/open-project.js";
import { unlessInterrupted } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import {
  needsRealBackend,
  parseStackName,
  rootResource,
  stackReferencesIn,
} from "../../core/state/stack-references.js";
import { stackOutputsOf, withResources, withSecretsProvider } from "../../core/state/state.js";
import type { ExportedStack } from "../backend.js";
import { StackStore } from "../stack-store.js";
import type { ScratchBackend } from "./file-backend.js";
import type { ScratchSettings } from "./scratch-settings.js";

/** Puts the outputs of each stack that the program refers to on the scratch backend. */
export async function seedReferences(
  session: Session,
  real: ExportedStack,
  backend: ScratchBackend,
  { env, secretsProvider }: ScratchSettings,
): Promise<Notice[]> {
  const notices: Notice[] = [];
  const seeded = new Set([`${session.project.name}/${parseStackName(real.name).stack}`]);
  for (const reference of stackReferencesIn(real.state).filter((each) => !needsRealBackend(each))) {
    const { project = session.project.name, stack } = parseStackName(reference.name);
    if (seeded.has(`${project}/${stack}`)) continue;
    seeded.add(`${project}/${stack}`);
    const [{ folder }, outputs] = await session.all([
      backend.addStack({ name: project }, stack),
      outputsOf(session, reference.name),
    ]);
    if (!outputs) {
      const message = `Not checked: today's outputs of ${reference.name}, which could not be read. The rehearsal took those of this stack's last update.`;
      notices.push({ kind: "not-checked", message });
    }
    const state = withResources(real.state, [rootResource(project, stack, outputs ?? reference.outputs)]);
    await new StackStore(session.pulumi, { cwd: folder, env }, stack).import(
      withSecretsProvider(state, secretsProvider),
    );
  }
  return notices;
}

/** Today's outputs, which the confirming preview will see. `undefined` if the stack cannot be opened. */
async function outputsOf(session: Session, name: string): Promise<JsonObject | undefined> {
  const state = await session
    .store(name)
    .exportDecrypted()
    .catch(unlessInterrupted(() => undefined));
  return state && stackOutputsOf(state);
}
