import type { Failure } from "./errors.js";
import type { Json } from "./json.js";

/** The gravest status comes first. A report on several stacks has the gravest status among them. */
export const STATUSES = [
  "rollback-failed",
  "failed",
  "rolled-back",
  "blocked",
  "inconclusive",
  "skipped",
  "awaiting-approval",
  "proposed",
  "upgraded",
  "rehearsed",
  "up-to-date",
] as const;

export type Status = (typeof STATUSES)[number];

export function isSuccess(status: Status): boolean {
  return status === "upgraded" || status === "rehearsed" || status === "up-to-date";
}

export function isFailure(status: Status): boolean {
  return !isSuccess(status) && status !== "skipped" && status !== "awaiting-approval" && status !== "proposed";
}

export function gravestFirst(a: { status: Status }, b: { status: Status }): number {
  return STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);
}

export function gravest(statuses: readonly Status[]): Status {
  return STATUSES.find((status) => statuses.includes(status)) ?? "up-to-date";
}

export interface Target {
  provider: string;
  to: string;
}

/** Names the targets, as in `aws 7.0.0 and eks 4.0.0`. */
export function nameTargets(targets: readonly Target[], separator = " and "): string {
  return targets.map(({ provider, to }) => `${provider} ${to}`).join(separator);
}

/** One value that a patch changed. A secret reads `[secret]`. `before` or `after` is missing if the value was absent. */
export interface Edit {
  path: string;
  before?: Json;
  after?: Json;
}

export interface AppliedPatch {
  id: string;
  urn: string;
  reason: string;
  edits: Edit[];
}

export interface HopReport {
  provider: string;
  from: string;
  version: string;
  reason: string;
  patches: AppliedPatch[];
}

/** The changes that an allowance can accept. */
export const CHANGE_KINDS = [
  "create",
  "update",
  "replace",
  "delete",
  "output",
  "option",
  "change-dropped",
  "hidden",
  "id-change",
  "output-lost",
] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** A property's value now, and after the next `up`. A value that only that `up` can tell reads `[unknown]`. */
export interface ValueChange extends Edit {
  /** The provider computes it, so a program cannot set it. */
  output?: boolean;
}

export interface Change {
  kind: ChangeKind;
  urn: string;
  paths: string[];
  values?: ValueChange[];
}

export interface PendingChange extends Change {
  /** Says why the change does not block: it was there before the upgrade, it is accepted drift, or a rule allows it. */
  because: "baseline" | "drift" | "allowance";
  allowance?: string;
}

/** An allowance that has accepted something. */
export interface UsedAllowance {
  id: string;
  reason: string;
  changes: Change[];
}

export type AnomalyKind =
  | ChangeKind
  | "drift"
  | "error"
  | "vanished"
  | "secret-exposed"
  | "stale-version"
  | "blocked-release"
  | "removed-type"
  | "schema-mismatch"
  | "source-edit"
  | "encrypted";

/**
 * Says where an anomaly comes from: the `program` or the stack's `config` does not suit the target, the target cannot read
 * the `state`, the `release` behaves differently, the `cloud` was changed outside Pulumi, a `policy` pack refuses the
 * result, or it is `unknown`.
 */
export type Cause = "program" | "config" | "state" | "release" | "cloud" | "policy" | "unknown";

/** The narrowest rule that accepts an anomaly, in the form of a plan's `allowances`. */
export interface SuggestedAllowance {
  at: string;
  urn: string;
  operation: ChangeKind;
  paths: string[];
  /** The values that were seen. The rule accepts no others. */
  values?: Edit[];
}

/** One rule for a plan. It has a `type` in place of a `urn` if several resources of that type show the same change. */
export interface NewAllowance extends Omit<SuggestedAllowance, "urn"> {
  provider: string;
  urn?: string;
  type?: string;
}

/** The result of a search among a provider's releases. */
export interface Bisection {
  provider: string;
  /** The earliest release that was seen to bring the anomalies. */
  brings: string;
  /** The latest release from `brings` on that was seen to have them too. */
  lastSeen: string;
  /** The nearest earlier release with a clean rehearsal, if one was found. */
  before?: string;
  /** The nearest later release with a clean rehearsal, if one was found. */
  after?: string;
  /** The release just before `brings` was seen not to have the anomalies. */
  exact: boolean;
  tried: string[];
}

export interface Anomaly {
  kind: AnomalyKind;
  cause: Cause;
  /** The anomaly comes with the refresh, so a bump without one would not show it yet. */
  refreshOnly?: boolean;
  urn?: string;
  paths: string[];
  values?: ValueChange[];
  provider?: string;
  /** The URN of the resource whose change causes this one. It is the anomaly's own URN if the cause is its replacement. */
  follows?: string;
  /** The version of the hop at which it was seen. */
  hop?: string;
  message: string;
  hint: string;
  allowance?: SuggestedAllowance;
}

