import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as z from "zod";
import { UpgradeError, unlessInterrupted } from "../core/errors.js";
import { dig, parseJson } from "../core/json.js";
import { timeless } from "../core/state/compare-states.js";
import { parseStackName } from "../core/state/stack-references.js";
import { sha256 } from "../core/text.js";
import { unlessMissing } from "../system/files.js";
import type { Backend } from "./backend.js";
import { folderOfBackend } from "./backend-address.js";
import type { StackStore, Update } from "./stack-store.js";

/**
 * Marks the latest write of a stack, so that later writes can be found. On a local backend it is a digest of the
 * checkpoint file, and on any other it is the latest update in the stack's history.
 */
export const bookmark = z.union([
  z.object({ file: z.string(), digest: z.string() }),
  z.object({ update: z.string().nullable() }),
]);

export type Bookmark = z.output<typeof bookmark>;

export interface OtherWrites {
  /** Set if some of the writes may have come before the import, which has then overwritten them. */
  earlier?: {
    description: string;
    /** The state that the last of those writes left, if the backend can still export it. */
    state?: string;
  };
}

export async function bookmarkOf(store: StackStore, backend: Pick<Backend, "url" | "project">): Promise<Bookmark> {
  const url = await backend.url().catch(unlessInterrupted(() => ""));
  const file = await checkpointFileOf(url, backend.project, store.name);
  if (file) return { file, digest: digestOf(await readCheckpoint(file)) };
  const updates = await store.history();
  const latest = updates.find(({ result }) => result !== "in-progress" && result !== "not-started");
  return { update: latest ? keyOf(latest) : null };
}

/** The writes since the bookmark, apart from the run's own import. `undefined` if there were none. */
export function otherWritesSince(store: StackStore, mark: Bookmark): Promise<OtherWrites | undefined> {
  return "file" in mark ? inCheckpoint(mark.file, mark.digest) : inHistory(store, mark.update);
}

/**
 * A local backend keeps the checkpoint that a write replaces as `.bak`. That file also reveals another writer's import,
 * which the history leaves out.
 */
async function inCheckpoint(file: string, digest: string): Promise<OtherWrites | undefined> {
  const current = await readCheckpoint(file);
  if (digestOf(current) === digest) return undefined;
  const replaced = await readCheckpoint(`${file}.bak`);
  if (digestOf(replaced) === digest) return undefined;
  if (resourcesIn(replaced) === resourcesIn(current)) return {};
  return { earlier: { description: "a write", state: replaced } };
}

async function inHistory(store: StackStore, bookmarkedKey: string | null): Promise<OtherWrites | undefined> {
  const updates = await store.history();
  const bookmarkIndex = updates.findIndex((update) => keyOf(update) === bookmarkedKey);
  const newUpdates = bookmarkIndex < 0 ? updates : updates.slice(0, bookmarkIndex);
  // Only Pulumi Cloud numbers its updates, and lists a state's import among them.
  const importIndex = newUpdates.findIndex(({ kind, version }) => kind === "import" && version > 0);
  if (newUpdates.every((_, index) => index === importIndex)) return undefined;

  // The history is newest first. If it does not list the import, any of the updates may have come before it.
  const beforeImport = newUpdates.slice(importIndex + 1);
  const [newest] = beforeImport;
  if (!newest) return {};
  const state = newest.version > 0 ? await store.exportVersion(newest.version).catch(() => undefined) : undefined;
  return { earlier: { description: beforeImport.map(describe).join(", "), state } };
}

function digestOf(state: string): string {
  return sha256(timeless(state));
}

/** A state's resources as text to compare. Ciphertext is left out, because every write encrypts afresh. */
function resourcesIn(state: string): string {
  const resources = dig(parseJson(state), "deployment", "resources");
  return JSON.stringify(resources ?? [], (key, value: unknown) => (key === "ciphertext" ? undefined : value));
}

function keyOf({ version, kind, startTime, endTime }: Update): string {
  return [version, kind, startTime, endTime].join(" ");
}

function describe({ kind, version, startTime }: Update): string {
  const description = `the ${kind} of ${startTime}`;
  return version > 0 ? `${description} (version ${version})` : description;
}

/** The file in which a local backend keeps a stack. `undefined` for other backends, and for zstd, which is not read. */
async function checkpointFileOf(
  url: string,
  project: { name: string; folder: string },
  stackName: string,
): Promise<string | undefined> {
  const root = folderOfBackend(url, project.folder);
  if (root === undefined) return undefined;
  const stacks = join(root, ".pulumi", "stacks");
  const parsed = parseStackName(stackName);
  const projectFolder = join(stacks, parsed.project ?? project.name);
  // A backend in Pulumi's legacy layout has no folder for each project.
  const file = (await newestCheckpoint(projectFolder, parsed.stack)) ?? (await newestCheckpoint(stacks, parsed.stack));
  return file?.endsWith(".zst") ? undefined : file;
}

/** A stack has several files if the backend's compression has been changed. */
async function newestCheckpoint(folder: string, stack: string): Promise<string | undefined> {
  let newest: { file: string; time: number } | undefined;
  for (const suffix of ["", ".gz", ".zst"]) {
    const file = join(folder, `${stack}.json${suffix}`);
    const details = await unlessMissing(stat(file));
    if (!details) continue;
    if (!newest || details.mtimeMs > newest.time) newest = { file, time: details.mtimeMs };
  }
  return newest?.file;
}

/** The file's state, in the form that `pulumi stack import` reads. Secrets stay encrypted. */
async function readCheckpoint(file: string): Promise<string> {
  const bytes = await readFile(file);
  const isCompressed = /\.gz(\.bak)?$/.test(file);
  const content = isCompressed ? gunzipSync(bytes) : bytes;
  const document = parseJson(content.toString());
  // An older CLI's import spells the key with a capital.
  const deployment = dig(document, "checkpoint", "latest") ?? dig(document, "checkpoint", "Latest");
  if (!deployment) throw new UpgradeError("bad-input", `${file} holds no state.`);
  return JSON.stringify({ version: dig(document, "version"), features: dig(document, "features"), deployment });
}
