import { join } from "node:path";
import { exists } from "../../../system/files.js";
import type { Environment, Output } from "../../../system/processes.js";
import { runManager, type Site } from "../interface.js";
import { otherRuntime } from "../other/runtime.js";
import { exactly, inOwnStyle, type Requirement, type Style } from "./manifest.js";
import { REQUIREMENTS } from "./requirements.js";
import { toPython } from "./versions.js";
import { ambientPython, declaredVirtualenv, interpreterOf, pythonIn } from "./virtualenv.js";
import { toolchainOf } from "./workspace.js";

type Part = NonNullable<Requirement["part"]>;

export interface Manager {
  /** `parts` are the extras and groups that hold SDKs. */
  install(site: Site, parts: readonly Part[]): Promise<unknown>;
  /** Runs one of pip's commands on an interpreter. */
  pip(site: Site, python: string, args: readonly string[]): Promise<unknown>;
  lock?: {
    file: string;
    /** Leaves the manifest in its own style, through `write`, and the lockfile on exactly the versions. */
    pin(site: Site, versions: ReadonlyMap<string, string>, write: (style: Style) => Promise<void>): Promise<unknown>;
    /** Takes up the new contents of packages that are given by path. */
    refresh(site: Site, names: readonly string[]): Promise<unknown>;
  };
}

/** Names the project's virtualenv in each way that could otherwise lead a tool to the one that the shell has active. */
function run(site: Site, file: string, args: readonly string[]): Promise<Output> {
  const virtualenv = declaredVirtualenv(site);
  const env: Environment = virtualenv
    ? { VIRTUAL_ENV: virtualenv, UV_PROJECT_ENVIRONMENT: virtualenv, CONDA_DEFAULT_ENV: "" }
    : {};
  return runManager(site, { file, args, cwd: site.manifestFolder, env });
}

async function ensureVirtualenv(site: Site): Promise<void> {
  const virtualenv = declaredVirtualenv(site);
  if (!virtualenv || (await exists(pythonIn(virtualenv)))) return;
  await site.processes.run({ file: ambientPython(site), args: ["-m", "venv", virtualenv], cwd: site.manifestFolder });
}

const pip: Manager = {
  async install(site) {
    // Pipenv, PDM and the like leave no requirements.txt, and what they have installed is taken as it is.
    if (!(await exists(join(site.manifestFolder, REQUIREMENTS))))
      return (await interpreterOf(site)) ?? otherRuntime.install(site);
    await ensureVirtualenv(site);
    const virtualenv = declaredVirtualenv(site);
    return this.pip(site, virtualenv ? pythonIn(virtualenv) : ambientPython(site), ["install", "-r", REQUIREMENTS]);
  },
  pip: (site, python, args) =>
    run(site, python, [
      "-m",
      "pip",
      "--disable-pip-version-check",
      "--quiet",
      ...args,
      ...(args[0] === "uninstall" ? ["--yes"] : []),
    ]),
};

const runUv = (site: Site, ...args: string[]): Promise<Output> => run(site, "uv", args);

const uv: Manager = {
  async install(site, parts) {
    const frozen = (await exists(join(site.workspaceRoot, "uv.lock"))) ? ["--frozen"] : [];
    // An exact sync would remove the other extras and workspace members that the user has installed.
    return runUv(site, "sync", "--inexact", ...frozen, ...parts.map(({ kind, name }) => `--${kind}=${name}`));
  },
  pip: (site, python, args) => runUv(site, "pip", ...args, "--python", python),
  lock: {
    file: "uv.lock",
    async pin(site, versions, write) {
      await write(inOwnStyle);
      await runUv(
        site,
        "lock",
        ...[...versions].map(([name, version]) => `--upgrade-package=${name}==${toPython(version)}`),
      );
    },
    refresh: (site, names) => runUv(site, "lock", ...names.map((name) => `--refresh-package=${name}`)),
  },
};

const runPoetry = (site: Site, ...args: string[]): Promise<Output> =>
  run(site, "poetry", [...args, "--no-interaction", "--no-ansi"]);

const poetry: Manager = {
  async install(site, parts) {
    await ensureVirtualenv(site);
    const flags = parts.map(({ kind, name }) => `--${kind === "extra" ? "extras" : "with"}=${name}`);
    return runPoetry(site, "install", "--no-root", ...flags);
  },
  pip: pip.pip,
  lock: {
    file: "poetry.lock",
    async pin(site, versions, write) {
      await ensureVirtualenv(site);
      // Exact first, or the lockfile would take the newest release in the range.
      await write(exactly);
      await runPoetry(site, "update", "--lock", ...versions.keys());
      await write(inOwnStyle);
      const isFirstMajor = /version 1\./.test((await runPoetry(site, "--version")).stdout);
      await runPoetry(site, "lock", ...(isFirstMajor ? ["--no-update"] : []));
    },
    refresh: (site, names) => runPoetry(site, "update", "--lock", ...names),
  },
};

export function managerOf(site: Site): Manager {
  return { pip, uv, poetry }[toolchainOf(site)];
}
