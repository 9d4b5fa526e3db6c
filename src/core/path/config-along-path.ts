import semver from "semver";
import { type PatchedConfig, patchConfig } from "../patch/patch-config.js";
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
  /** The patches that were left out, because they would have had to read or write a secret. */
  unapplied: Patch[];
}

interface StackConfigFile {
  name: string;
  text: string | undefined;
  /** The provider versions of the program that the file belongs to. */
  versions?: ReadonlyMap<string, string>;
}

/** One round of patching the file, which is usually for a hop. */
export interface ConfigRound {
  hop?: Hop;
  span: { provider: string; from: string; version: string };
  patches: readonly Patch[];
}

/** Patches a stack's config file hop by hop, as the state is. A report lists its patches under the file's name. */
export function configAlongPath(
  file: StackConfigFile,
  { start, bumps }: { start: State; bumps: readonly Bump[] },
  hops: readonly Hop[],
): ConfigAlongPath {
  const result: ConfigAlongPath = { text: file.text, hops: new Map(), notices: [], applied: [], unapplied: [] };
  for (const bump of bumps) {
    const providers = providerResources(start, bump.plugin.name);
    for (const { hop, span, patches } of roundsFor(bump, hops, file)) {
      if (!result.text) return result;
      const patched = patchConfig(result.text, patches, span, providers);
      result.text = patched.text;
      result.applied.push(...patched.applied.map(({ patch }) => patch));
      result.unapplied.push(...patched.unapplied);
      result.notices.push(...noticesFor(patched, file.name));
      if (hop) result.hops.set(hop, { text: patched.text, patches: describePatches(patched, file.name) });
    }
  }
  return result;
}

export function roundsFor(bump: Bump, hops: readonly Hop[], file: Pick<StackConfigFile, "versions">): ConfigRound[] {
  const provider = bump.plugin.name;
  const { patches } = bump.rules;
  const hopsOfBump = hops.filter((hop) => hop.bump === bump);
  const rounds = hopsOfBump.map((hop): ConfigRound => {
    // Only a default provider takes its settings from this file.
    const repairs = hop.extra.filter(({ urns }) => urns?.some(isDefaultProvider));
    return { hop, span: describeHop(hops, hop), patches: [...patches, ...repairs] };
  });

  // The file can be behind the state, as when a run's edits to the project were lost. It then catches up first.
  const fileVersion = semver.valid(file.versions?.get(provider));
  if (fileVersion && semver.lt(fileVersion, bump.from)) {
    return [{ span: { provider, from: fileVersion, version: bump.from }, patches }, ...rounds];
  }
  if (rounds.length > 0) return rounds;
  return [{ span: { provider, from: bump.from, version: bump.to }, patches }];
}

function describePatches({ applied }: PatchedConfig, fileName: string): AppliedPatch[] {
  return applied.map(({ patch, edits }) => ({ id: patch.id, urn: fileName, reason: patch.reason, edits }));
}

function noticesFor({ applied, unapplied }: PatchedConfig, fileName: string): Notice[] {
  const notices: Notice[] = [];
  for (const { patch, discarded } of applied) {
    if (discarded) notices.push({ kind: "discarded", message: `${patch.id} discards a value in ${fileName}.` });
  }
  for (const { id, reason } of unapplied) {
    const message = `${id} was not applied to ${fileName}, where the value is a secret. Edit it with \`pulumi config\`: ${reason}`;
    notices.push({ kind: "not-checked", message });
  }
  return notices;
}
