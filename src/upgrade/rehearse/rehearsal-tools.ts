// What every part of the rehearsal is given.
import type { Masking } from "../../core/gate/changes.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { Target } from "../../core/report.js";
import type { ListedSite } from "../../core/rewrite/messages.js";
import type { Backend } from "../../pulumi/backend.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { Events } from "../../system/event-sender.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { PathTools } from "../prepare/find-paths.js";
import type { Copies } from "./copies.js";
import type { Memory } from "./memory.js";
import type { BaselineSource } from "./programs.js";

export interface RehearsalTools extends PathTools, Masking {
  backend: Backend;
  scratch: Scratch;
  copies: Copies;
  plugins: Plugins;
  events: Events;
}

type FromUpgrade = "dryRun" | "previewInPlace" | "runProgram" | "acceptDrift" | "repair" | "learn";

export interface RehearsalOptions extends Pick<UpgradeOptions, FromUpgrade | "via" | "forget" | "allowDowngrade"> {
  cwd?: string;
  targets: readonly Target[];
  baseline: BaselineSource;
  memory: Memory;
  /** A try of another release, of which only the verdict counts. */
  isTrial?: boolean;
  /** For a rehearsal that can only advise. It then gets past a compile error, and is faster. */
  skipTypeCheck?: boolean;
  /** The places in the source that need an edit for the targets. It is given only if the source is rehearsed unedited. */
  sitesInSource?: () => Promise<ListedSite[]>;
}
