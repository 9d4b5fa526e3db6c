import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { erase } from "../../../system/erase.js";
import { isWithin, namesIn, readIfPresent, unlessMissing } from "../../../system/files.js";
import { checkContained } from "../../copy/bounds.js";
import { fromRaw, RAW, toRaw } from "../../../system/raw-path.js";
import { changeSettings } from "../../project.js";
import type { Checkout, PackagesForCopy } from "../interface.js";
import { declaredVirtualenv, type Inspection, inspect, interpreterOf } from "./virtualenv.js";
import { toolchainOf } from "./workspace.js";

/** The files through which an editable install leads to its sources. */
const EDITABLE = /\.(pth|egg-link)$|^_+editable.*\.py$/;
/** What `python -m venv` puts in `bin`. */
const MADE_BY_VENV = /^(python[\d.]*|activate(\.\w+)?)$/i;
/** Quoted, on a line of its own, or as a script's interpreter. */
const ABSOLUTE_PATH = /(?<=^|^#!|['"])\/[^'"\r\n]+/gm;

interface Environment extends Inspection {
  python: string;
}

/** The copy gets a virtualenv of its own, with the original's packages and the sources of its editable ones. */
export async function packagesForCopy(original: Checkout): Promise<PackagesForCopy> {
  const python = await interpreterOf(original);
  const environment = python ? { ...(await inspect(original, python)), python } : undefined;
  const prepare = (copy: Checkout): Promise<void> => prepareCopy(copy, environment);
  if (!environment?.isVirtual) return { added: [], omitted: [], prepare };

  const { prefix, sitePackages } = environment;
  const texts = await Promise.all((await filesIn(sitePackages, EDITABLE)).map(readIfPresent));
  const paths = texts.flatMap((text) => text?.match(ABSOLUTE_PATH) ?? []);
  const sources = paths.flatMap((path) => [path, `${path}.py`]).filter((path) => existsSync(path));
  const omitted = [join(prefix, "pyvenv.cfg"), ...(await filesIn(join(prefix, "bin"), MADE_BY_VENV))];
  return { added: [prefix, ...sources], omitted, prepare };
}

async function prepareCopy(copy: Checkout, environment: Environment | undefined): Promise<void> {
  const { copyRoot, project, processes } = copy;
  const toolchain = toolchainOf(copy);
  const virtualenv = declaredVirtualenv(copy);
  if (!copyRoot || !virtualenv) return;
  await checkContained(copyRoot, [virtualenv]);

  const cloned = environment?.isVirtual ? await realpath(join(copyRoot, environment.prefix)) : undefined;
  const isInPlace = cloned !== undefined && cloned === (await unlessMissing(realpath(virtualenv)));
  // Any other environment that was copied to this place still has scripts that run the original.
  if (!isInPlace && !isWithin(virtualenv, project.folder)) await erase([virtualenv]);
  if (cloned && !isInPlace)
    await mkdir(dirname(virtualenv), { recursive: true }).then(() => symlink(cloned, virtualenv));
  if (environment) {
    const access = environment.seesSystem ? ["--system-site-packages"] : [];
    const args = ["-B", "-m", "venv", "--without-pip", ...access, cloned ?? virtualenv];
    await processes.run({ file: environment.python, args, cwd: copy.manifestFolder });
  }
  if (cloned && environment) await redirectPaths(copyRoot, cloned, join(copyRoot, environment.sitePackages));

  if (toolchain !== "poetry" && declaredVirtualenv({ ...copy, copyRoot: undefined }) === virtualenv) return;
  // Pulumi would ask Poetry for the virtualenv, and be told the one that the shell has active.
  const options = { ...project.runtime.options, virtualenv, ...(toolchain === "poetry" ? { toolchain: "pip" } : {}) };
  await changeSettings(project.file, (settings) => settings.set("runtime", { name: project.runtime.name, options }));
}

/** Has editable installs and scripts name the copy of each path that has one. */
async function redirectPaths(copyRoot: string, virtualenv: string, sitePackages: string): Promise<void> {
  const redirected = (path: string): string => {
    const inCopy = join(copyRoot, fromRaw(path));
    return existsSync(inCopy) || existsSync(`${inCopy}.py`) ? toRaw(inCopy) : path;
  };
  const edit = async (file: string, change: (text: string) => string): Promise<void> => {
    const text = await readFile(file, RAW).catch(() => "");
    if (change(text) !== text) await writeFile(file, change(text), RAW);
  };
  for (const file of await filesIn(sitePackages, EDITABLE))
    await edit(file, (text) => text.replace(ABSOLUTE_PATH, redirected));
  const made = await filesIn(join(virtualenv, "bin"), MADE_BY_VENV);
  // Where the interpreter's path has a space, the first line names `sh` and the second the interpreter.
  for (const file of (await filesIn(join(virtualenv, "bin"), /^/)).filter((each) => !made.includes(each)))
    await edit(file, (text) => text.replace(/^#!.*\n.*/, (head) => head.replace(ABSOLUTE_PATH, redirected)));
}

async function filesIn(folder: string, pattern: RegExp): Promise<string[]> {
  return (await namesIn(folder)).filter((name) => pattern.test(name)).map((name) => join(folder, name));
}
