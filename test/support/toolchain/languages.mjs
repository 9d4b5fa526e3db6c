// Package managers and language hosts for the runtime tests. Each function returns a folder to put on PATH.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../run.mjs";
import { cached } from "./cache.mjs";
import { OLDEST_CLI } from "./pulumi.mjs";
import { condaPackage, pythonProgram } from "./sources.mjs";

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
  const launch = name === "uv" ? "uv" : `python -m ${name}`;
  const entry = await pythonProgram({ command: name, requirement: name, version: PYTHON_TOOLS[name], launch });
  return join(entry, "bin");
}

export async function pythonHost() {
  return join(await condaPackage("pulumi-sdk-python", OLDEST_CLI, "bin"), "bin");
}
