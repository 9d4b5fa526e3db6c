// What every part of the rehearsal is given.
import type { Masking } from "../../core/gate/changes.js";
import type { Answer, Refreshed } from "../../core/gate/observations.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { Target } from "../../core/report.js";
import type { Backend } from "../../pulumi/backend.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { Events } from "../../system/event-sender.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { PathTools } from "../prepare/find-paths.js";
import type { Copies } from "./copies.js";
import type { BaselineSource } from "./programs.js";

export interface RehearsalTools extends PathTools, Masking {
  backend: Backend;
  scratch: Scratch;
  copies: Copies;
  plugins: Plugins;
  events: Events;
}

/** What holds for one stack whatever its source and its target, so that a later rehearsal of it need not look again. */
export class StackMemory {
  /** By their questions. */
  readonly answers = new Map<string, Promise<Answer>>();
  /** By a digest of all that went into them. */
  readonly refreshes = new Map<string, Refreshed>();
}

type FromUpgrade = "dryRun" | "previewInPlace" | "runProgram" | "acceptDrift" | "repair" | "learn";

export interface RehearsalOptions extends Pick<UpgradeOptions, FromUpgrade | "via" | "forget" | "allowDowngrade"> {
  cwd?: string;
  targets: readonly Target[];
  baseline: BaselineSource;
  memory: StackMemory;
  /** A try of another release, of which only the verdict counts. */
  isTrial?: boolean;
  /** For a rehearsal that can only advise. It then gets past a compile error, and is faster. */
  skipTypeCheck?: boolean;
}
