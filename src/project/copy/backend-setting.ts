import pLimit from "p-limit";
import { UpgradeError } from "../../core/errors.js";
import { readSource } from "../../system/files.js";
import { changeSettings, findProject, type Project } from "../project.js";
import { editFile } from "../text-edit.js";

/** The project file of a copy. Several stacks share the copy, and each needs its own backend in that file. */
interface SharedProjectFile {
  /** Runs one function at a time. */
  inTurn: ReturnType<typeof pLimit>;
  runningCommands: number;
  originalText?: string;
}

const sharedFiles = new WeakMap<Project, SharedProjectFile>();

/**
 * Runs a Pulumi command while the project file of a copy names the backend `url`, or its original backend if `url` is
 * `undefined`. The CLI reads the file when it starts, so the next command can have its turn once this one calls
 * `onStarted`.
 */
export async function withBackend<T>(
  copy: Project,
  url: string | undefined,
  command: (onStarted: () => void) => Promise<T>,
): Promise<T> {
  const shared = sharedFiles.get(copy) ?? { inTurn: pLimit(1), runningCommands: 0 };
  sharedFiles.set(copy, shared);
  const restoreFile = (): Promise<void> => editFile(copy.file, (text) => shared.originalText ?? text);
  try {
    const { running } = await shared.inTurn(async () => {
      shared.runningCommands++;
      if (shared.runningCommands === 1) shared.originalText = await readSource(copy.file);
      if (url) await setBackend(copy, url, shared.originalText ?? "");
      else await restoreFile();
      return untilStarted(command);
    });
    return await running;
  } finally {
    await shared.inTurn(async () => {
      shared.runningCommands--;
      if (shared.runningCommands === 0) await restoreFile();
    });
  }
}

/** Resolves once the command has started. Its promise is wrapped in an object, so that it is not awaited too. */
async function untilStarted<T>(command: (onStarted: () => void) => Promise<T>): Promise<{ running: Promise<T> }> {
  let onStarted = (): void => {};
  const started = new Promise<void>((resolve) => {
    onStarted = resolve;
  });
  const running = command(onStarted);
  await Promise.race([started, running]);
  return { running };
}

async function setBackend({ file, folder, backend }: Project, url: string, originalText: string): Promise<void> {
  // A YAML program's errors name lines of this file, so where possible the key is appended and no line moves.
  if (backend === undefined && canAppendKey(originalText)) {
    const lineEnd = originalText.endsWith("\n") ? "" : "\n";
    await editFile(file, () => `${originalText}${lineEnd}backend: ${JSON.stringify({ url })}\n`);
  } else {
    await changeSettings(file, (settings) => settings.set("backend", { url }));
  }
  // If the edit had no effect, Pulumi would work on the real backend.
  const edited = await findProject(folder);
  if (edited.backend?.url !== url) {
    throw new UpgradeError("unsafe-start", `The rehearsal could not set its backend in ${file}.`);
  }
}

/** True for YAML whose keys are not indented, and that has neither braces nor a marker for the document's end. */
function canAppendKey(yaml: string): boolean {
  return /^name:/m.test(yaml) && !/^(\.\.\.|\s*\{)/m.test(yaml);
}
