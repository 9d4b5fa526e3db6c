// What the tool and the process that rewrites a program say to each other, as lines of JSON: the job, then
// the source of the target's SDK, and in answer the result.

import type { ResourceNeeds } from "../core/rewrite/edit-uses.js";
import type { ListedSite } from "../core/rewrite/messages.js";
import type { Rewrite } from "../core/rules/plan.js";
import type { Schema } from "../core/state/schema.js";
import type { SourceEdit } from "../project/program.js";
import type { SourceText } from "../project/source-files.js";

export type SdkSource = { version: string } & ({ folder: string } | { schema: Schema });

export interface RewriteJob {
  folder: string;
  /** Files that the program imports from within this folder are its own too. */
  root: string;
  /** As Pulumi.yaml names its runtime. */
  language: string;
  provider: string;
  /** As the program imports it. */
  packageName: string;
  configFile?: string;
  old: SdkSource;
  rules: Rewrite[];
  needs?: ResourceNeeds;
  files: SourceText[];
}

export interface RewriteResult {
  edits: SourceEdit[];
  /** The sites that the edits see to, and those that they leave. Both have the lines that they are on before the edits. */
  made: ListedSite[];
  remaining: ListedSite[];
  /** The paths of the files that were left alone. */
  generated: string[];
  unparsed: string[];
}
