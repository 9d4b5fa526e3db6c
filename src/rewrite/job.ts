// The messages between the tool and the child process that rewrites a program. The tool sends two lines of JSON: the job,
// and then the source of the target's SDK. The child answers with the result.

import type { ResourceNeeds } from "../core/rewrite/edit-uses.js";
import type { ListedSite } from "../core/rewrite/messages.js";
import type { Rewrite } from "../core/rules/plan.js";
import type { Schema } from "../core/state/schema.js";
import type { SourceEdit } from "../project/program.js";
import type { SourceText } from "../project/source-files.js";

export type SdkSource = { version: string } & ({ folder: string } | { schema: Schema });

export interface RewriteJob {
  folder: string;
  /** A file that the program imports is edited too, if it lies within this folder. */
  root: string;
  /** The name of the runtime in Pulumi.yaml. */
  language: string;
  provider: string;
  /** The name under which the program imports the SDK. */
  packageName: string;
  /** The program's tsconfig.json. */
  configFile?: string;
  old: SdkSource;
  rules: Rewrite[];
  needs?: ResourceNeeds;
  files: SourceText[];
}

export interface RewriteResult {
  edits: SourceEdit[];
  /** The sites that the edits fix, and those that they leave. The line numbers of both are from before the edits. */
  made: ListedSite[];
  remaining: ListedSite[];
  /** The paths of the files that were left alone. */
  generated: string[];
  unparsed: string[];
}
