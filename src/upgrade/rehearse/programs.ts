// Chooses the copy of the program for the two steps that do not run it on the targets: the baseline and a hop's refresh.

import { usageError } from "../../core/errors.js";
import type { Upgrade } from "../../core/gate/observations.js";
import { versionsBehind } from "../../core/path/hazards.js";
import { setHeldAside } from "../../core/path/held.js";
import type { Bump, Hop } from "../../core/path/hops.js";
import type { Target } from "../../core/report.js";
import { useOf } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import type { StoredRun } from "../../runs/run-store.js";
import type { Copies } from "./copies.js";

export interface BaselineSource {
  gitRef?: string;
  /** The run that moved the manifest, and has saved the files from before. */
  run?: StoredRun;
}

/** The source that the baseline is taken from, on the SDK that the state was written with. */
export async function programOnOldVersion(
  copies: Copies,
  upgrade: Pick<Upgrade, "start" | "bumps">,
  { gitRef, run }: BaselineSource,
): Promise<Program> {
  const downgradesFor = async (program: Program): Promise<Target[]> =>
    (await oldVersions(program, upgrade)).filter(({ isDeclared }) => !isDeclared);
  if (gitRef) {
    const committed = await copies.installed([], gitRef);
    const downgrades = await downgradesFor(committed);
    return downgrades.length === 0 ? committed : copies.installed(downgrades, gitRef);
  }
  const saved = run && (await copies.before(run));
  if (saved && (await downgradesFor(saved)).length === 0) return saved;
  const versions = (await oldVersions(copies.original, upgrade)).map(({ provider, to }) => ({ provider, to }));
  if (versions.length > 0) return copies.installed(versions);
  throw usageError("This program cannot be put back on the old version.");
}

/** For each provider that a program declares, the version that the baseline needs. */
async function oldVersions(
  program: Program,
  { start, bumps }: Pick<Upgrade, "start" | "bumps">,
): Promise<(Target & { isDeclared: boolean })[]> {
  const declared = await program.declaredVersions();
  return bumps.flatMap((bump) => {
    const provider = bump.plugin.name;
    const current = declared.get(provider);
    if (!current || bump.isComponentsOnly) return [];
    const wanted = useOf(start, provider) ? versionThatWrote(start, bump, current) : versionOfComponents(bump, current);
    return [{ provider, to: wanted, isDeclared: wanted === current }];
  });
}

/**
 * The version that the program was on when it was last deployed. The state may have several: an `up` that failed half way
 * leaves a newer one too, and a component may hold its resources on another.
 */
function versionThatWrote(start: State, bump: Bump, declared: string): string {
  const { plugin, to } = bump;
  const use = useOf(setHeldAside(start, bump), plugin.name) ?? useOf(start, plugin.name);
  const old = (use?.versions ?? []).filter((version) => version !== to);
  const [behind] = versionsBehind(start, { provider: plugin.name, inState: old, inProgram: to });
  return behind ?? (old.includes(declared) ? declared : (old.at(-1) ?? declared));
}

/**
 * The old version of a package that has only components. A preview does not show which version of it ran, so a baseline
 * that was taken on the target by mistake would excuse every difference. Hence the error.
 */
function versionOfComponents({ plugin: { name }, from, to }: Bump, declared: string): string {
  const version = from === to ? declared : from;
  if (version !== to) return version;
  throw usageError(`The state does not record which version of ${name} wrote it. Name it with --from ${name}@VERSION.`);
}

/**
 * The program for a hop's refresh to run. Source that has been edited for the target may not run on an earlier SDK, so
 * then the hops before the last one get no program.
 */
export async function programAtHop(
  copies: Copies,
  targets: readonly Target[],
  bumps: readonly Bump[],
  { bump, version }: Hop,
): Promise<Program | undefined> {
  const declared = await copies.original.declaredVersions();
  const isEdited = copies.edits.length > 0 || (declared.get(bump.plugin.name) ?? bump.to) === bump.to;
  if (isEdited && version !== bump.to) return undefined;
  const later = bumps.slice(bumps.indexOf(bump) + 1).map(({ plugin }) => plugin.name);
  const versions = targets.map(({ provider, to }) => {
    if (provider === bump.plugin.name) return { provider, to: version };
    const isYetToMove = later.includes(provider) && copies.edits.length === 0;
    return { provider, to: isYetToMove ? (declared.get(provider) ?? to) : to };
  });
  return (await copies.start(versions).installed).program;
}
