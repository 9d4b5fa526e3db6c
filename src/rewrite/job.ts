// What the tool and the process that rewrites a program say to each other, as lines of JSON: the job, then
// the source of the target's SDK, and in answer the result.
import type { RemainingSite } from "../core/report.js";
import type { Rewrite } from "../core/rules/plan.js";
import type { Schema } from "../core/state/schema.js";
import type { SourceEdit } from "../project/program.js";

export type SdkSource = { version: string } & ({ folder: string } | { schema: Schema });

export interface SourceText {
  /** Relative to the project's folder. */
  path: string;
  text: string;
}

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
  files: SourceText[];
}

export interface RewriteResult {
  edits: SourceEdit[];
  /** With the lines that they are on before the edits. */
  remaining: RemainingSite[];
  /** The paths of the files that were left alone. */
  generated: string[];
  unparsed: string[];
}
