// Which copy of the program a step of the rehearsal runs, if it is not the one on the targets.

import { stat } from "node:fs/promises";
import { usageError } from "../../core/errors.js";
import type { Upgrade } from "../../core/gate/observations.js";
import { dig } from "../../core/json.js";
import { versionsBehind } from "../../core/path/hazards.js";
import type { Bump, Hop } from "../../core/path/hops.js";
import type { Target } from "../../core/report.js";
import { useOf } from "../../core/state/providers.js";
import { asJson } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import { sourcePaths } from "../../project/source-files.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { StoredRun } from "../../runs/run-store.js";
import type { Copies } from "./copies.js";

export interface BaselineSource {
  gitRef?: string;
  /** The run that moved the manifest. */
  run?: StoredRun;
}

/** The source that the baseline is taken from, on the SDK that the state was written with. */
export async function programOnOldVersion(
  copies: Copies,
  upgrade: Pick<Upgrade, "start" | "bumps">,
  { gitRef, run }: BaselineSource,
): Promise<Program> {
  const bumpsBack = async (program: Program): Promise<Target[]> =>
    (await oldVersions(program, upgrade)).filter(({ isThere }) => !isThere);
  if (gitRef) {
    const committed = await copies.installed([], gitRef);
    const back = await bumpsBack(committed);
    return back.length === 0 ? committed : copies.installed(back, gitRef);
  }
  const saved = run && (await copies.before(run));
  if (saved && (await bumpsBack(saved)).length === 0) return saved;
  const versions = (await oldVersions(copies.original, upgrade)).map(({ provider, to }) => ({ provider, to }));
  if (versions.length > 0) return copies.installed(versions);
  const hint = copies.original.inline ? "" : " Name a commit that is on it with --baseline.";
  throw usageError(`This program cannot be put back on the old version.${hint}`);
}

/** A guess, which only decides when the baseline starts. Once the SDK has moved, edits are more likely for the target. */
export async function mayHaveUndeployedEdits(
  program: Program,
  { state, configFile }: ExportedStack,
  targets: readonly Target[],
): Promise<boolean> {
  if (program.inline || !(await program.isBehind(targets))) return false;
  const deployedAt = Date.parse(String(dig(asJson(state), "deployment", "manifest", "time")));
  const files = [program.project.file, configFile, ...(await sourcePaths(program.project))];
  const times = await Promise.all(files.map(async (file) => (await stat(file).catch(() => {}))?.mtimeMs ?? Number.NaN));
  // In a fresh checkout all files are newer, which says nothing.
  return times.some((time) => time > deployedAt) && times.some((time) => time < deployedAt);
}

/** For each provider that a program declares, the version that the baseline needs. */
async function oldVersions(
  program: Program,
  { start, bumps }: Pick<Upgrade, "start" | "bumps">,
): Promise<(Target & { isThere: boolean })[]> {
  const declared = await program.declaredVersions();
  return bumps.flatMap(({ plugin: { name: provider }, to }) => {
    const current = declared.get(provider);
    // An `up` that failed half way has left a newer version in the state too, and a component may hold an older one.
    const old = (useOf(start, provider)?.versions ?? []).filter((version) => version !== to);
    const [behind] = versionsBehind(start, { provider, inState: old, inProgram: to });
    const wanted = current && (behind ?? (old.includes(current) ? current : (old.at(-1) ?? current)));
    return wanted ? [{ provider, to: wanted, isThere: wanted === current }] : [];
  });
}

/** The program for a hop's refresh to run. One that has been edited for the target need not run on anything earlier. */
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
    return {
      provider,
      to: later.includes(provider) && copies.edits.length === 0 ? (declared.get(provider) ?? to) : to,
    };
  });
  return (await copies.start(versions).installed).program;
}
