import type { EngineError } from "../gate/engine-errors.js";
import type { EngineLog } from "../gate/engine-log.js";
import type { ListedSite } from "../rewrite/messages.js";
import type { SchemaChange } from "../rewrite/schema-change.js";
import type { Resource } from "../state/state.js";
import type { StoredEdit } from "./stored-edits.js";

/** The facts about one provider's blocked bump from which its advice is worked out. */
export interface Circumstances {
  provider: string;
  to: string;
  /** Absent if the target's schema could not be had. */
  change?: SchemaChange;
  /** The stack's resources as they were before the upgrade, by the URNs that they have after it. */
  deployed: ReadonlyMap<string, Resource>;
  preview?: EngineLog;
  /** Empty unless a refresh or the preview has failed. */
  errors: readonly EngineError[];
  /** The edits that the source needs, and those that the stack's config needs. */
  sites: readonly ListedSite[];
  settings: readonly StoredEdit[];
  /** As Pulumi.yaml names its runtime. */
  language: string;
}
