import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const IGNORE_FILE = ".gitignore";

/** Whatever the folder comes to hold, `git add -A` leaves it out, even if a kill leaves it behind. */
export function hideFromGit(folder: string): void {
  writeFileSync(join(folder, IGNORE_FILE), "*\n", { mode: 0o600 });
}
