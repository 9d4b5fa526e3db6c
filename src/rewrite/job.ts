// The messages between the tool and the child process that rewrites a program. The tool sends two lines of JSON: the job,
// and then the source of the target's SDK. The child answers with the result.

import type { ResourceNeeds } from "../core/rewrite/edit-uses.js";
import type { ListedSite } from "../core/rewrite/messages.js";
import type { AdvisoryRule, Rewrite } from "../core/rules/plan.js";
import type { Schema } from "../core/state/schema.js";
import type { SourceEdit } from "../project/program.js";
import type { SourceText } from "../project/source-files.js";

/** `nearest` is the release that is read in place of `version`, if the registry does not have that. */
export type SdkSource = { version: string; nearest?: string } & ({ folder: string } | { schema: Schema });

export interface RewriteJob {
  folder: string;
  /** A file that the program imports is edited too, if it lies within this folder. */
  root: string;
  /** The packages within this folder are read from their source. By default it is `root`. */
  repository?: string;
  /** The name of the runtime in Pulumi.yaml. */
  language: string;
  provider: string;
  /** The name under which the program imports the SDK. */
  packageName: string;
  /** The program's tsconfig.json. */
  configFile?: string;
  old: SdkSource;
  rules: Rewrite[];
  advisories?: AdvisoryRule[];
  needs?: ResourceNeeds;
  files: SourceText[];
  /** The files outside the project that a Python program imports. */
  imported?: SourceText[];
  /** Only the `rewrite` command gives these. It also gets the `Remarks` in the result. */
  stackConfigs?: SourceText[];
}

export interface ListedPlace {
  file: string;
  line: number;
}

/** What only the `rewrite` command reports, since it has no preview. */
export interface Remarks {
  untraced: ListedSite[];
  modulesAsValues: ListedPlace[];
  advised: ListedSite[];
  /** For each use of a type that is deprecated in the target, that type's name. */
  deprecatedTypes: string[];
}

export interface RewriteResult extends Remarks {
  edits: SourceEdit[];
  /** The sites that the edits fix, and those that they leave. The line numbers of both are from before the edits. */
  made: ListedSite[];
  remaining: ListedSite[];
  /** The paths of the files that were left alone. */
  generated: string[];
  unparsed: string[];
  /** The paths of all the files that were read. */
  read: string[];
  /** The imports of a TypeScript program whose source is not in the repository, and which may make resources. */
  unfollowed: string[];
  /** The sites in `stackConfigs`. */
  inConfig: ListedSite[];
}
