// Removes the plugins that upgrade-stack has downloaded only to pass through them, since one can take 800 MB.
//
// Commands that share a Pulumi home share its plugins, so they keep a register there. `downloads/` lists the plugins to
// remove, and `commands/` the commands that are running. The last command to end removes the plugins.

import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { erase } from "../system/erase.js";
import { namesIn, readJsonIfValid, replaceFile, unlessMissing } from "../system/files.js";
import { identify, livenessOf, processIdentity } from "../system/process-identity.js";

const POLL_MS = 100;

const commandRecord = z.object({ process: processIdentity, activity: z.enum(["using", "removing"]) });

type PluginActivity = z.output<typeof commandRecord>["activity"];

/** A command on another machine, or in another container, cannot be looked up. Its record counts for this long. */
const TRUSTED_FOR_MS: Record<PluginActivity, number> = { using: 7 * 24 * 3_600_000, removing: 60_000 };

const downloadRecord = z.object({
  /** Pulumi and the Terraform bridge both end the name of a plugin's folder with its version. */
  folder: z.string().regex(/^\/.*\/(resource-[^/]+-v)?\d+\.\d+\.\d+[^/]*$/),
  /** The folder's modification time. If that has changed, someone else has installed the plugin again. */
  modified: z.number(),
});

/** Pulumi keeps files with these endings beside a plugin's folder. */
const SIDE_FILES = [".lock", ".lastused"];

/** One command's part in the register. No method rejects, because a failure here only leaves a plugin on the disk. */
export class PluginDownloads {
  readonly #downloads: string;
  readonly #commands: string;
  readonly #commandFile: string;
  readonly #kept = new Set<string>();

  private constructor(pulumiHome: string) {
    this.#downloads = join(pulumiHome, "upgrade-stack", "downloads");
    this.#commands = join(pulumiHome, "upgrade-stack", "commands");
    this.#commandFile = join(this.#commands, `${randomUUID()}.json`);
  }

  /** From here until `close`, no command removes a plugin. */
  static async open(pulumiHome: string): Promise<PluginDownloads> {
    const downloads = new PluginDownloads(pulumiHome);
    await downloads.#enter().catch(() => {});
    return downloads;
  }

  /** Lists a plugin that this command has just downloaded into `folder`, unless it is to be kept. */
  async add(name: string, version: string, folder: string): Promise<void> {
    const file = this.#downloadFile(name, version);
    try {
      const { mtimeMs } = await stat(folder);
      await mkdir(this.#downloads, { recursive: true });
      if (!this.#kept.has(file)) await replaceFile(file, JSON.stringify({ folder, modified: mtimeMs }));
    } catch {
      // A plugin that is not listed stays.
    }
  }

  /** Keeps a plugin for good, whichever command has downloaded it. */
  async keep(name: string, version: string): Promise<void> {
    const file = this.#downloadFile(name, version);
    this.#kept.add(file);
    await rm(file, { force: true }).catch(() => {});
  }

  async close(): Promise<void> {
    await this.#removeUnlessInUse().catch(() => {});
    await rm(this.#commandFile, { force: true }).catch(() => {});
  }

  /**
   * A command announces its activity before it looks at the others. So if one starts while another ends, either the new
   * one waits for the removal, or the old one sees it and removes nothing.
   */
  async #enter(): Promise<void> {
    await this.#announce("using");
    while (await this.#isAnyCommand("removing")) await sleep(POLL_MS);
  }

  async #removeUnlessInUse(): Promise<void> {
    await this.#announce("removing");
    if (await this.#isAnyCommand("using")) return;
    for (const file of await recordsIn(this.#downloads)) await removeDownload(file);
  }

  async #announce(activity: PluginActivity): Promise<void> {
    await mkdir(this.#commands, { recursive: true });
    await replaceFile(this.#commandFile, JSON.stringify({ process: await identify(process.pid), activity }));
  }

  async #isAnyCommand(activity: PluginActivity): Promise<boolean> {
    for (const file of await recordsIn(this.#commands)) {
      const record = await readJsonIfValid(file, commandRecord);
      if (!record) continue;
      if (await hasEnded(file, record)) await rm(file, { force: true });
      else if (record.activity === activity) return true;
    }
    return false;
  }

  #downloadFile(name: string, version: string): string {
    return join(this.#downloads, `${encodeURIComponent(`${name}@${version}`)}.json`);
  }
}

async function recordsIn(folder: string): Promise<string[]> {
  const names = await namesIn(folder);
  return names.filter((name) => name.endsWith(".json") && !name.startsWith(".")).map((name) => join(folder, name));
}

async function hasEnded(file: string, record: z.output<typeof commandRecord>): Promise<boolean> {
  const liveness = await livenessOf(record.process);
  if (liveness !== "unknown") return liveness === "gone";
  const stats = await unlessMissing(stat(file));
  return !stats || Math.abs(Date.now() - stats.mtimeMs) > TRUSTED_FOR_MS[record.activity];
}

/**
 * The folder is renamed first, because Pulumi would take a folder that a kill has left half empty for an installed
 * plugin. `pulumi plugin rm` does not guard against that, and knows nothing of the bridge's providers.
 */
async function removeDownload(file: string): Promise<void> {
  const record = await readJsonIfValid(file, downloadRecord);
  if (record) {
    const { folder, modified } = record;
    const discarded = join(dirname(folder), `.removed-${basename(folder)}`);
    const stats = await unlessMissing(stat(folder));
    if (stats?.mtimeMs === modified) {
      await unlessMissing(rename(folder, discarded));
      await erase(SIDE_FILES.map((ending) => folder + ending));
    }
    await erase([discarded]);
  }
  await rm(file, { force: true });
}
