import pLimit from "p-limit";
import { UpgradeError } from "../../core/errors.js";
import { changeSettings, findProject, type Project } from "../project.js";
import { editFile, keepingFiles } from "../text-edit.js";

/** Stacks share a copy, and each has a backend of its own. */
const oneAtATime = new WeakMap<Project, ReturnType<typeof pLimit>>();

/** Has a copy of a project name another backend for as long as `work` takes. */
export function withBackend<T>(copy: Project, url: string, work: () => Promise<T>): Promise<T> {
  const limit = oneAtATime.get(copy) ?? pLimit(1);
  oneAtATime.set(copy, limit);
  return limit(() =>
    keepingFiles([copy.file], async () => {
      await setBackend(copy, url);
      // Otherwise Pulumi would go to the real one.
      if ((await findProject(copy.folder)).backend?.url === url) return work();
      throw new UpgradeError("unsafe-start", `The rehearsal could not set its backend in ${copy.file}.`);
    }),
  );
}

async function setBackend({ file, backend }: Project, url: string): Promise<void> {
  let isAppended = false;
  // A YAML program's errors name lines of this file, so its text is kept where a key can simply follow it.
  await editFile(file, (text) => {
    isAppended = backend === undefined && /^name:/m.test(text) && !/^(\.\.\.|\s*\{)/m.test(text);
    return isAppended ? `${text}${text.endsWith("\n") ? "" : "\n"}backend: ${JSON.stringify({ url })}\n` : text;
  });
  if (!isAppended) await changeSettings(file, (settings) => settings.set("backend", { url }));
}
