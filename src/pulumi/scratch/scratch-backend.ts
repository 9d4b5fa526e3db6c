import type { SecretsProvider } from "../../core/state/state.js";
import type { Environment } from "../../system/processes.js";

export interface NewStack {
  name: string;
  /** A folder with a stub project, in which commands can be run on the stack. */
  folder: string;
  /** Its key is the backend's one-time passphrase. */
  secretsProvider: SecretsProvider & { state: { salt: string } };
}

/** Where a rehearsal keeps its states, in place of the real backend. */
export interface ScratchBackend {
  /** The `backend.url` for the Pulumi.yaml of any project that is to use this backend. */
  readonly url: string;
  /** The variables that the CLI needs for this backend. */
  readonly env: Partial<Environment>;
  readonly passphrase: string;
  addStack(project: { name: string; main?: string; config?: unknown }, name: string): Promise<NewStack>;
  /** Removes the backend's states, and never rejects. */
  close(): Promise<void>;
}
