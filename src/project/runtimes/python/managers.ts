import { join } from "node:path";
import { exists } from "../../../system/files.js";
import type { Environment, Output } from "../../../system/processes.js";
import { type Checkout, runManager } from "../interface.js";
import { otherRuntime } from "../other/runtime.js";
import { exactly, inOwnStyle, type Requirement, type Style } from "./manifest.js";
import { REQUIREMENTS } from "./requirements.js";
import { toPython } from "./versions.js";
import { ambientPython, declaredVirtualenv, interpreterOf, pythonIn } from "./virtualenv.js";
import { toolchainOf } from "./workspace.js";

type Part = NonNullable<Requirement["part"]>;

export interface Manager {
  /** `parts` are the extras and groups that hold SDKs. */
  install(checkout: Checkout, parts: readonly Part[]): Promise<unknown>;
  /** Runs one of pip's commands on an interpreter. */
  pip(checkout: Checkout, python: string, args: readonly string[]): Promise<unknown>;
  lock?: {
    file: string;
    /** Leaves the manifest in its own style, through `write`, and the lockfile on exactly the versions. */
    pin(
      checkout: Checkout,
      versions: ReadonlyMap<string, string>,
      write: (style: Style) => Promise<void>,
    ): Promise<unknown>;
    /** Takes up the new contents of packages that are given by path. */
    refresh(checkout: Checkout, names: readonly string[]): Promise<unknown>;
  };
}

/** Names the project's virtualenv in each way that could otherwise lead a tool to the one that the shell has active. */
function run(checkout: Checkout, file: string, args: readonly string[]): Promise<Output> {
  const virtualenv = declaredVirtualenv(checkout);
  const env: Environment = virtualenv
    ? { VIRTUAL_ENV: virtualenv, UV_PROJECT_ENVIRONMENT: virtualenv, CONDA_DEFAULT_ENV: "" }
    : {};
  return runManager(checkout, { file, args, cwd: checkout.manifestFolder, env });
}

async function ensureVirtualenv(checkout: Checkout): Promise<void> {
  const virtualenv = declaredVirtualenv(checkout);
  if (!virtualenv || (await exists(pythonIn(virtualenv)))) return;
  await checkout.processes.run({
    file: ambientPython(checkout),
    args: ["-m", "venv", virtualenv],
    cwd: checkout.manifestFolder,
  });
}

const pip: Manager = {
  async install(checkout) {
    // Pipenv, PDM and the like leave no requirements.txt, and what they have installed is taken as it is.
    if (!(await exists(join(checkout.manifestFolder, REQUIREMENTS))))
      return (await interpreterOf(checkout)) ?? otherRuntime.install(checkout);
    await ensureVirtualenv(checkout);
    const virtualenv = declaredVirtualenv(checkout);
    const python = virtualenv ? pythonIn(virtualenv) : ambientPython(checkout);
    return this.pip(checkout, python, ["install", "-r", REQUIREMENTS]);
  },
  pip: (checkout, python, args) =>
    run(checkout, python, [
      "-m",
      "pip",
      "--disable-pip-version-check",
      "--quiet",
      ...args,
      ...(args[0] === "uninstall" ? ["--yes"] : []),
    ]),
};

const runUv = (checkout: Checkout, ...args: string[]): Promise<Output> => run(checkout, "uv", args);

const uv: Manager = {
  async install(checkout, parts) {
    const frozen = (await exists(join(checkout.workspaceRoot, "uv.lock"))) ? ["--frozen"] : [];
    // An exact sync would remove the other extras and workspace members that the user has installed.
    return runUv(checkout, "sync", "--inexact", ...frozen, ...parts.map(({ kind, name }) => `--${kind}=${name}`));
  },
  pip: (checkout, python, args) => runUv(checkout, "pip", ...args, "--python", python),
  lock: {
    file: "uv.lock",
    async pin(checkout, versions, write) {
      await write(inOwnStyle);
      const flags = [...versions].map(([name, version]) => `--upgrade-package=${name}==${toPython(version)}`);
      await runUv(checkout, "lock", ...flags);
    },
    refresh: (checkout, names) => runUv(checkout, "lock", ...names.map((name) => `--refresh-package=${name}`)),
  },
};

const runPoetry = (checkout: Checkout, ...args: string[]): Promise<Output> =>
  run(checkout, "poetry", [...args, "--no-interaction", "--no-ansi"]);

const poetry: Manager = {
  async install(checkout, parts) {
    await ensureVirtualenv(checkout);
    const flags = parts.map(({ kind, name }) => `--${kind === "extra" ? "extras" : "with"}=${name}`);
    return runPoetry(checkout, "install", "--no-root", ...flags);
  },
  pip: pip.pip,
  lock: {
    file: "poetry.lock",
    async pin(checkout, versions, write) {
      await ensureVirtualenv(checkout);
      // Exact first, or the lockfile would take the newest release in the range.
      await write(exactly);
      await runPoetry(checkout, "update", "--lock", ...versions.keys());
      await write(inOwnStyle);
      const isFirstMajor = /version 1\./.test((await runPoetry(checkout, "--version")).stdout);
      await runPoetry(checkout, "lock", ...(isFirstMajor ? ["--no-update"] : []));
    },
    refresh: (checkout, names) => runPoetry(checkout, "update", "--lock", ...names),
  },
};

export function managerOf(checkout: Checkout): Manager {
  return { pip, uv, poetry }[toolchainOf(checkout)];
}
