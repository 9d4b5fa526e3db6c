import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { erase } from "../../../system/erase.js";
import { isWithin, namesIn, readIfPresent, unlessMissing } from "../../../system/files.js";
import { fromRaw, RAW, type RawPath, toRaw } from "../../../system/raw-path.js";
import { checkContained } from "../../copy/bounds.js";
import { changeSettings } from "../../project.js";
import type { Checkout, PackagesForCopy } from "../interface.js";
import { declaredVirtualenv, type Inspection, inspect, interpreterOf } from "./virtualenv.js";
import { toolchainOf } from "./workspace.js";

/** The files through which an editable install leads to its sources. */
const EDITABLE_INSTALL_FILE = /\.(pth|egg-link)$|^_+editable.*\.py$/;
/** The files that `python -m venv` puts in `bin`. */
const MADE_BY_VENV = /^(python[\d.]*|activate(\.\w+)?)$/i;
/** Matches an absolute path that is quoted, on a line of its own, or a script's interpreter. */
const ABSOLUTE_PATH = /(?<=^|^#!|['"])\/[^'"\r\n]+/gm;

/** The environment that the original's program runs in. */
interface PythonEnvironment extends Inspection {
  /** The path of the interpreter. */
  python: string;
}

/** The copy gets a virtualenv of its own, with the original's packages and the sources of its editable ones. */
export async function packagesForCopy(original: Checkout): Promise<PackagesForCopy> {
  const python = await interpreterOf(original);
  const environment = python ? { ...(await inspect(original, python)), python } : undefined;
  const prepare = (copy: Checkout): Promise<void> => prepareCopy(copy, environment);
  if (!environment?.isVirtual) return { added: [], omitted: [], prepare };

  const { prefix, sitePackages } = environment;
  const madeAnew = [join(prefix, "pyvenv.cfg"), ...(await filesIn(join(prefix, "bin"), MADE_BY_VENV))];
  return { added: [prefix, ...(await editableSources(sitePackages))], omitted: madeAnew, prepare };
}

/** The folders and modules that editable installs lead to. */
async function editableSources(sitePackages: string): Promise<string[]> {
  const files = await filesIn(sitePackages, EDITABLE_INSTALL_FILE);
  const texts = await Promise.all(files.map(readIfPresent));
  const paths = texts.flatMap((text) => text?.match(ABSOLUTE_PATH) ?? []);
  return paths.flatMap((path) => [path, `${path}.py`]).filter((path) => existsSync(path));
}

async function prepareCopy(copy: Checkout, environment: PythonEnvironment | undefined): Promise<void> {
  const { copyRoot } = copy;
  const virtualenv = declaredVirtualenv(copy);
  if (!copyRoot || !virtualenv) return;
  await checkContained(copyRoot, [virtualenv]);

  if (environment?.isVirtual) {
    const copied = await realpath(join(copyRoot, environment.prefix));
    if (copied !== (await unlessMissing(realpath(virtualenv)))) {
      await eraseUnusedVirtualenv(copy, virtualenv);
      await mkdir(dirname(virtualenv), { recursive: true });
      await symlink(copied, virtualenv);
    }
    await runVenv(copy, environment, copied);
    await redirectPaths(copyRoot, copied, join(copyRoot, environment.sitePackages));
  } else {
    await eraseUnusedVirtualenv(copy, virtualenv);
    if (environment) await runVenv(copy, environment, virtualenv);
  }
  await nameVirtualenvInProject(copy, virtualenv);
}

/** Another virtualenv may have been copied to the place of the copy's own. Its scripts would still run the original. */
async function eraseUnusedVirtualenv({ project }: Checkout, virtualenv: string): Promise<void> {
  const holdsProject = isWithin(virtualenv, project.folder);
  if (!holdsProject) await erase([virtualenv]);
}

/** Gives `folder` the interpreter, config and activation scripts of a virtualenv. Packages that are there stay. */
async function runVenv(copy: Checkout, environment: PythonEnvironment, folder: string): Promise<void> {
  const access = environment.seesSystem ? ["--system-site-packages"] : [];
  const args = ["-B", "-m", "venv", "--without-pip", ...access, folder];
  await copy.processes.run({ file: environment.python, args, cwd: copy.manifestFolder });
}

/** Edits the copy's project file, unless that leads Pulumi to the virtualenv already. */
async function nameVirtualenvInProject(copy: Checkout, virtualenv: string): Promise<void> {
  const { file, runtime } = copy.project;
  const usesPoetry = toolchainOf(copy) === "poetry";
  const declaredByProject = declaredVirtualenv({ ...copy, copyRoot: undefined });
  if (!usesPoetry && declaredByProject === virtualenv) return;
  const options: Record<string, unknown> = { ...runtime.options, virtualenv };
  // Pulumi would ask Poetry for the virtualenv, and be told the one that the shell has active.
  if (usesPoetry) options.toolchain = "pip";
  await changeSettings(file, (settings) => settings.set("runtime", { name: runtime.name, options }));
}

/** Edits the virtualenv's editable installs and scripts, so that they name the copy of each path that has one. */
async function redirectPaths(copyRoot: string, virtualenv: string, sitePackages: string): Promise<void> {
  const redirectPath = (path: RawPath): RawPath => {
    const inCopy = join(copyRoot, fromRaw(path));
    return existsSync(inCopy) || existsSync(`${inCopy}.py`) ? toRaw(inCopy) : path;
  };
  const redirectAll = (text: string): string => text.replace(ABSOLUTE_PATH, redirectPath);

  for (const file of await filesIn(sitePackages, EDITABLE_INSTALL_FILE)) await editBytes(file, redirectAll);
  const bin = join(virtualenv, "bin");
  for (const name of await namesIn(bin)) {
    if (MADE_BY_VENV.test(name)) continue;
    // Where the interpreter's path has a space, the first line names `sh` and the second the interpreter.
    await editBytes(join(bin, name), (text) => text.replace(/^#!.*\n.*/, redirectAll));
  }
}

/** Edits a file that may be binary, as text with one character for each byte. A file that cannot be read is skipped. */
async function editBytes(file: string, edit: (text: string) => string): Promise<void> {
  const text = await readFile(file, RAW).catch(() => "");
  const edited = edit(text);
  if (edited !== text) await writeFile(file, edited, RAW);
}

async function filesIn(folder: string, pattern: RegExp): Promise<string[]> {
  return (await namesIn(folder)).filter((name) => pattern.test(name)).map((name) => join(folder, name));
}
