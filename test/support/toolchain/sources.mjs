import { cpSync } from "node:fs";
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

/** A cache entry that holds `bin/<binary>`. Each program gets a module of its own: their dependencies conflict. */
export function goProgram({ binary, version, path, moduleVersion = version, versionSymbol, replace }) {
  return cached(`${binary}-${version}`, async (folder, scratch) => {
    need("go", `${binary} ${version}`);
    const go = (...args) => run("go", args, { cwd: scratch });
    await go("mod", "init", "tool");
    if (replace) await go("mod", "edit", "-replace", replace);
    await go("get", "-tool", `${path}@v${moduleVersion}`);
    const flags = versionSymbol ? `-s -w -X ${versionSymbol}=v${version}` : "-s -w";
    await go("build", "-o", join(folder, "bin", binary), "-ldflags", flags, path);
  });
}
