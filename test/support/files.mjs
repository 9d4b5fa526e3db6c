import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";

/** Every file and link under a folder, as `[path, content]`. Files may come and go meanwhile. */
function* contents(folder, skip) {
  for (const entry of unlessGone(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const path = join(folder, entry.name);
    if (skip(path)) continue;
    if (entry.isDirectory()) yield* contents(path, skip);
    else if (entry.isSymbolicLink()) yield [path, unlessGone(() => readlinkSync(path)) ?? ""];
    else if (entry.isFile()) yield [path, unlessGone(() => readFileSync(path)) ?? ""];
  }
}

function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
  }
}

/** Maps each file under `folders`, named from `root`, to its hash. `ignore` holds file or folder names. */
export function digest(root, folders, ignore = []) {
  const skip = (path) => ignore.some((name) => path.endsWith(`/${name}`));
  const hashes = {};
  for (const folder of folders) {
    for (const [path, content] of contents(folder, skip)) {
      hashes[relative(root, path)] = createHash("sha1").update(content).digest("hex");
    }
  }
  return hashes;
}

/** Maps each file and folder under `root`, empty ones too, to its mode. */
export function modes(root, ignore = []) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => !ignore.includes(path.split("/")[0]));
  return Object.fromEntries(paths.map((path) => [path, lstatSync(join(root, path)).mode.toString(8)]));
}

/** The files under `root`, apart from the folder `except`, that contain `text`. */
export function filesContaining(root, text, except) {
  const found = [];
  for (const [path, content] of contents(root, (path) => path === except)) {
    if (content.includes(text)) found.push(relative(root, path));
  }
  return found;
}
