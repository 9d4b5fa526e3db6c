import semver from "semver";
import { CommandError } from "../../../system/processes.js";
import type { Checkout, Dependency } from "../interface.js";
import { modulePath } from "./manifest.js";
import { goCommand } from "./workspace.js";

/** Each major is a module of its own, so they are listed one by one, down from the project's and up to the last. */
export async function goReleases(checkout: Checkout, provider: string, dependency?: Dependency): Promise<string[]> {
  const base = dependency?.packageName ?? `github.com/pulumi/pulumi-${provider}/sdk`;
  const list = async (major: number): Promise<string[]> => {
    const command = await goCommand(checkout, "list", "-mod=readonly", "-m", "-versions", modulePath(base, major));
    const { stdout } = await checkout.processes.run(command);
    return stdout.split(/\s+/).flatMap((word) => semver.valid(word) ?? []);
  };
  const unlessUnknown = (error: unknown): Promise<string[]> =>
    error instanceof CommandError ? Promise.resolve([]) : Promise.reject(error);

  const current = Math.max(1, semver.major(dependency?.version ?? "1.0.0"));
  const releases = await list(current);
  for (const step of [-1, 1]) {
    for (let major = current + step; major > 0; major += step) {
      const found = await list(major).catch(unlessUnknown);
      if (found.length === 0) break;
      releases.push(...found);
    }
  }
  return releases;
}