export type NoticeKind =
  | "not-checked"
  | "not-refreshed"
  | "kept"
  | "recorded"
  | "baseline"
  | "no-baseline"
  | "path"
  | "provider"
  | "import"
  | "version"
  | "output-removed"
  | "discarded"
  | "repair"
  | "bisect"
  | "allowed"
  | "source-edit"
  | "deprecated"
  | "advisory"
  | "newer-release"
  | "held-back"
  | "rewrite"
  | "left-behind"
  | "proposal"
  | "project"
  | "recovery";

export interface Notice {
  kind: NoticeKind;
  message: string;
  urn?: string;
  /** The stack that a `left-behind` notice is about, if it is one only. */
  stack?: string;
}

export interface Advisory {
  id: string;
  provider: string;
  reason: string;
  source?: string;
}

export interface StackReport {
  project: string;
  name: string;
  /** `org/project/stack`, for a stack in Pulumi Cloud. */
  fullName?: string;
  status: Status;
  /** Explains the status, where that is not plain by itself. */
  reason?: string;
  hops: HopReport[];
  anomalies: Anomaly[];
  pendingChanges: PendingChange[];
  /** Absent if none was used. */
  allowances?: UsedAllowance[];
  notices: Notice[];
  advisories: Advisory[];
  /** Present if `--bisect` has searched. */
  bisection?: Bisection;
}

/** A place in the source that needs an edit. */
export interface SourceSite {
  /** Relative to the project's folder. */
  file: string;
  /** In the file as it is on disk when the command ends. */
  line: number;
  reason: string;
  /** Says what to write. */
  advice: string;
}

export interface RewriteReport {
  /** A unified diff of the edits that were made, or would be. */
  diff: string;
  /** The sites that those edits fix, with the line numbers from before the edits. */
  made: SourceSite[];
  /** The sites that need an edit by hand. */
  remaining: SourceSite[];
  /** Set only by the `rewrite` command, which writes the edits even if sites remain. */
  written?: boolean;
  /** Set only by the `rewrite` command: how many source files it has read. */
  filesRead?: number;
  /** Set only if that command has covered a folder of projects and libraries: their folders. */
  projects?: string[];
}

/** A branch of the remote with a project's edits, and its pull request. */
export interface Proposal {
  branch: string;
  /** The branch is left alone if it is `edited-by-hand`, or if someone has `declined` these versions by closing it. */
  outcome: "created" | "updated" | "unchanged" | "edited-by-hand" | "declined";
  url?: string;
  /** Why the pull request could not be opened or updated. */
  forgeFailure?: string;
}

export interface Report {
  formatVersion: 1;
  status: Status;
  targets: Target[];
  stacks: StackReport[];
  /** The notices that concern the project, and not one stack. */
  notices: Notice[];
  /** The files that the run changed, or that a real run would, relative to the project's folder. */
  files: string[];
  /** Present if the source was to be rewritten. */
  rewrite?: RewriteReport;
  /** Present once a backup has been saved. */
  run?: { id: string; directory: string };
  /** Present once a run is undone. Anything that could not be compared has a `not-checked` notice. */
  restored?: {
    /** Describes each thing that is not as the run found it. */
    differences: string[];
    /** The stacks that lack another writer's update, which an import overwrote. */
    overwritten: string[];
  };
  /** The commit that was asked for, or why git refused it. The upgrade stands either way. */
  gitCommit?: { id: string; error?: undefined } | { id?: undefined; error: Failure };
  /** Present if the status is `proposed`. */
  proposal?: Proposal;
  error?: Failure;
}

/** A command calls this with its report so far. If the command then throws, the failure is added to that report. */
export type Reached = (report: Report) => void;

/** Names a stack with its project, as in `web/dev`. A name that has its organization too stays as it is. */
export function nameStack({ project, name }: Pick<StackReport, "project" | "name">): string {
  return name.split("/").length === 3 ? name : `${project}/${name}`;
}

const GENERATED_SDK = /^(?:.*?\/)?sdks\/[^/]+\//;

export function isGenerated(path: string): boolean {
  return GENERATED_SDK.test(path);
}

/** Names files for a message. A generated SDK has hundreds, so its folder is named in their place. */
export function nameFiles(paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => GENERATED_SDK.exec(path)?.[0] ?? path))];
}

export function stackReport(
  project: string,
  name: string,
  status: Status,
  rest: Partial<StackReport> = {},
): StackReport {
  return { project, name, status, hops: [], anomalies: [], pendingChanges: [], notices: [], advisories: [], ...rest };
}

export function reportOf(stacks: StackReport[], rest: Partial<Report> = {}): Report {
  const statuses = stacks.map((stack) => stack.status);
  if (rest.error) statuses.push("failed");
  return { formatVersion: 1, status: gravest(statuses), targets: [], stacks, notices: [], files: [], ...rest };
}
