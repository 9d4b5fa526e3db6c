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
import { folderOfBackend } from "./backend-address.js";
import type { StackStore, Update } from "./stack-store.js";

/** How far a stack's writes had got: its file in a local backend, or else the latest update in its history. */
export const bookmark = z.union([
  z.object({ file: z.string(), digest: z.string() }),
  z.object({ update: z.string().nullable() }),
]);

export type Bookmark = z.output<typeof bookmark>;

export interface OtherWrites {
  /** Those that may have come before the import, and so be lost. */
  earlier?: {
    description: string;
    /** The export that the last of them left, where the backend gives it out. */
    state?: string;
  };
}

export async function bookmarkOf(store: StackStore, project: { name: string; folder: string }): Promise<Bookmark> {
  const url = await store.backendUrl().catch(unlessInterrupted(() => ""));
  const file = await checkpointFileOf(url, project, store.name);
  if (file) return { file, digest: digestOf(await readCheckpoint(file)) };
  const latest = (await store.history()).find(({ result }) => result !== "in-progress" && result !== "not-started");
  return { update: latest ? keyOf(latest) : null };
}

/** What was written since the bookmark, apart from one import. `undefined` if nothing was. */
export function otherWritesSince(store: StackStore, mark: Bookmark): Promise<OtherWrites | undefined> {
  return "file" in mark ? inCheckpoint(mark.file, mark.digest) : inHistory(store, mark.update);
}

/** Each write keeps the file that it replaces as `.bak`. That shows imports too, which the history leaves out. */
async function inCheckpoint(file: string, digest: string): Promise<OtherWrites | undefined> {
  const current = await readCheckpoint(file);
  if (digestOf(current) === digest) return undefined;
  const replaced = await readCheckpoint(`${file}.bak`);
  if (digestOf(replaced) === digest) return undefined;
  return resourcesIn(replaced) === resourcesIn(current) ? {} : { earlier: { description: "a write", state: replaced } };
}

async function inHistory(store: StackStore, latest: string | null): Promise<OtherWrites | undefined> {
  const updates = await store.history();
  const end = updates.findIndex((update) => keyOf(update) === latest);
  const since = end < 0 ? updates : updates.slice(0, end);
  // Only Pulumi Cloud numbers its updates, and lists a state's import among them.
  const own = since.findIndex(({ kind, version }) => kind === "import" && version > 0);
  if (since.length === (own < 0 ? 0 : 1)) return undefined;
  const earlier = since.slice(own + 1);
  const [last] = earlier;
  if (!last) return {};
  const state = last.version > 0 ? await store.exportVersion(last.version).catch(() => undefined) : undefined;
  return { earlier: { description: earlier.map(describe).join(", "), state } };
}

function digestOf(state: string): string {
  return sha256(timeless(state));
}

/** Without ciphertext, since every write encrypts afresh. */
function resourcesIn(state: string): string {
  const resources = dig(parseJson(state), "deployment", "resources");
  return JSON.stringify(resources ?? [], (key, value: unknown) => (key === "ciphertext" ? undefined : value));
}

function keyOf({ version, kind, startTime, endTime }: Update): string {
  return [version, kind, startTime, endTime].join(" ");
}

function describe({ kind, version, startTime }: Update): string {
  return `the ${kind} of ${startTime}${version > 0 ? ` (version ${version})` : ""}`;
}

/** Where a backend in a local folder keeps a stack. `undefined` for any other backend, or a compression unknown here. */
async function checkpointFileOf(
  url: string,
  project: { name: string; folder: string },
  stackName: string,
): Promise<string | undefined> {
  const root = folderOfBackend(url, project.folder);
  if (root === undefined) return undefined;
  const stacks = join(root, ".pulumi", "stacks");
  const { stack, project: owner = project.name } = parseStackName(stackName);
  // Old backends have no folder for each project.
  for (const folder of [join(stacks, owner), stacks]) {
    const found: { file: string; time: number }[] = [];
    for (const file of ["", ".gz", ".zst"].map((suffix) => join(folder, `${stack}.json${suffix}`))) {
      const details = await unlessMissing(stat(file));
      if (details) found.push({ file, time: details.mtimeMs });
    }
    const [newest] = found.sort((a, b) => b.time - a.time);
    if (newest) return newest.file.endsWith(".zst") ? undefined : newest.file;
  }
  return undefined;
}

/** The file's state, in the form that `pulumi stack import` reads. Secrets stay encrypted. */
async function readCheckpoint(file: string): Promise<string> {
  const bytes = await readFile(file);
  const document = parseJson((/\.gz(\.bak)?$/.test(file) ? gunzipSync(bytes) : bytes).toString());
  // An older CLI's import spells the key with a capital.
  const deployment = dig(document, "checkpoint", "latest") ?? dig(document, "checkpoint", "Latest");
  if (!deployment) throw new UpgradeError("bad-input", `${file} holds no state.`);
  return JSON.stringify({ version: dig(document, "version"), features: dig(document, "features"), deployment });
}
