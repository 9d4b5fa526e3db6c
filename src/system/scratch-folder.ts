import { randomBytes } from "node:crypto";
import { lstat, mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import * as z from "zod";
import { messageOf } from "../core/errors.js";
import { waitForOrphan } from "./descendants.js";
import { erase } from "./erase.js";
import { namesIn, readJsonIfValid } from "./files.js";
import { identify, livenessOf, type ProcessIdentity, processIdentity } from "./process-identity.js";
import { writeWhole } from "./write-whole.js";

const PREFIX = "upgrade-stack-scratch-";
const RECORD_FILE = "owner.json";

const scratchRecord = z.object({
  owner: processIdentity,
  children: z.array(processIdentity),
  /** The names of other folders in the system's temporary folder, which are removed with this one. */
  adopted: z.array(z.string().regex(/^\w[\w-]*$/)),
  /** The temporary folder of the owner's children. */
  temporary: z
    .string()
    .regex(/^\/(.*\/)?us-[\da-f]{8}$/)
    .optional(),
});

/** Plugins put their sockets in the temporary folder, and macOS allows the path of a socket 104 bytes. */
const MAX_TEMPORARY_BYTES = 80;

type ScratchRecord = z.output<typeof scratchRecord>;

/** An orphan may be in the middle of writing a real stack, so it gets time to finish. */
export const ORPHAN_WAIT_MS = 30_000;

/** A private temporary folder that records who made it, so that the next run can clear it after a kill. */
export class Scratch {
  #folderCount = 0;

  private constructor(
    readonly root: string,
    private readonly record: ScratchRecord,
  ) {}

  static async create(): Promise<Scratch> {
    const owner = await identify(process.pid);
    const root = await realpath(await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`)));
    const scratch = new Scratch(root, { owner, children: [], adopted: [] });
    try {
      scratch.#save();
    } catch (error) {
      await scratch.remove();
      throw error;
    }
    return scratch;
  }

  async newFolder(purpose: string): Promise<string> {
    const folder = join(this.root, `${purpose}-${++this.#folderCount}`);
    await mkdir(folder);
    return folder;
  }

  /**
   * Makes a private TMPDIR for children, which is removed with this folder. It lies elsewhere, to keep its path short.
   */
  async newTemporaryFolder(): Promise<string> {
    const name = `us-${randomBytes(4).toString("hex")}`;
    const usual = resolve(tmpdir(), name);
    const folder = Buffer.byteLength(usual) <= MAX_TEMPORARY_BYTES ? usual : join("/tmp", name);
    this.record.temporary = folder;
    this.#save();
    await mkdir(folder, { mode: 0o700 });
    return folder;
  }

  recordChildren(children: ProcessIdentity[]): void {
    this.record.children = children;
    this.#trySave();
  }

  /** Takes on a folder that a library has made in the temporary folder, to be removed with this one. */
  adopt(folder: string): void {
    this.record.adopted.push(basename(folder));
    this.#trySave();
  }

  /** Never rejects, since a finished upgrade must not be reported as failed. The next run removes whatever is left. */
  async remove(): Promise<void> {
    try {
      const { adopted, temporary } = this.record;
      const outside = adopted.map((name) => join(tmpdir(), name));
      if (temporary) outside.push(temporary);
      // The record goes last, so that a kill in the middle leaves a folder that can still be recognised.
      const contents = (await namesIn(this.root)).filter((name) => name !== RECORD_FILE);
      await erase([...outside, ...contents.map((name) => join(this.root, name))]);
      await rm(this.root, { recursive: true, force: true });
    } catch (error) {
      process.emitWarning(`Could not remove ${this.root}: ${messageOf(error)}`);
    }
  }

  /** Ends the children, and removes the folders, of this user's runs that were killed. */
  static async clearAbandoned(): Promise<void> {
    for (const name of await namesIn(tmpdir())) {
      if (!name.startsWith(PREFIX)) continue;
      const root = join(tmpdir(), name);
      const record = await recordOfThisUser(root).catch(() => undefined);
      if (!record || (await livenessOf(record.owner)) !== "gone") continue;
      await Promise.all(record.children.map((child) => waitForOrphan(child, ORPHAN_WAIT_MS)));
      await new Scratch(root, record).remove();
    }
  }

  #save(): void {
    writeWhole(join(this.root, RECORD_FILE), JSON.stringify(this.record));
  }

  #trySave(): void {
    try {
      this.#save();
    } catch {
      // A full disk must not stop a restore. The children that change anything are in the journal as well.
    }
  }
}

/** Returns `undefined` for another user's folder, or one whose record is damaged. */
async function recordOfThisUser(root: string): Promise<ScratchRecord | undefined> {
  const stats = await lstat(root);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) return undefined;
  const hasRecord = (await namesIn(root)).includes(RECORD_FILE);
  return hasRecord ? readJsonIfValid(join(root, RECORD_FILE), scratchRecord) : recordFromName(root);
}

/**
 * A folder has no record if its run was killed just before writing it or just after removing it, or if an unrecorded
 * child made the folder anew after it was cleared. The process id in the folder's name then tells whose it was.
 */
function recordFromName(root: string): ScratchRecord | undefined {
  const pid = /-(\d+)-\w+$/.exec(root)?.[1];
  if (!pid) return undefined;
  return { owner: { pid: Number(pid), host: hostname() }, children: [], adopted: [] };
}
