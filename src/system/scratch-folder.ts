import { randomBytes } from "node:crypto";
import { lstat, mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import * as z from "zod";
import { messageOf } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { waitForOrphan } from "./descendants.js";
import { erase } from "./erase.js";
import { namesIn, readIfPresent } from "./files.js";
import { identify, livenessOf, type ProcessIdentity, processIdentity } from "./process-identity.js";
import { writeWhole } from "./write-whole.js";

const PREFIX = "upgrade-stack-scratch-";
const RECORD_FILE = "owner.json";

const scratchRecord = z.object({
  owner: processIdentity,
  children: z.array(processIdentity),
  /** Names of other folders in the temporary folder. */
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
  #count = 0;

  private constructor(
    readonly root: string,
    private readonly record: ScratchRecord,
  ) {}

  static async create(): Promise<Scratch> {
    const root = await realpath(await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`)));
    const scratch = new Scratch(root, { owner: identify(process.pid), children: [], adopted: [] });
    try {
      scratch.#save();
    } catch (error) {
      await scratch.remove();
      throw error;
    }
    return scratch;
  }

  async newFolder(purpose: string): Promise<string> {
    const folder = join(this.root, `${purpose}-${++this.#count}`);
    await mkdir(folder);
    return folder;
  }

  /** A private TMPDIR for children, which goes with this folder. Within this folder, its path would be too long. */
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

  /** It never rejects, since a finished upgrade must not be reported as failed. The next run tries again. */
  async remove(): Promise<void> {
    try {
      const { adopted, temporary = [] } = this.record;
      const outside = [...adopted.map((name) => join(tmpdir(), name)), temporary].flat();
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
    for (const name of (await namesIn(tmpdir())).filter((each) => each.startsWith(PREFIX))) {
      const root = join(tmpdir(), name);
      const record = await ownRecordIn(root).catch(() => undefined);
      if (!record || livenessOf(record.owner) !== "gone") continue;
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

async function ownRecordIn(root: string): Promise<ScratchRecord | undefined> {
  const entry = await lstat(root);
  if (!entry.isDirectory() || entry.uid !== process.getuid?.()) return undefined;
  // A kill just before the first record, or just after its removal, leaves only the name to tell whose it was. So does a
  // child that was started too late to be recorded, and has made the folder anew after it was cleared.
  const [, pid] = /-(\d+)-\w+$/.exec(root) ?? [];
  if (pid && !(await namesIn(root)).includes(RECORD_FILE))
    return { owner: { pid: Number(pid), host: hostname() }, children: [], adopted: [] };
  return scratchRecord.safeParse(parseJson((await readIfPresent(join(root, RECORD_FILE))) ?? "")).data;
}
