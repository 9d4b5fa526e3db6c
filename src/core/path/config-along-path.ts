import semver from "semver";
import { patchConfig } from "../patch/patch-config.js";
import type { AppliedPatch, Notice } from "../report.js";
import type { Patch } from "../rules/plan.js";
import { isDefaultProvider, providerResources } from "../state/providers.js";
import type { State } from "../state/state.js";
import { type Bump, describeHop, type Hop } from "./hops.js";

export interface ConfigAlongPath {
  /** The file's text at the end. `undefined` if there is no such file. */
  text: string | undefined;
  hops: Map<Hop, { text: string; patches: AppliedPatch[] }>;
  notices: Notice[];
  applied: Patch[];
  /** Those that would have had to read or write a secret. */
  unapplied: Patch[];
}

/**
 * Patches a stack's config file hop by hop, as the state is. Its patches are listed under the file's name. `versions` are
 * those of the program that the file belongs to.
 */
export function configAlongPath(
  file: { name: string; text: string | undefined; versions?: ReadonlyMap<string, string> },
  { start, bumps }: { start: State; bumps: readonly Bump[] },
  hops: readonly Hop[],
): ConfigAlongPath {
  const result: ConfigAlongPath = { text: file.text, hops: new Map(), notices: [], applied: [], unapplied: [] };
  for (const bump of bumps) {
    const provider = bump.plugin.name;
    const providers = providerResources(start, provider);
    const own = hops.filter((hop) => hop.bump === bump);
    // The file can be behind although the state is not, as when a run's edits to the project were lost.
    const declared = semver.valid(file.versions?.get(provider));
    const behind = declared && semver.lt(declared, bump.from) ? declared : undefined;
    const toState = { provider, from: behind ?? bump.from, version: behind ? bump.from : bump.to };
    for (const hop of behind || own.length === 0 ? [undefined, ...own] : own) {
      if (!result.text) return result;
      const step = hop ? describeHop(hops, hop) : toState;
      // Only a default provider takes its settings from this file.
      const repairs = (hop?.extra ?? []).filter(({ urns = [] }) => urns.some(isDefaultProvider));
      const due = [...bump.rules.patches, ...repairs];
      const { text, applied, unapplied } = patchConfig(result.text, due, step, providers);
      result.text = text;
      result.applied.push(...applied.map(({ patch }) => patch));
      result.unapplied.push(...unapplied);
      const patches = applied.map(({ patch: { id, reason }, edits }) => ({ id, urn: file.name, reason, edits }));
      if (hop) result.hops.set(hop, { text, patches });
      for (const { patch } of applied.filter(({ discarded }) => discarded))
        result.notices.push({ kind: "discarded", message: `${patch.id} discards a value in ${file.name}.` });
      for (const { id, reason } of unapplied) {
        const message = `${id} was not applied to ${file.name}, where the value is a secret. Edit it with \`pulumi config\`: ${reason}`;
        result.notices.push({ kind: "not-checked", message });
      }
    }
  }
  return result;
}
