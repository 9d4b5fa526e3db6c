import pLimit from "p-limit";
import { UpgradeError } from "../../core/errors.js";
import { readSource } from "../../system/files.js";
import { changeSettings, findProject, type Project } from "../project.js";
import { editFile } from "../text-edit.js";

/** Stacks share a copy, and each has a backend of its own. */
interface SharedFile {
  inTurn: ReturnType<typeof pLimit>;
  commands: number;
  original?: string;
}

const sharedFiles = new WeakMap<Project, SharedFile>();

/**
 * Runs a Pulumi command while a copy of a project names another backend, or its own for `undefined`. The CLI reads that
 * when it starts, so the next command can have its turn as soon as this one calls `onStarted`.
 */
export async function withBackend<T>(
  copy: Project,
  url: string | undefined,
  command: (onStarted: () => void) => Promise<T>,
): Promise<T> {
  const shared = sharedFiles.get(copy) ?? { inTurn: pLimit(1), commands: 0 };
  sharedFiles.set(copy, shared);
  const putBack = (): Promise<void> => editFile(copy.file, (text) => shared.original ?? text);
  try {
    const { running } = await shared.inTurn(async () => {
      if (shared.commands++ === 0) shared.original = await readSource(copy.file);
      await (url ? setBackend(copy, url, shared.original ?? "") : putBack());
      let onStarted = (): void => {};
      const started = new Promise<void>((resolve) => {
        onStarted = resolve;
      });
      const running = command(onStarted);
      await Promise.race([started, running]);
      return { running };
    });
    return await running;
  } finally {
    await shared.inTurn(() => (--shared.commands === 0 ? putBack() : undefined));
  }
}

async function setBackend({ file, folder, backend }: Project, url: string, original: string): Promise<void> {
  // A YAML program's errors name lines of this file, so its text is kept where a key can simply follow it.
  if (backend === undefined && /^name:/m.test(original) && !/^(\.\.\.|\s*\{)/m.test(original))
    await editFile(
      file,
      () => `${original}${original.endsWith("\n") ? "" : "\n"}backend: ${JSON.stringify({ url })}\n`,
    );
  else await changeSettings(file, (settings) => settings.set("backend", { url }));
  // Otherwise Pulumi would go to the real one.
  if ((await findProject(folder)).backend?.url !== url)
    throw new UpgradeError("unsafe-start", `The rehearsal could not set its backend in ${file}.`);
}
