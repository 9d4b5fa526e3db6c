import type { StackCommands } from "../commands.js";
import type { Patched } from "../patch/apply-patches.js";
import type { Bump, Hop } from "../path/hops.js";
import type { Schema } from "../state/schema.js";
import type { State } from "../state/state.js";
import type { Masking } from "./changes.js";
import type { RefreshFindings } from "./compare-refresh.js";
import type { CopyEffects } from "./copy-effects.js";
import type { EngineError } from "./engine-errors.js";
import type { EngineLog } from "./engine-log.js";

export interface Attempt {
  hop: Hop;
  /** The state as the provider was given it. */
  patched: Patched;
}

export interface MadeHop extends Attempt {
  /** As the refresh left it, before any irreplaceable value was put back. */
  read: State;
  state: State;
  findings: RefreshFindings;
  errors?: undefined;
}

/** What is known of a stack's upgrade before anything is asked. */
export interface Upgrade extends Masking {
  /** The state before the first hop. */
  start: State;
  bumps: readonly Bump[];
  hops: readonly MadeHop[];
  /** The commit that the user has named with `--baseline`. */
  baselineRef?: string;
  commands: StackCommands;
}

/** A resource that could not be read has its old record, and one that was not found has none. */
export interface Refreshed {
  state: State;
  errors: EngineError[];
}

/** What was seen, or why nothing could be. */
export type Observed<T> = { value: T; missing?: undefined } | { value?: undefined; missing: string };

/** Which program is previewed, and how. The empty view is the working source, whole. */
export interface View {
  /** The source is this commit's. */
  commit?: string;
  /** Only these resources are asked about. The others give the program the outputs that the state has. */
  only?: readonly string[];
  /** These are moved into the state first. */
  copyEffects?: CopyEffects;
}

/** A commit that may be the one that is deployed, and what says so. */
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

/** Each costs a run of Pulumi or git, so it is asked only when the answer can change the verdict. */
export type Question =
  | PreviewQuestion
  | { about: "oldRefresh"; urns: readonly string[] }
  | { about: "deployedCommits" }
  | { about: "targetSchemas" };

export interface Answers {
  preview: Observed<EngineLog>;
  oldRefresh: Observed<Refreshed>;
  /** The likeliest first. */
  deployedCommits: DeployedCommit[];
  /** For each provider that serves one. */
  targetSchemas: ReadonlyMap<string, Schema>;
}

export type Answer = Answers[keyof Answers];

/** A pure decision that may need more facts. It yields each question, and goes on when it is given the answer. */
export type Deciding<T> = Generator<Question, T, Answer>;

export function* ask<Q extends Question>(question: Q): Deciding<Answers[Q["about"]]> {
  return (yield question) as Answers[Q["about"]];
}
