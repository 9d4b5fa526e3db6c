import { randomBytes } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { basename, join, relative, resolve } from "node:path";
import type { Session } from "../actions/open-project.js";
import { asImported, fingerprint } from "../core/state/compare-states.js";
import { parseStackName } from "../core/state/stack-references.js";
import { sha256 } from "../core/text.js";
import { erase } from "../system/erase.js";
import { exists, writePrivate } from "../system/files.js";
import type { Changeset, StackChange } from "./changeset.js";
import { Journal } from "./journal.js";
import type { RunRecord, StackRecord } from "./record.js";
import { savePackages } from "./saved-packages.js";

/** Opens a run: saves everything that it may change. If that fails, no trace of the run is left. */
export async function backUp(
  session: Session,
  { targets, stackChanges, files }: Changeset,
  { mayInstall, gitCommit }: { mayInstall: boolean; gitCommit: boolean },
): Promise<Journal> {
  const startedAt = new Date();
  const salt = randomBytes(16).toString("hex");
  const packages = await describePackages(session);
  const { id, directory } = await session.runs.newFolder(startedAt);
  const record: RunRecord = {
    formatVersion: 1,
    id,
    project: session.project.name,
    startedAt: startedAt.toISOString(),
    outcome: "unfinished",
    targets: [...targets],
    salt,
    stacks: stackChanges.map((change, index) => describeStack(change, index, salt)),
    files: files.map((file, index) => ({ ...file, backup: file.before && `file-${index + 1}-${basename(file.path)}` })),
    packages,
    ...(gitCommit && { uncommitted: true }),
    journal: [],
  };

  const journal = new Journal(session, { directory, record });
  try {
    await journal.step("backup", undefined, async () => {
      for (const [index, { backup }] of record.stacks.entries())
        await writePrivate(join(directory, backup), stackChanges[index]?.stack.raw ?? "");
      for (const file of record.files) {
        if (!file.backup) continue;
        const path = resolve(session.project.folder, file.path);
        file.mode = (await stat(path)).mode & 0o777;
        await writePrivate(join(directory, file.backup), await readFile(path));
      }
      if (mayInstall) await savePackages(session.program, journal);
    });
  } catch (error) {
    await erase([directory]);
    session.runs.link(directory, false);
    throw error;
  }
  return journal;
}

function describeStack(
  { stack, state = stack.state, expectations }: StackChange,
  index: number,
  salt: string,
): StackRecord {
  return {
    name: stack.name,
    from: Object.fromEntries(expectations.checks.map(({ bump }) => [bump.plugin.name, bump.from])),
    backup: `state-${index + 1}-${parseStackName(stack.name).stack}.json`,
    digest: sha256(stack.raw),
    before: fingerprint(stack.state, salt),
    intended: fingerprint(asImported(state), salt),
    written: false,
  };
}

async function describePackages({ program, project }: Session): Promise<RunRecord["packages"]> {
  const inStep = (await program.dependencies()).flatMap(({ provider, version, installed }) =>
    installed && installed === version ? [[provider, installed]] : [],
  );
  const absent: string[] = [];
  for (const folder of program.installFolders())
    if (!(await exists(folder))) absent.push(relative(project.folder, folder));
  const versions = await program.installedPackages();
  return { installed: Object.fromEntries(inStep), versions, absent, folders: [], touched: false };
}
