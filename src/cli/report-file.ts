import { mkdir, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf, UpgradeError } from "../core/errors.js";

/**
 * The means to write the file that a flag names, if it was given. The file is emptied now, so that a run which is killed
 * leaves no earlier verdict behind, and one that cannot write it does not start.
 */
export async function openReportFile(
  flag: string,
  path: string | undefined,
  cwd = ".",
): Promise<((text: string) => Promise<void>) | undefined> {
  if (!path) return undefined;
  const file = resolve(cwd, path);
  const write = async (text: string): Promise<void> => {
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text);
    } catch (error) {
      throw new UpgradeError("usage", `${flag} cannot be written: ${messageOf(error)}`);
    }
  };
  await write("");
  return write;
}
