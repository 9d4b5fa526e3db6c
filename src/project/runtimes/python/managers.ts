import { join } from "node:path";
import { exists } from "../../../system/files.js";
import type { Environment, Output } from "../../../system/processes.js";
import { type Checkout, runManager } from "../interface.js";
import { otherRuntime } from "../other/runtime.js";
import { exactly, inOwnStyle, type OptionalPart, type SpecifierStyle } from "./manifest.js";
import { REQUIREMENTS } from "./requirements.js";
import { toPython } from "./versions.js";
import { ambientPython, declaredVirtualenv, interpreterOf, pythonIn } from "./virtualenv.js";
import { toolchainOf } from "./workspace.js";

export interface Manager {
  /** `parts` are the extras and groups that hold SDKs. */
  install(checkout: Checkout, parts: readonly OptionalPart[]): Promise<unknown>;
  /** Runs one of pip's commands on an interpreter. */
  pip(checkout: Checkout, python: string, args: readonly string[]): Promise<unknown>;
  /** Absent for pip, which has no lockfile. */
  lock?: {
    file: string;
    /**
     * Pins exactly these versions in the lockfile. It edits the manifest through `write`, and leaves its ranges in
     * their style.
     */
    pin(
      checkout: Checkout,
      versions: ReadonlyMap<string, string>,
      write: (style: SpecifierStyle) => Promise<void>,
    ): Promise<unknown>;
    /** Updates the lockfile to the new contents of packages that are given by path. */
    refresh(checkout: Checkout, names: readonly string[]): Promise<unknown>;
  };
}

/** Sets every variable that could otherwise lead a tool to the shell's active virtualenv, in place of the project's. */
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
    if (!(await exists(join(checkout.manifestFolder, REQUIREMENTS)))) {
      // Pipenv, PDM and the like leave no requirements.txt. An environment that they have made is used as it is.
      if (!(await interpreterOf(checkout))) await otherRuntime.install(checkout);
      return;
    }
    await ensureVirtualenv(checkout);
    const virtualenv = declaredVirtualenv(checkout);
    const python = virtualenv ? pythonIn(virtualenv) : ambientPython(checkout);
    // Compiling every module takes most of an install, and a program imports few of them. Python compiles those by itself.
    const flags = checkout.copyRoot ? ["--no-compile"] : [];
    await this.pip(checkout, python, ["install", ...flags, "-r", REQUIREMENTS]);
  },
  pip(checkout, python, args) {
    const confirmation = args[0] === "uninstall" ? ["--yes"] : [];
    return run(checkout, python, ["-m", "pip", "--disable-pip-version-check", "--quiet", ...args, ...confirmation]);
  },
};

const runUv = (checkout: Checkout, ...args: string[]): Promise<Output> => run(checkout, "uv", args);

const uv: Manager = {
  async install(checkout, parts) {
    const frozen = (await exists(join(checkout.workspaceRoot, "uv.lock"))) ? ["--frozen"] : [];
    const partFlags = parts.map(({ kind, name }) => `--${kind}=${name}`);
    // An exact sync would remove the other extras and workspace members that the user has installed.
    return runUv(checkout, "sync", "--inexact", ...frozen, ...partFlags);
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
    const flags = parts.map(({ kind, name }) => (kind === "extra" ? `--extras=${name}` : `--with=${name}`));
    return runPoetry(checkout, "install", "--no-root", ...flags);
  },
  pip: pip.pip,
  lock: {
    file: "poetry.lock",
    async pin(checkout, versions, write) {
      await ensureVirtualenv(checkout);
      // The exact versions are written first, or the lockfile would take the newest release in each range.
      await write(exactly);
      await runPoetry(checkout, "update", "--lock", ...versions.keys());
      await write(inOwnStyle);
      // Poetry 1 updates every package unless told not to. Later versions keep them, and refuse the flag.
      const { stdout } = await runPoetry(checkout, "--version");
      const flags = /version 1\./.test(stdout) ? ["--no-update"] : [];
      await runPoetry(checkout, "lock", ...flags);
    },
    refresh: (checkout, names) => runPoetry(checkout, "update", "--lock", ...names),
  },
};

export function managerOf(checkout: Checkout): Manager {
  return { pip, uv, poetry }[toolchainOf(checkout)];
}
