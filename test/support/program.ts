// The product's `Program`, for tests that drive one runtime without the rest of an upgrade.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Listener } from "../../src/core/events.js";
import { Redactor } from "../../src/core/state/redactor.js";
import { Program } from "../../src/project/program.js";
import { findProject } from "../../src/project/project.js";
import { PulumiCli } from "../../src/pulumi/cli.js";
import { Processes } from "../../src/system/processes.js";
import { commandLines } from "./commands.js";

/** Its children see this process's variables, so call a sandbox's `useEnv` first. */
export async function openProgram(folder: string, emit: Listener = () => {}): Promise<Program> {
  const redactor = new Redactor();
  const processes = new Processes({ env: {}, timeoutMs: 600_000, redactor, emit });
  const pulumi = new PulumiCli({ processes, commands: commandLines });
  return Program.open(await findProject(folder), { processes, pulumi });
}

/** A temporary folder that holds the files, with a space and an accent in its name. */
export function folderWith(files: Record<string, string | Buffer | object> = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "mon équipe-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    const isText = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(root, path), isText ? content : JSON.stringify(content, null, 2));
  }
  return root;
}
