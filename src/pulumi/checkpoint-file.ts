import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { UpgradeError } from "../core/errors.js";
import { dig, parseJson } from "../core/json.js";
import { parseStackName } from "../core/state/stack-references.js";
import { unlessMissing } from "../system/files.js";

/** Where a backend in a local folder keeps a stack. `undefined` for any other backend, or a compression unknown here. */
export async function checkpointFileOf(
  url: string,
  project: { name: string; folder: string },
  stackName: string,
): Promise<string | undefined> {
  const [, path] = /^file:\/\/([^?]*)/.exec(url) ?? [];
  if (path === undefined) return undefined;
  const stacks = resolve(project.folder, path.replace(/^~/, homedir), ".pulumi", "stacks");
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
export async function readCheckpoint(file: string): Promise<string> {
  const bytes = await readFile(file);
  const document = parseJson((/\.gz(\.bak)?$/.test(file) ? gunzipSync(bytes) : bytes).toString());
  // An older CLI's import spells the key with a capital.
  const deployment = dig(document, "checkpoint", "latest") ?? dig(document, "checkpoint", "Latest");
  if (!deployment) throw new UpgradeError("bad-input", `${file} holds no state.`);
  return JSON.stringify({ version: dig(document, "version"), features: dig(document, "features"), deployment });
}
