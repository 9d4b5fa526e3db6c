import { basename, join } from "node:path";
import type { Notice } from "../../../core/report.js";
import { readSource, replaceFile } from "../../../system/files.js";
import { type Checkout, cannotEdit, type VersionChange } from "../interface.js";
import { type Declaration, declarationsOf } from "./declarations.js";
import { lockfileOf } from "./dependencies.js";
import { managerOf, npm, npmInstall, type RangeEdit } from "./managers.js";
import { isRegistryRange, MANIFEST, manifestField, restyle } from "./manifest.js";

export interface DeclaredEdit extends RangeEdit {
  declaration: Declaration;
}

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepublish", "prepare"];

/** Returns a function that writes the edits over the files as they are now, whatever a manager does to them meanwhile. */
export async function editorOf(edits: readonly DeclaredEdit[]): Promise<(style: "version" | "range") => Promise<void>> {
  const files = [...new Set(edits.map(({ declaration }) => declaration.file))];
  const originals = await Promise.all(files.map(async (file) => ({ file, text: (await readSource(file)) ?? "" })));
  return async (style) => {
    for (const { file, text } of originals) {
      const own = edits.filter(({ declaration }) => declaration.file === file);
      await replaceFile(
        file,
        own.reduce((edited, edit) => edit.declaration.withRange(edited, edit[style]), text),
      );
    }
  };
}

export async function setVersions(checkout: Checkout, changes: readonly VersionChange[]): Promise<Notice[]> {
  const [declarations, manager] = [await declarationsOf(checkout), await managerOf(checkout)];
  const edits = changes.map((change): DeclaredEdit => {
    const declaration = declarations.get(change.dependency.packageName);
    if (!manager) throw cannotEdit(change, "is locked by a package manager other than npm, pnpm, Yarn and Bun");
    if (!declaration || !isRegistryRange(declaration.range))
      throw cannotEdit(change, "is not declared by a range of versions");
    const { version } = change;
    return { declaration, name: declaration.name, version, range: restyle(declaration.range, version) };
  });
  const write = await editorOf(edits);

  // Exact first, or the lockfile would take the newest release in the range.
  await write("version");
  if (!manager || !(await lockfileOf(checkout))) {
    const files = new Set(edits.map(({ declaration }) => basename(declaration.file)));
    return [
      { kind: "project", message: `There is no lockfile, so ${[...files].join(" and ")} pins the exact version.` },
    ];
  }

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

/**
 * npm pins and records the ranges in one go when it is told the packages and their common prefix. Told any, it skips
 * the project's install scripts and the rest of a workspace.
 */
async function savePrefix(checkout: Checkout, edits: readonly DeclaredEdit[]): Promise<string | undefined> {
  if (!(await isPlainInstall(checkout))) return undefined;
  return ["^", "~"].find((prefix) => edits.every(({ version, range }) => range === prefix + version));
}

/** The project is no member of a workspace, and has no install scripts. */
async function isPlainInstall({ manifestFolder, workspaceRoot }: Checkout): Promise<boolean> {
  const file = join(manifestFolder, MANIFEST);
  const text = (await readSource(file)) ?? "{}";
  return (
    manifestFolder === workspaceRoot && !INSTALL_SCRIPTS.some((name) => manifestField(text, file, ["scripts", name]))
  );
}
