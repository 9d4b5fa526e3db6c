import semver from "semver";
import { CommandError } from "../../../system/processes.js";
import type { Checkout, Dependency } from "../interface.js";
import { modulePath } from "./manifest.js";
import { goCommand } from "./workspace.js";

/**
 * Each major is a module of its own. They are listed from the project's major downwards and upwards, until one is
 * missing.
 */
export async function goReleases(checkout: Checkout, provider: string, dependency?: Dependency): Promise<string[]> {
  const base = dependency?.packageName ?? `github.com/pulumi/pulumi-${provider}/sdk`;
  const releasesOfMajor = async (major: number): Promise<string[]> => {
    const command = await goCommand(checkout, "list", "-mod=readonly", "-m", "-versions", modulePath(base, major));
    const { stdout } = await checkout.processes.run(command);
    return stdout.split(/\s+/).flatMap((word) => semver.valid(word) ?? []);
  };

  const currentMajor = Math.max(1, semver.major(dependency?.version ?? "1.0.0"));
  const releases = await releasesOfMajor(currentMajor);
  for (const step of [-1, 1]) {
    for (let major = currentMajor + step; major > 0; major += step) {
      const found = await releasesOfMajor(major).catch(noneIfCommandFailed);
      if (found.length === 0) break;
      releases.push(...found);
    }
  }
  return releases;
}

/** `go list` fails for a module that does not exist. */
function noneIfCommandFailed(error: unknown): string[] {
  if (error instanceof CommandError) return [];
  throw error;
}
