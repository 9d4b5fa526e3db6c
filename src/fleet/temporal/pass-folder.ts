import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { usageError } from "../../core/errors.js";
import { dig } from "../../core/json.js";
import { namesIn, readRecord, writePrivate } from "../../system/files.js";
import type { Pass } from "../agenda/pass.js";
import { RolloutStore } from "../agenda/rollout.js";
import type { Fleet } from "../config/open-fleet.js";
import type { FleetReport, RunResult } from "../execution/fleet-report.js";

interface PassDocuments {
  pass: Pass;
  report: FleetReport;
  [run: `run-${number}`]: RunResult;
}

export function requireSharedRuns({ options }: Fleet): void {
  if (options.runsDir) return;
  const hint = "Name a folder that all the workers and this command share.";
  throw usageError("On Temporal, a fleet needs --runs-dir.", hint);
}

/**
 * One pass's folder in the shared runs folder. It holds the reports and messages that must stay out of Temporal's
 * history.
 */
export class PassFolder {
  readonly folder: string;
  readonly #store: RolloutStore;

  constructor(fleet: Fleet, pass: string) {
    if (!/^[\w-]+$/.test(pass)) throw usageError("That is not the id of a pass.");
    this.#store = new RolloutStore(fleet);
    this.folder = join(this.#store.folder, "passes", pass);
  }

  async write<K extends keyof PassDocuments>(name: K, content: PassDocuments[K]): Promise<void> {
    await this.#store.create();
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writePrivate(join(this.folder, `${name}.json`), JSON.stringify({ formatVersion: 1, ...content }));
  }

  async read<K extends keyof PassDocuments>(name: K): Promise<PassDocuments[K] | undefined> {
    const document = z.custom<PassDocuments[K]>((json) => dig(json, "formatVersion") === 1);
    return readRecord(join(this.folder, `${name}.json`), document, { what: "record", hint: "Start the pass again." });
  }

  async keepOnlyReport(): Promise<void> {
    for (const name of await namesIn(this.folder)) {
      if (name !== "report.json") await rm(join(this.folder, name), { force: true });
    }
  }
}
