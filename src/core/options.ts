import type { Listener } from "./events.js";
import type { NewAllowance, Report, Target } from "./report.js";

export interface RunOptions {
  /** Plan files or folders, which add rules or override them by id. */
  plans?: readonly string[];
  /** Where backups and journals are kept. By default, `.upgrade-stack` beside Pulumi.yaml. */
  runsDir?: string;
  /** The stack's config file, if it is not the usual one. */
  configFile?: string;
  /** How long any one Pulumi or package manager command may take. By default, an hour. */
  timeoutSeconds?: number;
  /** Files and folders that are left out of the rehearsal's copy of the project. */
  copyExclude?: readonly string[];
  /** Files and folders that are added to the copy: ones outside the repository, or within an excluded folder. */
  copyInclude?: readonly string[];
  /** A larger copy is refused. By default, 5 GB. */
  copyLimitBytes?: number;
  /** Aborting stops the work and restores whatever was changed. */
  signal?: AbortSignal;
  onEvent?: Listener;
}

export interface ProjectOptions extends RunOptions {
  /** The project's folder, or one within it. Other relative paths start here. */
  cwd?: string;
  /** Added to this process's variables, for every command. */
  env?: Readonly<Record<string, string>>;
  /** By default, the selected stack. */
  stacks?: readonly string[];
  allStacks?: boolean;
}

export interface TargetRequest {
  provider: string;
  /** `8.3.1`, `8`, `8.x` or `latest`. By default, the version that the program is on. */
  to?: string;
}

export interface PathOptions {
  /** By default, every provider that the program is ahead of the state on. */
  targets?: readonly TargetRequest[];
  /** The version that wrote a state which records none, as `6.67.1` or `gcp@6.67.1`. */
  from?: readonly string[];
  /** More versions for the path to go through, as `7.2.1` or `gcp@7.2.1`. */
  via?: readonly string[];
  /** Permits an earlier release, of the same major or an earlier one. */
  allowDowngrade?: boolean;
  /** URNs to drop from the state. The cloud resources are left alone. */
  forget?: readonly string[];
}

export interface UpgradeOptions extends RunOptions, PathOptions {
  dryRun?: boolean;
  /** A git ref whose program is the baseline. */
  baseline?: string;
  /** The id of the run that moved the manifest. The files that it saved are the baseline, unless they have been edited since. */
  baselineRun?: string;
  /** How many of the project's stacks are rehearsed, imported or confirmed at once. By default, one. */
  concurrency?: number;
  acceptDrift?: boolean;
  /** Edits the program's source for the targets too, as part of the run. */
  rewrite?: boolean;
  /** Runs the program in each hop, for providers that get their settings from it. */
  runProgram?: boolean;
  /** For stacks whose preview cannot be rehearsed: commit, and let the confirming preview decide. */
  previewInPlace?: boolean;
  /** False turns off repairs from the schema, respelling, and the search for another version to go through. */
  repair?: boolean;
  /** If the upgrade is blocked, rehearses other releases, to find the first one with the anomalies and a later, clean one. */
  bisect?: boolean;
  /** Writes allowances for this run's changes to upgrade-stack.yaml, with this text as their reason. */
  allow?: string;
  /**
   * Asked once for each allowance that accepts a replace or a delete, and once for all the others together. By default,
   * the answer is no for a replace or a delete, and yes for the others.
   */
  approveAllowances?: (allowances: NewAllowance[], blocked: Report) => boolean | Promise<boolean>;
  /** A file to which the stops, repairs and bad releases that were found are written, as a plan. */
  learn?: string;
  /** Commits the files that a confirmed upgrade has changed, and no others. A dry run ignores it. */
  gitCommit?: boolean;
  /** Asked after a clean rehearsal, before anything is written. By default, yes. */
  approve?: (rehearsal: Report) => boolean | Promise<boolean>;
}

/** A run, as `history` lists it. */
export interface RunSummary {
  id: string;
  outcome: "unfinished" | "upgraded" | "rolled-back" | "abandoned";
  startedAt: string;
  finishedAt?: string;
  targets: Target[];
  /** `from` has the version that each provider started on. */
  stacks: { name: string; from: Record<string, string> }[];
  directory: string;
}

export interface RollbackOptions extends ProjectOptions {
  /** By default, the unfinished run, or else the latest upgrade. */
  run?: string;
  /** Closes an unfinished run and restores nothing. */
  abandon?: boolean;
  /** Makes every check and says what would be restored, but writes nothing. */
  dryRun?: boolean;
  /** How many stacks are restored at once. By default, 1. */
  concurrency?: number;
  /** Asked before anything is written. By default, yes. */
  approve?: (run: RunSummary) => boolean | Promise<boolean>;
}
