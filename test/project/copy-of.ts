import { join } from "node:path";
import type { CopyOptions } from "../../src/project/program.js";
import { folderWith, openProgram } from "../support/program.js";

export const NODE = { "infra/Pulumi.yaml": "name: web\nruntime: nodejs\n", "infra/package.json": {} };

/** Copies the project in `root/infra`. `twin` gives the copy of a path below `root`. */
export async function copyOf(root: string, options: CopyOptions = {}, copyRoot = folderWith()) {
  const cwd = join(root, "infra");
  const copy = await (await openProgram(cwd)).copyTo(copyRoot, { ...options, scope: { cwd, ...options.scope } });
  return { copy, copyRoot, twin: (path: string) => join(copyRoot, root, path) };
}
