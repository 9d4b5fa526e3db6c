import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../system/files.js";
import { copyPackages } from "../copy-packages.js";
import { checkContained } from "../mirror.js";
import { changeSettings } from "../project.js";
import type { Site } from "../runtime.js";
import { editFile } from "../text-edit.js";
import { declaredVirtualenv, inspect, interpreterOf, pythonIn } from "./environment.js";
import { toolchainOf } from "./workspace.js";

/** The files through which an editable install leads to its sources. */
const EDITABLE = /\.(pth|egg-link)$|^_+editable.*\.py$/;

/** Gives the copy a virtualenv of its own with the original's packages, and has Pulumi run the copy in it. */
export async function prepareCopy(original: Site, copy: Site): Promise<void> {
  const { copyRoot, project } = copy;
  const toolchain = toolchainOf(copy);
  const virtualenv = declaredVirtualenv(copy);
  if (!copyRoot || !virtualenv) return;
  await checkContained(copyRoot, [virtualenv]);

  const python = await interpreterOf(original);
  if (python) await cloneEnvironment(original, python, copyRoot, virtualenv);
  if (toolchain !== "poetry" && declaredVirtualenv({ ...copy, copyRoot: undefined }) === virtualenv) return;
  // Pulumi would ask Poetry for the virtualenv, and be told the one that the shell has active.
  const options = { ...project.runtime.options, virtualenv, ...(toolchain === "poetry" ? { toolchain: "pip" } : {}) };
  await changeSettings(project.file, (settings) => settings.set("runtime", { name: project.runtime.name, options }));
}

async function cloneEnvironment(original: Site, python: string, copyRoot: string, virtualenv: string): Promise<void> {
  const { isVirtual, seesSystem, sitePackages } = await inspect(original, python);
  const args = ["-B", "-m", "venv", "--without-pip", ...(seesSystem ? ["--system-site-packages"] : []), virtualenv];
  await original.processes.run({ file: python, args, cwd: original.manifestFolder });
  if (!isVirtual) return;

  const clone = (await inspect(original, pythonIn(virtualenv))).sitePackages;
  await copyPackages(sitePackages, clone, { processes: original.processes, copyRoot, underWay: [] });
  for (const name of (await namesIn(clone)).filter((each) => EDITABLE.test(each)))
    await editFile(join(clone, name), (text) => withTwins(text, copyRoot));
}

/** Redirects each absolute path, quoted or on a line of its own, to its twin in the copy if it has one. */
function withTwins(text: string, copyRoot: string): string {
  return text.replace(/(?<=^|['"])\/[^'"\r\n]+/gm, (path) => {
    const twin = join(copyRoot, path);
    return existsSync(twin) || existsSync(`${twin}.py`) ? twin : path;
  });
}
