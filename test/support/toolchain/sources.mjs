import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../run.mjs";
import { cached, need } from "./cache.mjs";

/** A cache entry that holds the folder `keep` of one conda-forge package. */
export function condaPackage(name, version, keep) {
  return cached(`${name}-${version}`, async (folder, scratch) => {
    need("micromamba", `${name} ${version}`);
    const prefix = join(scratch, "prefix");
    const channel = ["--override-channels", "-c", "conda-forge"];
    await run("micromamba", ["create", "-y", "-p", prefix, ...channel, "--no-deps", `${name}==${version}`]);
    cpSync(join(prefix, keep), join(folder, keep), { recursive: true, dereference: true });
  });
}

/** These builds are most of a fresh machine's set-up, so the compiler is spared debug data and most garbage collection. */
export function goBuild(cwd, out, path, linkerFlags = "-s -w") {
  const args = ["build", "-o", out, "-gcflags=all=-dwarf=false", "-ldflags", linkerFlags, path];
  return run("go", args, { cwd, env: { ...process.env, GOGC: "400" } });
}

/** A cache entry that holds `bin/<binary>`. Each program gets a module of its own: their dependencies conflict. */
export function goProgram({ binary, version, path, moduleVersion = version, versionSymbol, replace }) {
  return cached(`${binary}-${version}`, async (folder, scratch) => {
    need("go", `${binary} ${version}`);
    const go = (...args) => run("go", args, { cwd: scratch });
    await go("mod", "init", "tool");
    if (replace) await go("mod", "edit", "-replace", replace);
    await go("get", "-tool", `${path}@v${moduleVersion}`);
    const flags = versionSymbol ? `-s -w -X ${versionSymbol}=v${version}` : "-s -w";
    await goBuild(scratch, join(folder, "bin", binary), path, flags);
  });
}

/** A cache entry whose `bin/<command>` runs a package from PyPI. `launch` is what to run in the virtualenv's `bin`. */
export function pythonProgram({ command, requirement, version, launch }) {
  return cached(`${command}-${version}`, async (folder) => {
    need("python3", command);
    await run("python3", ["-m", "venv", join(folder, "venv")]);
    await run(join(folder, "venv", "bin", "python"), ["-m", "pip", "install", `${requirement}==${version}`]);
    // The entry is about to be renamed, which breaks the scripts that pip wrote.
    mkdirSync(join(folder, "bin"));
    const launcher = `#!/bin/sh\nexec "$(dirname "$0")"/../venv/bin/${launch} "$@"\n`;
    writeFileSync(join(folder, "bin", command), launcher, { mode: 0o755 });
  });
}
