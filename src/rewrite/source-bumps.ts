// Decides, from a program's files alone, which version of a provider its source was written for and which one it moves to.
import semver from "semver";
import type { Catalogue } from "../catalogue/catalogue.js";
import type { Releases } from "../catalogue/releases.js";
import { resolveVersion } from "../catalogue/resolve-version.js";
import { unlessInterrupted, usageError } from "../core/errors.js";
import type { PathOptions, TargetRequest } from "../core/options.js";
import { providerName } from "../core/state/providers.js";
import { dependencyOn, type Program } from "../project/program.js";
import type { SourceBump } from "./start-job.js";

export interface DeclaredBump extends SourceBump {
  /** The version that the program's files ask for, if they name one. */
  current?: string;
}

/** If no file names a version before the target, `from` is the newest release of the major before it. */
export async function declaredBump(
  program: Program,
  sources: { catalogue: Catalogue; releases: Releases },
  { provider, to: requested }: TargetRequest,
  options: Pick<PathOptions, "targets" | "from">,
): Promise<DeclaredBump> {
  const dependency = dependencyOn(await program.dependencies(), provider);
  const newestIn = (range: string): Promise<string> => resolveVersion(sources, [], provider, range);

  let current = dependency?.version;
  // A range that no lockfile has settled stands for its newest release, as it would in an install.
  if (current && !dependency?.settled)
    current = await newestIn(`^${current}`).catch(unlessInterrupted(() => dependency?.version));
  const to = requested ? await newestIn(requested) : current;
  if (!to) throw usageError(`The program pins no ${provider}.`, "Name the target with --to.");

  const stated = statedVersion(provider, options);
  const knownFrom = stated ? await newestIn(stated) : firstBefore(to, [current, dependency?.installed]);
  const from = knownFrom ?? (await newestIn(`<${semver.major(to)}.0.0`).catch(() => to));
  const plugin = { name: provider, bridge: dependency?.isBridged ? { version: "", address: "" } : undefined };
  return { plugin, from, to, rules: await sources.catalogue.allRulesFor(plugin), current, isAssumed: !knownFrom };
}

export function requireForward({ plugin, from, to, current, isAssumed }: DeclaredBump): void {
  const isOnLaterMajor = isAssumed && current && semver.major(current) > semver.major(to);
  if (!isOnLaterMajor && semver.lte(from, to)) return;
  const actual = isAssumed ? current : from;
  throw usageError(`The program is on ${plugin.name} ${actual}, and cannot be rewritten for the earlier ${to}.`);
}

function firstBefore(target: string, versions: readonly (string | undefined)[]): string | undefined {
  return versions.find((version) => version && semver.lt(version, target));
}

/** The version that `--from` gives for a provider, as in `5`, `5.49.1` or `cloudflare@5`. */
function statedVersion(
  provider: string,
  { from = [], targets = [] }: Pick<PathOptions, "targets" | "from">,
): string | undefined {
  const stated = from.map((text) => {
    const [, name, version] = /^(?:(.+)@)?(.*)$/s.exec(text) ?? [];
    return { name, version };
  });
  if (targets.length > 1 && stated.some(({ name }) => !name)) {
    throw usageError("--from does not say which provider it is for.", `Write ${provider}@VERSION.`);
  }
  return stated.findLast(({ name }) => !name || providerName(name) === provider)?.version;
}
