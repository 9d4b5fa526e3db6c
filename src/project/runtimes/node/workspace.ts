import { dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { parseDocument } from "yaml";
import * as z from "zod";
import { ancestorsOf, findUpwards, isFolder, readSource } from "../../../system/files.js";
import type { Project } from "../../project.js";
import type { Folders } from "../interface.js";
import { declaredPackages, MANIFEST, manifestField } from "./manifest.js";

export const PNPM_WORKSPACE = "pnpm-workspace.yaml";

const patterns = z.array(z.string());
const workspaces = z.union([patterns, z.object({ packages: patterns }).transform(({ packages }) => packages)]);

/**
 * The globs for the members of the workspace whose root is `folder`. pnpm's file takes precedence over package.json.
 */
async function memberPatterns(folder: string): Promise<string[]> {
  const manifestFile = join(folder, MANIFEST);
  const pnpmText = await readSource(join(folder, PNPM_WORKSPACE));
  const manifestText = await readSource(manifestFile);
  let declared: unknown;
  if (pnpmText) declared = parseDocument(pnpmText).toJS();
  else if (manifestText) declared = manifestField(manifestText, manifestFile, ["workspaces"]);
  return workspaces.safeParse(declared).data ?? [];
}

/** The folders of the members, if `folder` is the root of a workspace. */
async function membersOf(folder: string): Promise<string[]> {
  const manifests = (await memberPatterns(folder)).map((pattern) => `${pattern.replace(/\/$/, "")}/${MANIFEST}`);
  if (manifests.length === 0) return [];
  const found = await glob(manifests, { cwd: folder, absolute: true, ignore: "**/node_modules" });
  return found.map(dirname).sort();
}

/** The folders that a package depends on by path. */
async function pathDependencies(folder: string): Promise<string[]> {
  const file = join(folder, MANIFEST);
  const ranges = declaredPackages((await readSource(file)) ?? "{}", file);
  const folders: string[] = [];
  for (const range of ranges.values()) {
    const path = /^(?:file:|link:|portal:|(?=[./]))(.+)/.exec(range)?.[1];
    if (!path) continue;
    const target = resolve(folder, path);
    if (await isFolder(target)) folders.push(target);
  }
  return folders;
}

export async function locate({ programFolder }: Project): Promise<Folders> {
  const manifest = await findUpwards(programFolder, [MANIFEST]);
  const manifestFolder = manifest ? dirname(manifest) : programFolder;
  for (const root of ancestorsOf(manifestFolder)) {
    const members = await membersOf(root);
    if (members.length === 0) continue;
    if (root !== manifestFolder && !members.includes(manifestFolder)) continue;
    const packages = new Set([
      ...members,
      ...(await pathDependencies(root)),
      ...(await pathDependencies(manifestFolder)),
    ]);
    packages.delete(root);
    return { manifestFolder, workspaceRoot: root, localPackages: [...packages] };
  }
  return { manifestFolder, workspaceRoot: manifestFolder, localPackages: await pathDependencies(manifestFolder) };
}
