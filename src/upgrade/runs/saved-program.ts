import { readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Session } from "../../actions/open-project.js";
import type { Program } from "../../project/program.js";
import { digestOf, replaceFile } from "../../system/files.js";

/** An installed copy of the project, with the manifest and lockfile that a run saved before it changed them. */
export async function copyBefore(session: Session, id: string): Promise<Program | undefined> {
  const run = (await session.runs.list()).find(({ record }) => record.id === id);
  // The record may come from elsewhere, so only the project's own files are written.
  const own = await session.program.files();
  const pathOf = (path: string): string => resolve(session.project.folder, path);
  const files = run?.record.files.filter(({ path }) => own.includes(pathOf(path))) ?? [];
  if (!run || files.every(({ before, after }) => before === after)) return undefined;
  for (const { path, backup, before, after } of files) {
    // After a later edit, the source may need a package that the saved manifest lacks.
    if ((await digestOf(pathOf(path))) !== after) return undefined;
    if (backup && (await digestOf(join(run.directory, backup))) !== before) return undefined;
  }

  return session.task(
    { name: "install", label: `Install what run ${id} saved, in a copy of the project` },
    async () => {
      const folder = await session.scratch.newFolder("project");
      const copy = await session.program.copyTo(folder, { scope: session.options });
      for (const { path, backup } of files.filter(({ before, after }) => before !== after)) {
        const inCopy = join(folder, pathOf(path));
        if (backup) await replaceFile(inCopy, await readFile(join(run.directory, backup)));
        else await rm(inCopy, { force: true });
      }
      await copy.install();
      return copy;
    },
  );
}
