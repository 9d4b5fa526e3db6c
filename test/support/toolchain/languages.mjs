// Package managers and language hosts for the runtime tests. Each function returns a folder to put on PATH.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../run.mjs";
import { cached, need } from "./cache.mjs";
import { OLDEST_CLI } from "./pulumi.mjs";
import { condaPackage } from "./sources.mjs";

const NODE_MANAGERS = {
  pnpm: "pnpm@10.34.10",
  yarn: "yarn@1.22.22",
  berry: "@yarnpkg/cli-dist@4.9.4",
  bun: "bun@1.5.0",
};
const PYTHON_TOOLS = { uv: "0.13.15", poetry: "2.5.3" };

export async function nodeManager(name) {
  const entry = await cached(`${name}-${NODE_MANAGERS[name].split("@").at(-1)}`, async (folder) => {
    writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true }));
    await run("npm", ["install", "--no-audit", "--no-fund", "--prefix", folder, NODE_MANAGERS[name]], { cwd: folder });
  });
  return join(entry, "node_modules", ".bin");
}

export async function pythonTool(name) {
  const entry = await cached(`${name}-${PYTHON_TOOLS[name]}`, async (folder) => {
    need("python3", name);
    await run("python3", ["-m", "venv", join(folder, "venv")]);
    await run(join(folder, "venv", "bin", "python"), ["-m", "pip", "install", `${name}==${PYTHON_TOOLS[name]}`]);
    // The entry is about to be renamed, which breaks the scripts that pip wrote.
    const command = name === "uv" ? "uv" : `python -m ${name}`;
    mkdirSync(join(folder, "bin"));
    const launcher = `#!/bin/sh\nexec "$(dirname "$0")"/../venv/bin/${command} "$@"\n`;
    writeFileSync(join(folder, "bin", name), launcher, { mode: 0o755 });
  });
  return join(entry, "bin");
}

export async function pythonHost() {
  return join(await condaPackage("pulumi-sdk-python", OLDEST_CLI, "bin"), "bin");
}
