import { writeFileSync } from "node:fs";
import { lstat, mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../core/json.js";
import { namesIn, readIfPresent, unlessMissing } from "./files.js";
import { identify, livenessOf, outlast, type ProcessIdentity, processIdentity } from "./process-identity.js";

const PREFIX = "upgrade-stack-scratch-";
const OWNER_FILE = "owner.json";
const CHILDREN_FILE = "children.json";

/** An orphan may be in the middle of writing a real stack, so it gets time to finish. */
export const ORPHAN_PATIENCE_MS = 30_000;

/** A private temporary folder that records who made it, so that the next run can clear it after a kill. */
export class Scratch {
  #count = 0;

  private constructor(readonly root: string) {}

  static async create(): Promise<Scratch> {
    const root = await realpath(await mkdtemp(join(tmpdir(), PREFIX)));
    writeFileSync(join(root, OWNER_FILE), JSON.stringify(identify(process.pid)));
    return new Scratch(root);
  }

  async newFolder(purpose: string): Promise<string> {
    const folder = join(this.root, `${purpose}-${++this.#count}`);
    await mkdir(folder);
    return folder;
  }

  recordChildren(children: ProcessIdentity[]): void {
    try {
      writeFileSync(join(this.root, CHILDREN_FILE), JSON.stringify(children));
    } catch {
      // A full disk must not stop a restore. The children that change anything are in the journal as well.
    }
  }

  remove(): Promise<void> {
    return rm(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Ends the children, and removes the folders, of this user's runs that were killed. */
  static async clearAbandoned(): Promise<void> {
    for (const name of (await namesIn(tmpdir())).filter((each) => each.startsWith(PREFIX))) {
      const root = join(tmpdir(), name);
      const entry = await unlessMissing(lstat(root));
      if (!entry?.isDirectory() || entry.uid !== process.getuid?.()) continue;
      const read = async (file: string) => parseJson((await readIfPresent(join(root, file))) ?? "");
      const owner = processIdentity.safeParse(await read(OWNER_FILE)).data;
      if (!owner || (await livenessOf(owner)) !== "gone") continue;
      const children = z.array(processIdentity).safeParse(await read(CHILDREN_FILE)).data ?? [];
      await Promise.all(children.map((child) => outlast(child, ORPHAN_PATIENCE_MS)));
      await new Scratch(root).remove();
    }
  }
}
