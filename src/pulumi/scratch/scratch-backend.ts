import type { SecretsProvider } from "../../core/state/state.js";
import type { Environment } from "../../system/processes.js";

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
  addStack(project: { name: string; main?: string; config?: unknown }, name: string): Promise<NewStack>;
  /** It never rejects. */
  close(): Promise<void>;
}
