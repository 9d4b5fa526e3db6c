import type { Expectations } from "../core/gate/judge.js";
import type { Target } from "../core/report.js";
import type { State } from "../core/state/state.js";
import type { InspectedStack } from "../pulumi/backend.js";
import type { FileRecord } from "./record.js";

/** All that a real run is to write. */
export interface Changeset {
  targets: readonly Target[];
  stackChanges: readonly StackChange[];
  files: readonly FileChange[];
}

/** What a commit would write for one stack, and what its confirming preview may show. */
export interface StackChange {
  stack: InspectedStack;
  /** Absent if the state is on the target already. */
  state?: State;
  configText: string | undefined;
  expectations: Expectations;
}

export type FileChange = Pick<FileRecord, "path" | "role" | "before" | "intended">;
