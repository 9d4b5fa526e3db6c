import type { StackCommands } from "../commands.js";
import type { Patched } from "../patch/apply-patches.js";
import type { Bump, Hop } from "../path/hops.js";
import type { SourceSite } from "../report.js";
import type { Schema } from "../state/schema.js";
import type { State } from "../state/state.js";
import type { Masking } from "./changes.js";
import type { RefreshFindings } from "./compare-refresh.js";
import type { CopyEffects } from "./copy-effects.js";
import type { EngineError } from "./engine-errors.js";
import type { EngineLog } from "./engine-log.js";

/** A hop whose patches have been applied, and whose refresh may or may not have succeeded. */
export interface Attempt {
  hop: Hop;
  /** The state as the provider was given it. */
  patched: Patched;
}

/** A hop whose refresh has succeeded. */
export interface MadeHop extends Attempt {
  /** The state as the refresh left it, before any irreplaceable value was put back. */
  read: State;
  state: State;
  findings: RefreshFindings;
  errors?: undefined;
}

/** The facts about a stack's upgrade that the gate has without asking a question. */
export interface Upgrade extends Masking {
  /** The state before the first hop. */
  start: State;
  bumps: readonly Bump[];
  hops: readonly MadeHop[];
  /** The commit that the user has named with `--baseline`. */
  baselineRef?: string;
  commands: StackCommands;
}

export interface UpgradeToJudge extends Upgrade {
  /** The user has passed `--accept-drift`. */
  acceptDrift: boolean;
}

/**
 * The result of a refresh. A resource that could not be read keeps its old record, and one that was not found is gone.
 */
export interface Refreshed {
  state: State;
  errors: EngineError[];
}

/** The result of running Pulumi or, in `missing`, the reason why there is none. */
export type Observed<T> = { value: T; missing?: undefined } | { value?: undefined; missing: string };

/** Which program is previewed, and how. The empty view stands for all resources of the working source. */
export interface View {
  /** The program is taken from this commit, and not from the working tree. */
  commit?: string;
  /** The URNs for `--target`. The other resources give the program the outputs that the state has. */
  only?: readonly string[];
  /** Values and names that depend on the copy's folder, which are written into the state before the preview. */
  copyEffects?: CopyEffects;
}

/** A commit that may be the one that is deployed, and the evidence for that. */
export interface DeployedCommit {
  id: string;
  evidence: "history" | "history-with-edits" | "manifest";
}

export interface PreviewQuestion {
  about: "preview";
  /** The three baselines run on the old version, and the second one in another copy. The others run on the target. */
  purpose: "baseline" | "secondBaseline" | "refreshedBaseline" | "target" | "secondTarget" | "plainBump";
  view: View;
  state: State;
}

/** Each question costs a run of Pulumi or git, so it is asked only when the answer can change the verdict. */
export type Question =
  | PreviewQuestion
  | { about: "oldRefresh"; urns: readonly string[] }
  | { about: "sites" }
  | { about: "deployedCommits" }
  | { about: "targetSchemas" }
  | { about: "schema"; provider: string; version: string }
  | { about: "releases"; provider: string }
  | { about: "plugin"; provider: string; version: string };

export interface Answers {
  preview: Observed<EngineLog>;
  oldRefresh: Observed<Refreshed>;
  /** The places where the source uses something that the target changes. It is empty if they are not known. */
  sites: readonly (Pick<SourceSite, "file" | "line"> & { subject?: string })[];
  /** The likeliest commit comes first. */
  deployedCommits: DeployedCommit[];
  /** By provider. A provider that serves no schema is left out. */
  targetSchemas: ReadonlyMap<string, Schema>;
  schema: Schema | undefined;
  releases: string[];
  /** Whether it is installed, or could be downloaded. */
  plugin: boolean;
}

export type Answer = Answers[keyof Answers];

/** A pure decision that may need more facts. It yields each question, and goes on when it is given the answer. */
export type Deciding<T> = Generator<Question, T, Answer>;

export function* ask<Q extends Question>(question: Q): Deciding<Answers[Q["about"]]> {
  return (yield question) as Answers[Q["about"]];
}
