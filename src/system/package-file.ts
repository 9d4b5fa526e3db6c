import { fileURLToPath } from "node:url";

/** A file or folder that ships with upgrade-stack, from the package's root. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
