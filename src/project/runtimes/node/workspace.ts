import { stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { parseDocument } from "yaml";
import * as z from "zod";
import { ancestorsOf, firstExisting, readSource, unlessMissing } from "../../../system/files.js";
import type { Project } from "../../project.js";
import type { Folders } from "../interface.js";
import { declaredPackages, MANIFEST, manifestField } from "./manifest.js";

export const PNPM_WORKSPACE = "pnpm-workspace.yaml";

const patterns = z.array(z.string());
const workspaces = z.union([patterns, z.object({ packages: patterns }).transform(({ packages }) => packages)]);

/** The folders of the members, if `folder` is the root of a workspace. */
async function membersOf(folder: string): Promise<string[]> {
  const [pnpm, manifest] = [await readSource(join(folder, PNPM_WORKSPACE)), await readSource(join(folder, MANIFEST))];
  const declared: unknown = pnpm
    ? parseDocument(pnpm).toJS()
    : manifest && manifestField(manifest, join(folder, MANIFEST), ["workspaces"]);
  const manifests = (workspaces.safeParse(declared).data ?? []).map((each) => `${each.replace(/\/$/, "")}/${MANIFEST}`);
  if (manifests.length === 0) return [];
  const found = await glob(manifests, { cwd: folder, absolute: true, ignore: "**/node_modules" });
  return found.map(dirname).sort();
}

/** The folders that a package depends on by path. */
async function pathDependencies(folder: string): Promise<string[]> {
  const file = join(folder, MANIFEST);
  const folders: string[] = [];
  for (const range of declaredPackages((await readSource(file)) ?? "{}", file).values()) {
    const path = /^(?:file:|link:|portal:|(?=[./]))(.+)/.exec(range)?.[1];
    if (path && (await unlessMissing(stat(resolve(folder, path))))?.isDirectory()) folders.push(resolve(folder, path));
  }
  return folders;
}

export async function locate({ programFolder }: Project): Promise<Folders> {
  const manifest = await firstExisting(ancestorsOf(programFolder).map((folder) => join(folder, MANIFEST)));
  const manifestFolder = manifest ? dirname(manifest) : programFolder;
  for (const folder of ancestorsOf(manifestFolder)) {
    const members = await membersOf(folder);
    if (members.length === 0 || (folder !== manifestFolder && !members.includes(manifestFolder))) continue;
    const byPath = await Promise.all([...new Set([folder, manifestFolder])].map(pathDependencies));
    const localPackages = [...new Set([...members, ...byPath.flat()])].filter((each) => each !== folder);
    return { manifestFolder, workspaceRoot: folder, localPackages };
  }
  return { manifestFolder, workspaceRoot: manifestFolder, localPackages: await pathDependencies(manifestFolder) };
}
