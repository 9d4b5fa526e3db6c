import { unlessInterrupted } from "../../core/errors.js";
import type { Notice } from "../../core/report.js";
import { parseStackName, rootResource, stackReferencesIn } from "../../core/state/stack-references.js";
import { type SecretsProvider, stackOutputsOf, withResources, withSecretsProvider } from "../../core/state/state.js";
import type { Environment } from "../../system/processes.js";
import type { Backend, ExportedStack } from "../backend.js";
import { StackStore } from "../stack-store.js";

export interface NewStack {
  name: string;
  /** Holds just enough of a project to work on the stack. */
  folder: string;
  /** Opens with the backend's one-time passphrase. */
  secretsProvider: SecretsProvider & { state: { salt: string } };
}

/** Where a rehearsal keeps its states, in place of the real backend. */
export interface ScratchBackend {
  /** For the project file of whatever runs against it. */
  readonly url: string;
  /** For the CLI. */
  readonly env: Partial<Environment>;
  readonly passphrase: string;
  /** Whether a stack can be added under the name that a program refers to it by. */
  canHold(name: string): boolean;
  addStack(project: { name: string; main?: string; config?: unknown }, name: string): Promise<NewStack>;
  /** It never rejects. */
  close(): Promise<void>;
}

/** Puts the outputs of each stack that the program refers to on the scratch backend. */
export async function addReferencedStacks(
  real: Backend,
  { name, state }: ExportedStack,
  backend: ScratchBackend,
  { env, secretsProvider }: { env: Partial<Environment>; secretsProvider: SecretsProvider },
): Promise<Notice[]> {
  const notices: Notice[] = [];
  const added = new Set([`${real.project.name}/${parseStackName(name).stack}`]);
  for (const reference of stackReferencesIn(state).filter((each) => backend.canHold(each.name))) {
    const { project = real.project.name, stack } = parseStackName(reference.name);
    if (added.has(`${project}/${stack}`)) continue;
    added.add(`${project}/${stack}`);
    // Today's outputs are the ones that the confirming preview will see.
    const [{ folder }, outputs] = await real.pulumi.processes.all([
      backend.addStack({ name: project }, stack),
      real
        .stack(reference.name)
        .exportDecrypted()
        .then(
          stackOutputsOf,
          unlessInterrupted(() => undefined),
        ),
    ]);
    if (!outputs) {
      const message = `Not checked: today's outputs of ${reference.name}, which could not be read. The rehearsal took those of this stack's last update.`;
      notices.push({ kind: "not-checked", message });
    }
    const onlyOutputs = withResources(state, [rootResource(project, stack, outputs ?? reference.outputs)]);
    await new StackStore(real.pulumi, { cwd: folder, env }, stack).import(
      withSecretsProvider(onlyOutputs, secretsProvider),
    );
  }
  return notices;
}
