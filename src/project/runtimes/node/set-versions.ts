import { basename, join } from "node:path";
import type { Notice } from "../../../core/report.js";
import { readSource, replaceFile } from "../../../system/files.js";
import { type Checkout, cannotEdit, type VersionChange } from "../interface.js";
import { declarationsOf, type RangeDeclaration } from "./declarations.js";
import { lockfileOf } from "./dependencies.js";
import { managerOf, npm, npmInstall, type RangeEdit } from "./managers.js";
import { isRegistryRange, MANIFEST, manifestField, restyle } from "./manifest.js";

export interface DeclaredEdit extends RangeEdit {
  declaration: RangeDeclaration;
}

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepublish", "prepare"];

/** Declares each edited package with its exact version, or with its final range. */
type WriteManifests = (style: "version" | "range") => Promise<void>;

/** Each write starts from the files' text as it is now, and so undoes whatever a manager has done to them meanwhile. */
export async function manifestWriter(edits: readonly DeclaredEdit[]): Promise<WriteManifests> {
  const originals = new Map<string, string>();
  for (const file of new Set(edits.map(({ declaration }) => declaration.file))) {
    originals.set(file, (await readSource(file)) ?? "");
  }
  return async (style) => {
    for (const [file, original] of originals) {
      let text = original;
      for (const edit of edits) {
        if (edit.declaration.file === file) text = edit.declaration.withRange(text, edit[style]);
      }
      await replaceFile(file, text);
    }
  };
}

export async function setVersions(checkout: Checkout, changes: readonly VersionChange[]): Promise<Notice[]> {
  const declarations = await declarationsOf(checkout);
  const manager = await managerOf(checkout);
  const edits = changes.map((change): DeclaredEdit => {
    const declaration = declarations.get(change.dependency.packageName);
    if (!manager) throw cannotEdit(change, "is locked by a package manager other than npm, pnpm, Yarn and Bun");
    if (!declaration || !isRegistryRange(declaration.range)) {
      throw cannotEdit(change, "is not declared by a range of versions");
    }
    const { version } = change;
    return { declaration, name: declaration.name, version, range: restyle(declaration.range, version) };
  });
  const write = await manifestWriter(edits);

  // The exact versions are written first, or the lockfile would take the newest release in each range.
  await write("version");
  if (!manager || !(await lockfileOf(checkout))) return [noLockfileNotice(edits)];

  const loose = edits.filter(({ version, range }) => range !== version);
  const prefix = manager === npm && loose.length > 0 ? await savePrefix(checkout, loose) : undefined;
  if (prefix) {
    const requests = loose.map(({ name, version }) => `${name}@${version}`);
    await npmInstall(checkout, "--save", "--save-exact=false", `--save-prefix=${prefix}`, "--", ...requests);
    await write("range");
    return [];
  }
  await manager.install(checkout);
  await write("range");
  if (loose.length > 0) await manager.loosen(checkout, loose);
  return [];
}

function noLockfileNotice(edits: readonly DeclaredEdit[]): Notice {
  const files = new Set(edits.map(({ declaration }) => basename(declaration.file)));
  return { kind: "project", message: `There is no lockfile, so ${[...files].join(" and ")} pins the exact version.` };
}

/**
 * The `^` or `~` that all the new ranges start with, if npm can be given it. npm then pins the versions and records the
 * ranges in one install. But an install of named packages skips the project's install scripts and the rest of a
 * workspace, so this serves only a project that has neither.
 */
async function savePrefix(checkout: Checkout, edits: readonly DeclaredEdit[]): Promise<string | undefined> {
  const isWorkspaceMember = checkout.manifestFolder !== checkout.workspaceRoot;
  if (isWorkspaceMember || (await hasInstallScripts(checkout))) return undefined;
  return ["^", "~"].find((prefix) => edits.every(({ version, range }) => range === prefix + version));
}

export async function hasInstallScripts({ manifestFolder }: Checkout): Promise<boolean> {
  const file = join(manifestFolder, MANIFEST);
  const text = (await readSource(file)) ?? "{}";
  return INSTALL_SCRIPTS.some((name) => manifestField(text, file, ["scripts", name]));
}
