import { basename, dirname, join, resolve } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import { exists, isWithin, namesIn } from "../../system/files.js";
import type { Checkout } from "../runtimes/interface.js";

/** Matches a path in an error: in quotes, where it may have spaces, or else bare. */
const PATH = /["'`]([^"'`\n]*\/[^"'`\n]+)["'`]|([^\s"'`(),:;]*\/[^\s"'`(),:;]+)/g;

interface ProgramInCopy {
  checkout: Checkout;
  installFolders(): string[];
}

/** Fails if the errors name a file that the user has and the copy lacks, since they then say nothing of the upgrade. */
export async function requireInCopy(copy: ProgramInCopy, errors: readonly { message: string }[]): Promise<void> {
  const { copyRoot, project } = copy.checkout;
  if (!copyRoot) return;
  // Installed packages and generated SDKs differ from the original on purpose.
  const regenerated = [...copy.installFolders(), join(project.folder, "sdks")];
  const mentioned = errors.flatMap(({ message }) => pathsMentionedIn(message));
  const paths = new Set(mentioned.map((path) => resolve(project.programFolder, path)));

  for (const path of paths) {
    if (!isWithin(copyRoot, path) || regenerated.some((folder) => isWithin(folder, path))) continue;
    const original = await fileOrModule(path.slice(copyRoot.length));
    if (!original || (await exists(copyRoot + original))) continue;
    throw new UpgradeError(
      "unsafe-start",
      `The program needs ${original}, and the rehearsal's copy of the project lacks it.`,
      `Run again with --copy-include ${JSON.stringify(original)}, or with a folder that holds it.`,
    );
  }
}

function pathsMentionedIn(message: string): string[] {
  return [...message.matchAll(PATH)].map(([, quoted, bare]) => quoted ?? bare ?? "");
}

/** Finds the file at `path`, or at `path` with an extension, since an import names a module without one. */
async function fileOrModule(path: string): Promise<string | undefined> {
  if (await exists(path)) return path;
  const siblings = await namesIn(dirname(path)).catch(() => []);
  const module = siblings.find((name) => name.startsWith(`${basename(path)}.`));
  return module && join(dirname(path), module);
}
