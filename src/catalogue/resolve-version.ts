import { candidatesFor, parseVersionRequest } from "../core/path/requests.js";
import { useOf } from "../core/state/providers.js";
import type { State } from "../core/state/state.js";
import type { Catalogue } from "./catalogue.js";
import type { Releases } from "./releases.js";

/** The sources of knowledge about providers. With the catalogue alone, a path can be found offline. */
export interface PathSources {
  catalogue: Catalogue;
  releases: Releases;
}

/** Turns `8` or `latest` into the one release that all the stacks will move to. */
export async function resolveVersion(
  sources: PathSources,
  states: readonly State[],
  provider: string,
  to: string,
): Promise<string> {
  const request = parseVersionRequest(to);
  if ("exact" in request) return request.exact;
  const uses = states.flatMap((state) => useOf(state, provider) ?? []);
  const plugin = uses[0]?.plugin ?? { name: provider };
  const rules = await sources.catalogue.rulesFor(plugin, states);
  const releases = [...(await sources.releases.of(plugin, rules)), ...uses.flatMap(({ versions }) => versions)];
  const candidates = candidatesFor({ provider, to }, releases, rules, sources.releases.notices[0]?.message);
  return candidates.at(-1) ?? candidates[0];
}
